package com.acme.common;

import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import one.profiler.Span;

/** With the flag `tracing`, marks a request for both recorders. */
public final class RequestTrace implements AutoCloseable {
    @Name("com.acme.HttpRequest")
    @StackTrace(false)
    static class HttpRequest extends Event {
        String path;
    }

    private final HttpRequest event = new HttpRequest();
    private final long start = Span.start();

    public static RequestTrace open(String path) {
        return Flags.on("tracing") ? new RequestTrace(path) : null;
    }

    private RequestTrace(String path) {
        event.path = path;
        event.begin();
    }

    @Override
    public void close() {
        event.commit();
        Span.end(start, event.path);
    }
}
