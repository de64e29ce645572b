package org.bromo.pipeline.spirv;

import static org.lwjgl.util.shaderc.Shaderc.*;

import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.charset.StandardCharsets;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;

/** Compiles GLSL and assembles SPIR-V. */
public final class Sources {
    /** A compiler that stays alive, so that glslang keeps its tables of built-in functions. */
    private static final long COMPILER = shaderc_compiler_initialize();

    private Sources() {}

    /** Compiles GLSL to SPIR-V 1.3 with source lines. The file's suffix names the stage. */
    public static int[] glsl(String file, String source) {
        return glsl(file, source, 3);
    }

    /** Compiles GLSL to SPIR-V 1.{@code minor}. */
    public static int[] glsl(String file, String source, int minor) {
        return compile(file, source, minor, options -> shaderc_compile_options_set_generate_debug_info(options));
    }

    /** Compiles GLSL, and lets spirv-opt turn variables into phis, inline calls and reshape control flow. */
    public static int[] optimised(String file, String source) {
        return compile(
                file,
                source,
                3,
                options -> shaderc_compile_options_set_optimization_level(
                        options, shaderc_optimization_level_performance));
    }

    /** Assembles a module without validating it. */
    public static int[] assemble(String text, int minor) {
        // A string would go on LWJGL's stack, which is too small for some of these.
        ByteBuffer encoded = StandardCharsets.UTF_8.encode(text);
        ByteBuffer direct =
                ByteBuffer.allocateDirect(encoded.remaining()).put(encoded).flip();
        return words(minor, options -> shaderc_assemble_into_spv(COMPILER, direct, options));
    }

    private static int[] compile(String file, String source, int minor, LongConsumer configure) {
        int kind =
                switch (file.substring(file.lastIndexOf('.') + 1)) {
                    case "vert" -> shaderc_vertex_shader;
                    case "tesc" -> shaderc_tess_control_shader;
                    case "tese" -> shaderc_tess_evaluation_shader;
                    case "task" -> shaderc_task_shader;
                    case "mesh" -> shaderc_mesh_shader;
                    case "geom" -> shaderc_geometry_shader;
                    case "frag" -> shaderc_fragment_shader;
                    default -> shaderc_compute_shader;
                };
        return words(minor, options -> {
            configure.accept(options);
            // LWJGL's own conversion of a string uses its small stack.
            try (Arena arena = Arena.ofConfined()) {
                ByteBuffer text = arena.allocateFrom(source).asByteBuffer();
                return shaderc_compile_into_spv(
                        COMPILER,
                        text.limit(text.limit() - 1),
                        kind,
                        arena.allocateFrom(file).asByteBuffer(),
                        arena.allocateFrom("main").asByteBuffer(),
                        options);
            }
        });
    }

    private static int[] words(int minor, LongUnaryOperator translate) {
        long options = shaderc_compile_options_initialize();
        int vulkanMinor = minor == 0 ? 0 : minor <= 3 ? 1 : minor <= 5 ? 2 : 3;
        shaderc_compile_options_set_target_env(
                options, shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_0 | vulkanMinor << 12);
        shaderc_compile_options_set_target_spirv(options, shaderc_spirv_version_1_0 | minor << 8);
        long result = translate.applyAsLong(options);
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
