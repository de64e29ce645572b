package org.bromo.pipeline.shader;

import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.bromo.pipeline.abi.Bindings;
import org.bromo.pipeline.analysis.Analysis;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.runtime.JitTarget;
import org.bromo.pipeline.spirv.EntryPoint;
import org.bromo.pipeline.spirv.Specialization;

/** Everything that a shader is compiled from. */
public record CompileRequest(
        Analysis analysis, Specialization specialization, Bindings bindings, Shader.Options options, JitTarget target) {
    /** This much nesting fits any stack on which Java runs. */
    private static final int SHALLOW = 32;

    private static final int MAX_NAME_LENGTH = 64;

    /** Returns the shader's name, which depends on no debug information and can be part of a class's name. */
    String name() {
        EntryPoint entry = analysis.entry();
        StringBuilder name = new StringBuilder(entry.stage().name().toLowerCase(Locale.ROOT)).append('_');
        for (int i = 0; i < Math.min(entry.name().length(), MAX_NAME_LENGTH); i++) {
            char letter = entry.name().charAt(i);
            name.append(letter < 128 && Character.isLetterOrDigit(letter) ? letter : '_');
        }
        return name.toString();
    }

    /** Returns the request for the same shader with push constants for each lane. */
    CompileRequest forManyDraws() {
        return new CompileRequest(analysis, specialization, new Bindings(bindings.all(), true), options, target);
    }

    CompileRequest acrossRows() {
        return new CompileRequest(analysis, specialization, bindings, options.crossingRows(), target);
    }

    /**
     * A deeply nested shader is compiled on a thread of its own, because an application's threads may have little
     * stack.
     */
    Shader compile() {
        if (Math.max(analysis.calls().nesting(), analysis.module().declarationNesting()) <= SHALLOW) {
            return new Shader(this);
        }
        try {
            return CompletableFuture.supplyAsync(
                            () -> new Shader(this),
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
