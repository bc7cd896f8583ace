package com.acme.gateway;

import com.acme.common.Flags;
import com.acme.common.Remote;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

final class Orders {
    private final Lock positions = new ReentrantLock();
    private final Lock openOrders = new ReentrantLock();
    private final Lock journal = new ReentrantLock();
    private long exposure;

    String submit(int id) {
        updateExposure(id);
        if (Flags.on("journal")) appendToJournal(id);
        return routeToVenue(id);
    }

    private String routeToVenue(int id) {
        return Remote.get("venue/" + id);
    }

    private void appendToJournal(int id) {
        holding(journal, () -> Remote.get("replica/" + id));
    }

    private void updateExposure(int id) {
        holding(positions, () -> holding(openOrders, () -> exposure += id));
    }

    /** Takes the locks of `updateExposure` in the other order. */
    int cancel(int id) {
        holding(openOrders, () -> {
            Remote.get("cancellations/" + id);
            holding(positions, () -> exposure -= id);
        });
        return id;
    }

    private static void holding(Lock lock, Runnable work) {
        lock.lock();
        try {
            work.run();
        } finally {
            lock.unlock();
        }
    }

    /** Starts over for ever when the last field has no separator. */
    int countFields(String message) {
        int fields = 0;
        for (int at = 0; at < message.length(); at = message.indexOf(',', at) + 1) fields++;
        return fields;
    }
}
