package org.bromo.tools.client;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;

/** Tells the Khronos loader which driver to use. The loader reads the process's environment for each new instance. */
final class Loader {
    private Loader() {}

    @SuppressWarnings("restricted")
    static void select(Path manifest) {
        Linker linker = Linker.nativeLinker();
        MethodHandle setenv = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("setenv"),
                FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_INT));
        MethodHandle unsetenv = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("unsetenv"), FunctionDescriptor.of(JAVA_INT, ADDRESS));
        String value = Manifests.value(manifest);
        try (Arena arena = Arena.ofConfined()) {
            for (String name : Manifests.VARIABLES) {
                int _ = (int) setenv.invokeExact(arena.allocateFrom(name), arena.allocateFrom(value), 1);
            }
            for (String name : Manifests.FILTERS) {
                int _ = (int) unsetenv.invokeExact(arena.allocateFrom(name));
            }
        } catch (Throwable e) {
            throw new IllegalStateException("cannot change the environment", e);
        }
    }
}
