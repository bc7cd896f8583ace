import java.io.*;
import java.net.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;

/** Work that times itself. Each wait is mostly longer than the JDK's threshold of 10 ms. */
public class Work {
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    static final Map<String, LongAdder> truths = new ConcurrentSkipListMap<>();
    static final Queue<Socket> connections = new ConcurrentLinkedQueue<>();
    static final Object monitor = new Object();
    static final ReentrantLock lock = new ReentrantLock();
    static volatile long sink;

    static void account(String activity, long since) {
        truths.computeIfAbsent(activity, name -> new LongAdder()).add(System.nanoTime() - since);
    }

    /** Varies a length, so that the work does not keep step with a sampler. */
    static long about(long millis) {
        return (long) (millis * 1e6 * ThreadLocalRandom.current().nextDouble(0.75, 1.25));
    }

    static void compute(long millis) {
        long start = System.nanoTime();
        for (long end = start + about(millis); System.nanoTime() < end; )
            for (int i = 0; i < 20_000; i++) sink += i;
        account("running", start);
    }

    static void nap(String activity, long millis) {
        long start = System.nanoTime();
        try {
            TimeUnit.NANOSECONDS.sleep(about(millis));
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        account(activity, start);
    }

    static void holdMonitor() {
        long start = System.nanoTime();
        synchronized (monitor) {
            account("lock", start);
            nap("wait", 30);
        }
    }

    static void holdLock() {
        long start = System.nanoTime();
        lock.lock();
        account("lock", start);
        nap("wait", 60);
        lock.unlock();
    }

    static void callBackend() {
        long start = System.nanoTime();
        try {
            Socket socket = connections.poll();
            if (socket == null) socket = new Socket(LOOPBACK, Integer.getInteger("backend"));
            socket.getOutputStream().write(1);
            socket.getInputStream().read();
            connections.add(socket);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        account("io", start);
    }

    /** A stack walk calls back through a native frame, which pins a virtual thread. */
    static void napPinned() {
        StackWalker.getInstance().walk(frames -> {
            nap("pinned", 60);
            return null;
        });
    }

    static <T> T await(Callable<T> result) {
        long start = System.nanoTime();
        try {
            return result.call();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        } finally {
            account("wait", start);
        }
    }

    static void handle() {
        holdMonitor();
        holdLock();
        callBackend();
        compute(40);
    }

    static void printTruths() {
        truths.forEach((activity, nanos) -> System.out.println(activity + " " + nanos));
    }
}
