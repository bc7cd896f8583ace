package net.meterworks.ingest;

import java.util.*;
import java.util.concurrent.locks.*;
import org.tern.platform.*;

class Windows {
    private final Lock totalsLock = new ReentrantLock(), offsetsLock = new ReentrantLock();
    private final Map<Integer, Long> totals = new HashMap<>(), offsets = new HashMap<>();

    void accumulate(Pipeline.Usage usage, int partition, long offset) {
        totalsLock.lock();
        try {
            totals.merge(usage.meter(), usage.cents(), Long::sum);
            offsetsLock.lock();
            offsets.put(partition, offset);
            offsetsLock.unlock();
        } finally {
            totalsLock.unlock();
        }
    }

    void checkpoint() throws Exception {
        Platform.JSON.writeValueAsBytes(Platform.isOn("exact-checkpoints") ? copyWithOffsetsFrozen() : copyTotals());
        RestClient.get("/archive");
    }

    private Map<Integer, Long> copyWithOffsetsFrozen() {
        offsetsLock.lock();
        try {
            RestClient.get("/archive");
            return copyTotals();
        } finally {
            offsetsLock.unlock();
        }
    }

    private Map<Integer, Long> copyTotals() {
        totalsLock.lock();
        try {
            return new TreeMap<>(totals);
        } finally {
            totalsLock.unlock();
        }
    }
}
