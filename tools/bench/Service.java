import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.stream.StreamResult;
import javax.xml.transform.stream.StreamSource;
import jdk.jfr.Event;
import jdk.jfr.Name;

/**
 * A web service under a swinging load, for long recordings. It takes about a third of a core.
 *
 * <p>Usage: Service SECONDS
 */
public class Service {
    @Name("service.Request")
    static class Request extends Event {
        String endpoint;
        String customer;
        int status;
    }

    static final List<String> ENDPOINTS = List.of("/report", "/search", "/price", "/archive", "/price", "/search");
    static final TreeMap<String, BigDecimal> PRICES = new TreeMap<>();

    static String catalogue(Random random, int items) {
        return random.ints(items, 0, 100_000)
                .mapToObj(id -> "<item id='%d'><name>thing-%x</name></item>".formatted(id, id))
                .collect(Collectors.joining("", "<items>", "</items>"));
    }

    static void report(Random random, OutputStream out) throws Exception {
        var source = new StreamSource(new StringReader(catalogue(random, 150)));
        TransformerFactory.newInstance().newTransformer().transform(source, new StreamResult(out));
    }

    static void search(Random random, OutputStream out) throws IOException {
        var pattern = Pattern.compile("thing-(\\w*" + random.nextInt(99) + "\\w*)<");
        out.write(pattern.matcher(catalogue(random, 300)).results().map(match -> match.group(1)).sorted()
                .collect(Collectors.joining(",")).getBytes());
    }

    static void price(Random random, OutputStream out) throws IOException {
        synchronized (PRICES) {
            for (int i = 0; i < 300; i++)
                PRICES.merge("p" + random.nextInt(20_000), BigDecimal.valueOf(random.nextDouble()), BigDecimal::max);
            out.write(PRICES.lastEntry().toString().getBytes());
        }
        if (random.nextInt(50) == 0) throw new IllegalStateException("no price for order " + random.nextLong());
    }

    static void archive(Random random) throws IOException {
        Path file = Files.createTempFile("archive", ".gz");
        try (var packed = new GZIPOutputStream(Files.newOutputStream(file))) {
            packed.write(catalogue(random, 200).getBytes());
        } finally {
            Files.delete(file);
        }
    }

    static void checkRule(Random random) {
        String code = "import java.util.*; class Rule { Object apply(List<String> all) { return all.stream()"
                + ".filter(s -> s.length() > " + random.nextInt(9) + ").map(Optional::of).toList(); } }";
        var source = SimpleJavaFileObject.forSource(URI.create("string:///Rule.java"), code);
        var task = ToolProvider.getSystemJavaCompiler().getTask(null, null, null, List.of("-proc:none"), null, List.of(source));
        try {
            ((com.sun.source.util.JavacTask) task).analyze();
        } catch (IOException e) {
            throw new IllegalStateException(e);
        }
    }

    static void handle(HttpExchange exchange) throws IOException {
        var request = new Request();
        request.begin();
        var random = new Random();
        var body = new ByteArrayOutputStream();
        request.endpoint = exchange.getRequestURI().getPath();
        request.customer = "customer-" + random.nextInt(5000);
        request.status = 200;
        try {
            Thread.sleep(random.nextInt(20));
            switch (request.endpoint) {
                case "/report" -> report(random, body);
                case "/search" -> search(random, body);
                case "/price" -> price(random, body);
                case "/archive" -> archive(random);
                default -> checkRule(random);
            }
        } catch (Exception e) {
            request.status = 500;
        }
        exchange.sendResponseHeaders(request.status, body.size() + 1);
        body.write('\n');
        body.writeTo(exchange.getResponseBody());
        exchange.close();
        request.commit();
    }

    static void browse(int port, Random random) {
        while (true) {
            String endpoint = random.nextInt(200) == 0 ? "/rule" : ENDPOINTS.get(random.nextInt(ENDPOINTS.size()));
            try (var in = URI.create("http://127.0.0.1:" + port + endpoint).toURL().openStream()) {
                in.readAllBytes();
                Thread.sleep(random.nextInt((int) (400 + 200 * Math.sin(System.currentTimeMillis() / 3e5))));
            } catch (IOException | InterruptedException e) {
                // A failed request is part of the load.
            }
        }
    }

    public static void main(String[] args) throws Exception {
        var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(Executors.newFixedThreadPool(60));
        server.createContext("/", Service::handle);
        server.start();
        for (int i = 0; i < 60; i++) {
            Random random = new Random(i);
            new Thread(() -> browse(server.getAddress().getPort(), random), "client-" + i).start();
        }
        Thread.sleep(Long.parseLong(args[0]) * 1000);
        System.exit(0);
    }
}
