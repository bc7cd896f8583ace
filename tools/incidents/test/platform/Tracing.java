package org.tern.platform;

import java.util.concurrent.Callable;
import java.util.concurrent.atomic.LongAdder;
import jdk.jfr.*;
import one.profiler.Span;

/** Counts requests and, with -Dtracing=true, marks them for both recorders. */
public final class Tracing {
    @Name("org.tern.Exchange")
    @StackTrace(false)
    static class Exchange extends Event {
        String route;
    }

    private static final boolean IS_ON = Boolean.getBoolean("tracing");
    static final LongAdder HANDLED = new LongAdder();

    public static <T> T around(String route, Callable<T> handler) throws Exception {
        HANDLED.increment();
        if (!IS_ON) return handler.call();
        Exchange event = new Exchange();
        event.route = route;
        event.begin();
        long span = Span.start();
        try {
            return handler.call();
        } finally {
            Span.end(span, route);
            event.commit();
        }
    }
}
