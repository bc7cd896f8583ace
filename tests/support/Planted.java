import java.io.FileOutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import jdk.jfr.Configuration;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Recording;

/**
 * Records itself to the file that its first argument names, with a secret in each kind of field.
 * Prints the ports of its two servers, which get 3 and 5 writes.
 */
public class Planted {
    @Name("shop.Order")
    static class Order extends Event {
        String customer, state = "secret-state";
        long card = 4111111111111111L;
        short change = -7;
        char grade = '\u00e9';
        boolean express = true;
        float ratio = 0.1f;
        double price = 19.99;
        Class<?> payment = java.util.BitSet.class;
        Thread clerk = Thread.currentThread();
    }

    static int talk(int writes) throws Exception {
        InetAddress host = InetAddress.getByAddress("secret-host", new byte[] {127, 0, 0, 1});
        try (ServerSocket server = new ServerSocket(0, 1, host);
                Socket client = new Socket(host, server.getLocalPort());
                Socket accepted = server.accept()) {
            for (int i = 0; i < writes; i++) {
                client.getOutputStream().write(new byte[10]);
                accepted.getInputStream().readNBytes(10);
            }
            return server.getLocalPort();
        }
    }

    static void work(Path directory) throws Exception {
        for (int i = 0; i < 6; i++) {
            Order order = new Order();
            order.customer = i < 4 ? "secret-customer" : "secret-guest";
            order.commit();
        }
        for (String name : new String[] {"secret-file.log", "key.secret9token"})
            try (FileOutputStream out = new FileOutputStream(directory.resolve(name).toFile())) {
                out.write(new byte[100]);
            }
        for (int i = 0; i < 2; i++) new java.util.EmptyStackException();
        new IllegalStateException("secret-message");
        new AssertionError("secret-error");
        java.security.Security.setProperty("password", "secret-setting");
        System.out.println(talk(3) + " " + talk(5));
        System.gc();
    }

    public static void main(String[] arguments) throws Exception {
        try (Recording recording = new Recording(Configuration.getConfiguration("profile"))) {
            for (String type : "SocketRead SocketWrite FileWrite JavaExceptionThrow SecurityPropertyModification".split(" "))
                recording.enable("jdk." + type).withThreshold(Duration.ZERO).with("throttle", "off");
            recording.enable("jdk.ThreadDump").with("period", "everyChunk");
            recording.setName("secret-recording");
            recording.start();
            Path path = Path.of(arguments[0]);
            work(path.getParent());
            recording.stop();
            recording.dump(path);
        }
    }
}
