package net.meterworks.ingest;

import java.lang.management.*;
import java.util.*;
import org.tern.platform.Platform;

class Forecasts {
    private static final int ROWS_PER_PAGE = 2000, SPARE_BYTES = 300_000;
    private final Deque<long[][]> history = new ArrayDeque<>();
    private volatile double peak;

    void keepHistory() {
        if (!Platform.isOn("replay")) history.clear();
        else while (hasRoom()) history.push(loadHistory());
    }

    private static boolean hasRoom() {
        return ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getName().endsWith("Old Gen"))
            .map(MemoryPoolMXBean::getUsage).anyMatch(old -> old.getMax() - old.getUsed() > SPARE_BYTES);
    }

    private long[][] loadHistory() {
        long[][] rows = new long[ROWS_PER_PAGE][];
        for (int i = 0; i < rows.length; i++) rows[i] = new long[] {i, 0, 0, 0, 0, 0};
        return rows;
    }

    void forecast() {
        int millions = Platform.setting("forecast-steps", 0);
        if (millions > 0) peak = simulateDemand(millions * 1_000_000);
    }

    private double simulateDemand(int steps) {
        double demand = 0.3;
        for (int i = 0; i < steps; i++) demand = 3.9 * demand * (1 - demand);
        return demand;
    }
}
