import java.nio.file.*;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.*;
import org.apache.kafka.common.serialization.*;

/** Kafka broker PORT CONTROLLER_PORT runs one node; Kafka consumer PORT sends to it and consumes. */
public class Kafka {
    static void broker(String port, String controllerPort) throws Exception {
        Files.writeString(Path.of("broker.properties"), """
            process.roles=broker,controller
            node.id=1
            listeners=PLAINTEXT://127.0.0.1:%1$s,CONTROLLER://127.0.0.1:%2$s
            controller.listener.names=CONTROLLER
            controller.quorum.voters=1@127.0.0.1:%2$s
            log.dirs=kafka-%1$s
            log.cleaner.dedupe.buffer.size=4000000
            offsets.topic.replication.factor=1
            offsets.topic.num.partitions=1
            group.initial.rebalance.delay.ms=0
            """.formatted(port, controllerPort));
        String cluster = org.apache.kafka.common.Uuid.randomUuid().toString();
        StorageTool.execute(new String[] {"format", "-t", cluster, "-c", "broker.properties"}, System.err);
        var settings = org.apache.kafka.common.utils.Utils.loadProps("broker.properties");
        var config = kafka.server.KafkaConfig.fromProps(settings);
        new kafka.server.KafkaRaftServer(config, org.apache.kafka.common.utils.Time.SYSTEM).startup();
        System.out.println("listening on " + port);
        System.in.read();
        Runtime.getRuntime().halt(0);
    }

    static void consume(String address, String protocol) {
        Map<String, Object> settings = Map.of("bootstrap.servers", address, "group.id", protocol, "group.protocol", protocol);
        var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
        consumer.subscribe(List.of("work"));
        for (;;) consumer.poll(Duration.ofSeconds(1)).forEach(record -> Work.handle());
    }

    static void consumers(String address) throws Exception {
        Map<String, Object> settings = Map.of("bootstrap.servers", address);
        var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
        Thread.ofPlatform().start(() -> consume(address, "classic"));
        Executors.newSingleThreadExecutor().execute(() -> consume(address, "consumer"));
        Clock.repeat(() -> producer.send(new ProducerRecord<>("work", "")));
        Clock.finish();
    }

    public static void main(String[] args) throws Exception {
        if (args[0].equals("broker")) broker(args[1], args[2]);
        else consumers("127.0.0.1:" + args[1]);
    }
}
