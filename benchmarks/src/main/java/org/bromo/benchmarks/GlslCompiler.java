package org.bromo.benchmarks;

import static org.lwjgl.util.shaderc.Shaderc.*;

import java.nio.IntBuffer;
import java.util.Objects;
import org.bromo.pipeline.spirv.Stage;

/** Compiles the benchmarks' vertex and fragment shaders to SPIR-V. */
final class GlslCompiler {
    private GlslCompiler() {}

    static int[] compile(Stage stage, String source) {
        long compiler = shaderc_compiler_initialize();
        int kind = stage == Stage.VERTEX ? shaderc_vertex_shader : shaderc_fragment_shader;
        long result = shaderc_compile_into_spv(compiler, source, kind, "benchmark", "main", 0);
        try {
            if (shaderc_result_get_num_errors(result) > 0) {
                throw new IllegalStateException(shaderc_result_get_error_message(result));
            }
            IntBuffer spirv =
                    Objects.requireNonNull(shaderc_result_get_bytes(result)).asIntBuffer();
            int[] copy = new int[spirv.remaining()];
            spirv.get(copy);
            return copy;
        } finally {
            shaderc_result_release(result);
            shaderc_compiler_release(compiler);
        }
    }
}
