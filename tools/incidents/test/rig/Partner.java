package rig;

import com.sun.net.httpserver.*;
import java.io.IOException;
import java.net.*;
import java.util.Map;
import java.util.concurrent.*;
import java.util.stream.Collectors;

/** The other teams' HTTP services, and the server of feature flags. */
class Partner {
    private static final Map<String, Integer> USUAL_MILLIS =
        Map.of("/payment", 25, "/licence", 18, "/origin", 12, "/dictionary", 110, "/tariff", 5, "/archive", 30);
    final Map<String, Integer> flags = new ConcurrentHashMap<>(), delays = new ConcurrentHashMap<>();
    private final HttpServer server;

    Partner() throws IOException {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 200, "/", this::answer);
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.start();
    }

    int port() {
        return server.getAddress().getPort();
    }

    private void answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        Database.seek(delays.getOrDefault(path, USUAL_MILLIS.getOrDefault(path, 2)));
        String body = !path.equals("/flags") ? "accepted"
            : flags.entrySet().stream().map(flag -> '"' + flag.getKey() + "\":" + flag.getValue()).collect(Collectors.joining(",", "{", "}"));
        try (exchange) {
            exchange.sendResponseHeaders(200, body.length());
            exchange.getResponseBody().write(body.getBytes());
        }
    }
}
