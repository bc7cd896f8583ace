import java.util.concurrent.*;
import jdk.jfr.*;
import one.profiler.Span;

/** Nested requests of known make-up: Service platform|virtual event|span|sampled-span|method. */
public class Service {
    @Name("shop.Request")
    @StackTrace(false)
    static class Request extends Event {
        String endpoint;
    }

    static String marking;

    static void mark(String name, Runnable work) {
        if (marking.equals("event")) {
            var request = new Request();
            request.endpoint = name;
            request.begin();
            work.run();
            request.commit();
        } else if (marking.endsWith("span")) {
            long start = Span.start();
            work.run();
            if (marking.equals("span")) Span.end(start, name);
            else Span.endIfProfiled(start, name);
        } else {
            work.run();
        }
    }

    static void serveInner() {
        mark("/inner", Work::handle);
    }

    static void serveOuter() {
        mark("/outer", () -> {
            serveInner();
            if (Thread.currentThread().isVirtual() && Math.random() < 0.5) Work.napPinned();
        });
    }

    public static void main(String[] args) throws Exception {
        marking = args[1];
        boolean isVirtual = args[0].equals("virtual");
        var workers = isVirtual ? Executors.newVirtualThreadPerTaskExecutor() : Executors.newFixedThreadPool(16);
        Clock.repeat(() -> {
            for (int i = 0; i < 2; i++) workers.execute(Service::serveOuter);
        });
        workers.close();
        Work.printTruths();
    }
}
