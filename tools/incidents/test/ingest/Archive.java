package net.meterworks.ingest;

import java.util.*;
import java.util.concurrent.*;
import org.tern.platform.RestClient;

class Archive {
    private static final Map<String, String> SHELVES = Map.of("kWh", "power", "m3", "water");
    private final BlockingQueue<Pipeline.Usage> waiting = new ArrayBlockingQueue<>(500);

    void enqueue(Pipeline.Usage usage) throws InterruptedException {
        waiting.put(usage);
    }

    void uploadBatches() {
        try {
            for (;;) {
                List<Pipeline.Usage> batch = new ArrayList<>(List.of(waiting.take()));
                Thread.sleep(300);
                waiting.drainTo(batch);
                List<String> shelves = batch.stream().map(usage -> SHELVES.get(usage.unit()).toUpperCase()).distinct().toList();
                RestClient.get("/archive?shelves=" + String.join(",", shelves));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
