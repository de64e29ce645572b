package org.bromo.tools.client;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells the Khronos loader which driver to use. The loader reads the process's environment for each new instance. */
public final class Loader {
    private static final MethodHandle SETENV =
            function("setenv", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_INT));
    private static final MethodHandle UNSETENV = function("unsetenv", FunctionDescriptor.of(JAVA_INT, ADDRESS));

    private Loader() {}

    @SuppressWarnings("restricted")
    private static MethodHandle function(String name, FunctionDescriptor type) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), type);
    }

    /** Variables that hold until this is closed, and then get the values that the tool started with. */
    public record Settings(Set<String> names) implements AutoCloseable {
        @Override
        public void close() {
            names.forEach(name -> setVariable(name, System.getenv(name)));
        }
    }

    /** Changes what the drivers in this process read from the environment. Programs that it starts see no change. */
    public static Settings override(Map<String, String> variables) {
        variables.forEach(Loader::setVariable);
        return new Settings(variables.keySet());
    }

    static void select(Path manifest) {
        String value = Manifests.value(manifest);
        Manifests.VARIABLES.forEach(name -> setVariable(name, value));
        Manifests.FILTERS.forEach(name -> setVariable(name, null));
    }

    /** Changes the environment that the loader and its drivers see. A null value removes the variable. */
    static void setVariable(String name, @Nullable String value) {
        try (Arena arena = Arena.ofConfined()) {
            if (value == null) {
                int _ = (int) UNSETENV.invokeExact(arena.allocateFrom(name));
            } else {
                int _ = (int) SETENV.invokeExact(arena.allocateFrom(name), arena.allocateFrom(value), 1);
            }
        } catch (Throwable e) {
            throw new IllegalStateException("cannot change the environment", e);
        }
    }
}
