package io.lumen.media;

import java.util.concurrent.*;
import org.tern.platform.*;

class Playback {
    private final ExecutorService encoders = Executors.newFixedThreadPool(2, Thread.ofPlatform().name("encoder-", 1).factory());

    String start(int id) {
        if (Platform.isOn("subtitles")) Subtitles.chooseTrack();
        return requestLicence() + id;
    }

    private String requestLicence() {
        return RestClient.get("/licence");
    }

    String download(int id) throws Exception {
        CompletableFuture<String> rendition = new CompletableFuture<>();
        encoders.submit(() -> rendition.complete(encode(id)));
        return awaitRendition(rendition);
    }

    private String encode(int id) {
        if (Platform.isOn("new-codec")) throw new UnsupportedOperationException("no such codec");
        return RestClient.get("/origin") + id;
    }

    private String awaitRendition(Future<String> rendition) throws Exception {
        return rendition.get();
    }
}
