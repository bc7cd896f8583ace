package io.lumen.media;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Loads a copy of a large class where a template engine would load what it generated. */
class Themes {
    private static class ThemeLoader extends ClassLoader {
        Class<?> define(byte[] code) {
            return defineClass(null, code, 0, code.length);
        }
    }

    private final Queue<Class<?>> compiled = new ConcurrentLinkedQueue<>();

    void compileTheme() throws IOException {
        try (var code = ObjectMapper.class.getResourceAsStream("ObjectMapper.class")) {
            compiled.add(new ThemeLoader().define(code.readAllBytes()));
        }
    }
}
