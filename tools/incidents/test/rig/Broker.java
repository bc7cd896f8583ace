package rig;

import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;
import kafka.server.*;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.*;
import org.apache.kafka.clients.producer.*;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.*;

/** One Kafka node, and the meters that send to it. */
class Broker implements Load.Target {
    final int port = freePort();
    private final Producer<String, String> producer;

    Broker() throws Exception {
        Path folder = Files.createTempDirectory("broker");
        String settings = Files.writeString(folder.resolve("properties"), """
            process.roles=broker,controller
            node.id=1
            listeners=PLAINTEXT://127.0.0.1:%1$d,CONTROLLER://127.0.0.1:%2$d
            controller.listener.names=CONTROLLER
            controller.quorum.voters=1@127.0.0.1:%2$d
            log.dirs=%3$s/logs
            log.cleaner.dedupe.buffer.size=4000000
            offsets.topic.replication.factor=1
            offsets.topic.num.partitions=1
            group.initial.rebalance.delay.ms=500
            """.formatted(port, freePort(), folder)).toString();
        StorageTool.execute(new String[] {"format", "-t", Uuid.randomUuid().toString(), "-c", settings}, System.err);
        new KafkaRaftServer(KafkaConfig.fromProps(Utils.loadProps(settings)), Time.SYSTEM).startup();
        Map<String, Object> client = Map.of("bootstrap.servers", "127.0.0.1:" + port, "linger.ms", 25);
        try (Admin admin = Admin.create(client)) {
            admin.createTopics(List.of(new NewTopic("readings", 3, (short) 1), new NewTopic("usage", 1, (short) 1))).all().get();
        }
        producer = new KafkaProducer<>(client, new StringSerializer(), new StringSerializer());
    }

    private static int freePort() throws Exception {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    @Override
    public void send(String unit, int id) throws Exception {
        String readings = IntStream.range(0, 48)
            .mapToObj(i -> "{\"at\":\"2026-03-14T" + (10 + i / 6) + ":" + i % 6 + "0:00\",\"value\":" + (id + i * 37) % 900 + "}")
            .collect(Collectors.joining(","));
        String report = "{\"meter\":" + id + ",\"unit\":\"" + unit + "\",\"readings\":[" + readings + "]}";
        producer.send(new ProducerRecord<>("readings", Long.toString(System.nanoTime()), report)).get();
    }
}
