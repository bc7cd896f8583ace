package com.acme.gateway;

import com.acme.common.Flags;
import java.nio.charset.StandardCharsets;
import java.util.LinkedList;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.zip.Deflater;

final class Quotes {
    private record Tick(int sequence, long[] levels) {}

    private volatile int traced;

    String book(int symbol) {
        TreeMap<Integer, Integer> levels = aggregateLevels(symbol, 1500);
        if (Flags.on("deep-books") && symbol % 60 == 0) levels = rebuildFromJournal(symbol);
        String json = encode(levels);
        if (Flags.on("wire-trace")) traced = archivePayload(json);
        return json;
    }

    private TreeMap<Integer, Integer> aggregateLevels(int symbol, int orders) {
        Random random = new Random(symbol);
        TreeMap<Integer, Integer> levels = new TreeMap<>();
        for (int i = 0; i < orders; i++) levels.merge(10_000 + random.nextInt(200), random.nextInt(900), Integer::sum);
        return levels;
    }

    private TreeMap<Integer, Integer> rebuildFromJournal(int symbol) {
        return aggregateLevels(symbol, 800_000);
    }

    private String encode(TreeMap<Integer, Integer> levels) {
        StringBuilder json = new StringBuilder("[");
        levels.forEach((price, size) -> json.append(String.format("{\"price\":%.2f,\"size\":%d},", price / 100.0, size)));
        return json.append("null]").toString();
    }

    private int archivePayload(String json) {
        StringBuilder dump = new StringBuilder();
        for (byte b : json.getBytes(StandardCharsets.UTF_8)) dump.append(String.format("%02x ", b));
        try (Deflater deflater = new Deflater(Deflater.BEST_COMPRESSION)) {
            deflater.setInput(dump.toString().getBytes(StandardCharsets.UTF_8));
            deflater.finish();
            return deflater.deflate(new byte[dump.length()]);
        }
    }

    int replayTicks(int count) {
        List<Tick> window = new LinkedList<>();
        for (int i = 0; i < count; i++) {
            window.add(new Tick(i, new long[120]));
            if (window.size() > 8000) window.removeFirst();
        }
        return window.size();
    }
}
