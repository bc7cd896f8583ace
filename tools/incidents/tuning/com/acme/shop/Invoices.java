package com.acme.shop;

import com.acme.common.Remote;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.springframework.stereotype.Service;

@Service
class Invoices {
    private final ExecutorService workers = Executors.newFixedThreadPool(3, Thread.ofPlatform().name("invoice-", 1).factory());

    String download(int id) throws Exception {
        return workers.submit(() -> "<invoice>" + stampSignature(id) + "</invoice>").get();
    }

    private String stampSignature(int id) {
        return Remote.get("signer/" + id);
    }
}
