package com.acme.common;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Feature flags, from -Dflags and from the admin endpoint. */
public final class Flags {
    private static final Set<String> ENABLED = ConcurrentHashMap.newKeySet();

    static {
        ENABLED.addAll(List.of(System.getProperty("flags", "").split(",")));
    }

    public static boolean on(String name) {
        return ENABLED.contains(name);
    }

    public static boolean toggle(String name) {
        return !ENABLED.remove(name) && ENABLED.add(name);
    }
}
