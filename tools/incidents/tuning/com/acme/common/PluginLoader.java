package com.acme.common;

import java.io.IOException;
import java.io.InputStream;

/** Gives a plugin a class loader, and so static state, of its own. */
public final class PluginLoader extends ClassLoader {
    public static Object instantiate(Class<?> plugin) {
        String resource = "/" + plugin.getName().replace('.', '/') + ".class";
        try (InputStream in = plugin.getResourceAsStream(resource)) {
            byte[] code = in.readAllBytes();
            return new PluginLoader().defineClass(null, code, 0, code.length).getConstructor().newInstance();
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
