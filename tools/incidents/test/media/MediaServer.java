package io.lumen.media;

import io.undertow.Undertow;
import io.undertow.server.HttpServerExchange;
import io.undertow.util.Headers;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.concurrent.*;
import org.tern.platform.*;

/** A streaming catalogue on Undertow, with HttpClient's pool; -Dvirtual=true serves on virtual threads. */
public class MediaServer {
    private final Assets assets = new Assets();
    private final Playlists playlists = new Playlists();
    private final Playback playback = new Playback();

    private void serve(HttpServerExchange exchange) throws Exception {
        byte[] body = Tracing.around(exchange.getRequestPath(), () -> Platform.JSON.writeValueAsBytes(route(exchange)));
        exchange.getResponseHeaders().put(Headers.CONTENT_TYPE, "application/json");
        exchange.getResponseSender().send(ByteBuffer.wrap(body));
    }

    private static int parameter(HttpServerExchange exchange, String name, int fallback) {
        var values = exchange.getQueryParameters().get(name);
        return values == null ? fallback : Integer.parseInt(values.getFirst());
    }

    private Object route(HttpServerExchange exchange) throws Exception {
        int id = parameter(exchange, "id", 0);
        return switch (exchange.getRequestPath()) {
            case "/asset" -> assets.describe(id);
            case "/thumbnail" -> assets.thumbnail(id);
            case "/playlist" -> playlists.build(id, parameter(exchange, "tracks", 250));
            case "/rename" -> playlists.rename(parameter(exchange, "from", 0), parameter(exchange, "to", 0));
            case "/play" -> playback.start(id);
            case "/download" -> playback.download(id);
            default -> throw new IllegalArgumentException(exchange.getRequestPath());
        };
    }

    public static void main(String[] args) throws Exception {
        MediaServer media = new MediaServer();
        Executor virtual = Boolean.getBoolean("virtual") ? Executors.newVirtualThreadPerTaskExecutor() : null;
        Undertow server = Undertow.builder().addHttpListener(0, "127.0.0.1").setWorkerThreads(48)
            .setHandler(exchange -> exchange.dispatch(virtual, media::serve)).build();
        server.start();
        Platform.every(11, media.assets::rankPopular);
        Platform.ready(((InetSocketAddress) server.getListenerInfo().getFirst().getAddress()).getPort());
    }
}
