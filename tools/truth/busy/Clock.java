/** The main thread of every program: it hands out work or just waits, and is idle either way. */
public class Clock {
    static final long PERIOD_MILLIS = 400;
    static final long RUN_MILLIS = 15_000;

    static void repeat(Runnable action) throws InterruptedException {
        for (long elapsed = 0; elapsed < RUN_MILLIS; elapsed += PERIOD_MILLIS) {
            action.run();
            Thread.sleep(PERIOD_MILLIS);
        }
    }

    static void finish() {
        Work.printTruths();
        System.exit(0);
    }

    /** Tells the scorer where to send requests, and ends when it has closed the standard input. */
    static void serve(int port) throws Exception {
        System.out.println("listening on " + port);
        System.in.read();
        finish();
    }
}
