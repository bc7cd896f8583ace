/** One of several replicas: Replica NUMBER SECONDS. Its stacks' depth tells which. */
public class Replica {
    static volatile long sink;

    static void descend(int depth, long end) throws InterruptedException {
        if (depth > 0) {
            descend(depth - 1, end);
            return;
        }
        while (System.nanoTime() < end) {
            for (int i = 0; i < 3_000_000; i++) sink += i;
            Thread.sleep(40);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        descend(Integer.parseInt(args[0]), System.nanoTime() + Long.parseLong(args[1]) * 1_000_000_000);
    }
}
