package rig;

import java.net.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Sends requests, and prints what the clients saw. */
class Load {
    interface Target {
        void send(String name, int id) throws Exception;
    }

    private static final int REPORT_SECONDS = 5, SLOW_START_SECONDS = 8;
    private final long began = System.nanoTime();
    private final long seed;
    private final Target target;
    private final BlockingQueue<Long> millis = new LinkedBlockingQueue<>();
    private final AtomicInteger failed = new AtomicInteger(), pending = new AtomicInteger();

    Load(long seed, Target target) {
        this.seed = seed;
        this.target = target;
        Executors.newSingleThreadScheduledExecutor()
            .scheduleAtFixedRate(this::report, REPORT_SECONDS, REPORT_SECONDS, TimeUnit.SECONDS);
    }

    static Target http(String port) {
        return (path, id) -> {
            String url = "http://127.0.0.1:" + port + path + (path.contains("?") ? "&id=" : "?id=") + id;
            URLConnection connection = URI.create(url).toURL().openConnection();
            connection.setReadTimeout(10_000);
            try (var body = connection.getInputStream()) {
                body.readAllBytes();
            }
        };
    }

    private double now() {
        return (System.nanoTime() - began) / 1e9;
    }

    void sleepUntil(double second) {
        while (now() < second) LockSupport.parkNanos((long) (Math.min(1, second - now()) * 1e9));
    }

    /** Poisson arrivals, whatever the answers do, at a rate that two waves move by up to a half. */
    void swing(String name, double perSecond, double until) {
        Random waves = new Random(new SplittableRandom(seed).nextLong());
        Random arrivals = new Random(seed + name.hashCode());
        double slow = waves.nextDouble(18, 45), fast = waves.nextDouble(5, 11), phase = waves.nextDouble(Math.TAU);
        for (double at = now(); at < until; ) {
            sleepUntil(at);
            Thread.startVirtualThread(() -> send(name));
            double level = 1 + 0.35 * Math.sin(Math.TAU * at / slow + phase) + 0.15 * Math.sin(Math.TAU * at / fast);
            at += arrivals.nextExponential() / (perSecond * level * Math.min(1, 0.15 + at / SLOW_START_SECONDS));
        }
    }

    /** Batch clients, each of which sends again as soon as it has its answer. */
    void loop(String name, int clients, double until) {
        for (int i = 0; i < clients; i++)
            Thread.startVirtualThread(() -> {
                while (now() < until) send(name);
            });
    }

    void send(String name) {
        double start = now();
        pending.incrementAndGet();
        try {
            int popularFirst = (int) (2000 * Math.pow(ThreadLocalRandom.current().nextDouble(), 4));
            target.send(name, popularFirst);
            millis.add(Math.round((now() - start) * 1000));
        } catch (Exception e) {
            failed.incrementAndGet();
        }
        pending.decrementAndGet();
    }

    private void report() {
        List<Long> seen = new ArrayList<>();
        int count = millis.drainTo(seen);
        Collections.sort(seen);
        String latency = count == 0 ? "" : " p50=" + seen.get(count / 2) + " p99=" + seen.get(count * 99 / 100);
        System.out.printf("clients at=%.0f ok=%d failed=%d pending=%d%s%n", now(), count, failed.getAndSet(0), pending.get(), latency);
    }
}
