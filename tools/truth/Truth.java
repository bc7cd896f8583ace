import java.lang.foreign.Arena;
import java.lang.management.ManagementFactory;
import java.util.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.*;

/**
 * Programs that know what they did: Truth WORKLOAD. Each prints lines of a function's name and its
 * true bytes, nanoseconds or throws.
 */
public class Truth {
    static volatile long sink;
    static volatile Object last;
    static final List<Object> kept = new ArrayList<>();
    static final Object monitor = new Object();
    static final ReentrantLock lock = new ReentrantLock();
    static final Map<String, AtomicLong> truths = Collections.synchronizedMap(new TreeMap<>());

    static AtomicLong truth(String function) {
        return truths.computeIfAbsent(function, name -> new AtomicLong());
    }

    static long cpuNanos() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    static void inThreads(int count, Runnable work) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) threads.add(Thread.ofPlatform().start(work));
        for (Thread thread : threads) thread.join();
    }

    static void spin(long seconds) {
        long before = cpuNanos();
        for (long end = System.nanoTime() + seconds * 1_000_000_000; System.nanoTime() < end; )
            for (int i = 0; i < 1000; i++) sink += i;
        truth("spin").addAndGet(cpuNanos() - before);
    }

    static void doze(long seconds) {
        long start = System.nanoTime();
        while (System.nanoTime() - start < seconds * 1_000_000_000) LockSupport.parkNanos(20_000_000);
        truth("doze").addAndGet(System.nanoTime() - start);
    }

    static void timed(String function, Runnable work) {
        AtomicLong total = truth(function);
        long start = System.nanoTime();
        work.run();
        total.addAndGet(System.nanoTime() - start);
    }

    static void count(long steps) { for (long i = 0; i < steps; i++) sink += i; }

    static void calm() { timed("calm", () -> LockSupport.parkNanos(20_000_000)); }
    static void crowded() { timed("crowded", () -> count(1_000_000)); }
    static void between() { timed("between", () -> LockSupport.parkNanos(30_000_000)); }
    static void brief() { timed("brief", () -> { for (int i = 0; i < 25; i++) LockSupport.parkNanos(20_000_000); }); }

    /** Calm, and then more work than there are cores: a mean for each thread would not do. */
    static void calmThenCrowded() {
        for (long start = System.nanoTime(); System.nanoTime() - start < 4_000_000_000L; ) calm();
        for (long start = System.nanoTime(); System.nanoTime() - start < 6_000_000_000L; between()) crowded();
    }

    /** Long native calls, during which the JDK's CPU-time sampler can lose samples. */
    static void deflate() {
        long before = cpuNanos();
        byte[] in = new byte[48 << 20], out = new byte[52 << 20];
        new Random(1).nextBytes(in);
        for (int i = 0; i < 2; i++) {
            var deflater = new java.util.zip.Deflater(9);
            deflater.setInput(in);
            deflater.finish();
            deflater.deflate(out);
        }
        truth("deflate").addAndGet(cpuNanos() - before);
    }

    static void allocate(String function, int size, long bytes, boolean keep) {
        for (long i = 0; i < bytes / size; i++) {
            last = new byte[size - 16];
            if (keep) kept.add(last);
        }
        truth(function).addAndGet(bytes / size * size);
    }

    static void small(long bytes, boolean keep) { allocate("small", 1000, bytes, keep); }
    static void large(long bytes, boolean keep) { allocate("large", 400_000, bytes, keep); }

    static void malloc(String function, int size, long bytes) {
        for (long i = 0; i < bytes / size; i++) Arena.global().allocate(size);
        truth(function).addAndGet(bytes / size * size);
    }

    static void smallBlocks() { malloc("smallBlocks", 4096, 200_000_000); }
    static void largeBlocks() { malloc("largeBlocks", 1 << 20, 100_000_000); }

    static void enterMonitor() {
        AtomicLong waited = truth("enterMonitor");
        for (int i = 0; i < 4000; i++) {
            long start = System.nanoTime();
            synchronized (monitor) {
                waited.addAndGet(System.nanoTime() - start);
                LockSupport.parkNanos(150_000);
            }
            LockSupport.parkNanos(50_000);
        }
    }

    static void takeLock() {
        AtomicLong waited = truth("takeLock");
        for (int i = 0; i < 4000; i++) {
            long start = System.nanoTime();
            lock.lock();
            waited.addAndGet(System.nanoTime() - start);
            LockSupport.parkNanos(150_000);
            lock.unlock();
            LockSupport.parkNanos(50_000);
        }
    }

    static void quiet() { last = new IllegalStateException(); truth("quiet").incrementAndGet(); }
    static void storm() { last = new NumberFormatException(); truth("storm").incrementAndGet(); }

    static void throwInStorms() {
        for (long start = System.nanoTime(), ms; (ms = (System.nanoTime() - start) / 1_000_000) < 14_000; ) {
            quiet();
            for (int i = 0; ms > 3000 && ms % 3700 < 500 && i < 100; i++) storm();
            LockSupport.parkNanos(3_000_000);
        }
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "spin" -> inThreads(2, () -> spin(5));
            case "doze" -> inThreads(600, () -> doze(5));
            case "crowd" -> inThreads(30 * Runtime.getRuntime().availableProcessors(), Truth::calmThenCrowded);
            case "churn" -> { for (int i = 0; i < 10; i++) inThreads(200, Truth::brief); }
            case "deflate" -> { deflate(); spin(1); }
            case "allocate" -> { small(20_000_000_000L, false); large(20_000_000_000L, false); }
            case "keep" -> { small(300_000_000, true); large(300_000_000, true); }
            case "malloc" -> { smallBlocks(); largeBlocks(); }
            case "lock" -> { inThreads(4, Truth::enterMonitor); inThreads(4, Truth::takeLock); }
            case "throw" -> throwInStorms();
            default -> throw new IllegalArgumentException(args[0]);
        }
        truths.forEach((function, value) -> System.out.println(function + " " + value));
    }
}
