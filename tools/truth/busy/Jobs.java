import com.zaxxer.hikari.HikariDataSource;
import java.sql.SQLException;
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.IntStream;

/** Programs that make their own work: Jobs NAME. */
public class Jobs {
    static void forkJoin() throws Exception {
        var pool = new ForkJoinPool(6);
        Executor later = CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS, pool);
        Clock.repeat(() -> {
            pool.execute(() -> IntStream.range(0, 4).parallel().forEach(i -> Work.compute(5)));
            CompletableFuture.runAsync(Work::handle, pool)
                .thenRun(() -> Work.await(CompletableFuture.runAsync(() -> {}, later)::get))
                .join();
        });
    }

    static void sleepLoop() {
        try {
            for (;;) {
                Thread.sleep(1000);
                Work.handle();
            }
        } catch (InterruptedException e) {}
    }

    static void queueLoop(BlockingQueue<Runnable> queue) {
        try {
            for (;;) queue.take().run();
        } catch (InterruptedException e) {}
    }

    static void timers() throws Exception {
        var queue = new LinkedBlockingQueue<Runnable>();
        Executors.newScheduledThreadPool(4).scheduleAtFixedRate(Work::handle, 0, 1, TimeUnit.SECONDS);
        new Timer().schedule(new TimerTask() {
            public void run() { Work.handle(); }
        }, 0, 1000);
        Thread.ofPlatform().start(Jobs::sleepLoop);
        Thread.ofPlatform().start(() -> queueLoop(queue));
        Thread.ofVirtual().start(() -> queueLoop(queue));
        Executors.newSingleThreadExecutor().execute(() -> queueLoop(queue));
        Clock.repeat(() -> queue.add(Work::callBackend));
    }

    static void hikari() throws Exception {
        var source = new HikariDataSource();
        source.setJdbcUrl("jdbc:h2:mem:truth");
        source.setMaximumPoolSize(1);
        source.getConnection().close();
        var workers = Executors.newFixedThreadPool(8);
        Runnable query = () -> {
            try (var connection = Work.await(source::getConnection)) {
                Work.handle();
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        };
        Clock.repeat(() -> {
            for (int i = 0; i < 2; i++) workers.execute(query);
        });
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "fork-join" -> forkJoin();
            case "timers" -> timers();
            case "hikari" -> hikari();
            default -> throw new IllegalArgumentException(args[0]);
        }
        Clock.finish();
    }
}
