package com.acme.shop;

import com.acme.common.Remote;
import java.util.concurrent.Semaphore;
import org.springframework.stereotype.Service;

@Service
class Shipping {
    private final Semaphore bulkhead = new Semaphore(4);

    String quote(int id) {
        bulkhead.acquireUninterruptibly();
        try {
            return id % 4 == 0 ? estimateCustoms(id) : askCarrier(id);
        } finally {
            bulkhead.release();
        }
    }

    private String estimateCustoms(int id) {
        return Remote.get("customs/" + id);
    }

    private String askCarrier(int id) {
        return Remote.get("carrier/" + id);
    }

    String locateParcel(int id) {
        return Remote.get("warehouse/" + id);
    }
}
