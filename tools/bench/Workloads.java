import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import one.profiler.AsyncProfiler;

/**
 * Loads that are unlike a web shop or a compiler. tools/record-workloads records each.
 *
 * <p>Usage: Workloads threads|deep SECONDS, or Workloads requests|virtual|chunks COUNT
 */
public class Workloads {
    @Name("workloads.Request")
    @StackTrace(false)
    static class Request extends Event {
        String endpoint;
        String order;
    }

    interface Task {
        void run(Random random) throws InterruptedException;
    }

    static final Semaphore PERMITS = new Semaphore(8);
    static volatile Object sink;

    static Object evaluate(Random random, int depth) {
        if (depth == 0) return random.nextBoolean() ? new long[random.nextInt(400)] : "v" + random.nextInt();
        return switch (depth > 12 ? depth % 3 : random.nextInt(3)) {
            case 0 -> list(random, depth - 1);
            case 1 -> map(random, depth - 1);
            default -> evaluate(random, depth - 1);
        };
    }

    static Object list(Random random, int depth) {
        List<Object> items = new ArrayList<>();
        for (int i = depth < 5 ? 3 : 1; i > 0; i--) items.add(evaluate(random, depth));
        return items;
    }

    static Object map(Random random, int depth) {
        Map<Integer, Object> entries = new HashMap<>();
        return entries.computeIfAbsent(depth, key -> evaluate(random, key));
    }

    static void sharePermits(Random random) throws InterruptedException {
        Thread.sleep(random.nextInt(300));
        PERMITS.acquire();
        for (int i = 0; i < 20; i++) sink = evaluate(random, 8);
        PERMITS.release();
    }

    static void recurse(Random random) {
        sink = evaluate(random, 40 + 30 * random.nextInt(4));
    }

    /** One request in `slowOneIn` sleeps, and each has an order that no other has. */
    static void request(Random random, int slowOneIn) throws InterruptedException {
        var request = new Request();
        request.begin();
        request.endpoint = "/shop/" + "abcdefgh".charAt(random.nextInt(8)) + "/" + random.nextInt(1000);
        request.order = Long.toHexString(random.nextLong());
        sink = evaluate(random, 6);
        if (random.nextInt(slowOneIn) == 0) Thread.sleep(21 + random.nextInt(40));
        request.commit();
    }

    static Runnable repeated(Task task, long times, int seed) {
        return () -> {
            var random = new Random(seed);
            try {
                for (long i = 0; i < times; i++) task.run(random);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        };
    }

    static List<Thread> start(int threads, Task task, long times) {
        return IntStream.range(0, threads)
                .mapToObj(i -> Thread.ofPlatform().daemon().name("tenant-" + i % 30 + "-worker-" + i).start(repeated(task, times, i)))
                .toList();
    }

    public static void main(String[] args) throws Exception {
        int amount = Integer.parseInt(args[1]);
        switch (args[0]) {
            case "threads" -> {
                start(3000, Workloads::sharePermits, Long.MAX_VALUE);
                Thread.sleep(amount * 1000L);
            }
            case "deep" -> {
                start(2, Workloads::recurse, Long.MAX_VALUE);
                Thread.sleep(amount * 1000L);
            }
            case "requests" -> {
                for (Thread thread : start(50, random -> request(random, 100), amount / 50)) thread.join();
            }
            case "virtual" -> {
                try (var threads = Executors.newThreadPerTaskExecutor(Thread.ofVirtual().name("call-", 0).factory())) {
                    for (int i = 0; i < amount; i++) {
                        threads.execute(repeated(random -> request(random, 1), 2, i));
                        if (i % 4 == 0) Thread.sleep(1);
                    }
                }
            }
            case "chunks" -> {
                start(4, random -> request(random, 20), Long.MAX_VALUE);
                for (int i = 1; i < amount; i++) {
                    Thread.sleep(2);
                    AsyncProfiler.getInstance().execute("dump,jfr,file=chunks.jfr");
                }
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
