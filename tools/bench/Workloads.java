import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Semaphore;

/**
 * Loads that are unlike a web shop or a compiler.
 *
 * <p>Usage: Workloads threads|deep SECONDS. The first has 3000 threads that share a few permits. The
 * second allocates heavily under random recursion, hundreds of frames deep.
 */
public class Workloads {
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

    static void serve(Random random) throws InterruptedException {
        Thread.sleep(random.nextInt(300));
        PERMITS.acquire();
        for (int i = 0; i < 20; i++) sink = evaluate(random, 8);
        PERMITS.release();
    }

    public static void main(String[] args) throws InterruptedException {
        boolean isDeep = args[0].equals("deep");
        for (int i = 0; i < (isDeep ? 2 : 3000); i++) {
            Random random = new Random(i);
            Thread thread = new Thread(() -> {
                try {
                    while (true) {
                        if (isDeep) sink = evaluate(random, 40 + 30 * random.nextInt(4));
                        else serve(random);
                    }
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                }
            }, "tenant-" + i % 30 + "-worker-" + i);
            thread.setDaemon(true);
            thread.start();
        }
        Thread.sleep(Long.parseLong(args[1]) * 1000);
    }
}
