package org.bromo.tools.shaderc;

import static org.lwjgl.system.MemoryUtil.memFree;
import static org.lwjgl.system.MemoryUtil.memUTF8;
import static org.lwjgl.util.shaderc.Shaderc.*;
import static org.lwjgl.util.spvc.Spv.SpvMagicNumber;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.cli.InputFiles;
import org.jspecify.annotations.Nullable;

/** Compiles a shader to SPIR-V with line information. Every fault of the shader is a {@link Failure}. */
public final class ShaderCompiler {

    private static final Pattern ERROR = Pattern.compile("^(.*?)(?::(\\d{1,9}))?: error: *(.*)$", Pattern.MULTILINE);

    /** A storage class means nothing on a relaxed atomic. glslang long accepted one there, and now refuses it. */
    private static final Pattern RELAXED_STORAGE =
            Pattern.compile("gl_StorageSemantics\\w+(?=\\s*,\\s*gl_SemanticsRelaxed\\s*[,)])");

    private ShaderCompiler() {}

    /**
     * Compiles a file. A binary is known by its magic number and is returned unchecked; otherwise the name's
     * suffixes tell the language ({@code .hlsl}, {@code .spvasm}, or else GLSL) and the stage ({@code .comp}).
     *
     * @param stage the stage, or null to take it from the name
     * @param entryPoint the function to compile, for HLSL
     */
    public static int[] compile(Path file, @Nullable SourceStage stage, String entryPoint, TargetEnvironment target) {
        byte[] bytes = InputFiles.bytes(file);
        String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
        List<String> suffixes = suffixes(file);
        try {
            Failure.require(bytes.length > 0, "the file is empty");
            if (byteOrder(bytes) != null || name.endsWith(".spv")) {
                return words(bytes);
            }
            Language language = suffixes.contains("hlsl") ? Language.HLSL : Language.GLSL;
            if (suffixes.contains("spvasm") || suffixes.contains("asm")) {
                language = Language.SPIRV_ASM;
            }

            ShaderText source = new ShaderText(language, InputFiles.text(file), file.toString());
            return compile(source, stage == null ? SourceStage.ofSuffix(file) : stage, entryPoint, target);
        } catch (Failure e) {
            throw e.at(file.toString(), 0);
        }
    }

    /**
     * Compiles a text. Assembly is validated too.
     *
     * @param stage the stage, which may be null for assembly or if the text has a {@code #pragma shader_stage}
     * @param entryPoint the function to compile, for HLSL
     */
    public static int[] compile(
            ShaderText source, @Nullable SourceStage stage, String entryPoint, TargetEnvironment target) {
        if (source.text().isBlank()) {
            throw Failure.badInput("the shader is empty").at(source.file(), source.firstLine());
        }
        if (source.language() == Language.GLSL) {
            GlslVersion.check(source, stage);
        }
        if (source.language() == Language.SPIRV_ASM) {
            int[] module = SpirvTools.assemble(source, target);
            List<Integer> lines = LineRemapper.ofAssembly(source);
            SpirvTools.validate(module, target, source.file(), lines);
            return LineRemapper.mark(module, source.file(), lines);
        }
        // GLSL ES allows not even a blank line before #version.
        String text = source.text().stripLeading();
        String blank = source.text().substring(0, source.text().length() - text.length());
        int firstLine =
                source.firstLine() + (int) blank.chars().filter(c -> c == '\n').count();
        ShaderText trimmed = new ShaderText(source.language(), text, source.file(), firstLine, source.virtualFiles());
        return LineRemapper.shift(LargeStack.get(() -> shaderc(trimmed, stage, entryPoint, target)), trimmed);
    }

    /** The words of a binary module in either byte order. */
    public static int[] words(byte[] bytes) {
        ByteOrder order = byteOrder(bytes);
        if (order == null) {
            throw Failure.badInput("not SPIR-V: it does not begin with the magic number");
        }
        if (bytes.length % 4 != 0) {
            throw Failure.badInput("truncated SPIR-V: " + bytes.length + " bytes are not a whole number of words");
        }
        return words(ByteBuffer.wrap(bytes).order(order));
    }

    private static int[] words(ByteBuffer bytes) {
        int[] words = new int[bytes.remaining() / 4];
        bytes.asIntBuffer().get(words);
        return words;
    }

    private static @Nullable ByteOrder byteOrder(byte[] bytes) {
        int first = bytes.length < 4 ? 0 : ByteBuffer.wrap(bytes).getInt();
        if (first == SpvMagicNumber) {
            return ByteOrder.BIG_ENDIAN;
        }
        return Integer.reverseBytes(first) == SpvMagicNumber ? ByteOrder.LITTLE_ENDIAN : null;
    }

    private static int[] shaderc(
            ShaderText source, @Nullable SourceStage stage, String entryPoint, TargetEnvironment target) {
        long compiler = shaderc_compiler_initialize();
        long options = options(source.language(), target);
        ByteBuffer text = memUTF8(RELAXED_STORAGE.matcher(source.text()).replaceAll("0") + "\n", false);
        ByteBuffer file = memUTF8(source.file());
        ByteBuffer entry = memUTF8(entryPoint);
        int kind = stage == null ? shaderc_glsl_infer_from_source : stage.shadercKind;
        long result;
        try (Includes _ = source.text().contains("include") ? new Includes(options, source.virtualFiles()) : null) {
            result = shaderc_compile_into_spv(compiler, text, kind, file, entry, options);
        }
        try {
            int status = shaderc_result_get_compilation_status(result);
            if (status == shaderc_compilation_status_invalid_stage) {
                throw Failure.badInput("cannot tell the shader's stage; name the file .vert, .frag or .comp");
            }
            if (status != shaderc_compilation_status_success) {
                String log = String.valueOf(shaderc_result_get_error_message(result));
                // glslang reports a missing entry point of HLSL as a warning, and those are switched off.
                throw log.isBlank() && source.language() == Language.HLSL
                        ? Failure.badInput("the shader has no function '" + entryPoint + "' to be its entry point")
                        : firstError(source, log);
            }
            return words(Objects.requireNonNull(shaderc_result_get_bytes(result)));
        } finally {
            shaderc_result_release(result);
            memFree(entry);
            memFree(file);
            memFree(text);
            shaderc_compile_options_release(options);
            shaderc_compiler_release(compiler);
        }
    }

    private static long options(Language language, TargetEnvironment target) {
        long options = shaderc_compile_options_initialize();
        int vulkan = shaderc_env_version_vulkan_1_0 | target.vulkanMinor() << 12;
        shaderc_compile_options_set_target_env(options, shaderc_target_env_vulkan, vulkan);
        shaderc_compile_options_set_target_spirv(options, shaderc_spirv_version_1_0 | target.spirvMinor() << 8);
        shaderc_compile_options_set_generate_debug_info(options);
        shaderc_compile_options_set_suppress_warnings(options);
        if (language == Language.HLSL) {
            shaderc_compile_options_set_source_language(options, shaderc_source_language_hlsl);
            shaderc_compile_options_set_hlsl_io_mapping(options, true);
            shaderc_compile_options_set_hlsl_offsets(options, true);
            shaderc_compile_options_set_auto_map_locations(options, true);
        }
        return options;
    }

    /** Returns the first error of the log, since later ones mostly follow from it. */
    private static Failure firstError(ShaderText source, String log) {
        Matcher error = ERROR.matcher(log);
        if (!error.find()) {
            return Failure.badInput(log.strip().lines().findFirst().orElse("the shader does not compile"))
                    .at(source.file(), source.firstLine());
        }
        int line = error.group(2) == null ? 1 : Integer.parseInt(error.group(2));
        Failure failure = Failure.badInput(error.group(3).strip());
        boolean included = error.group(2) != null && !error.group(1).equals(source.file());
        if (!included) {
            return failure.at(source.file(), source.firstLine() + line - 1);
        }
        return failure.at(source.virtualFiles().containsKey(error.group(1)) ? source.file() : error.group(1), line);
    }

    static List<String> suffixes(Path file) {
        String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
        return Arrays.stream(name.split("\\.", -1)).skip(1).toList();
    }
}
