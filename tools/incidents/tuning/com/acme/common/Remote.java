package com.acme.common;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;

/** Calls another service. Nobody gave it a timeout. */
public final class Remote {
    private static final String BASE = "http://127.0.0.1:" + System.getProperty("helper") + "/";

    public static String get(String path) {
        try (InputStream in = URI.create(BASE + path).toURL().openStream()) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
