package io.lumen.media;

import com.github.benmanes.caffeine.cache.*;
import java.security.MessageDigest;
import java.util.*;
import java.util.zip.CRC32;
import org.tern.platform.*;

class Assets {
    private final Cache<Integer, byte[]> manifests = Caffeine.newBuilder().maximumSize(250).build();
    private volatile List<Integer> popular = List.of();

    Map<String, Object> describe(int id) throws Exception {
        byte[] manifest = manifests.getIfPresent(id);
        if (manifest == null) manifests.put(id, manifest = fetchManifest(id));
        if (Platform.isOn("paranoid-reads")) verifySegments(manifest);
        String etag = HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(manifest));
        return Map.of("etag", etag, "preview", Arrays.copyOf(manifest, 8000), "popular", popular);
    }

    private byte[] fetchManifest(int id) {
        byte[] manifest = new byte[96_000];
        new Random(id + RestClient.get("/origin").hashCode()).nextBytes(manifest);
        return manifest;
    }

    private void verifySegments(byte[] manifest) throws Exception {
        MessageDigest digest = MessageDigest.getInstance("SHA3-512");
        for (int end = 8000; end <= manifest.length; end += 8000) digest.update(manifest, 0, end);
        digest.digest();
    }

    int thumbnail(int id) {
        RestClient.get("/origin");
        int[][] image = decodeFullSize(id);
        RestClient.get("/origin");
        return Arrays.stream(image).mapToInt(row -> row[0]).sum();
    }

    private int[][] decodeFullSize(int id) {
        int[][] rows = new int[1000][];
        for (int y = 0; y < rows.length; y++) Arrays.fill(rows[y] = new int[3000], id + y);
        return rows;
    }

    void rankPopular() {
        TreeMap<Long, Integer> ranks = new TreeMap<>();
        manifests.asMap().forEach((id, manifest) -> {
            CRC32 score = new CRC32();
            score.update(manifest);
            ranks.put(score.getValue(), id);
        });
        popular = ranks.values().stream().limit(20).toList();
    }
}
