package org.bromo.pipeline.fuzz;

import static org.lwjgl.util.shaderc.Shaderc.*;

import java.nio.IntBuffer;

/** Compiles compute shaders to SPIR-V. */
final class Glsl {
    /** While it lives, glslang keeps its tables of built-in functions. */
    private static final long COMPILER = shaderc_compiler_initialize();

    private Glsl() {}

    /**
     * @param optimised whether spirv-opt then turns variables into phis, inlines calls and reshapes control flow
     */
    static int[] compile(String source, boolean optimised) {
        long options = shaderc_compile_options_initialize();
        shaderc_compile_options_set_target_env(options, shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_1);
        if (optimised) {
            shaderc_compile_options_set_optimization_level(options, shaderc_optimization_level_performance);
        }
        long result =
                shaderc_compile_into_spv(COMPILER, source, shaderc_compute_shader, "random.comp", "main", options);
        try {
            if (shaderc_result_get_compilation_status(result) != shaderc_compilation_status_success) {
                throw new IllegalArgumentException(shaderc_result_get_error_message(result));
            }
            IntBuffer bytes = shaderc_result_get_bytes(result).asIntBuffer();
            int[] words = new int[bytes.remaining()];
            bytes.get(words);
            return words;
        } finally {
            shaderc_result_release(result);
            shaderc_compile_options_release(options);
        }
    }
}
