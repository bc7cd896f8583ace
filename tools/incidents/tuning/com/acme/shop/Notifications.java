package com.acme.shop;

import com.acme.common.Flags;
import com.acme.common.Remote;
import java.util.concurrent.Executors;
import org.springframework.stereotype.Service;

@Service
class Notifications {
    /** Makes a pool for each mail, and never shuts it down. */
    void sendConfirmation(int order) {
        if (Flags.on("mail")) Executors.newFixedThreadPool(1).execute(() -> Remote.get("mailer/" + order));
    }
}
