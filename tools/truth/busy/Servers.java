import com.sun.net.httpserver.HttpServer;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.*;
import io.netty.channel.epoll.*;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.*;
import jakarta.servlet.http.*;
import java.io.*;
import java.net.*;
import java.util.concurrent.Executors;
import org.apache.catalina.startup.Tomcat;
import org.eclipse.jetty.server.*;
import org.eclipse.jetty.util.Callback;

/** HTTP servers that do the known work for each request: Servers NAME. */
public class Servers {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(Work.LOOPBACK, 0);

    static int tomcat() throws Exception {
        var tomcat = new Tomcat();
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", Work.LOOPBACK.getHostAddress());
        var context = tomcat.addContext("", null);
        Tomcat.addServlet(context, "work", new HttpServlet() {
            protected void doGet(HttpServletRequest request, HttpServletResponse response) {
                Work.handle();
            }
        }).addMapping("/");
        tomcat.start();
        Thread.ofPlatform().name("await").start(tomcat.getServer()::await);
        return tomcat.getConnector().getLocalPort();
    }

    static int jetty() throws Exception {
        var server = new Server(ANY_PORT);
        server.setHandler(new Handler.Abstract() {
            public boolean handle(Request request, Response response, Callback callback) {
                Work.handle();
                callback.succeeded();
                return true;
            }
        });
        server.start();
        return server.getURI().getPort();
    }

    static int netty(IoHandlerFactory transport, Class<? extends ServerChannel> listener) throws Exception {
        var bootstrap = new ServerBootstrap().group(new MultiThreadIoEventLoopGroup(4, transport)).channel(listener);
        bootstrap.childHandler(new ChannelInitializer<Channel>() {
            protected void initChannel(Channel channel) {
                channel.pipeline().addLast(new HttpServerCodec(), new SimpleChannelInboundHandler<HttpRequest>() {
                    protected void channelRead0(ChannelHandlerContext context, HttpRequest request) {
                        Work.handle();
                        var response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK);
                        HttpUtil.setContentLength(response, 0);
                        context.writeAndFlush(response);
                    }
                });
            }
        });
        var channel = bootstrap.bind(ANY_PORT).sync().channel();
        Thread.ofPlatform().name("await").start(() -> channel.closeFuture().syncUninterruptibly());
        return ((InetSocketAddress) channel.localAddress()).getPort();
    }

    static int virtualThreads() throws IOException {
        var server = HttpServer.create(ANY_PORT, 0, "/", exchange -> {
            Work.handle();
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.start();
        return server.getAddress().getPort();
    }

    static void converse(Socket socket) {
        try (var lines = new BufferedReader(new InputStreamReader(socket.getInputStream()))) {
            for (String line; (line = lines.readLine()) != null; ) {
                if (!line.isEmpty()) continue;
                Work.handle();
                socket.getOutputStream().write("HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n".getBytes());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** No framework: a pooled thread for each connection, which reads between requests. */
    static int blocking() throws IOException {
        var listener = new ServerSocket(0, 0, Work.LOOPBACK);
        var threads = Executors.newCachedThreadPool();
        threads.submit(() -> {
            for (;;) {
                Socket socket = listener.accept();
                threads.execute(() -> converse(socket));
            }
        });
        return listener.getLocalPort();
    }

    public static void main(String[] args) throws Exception {
        Clock.serve(switch (args[0]) {
            case "tomcat" -> tomcat();
            case "jetty" -> jetty();
            case "netty-nio" -> netty(NioIoHandler.newFactory(), NioServerSocketChannel.class);
            case "netty-epoll" -> netty(EpollIoHandler.newFactory(), EpollServerSocketChannel.class);
            case "virtual" -> virtualThreads();
            case "blocking" -> blocking();
            default -> throw new IllegalArgumentException(args[0]);
        });
    }
}
