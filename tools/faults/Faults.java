import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Pattern;

/**
 * A service with one planted fault, which prints when the fault strikes. The seed chooses the work,
 * the load and how it swings, the kind of lock, and the fault's period and length.
 *
 * <p>Usage: Faults steady|burst|storm|convoy|gc|spike SECONDS SEED
 */
public class Faults {
    record Node(Node next, long value) {}

    static final Pattern DATE = Pattern.compile("(\\d{4})-(\\d\\d)");
    static final ReentrantLock LOCK = new ReentrantLock();
    static final Object MONITOR = new Object();
    static final List<Node> RETAINED = new ArrayList<>();
    static boolean usesMonitor;
    static volatile long exportUntil;
    static volatile Object sink;

    static void locked(Runnable work) {
        if (usesMonitor) {
            synchronized (MONITOR) {
                work.run();
            }
            return;
        }
        LOCK.lock();
        try {
            work.run();
        } finally {
            LOCK.unlock();
        }
    }

    static void sortNumbers(Random random) {
        int[] numbers = random.ints(4000).toArray();
        Arrays.sort(numbers);
        sink = numbers;
    }

    static void parseDates(Random random) {
        for (int i = 0; i < 600; i++) sink = DATE.matcher("on " + (1000 + random.nextInt(9000)) + "-05").find();
    }

    static void fillTree(Random random) {
        TreeMap<String, Integer> tree = new TreeMap<>();
        for (int i = 0; i < 1000; i++) tree.merge("k" + random.nextInt(500), 1, Integer::sum);
        sink = tree;
    }

    static void compactSegments(long until) {
        int[] numbers = new int[20_000];
        for (int round = 1; System.nanoTime() < until; round++) {
            for (int i = 0; i < numbers.length; i++) numbers[i] = i * round * 7919 % 10_007;
            Arrays.sort(numbers);
        }
    }

    static void loadReport(long until) {
        while (System.nanoTime() < until) for (int i = 0; i < 100; i++) sink = new long[500];
    }

    static void refreshCache(long until, boolean sleeps) {
        Random random = new Random();
        try {
            if (sleeps) Thread.sleep((until - System.nanoTime()) / 1_000_000);
        } catch (InterruptedException e) {
            return;
        }
        while (System.nanoTime() < until) fillTree(random);
    }

    static void exportAll(Random random) {
        while (System.nanoTime() < exportUntil) sortNumbers(random);
    }

    static void serve(Random random, int mix, double pauseNanos, double swingSeconds) {
        while (true) {
            int task = random.nextInt(4) == 0 ? random.nextInt(3) : mix;
            if (task == 0) sortNumbers(random);
            else if (task == 1) parseDates(random);
            else fillTree(random);
            locked(() -> sink = random);
            exportAll(random);
            double swing = 1 + 0.35 * Math.sin(System.nanoTime() / 1e9 / swingSeconds * 2 * Math.PI);
            LockSupport.parkNanos((long) (pauseNanos * swing * -Math.log(1 - random.nextDouble())));
        }
    }

    static void strike(String fault, long until, boolean sleeps) throws InterruptedException {
        switch (fault) {
            case "burst" -> compactSegments(until);
            case "storm" -> loadReport(until);
            case "convoy" -> locked(() -> refreshCache(until, sleeps));
            case "gc" -> System.gc();
            default -> {
                exportUntil = until;
                Thread.sleep((until - System.nanoTime()) / 1_000_000);
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        String fault = args[0];
        long end = System.currentTimeMillis() + Long.parseLong(args[1]) * 1000;
        Random seed = new Random((fault + args[2]).hashCode() * 0x9E3779B97F4A7C15L);
        usesMonitor = seed.nextBoolean();
        for (int list = 0; fault.equals("gc") && list < 1000; list++) {
            Node head = null;
            for (int i = 0; i < 8000; i++) head = new Node(head, i);
            RETAINED.add(head);
        }
        int workers = 3 + seed.nextInt(14), mix = seed.nextInt(3);
        double pauseNanos = workers * (150_000 + seed.nextInt(250_000)), swingSeconds = 15 + seed.nextInt(30);
        for (int i = 1; i <= workers; i++) {
            Random own = new Random(seed.nextLong());
            Thread worker = new Thread(() -> serve(own, mix, pauseNanos, swingSeconds), "worker-" + i);
            worker.setDaemon(true);
            worker.start();
        }
        long period = fault.equals("spike") ? 1_000_000 : 5000 + seed.nextInt(3000);
        long length = (fault.equals("spike") ? 800 : 400) + seed.nextInt(500);
        boolean sleeps = seed.nextBoolean();
        long due = System.currentTimeMillis() + 7000 + seed.nextInt(fault.equals("spike") ? 15_000 : 2000);
        for (; !fault.equals("steady") && due < end - 3000; due += period) {
            Thread.sleep(Math.max(due - System.currentTimeMillis(), 0));
            long from = System.currentTimeMillis();
            strike(fault, System.nanoTime() + length * 1_000_000, sleeps);
            System.out.println("fault " + from + " " + System.currentTimeMillis());
        }
        Thread.sleep(Math.max(end - System.currentTimeMillis(), 0));
    }
}
