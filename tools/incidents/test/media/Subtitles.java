package io.lumen.media;

import static java.lang.foreign.ValueLayout.*;

import java.io.IOException;
import java.lang.foreign.*;
import java.lang.invoke.*;
import java.net.URI;
import org.tern.platform.Platform;

/** A native library that calls back into Java. */
class Subtitles {
    private static final MethodHandle SORT;
    private static final MemorySegment COMPARATOR;

    static {
        Linker linker = Linker.nativeLinker();
        SORT = linker.downcallHandle(linker.defaultLookup().findOrThrow("qsort"), FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS));
        FunctionDescriptor compare = FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS);
        try {
            MethodHandle method = MethodHandles.lookup().findStatic(Subtitles.class, "compareLanguages", compare.toMethodType());
            COMPARATOR = linker.upcallStub(method, compare, Arena.global());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    static void chooseTrack() {
        try (Arena arena = Arena.ofConfined()) {
            SORT.invokeExact(arena.allocateFrom(JAVA_INT, 1, 2), 2L, JAVA_INT.byteSize(), COMPARATOR);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    private static int compareLanguages(MemorySegment left, MemorySegment right) {
        try (var answer = URI.create(Platform.PARTNER + "/dictionary").toURL().openStream()) {
            return answer.readAllBytes().length;
        } catch (IOException e) {
            return 0; // An exception that leaves a callback ends the JVM.
        }
    }
}
