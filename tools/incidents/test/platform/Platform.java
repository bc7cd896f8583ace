package org.tern.platform;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.lang.management.*;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.*;
import jdk.jfr.FlightRecorder;

/** What every service has: addresses, feature flags, scheduled jobs and metrics. */
public final class Platform {
    public interface Job {
        void run() throws Exception;
    }

    public static final ObjectMapper JSON = new ObjectMapper();
    private static final String[] PORTS = System.getProperty("helper").split(",");
    public static final String PARTNER = "http://127.0.0.1:" + PORTS[0], STORE = "127.0.0.1:" + PORTS[1];
    private static final ScheduledExecutorService JOBS =
        Executors.newScheduledThreadPool(3, Thread.ofPlatform().name("scheduler-", 1).factory());
    private static volatile Map<String, Integer> flags = Map.of();

    public static boolean isOn(String flag) {
        return flags.containsKey(flag);
    }

    public static int setting(String flag, int fallback) {
        return flags.getOrDefault(flag, fallback);
    }

    public static void every(int seconds, Job job) {
        JOBS.scheduleWithFixedDelay(() -> {
            try {
                job.run();
            } catch (Exception e) {
                System.out.println("job failed: " + e);
            }
        }, seconds, seconds, TimeUnit.SECONDS);
    }

    public static void ready(int port) throws Exception {
        refreshFlags();
        every(1, Platform::refreshFlags);
        every(5, Platform::reportMetrics);
        // Like a profiling agent's upload, a snapshot ends the JDK's chunk.
        Integer snapshotSeconds = Integer.getInteger("snapshots");
        if (snapshotSeconds != null) every(snapshotSeconds, () -> FlightRecorder.getFlightRecorder().takeSnapshot().close());
        System.out.println("READY " + port);
    }

    private static void refreshFlags() throws Exception {
        try (var body = URI.create(PARTNER + "/flags").toURL().openStream()) {
            flags = JSON.readValue(body, new TypeReference<>() {});
        }
    }

    private static void reportMetrics() {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        long gcMillis = ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(GarbageCollectorMXBean::getCollectionTime).sum();
        System.out.printf("service handled=%d cpu_ms=%d gc_ms=%d heap_mb=%d other_mb=%d threads=%d%n",
            Tracing.HANDLED.sumThenReset(), ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis(), gcMillis,
            memory.getHeapMemoryUsage().getUsed() >> 20, memory.getNonHeapMemoryUsage().getUsed() >> 20,
            ManagementFactory.getThreadMXBean().getThreadCount());
    }
}
