package com.acme.shop;

import com.acme.common.Remote;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.springframework.stereotype.Service;

/** `reserve` and `restock` take the two locks in opposite orders. */
@Service
class Inventory {
    private static final class Shelves {}

    private static final class Ledger {}

    private final Shelves shelves = new Shelves();
    private final Ledger ledger = new Ledger();
    private final AtomicIntegerArray stock = new AtomicIntegerArray(100);

    int available(int id) {
        return stock.get(id % stock.length());
    }

    void reserve(int id) {
        synchronized (shelves) {
            synchronized (ledger) {
                stock.decrementAndGet(id % stock.length());
            }
        }
    }

    void restock(int id) {
        synchronized (ledger) {
            Remote.get("refunds/" + id);
            synchronized (shelves) {
                stock.incrementAndGet(id % stock.length());
            }
        }
    }
}
