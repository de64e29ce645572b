package org.bromo.tools.shaderc;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/**
 * Runs work that recurses as deep as a shader nests. A Java thread's usual stack overflows in glslang on a sum of 8,000
 * terms, and in the emitter on 1,000 nested branches.
 */
public final class LargeStack {
    private static final long BYTES = 512 << 20;

    private LargeStack() {}

    public static <T> T get(Supplier<T> work) {
        try {
            return CompletableFuture.supplyAsync(work, task -> new Thread(null, task, "compiler", BYTES).start())
                    .join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
