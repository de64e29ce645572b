package org.bromo.pipeline.shader;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.bromo.pipeline.abi.Bindings;
import org.bromo.pipeline.analysis.Analysis;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.runtime.JitTarget;
import org.bromo.pipeline.spirv.Specialization;

/** Compiles a deeply nested shader on a thread of its own, as an application's threads may have little stack. */
record CompileRequest(
        Analysis analysis, Specialization specialization, Bindings bindings, Shader.Options options, JitTarget target) {
    /** This much nesting fits any stack on which Java runs. */
    static final int SHALLOW = 32;

    Shader compile() {
        try {
            return CompletableFuture.supplyAsync(
                            () -> new Shader(analysis, specialization, bindings, options, target),
                            Thread.ofPlatform().name("bromo-compiler").daemon().stackSize(Routine.STACK_BYTES)::start)
                    .join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
