package net.meterworks.ingest;

import java.time.Duration;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.clients.consumer.*;
import org.apache.kafka.clients.producer.*;
import org.apache.kafka.common.serialization.*;
import org.tern.platform.*;

/** Turns meter readings from one Kafka topic into priced usage on another. */
public class Pipeline {
    public record Reading(String at, int value) {}
    public record Report(int meter, String unit, List<Reading> readings) {}
    public record Usage(int meter, String unit, Map<Integer, Integer> byHour, long cents) {}

    private static final int CONSUMERS = 3;
    private final Producer<String, byte[]> output =
        new KafkaProducer<>(Map.of("bootstrap.servers", Platform.STORE, "linger.ms", 50), new StringSerializer(), new ByteArraySerializer());
    private final Windows windows = new Windows();
    private final Tariffs tariffs = new Tariffs();
    private final Archive archive = new Archive();
    private final CountDownLatch assigned = new CountDownLatch(CONSUMERS);

    private void consume() {
        Map<String, Object> settings = Map.of("bootstrap.servers", Platform.STORE, "group.id", "ingest", "auto.offset.reset", "earliest");
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new ByteArrayDeserializer())) {
            consumer.subscribe(List.of("readings"));
            while (consumer.assignment().isEmpty()) consumer.poll(Duration.ofMillis(100));
            assigned.countDown();
            for (;;)
                for (var record : consumer.poll(Duration.ofSeconds(1))) Tracing.around(record.topic(), () -> process(record));
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private Usage process(ConsumerRecord<String, byte[]> record) throws Exception {
        Report report = Platform.JSON.readValue(record.value(), Report.class);
        Map<Integer, Integer> byHour = new TreeMap<>();
        for (Reading reading : report.readings) byHour.merge(Timestamps.parse(reading.at).getHour(), reading.value, Integer::sum);
        Usage usage = new Usage(report.meter, report.unit, byHour, tariffs.price(report.meter, byHour));
        windows.accumulate(usage, record.partition(), record.offset());
        archive.enqueue(usage);
        output.send(new ProducerRecord<>("usage", Platform.JSON.writeValueAsBytes(usage)));
        return usage;
    }

    public static void main(String[] args) throws Exception {
        Pipeline pipeline = new Pipeline();
        for (int i = 0; i < CONSUMERS; i++) Thread.ofPlatform().name("readings-consumer-" + i).start(pipeline::consume);
        Thread.ofPlatform().name("archiver").start(pipeline.archive::uploadBatches);
        pipeline.assigned.await();
        Forecasts forecasts = new Forecasts();
        Platform.every(4, pipeline.windows::checkpoint);
        Platform.every(2, pipeline.tariffs::rollPeriod);
        Platform.every(1, forecasts::keepHistory);
        Platform.every(3, forecasts::forecast);
        Platform.ready(0);
    }
}
