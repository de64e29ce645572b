package org.bromo.tools.amber;

import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.cli.InputFiles;
import org.bromo.tools.shaderc.Language;
import org.bromo.tools.shaderc.ShaderCompiler;
import org.bromo.tools.shaderc.ShaderText;
import org.bromo.tools.shaderc.SourceStage;
import org.bromo.tools.shaderc.SpirvTools;
import org.bromo.tools.shaderc.TargetEnvironment;
import org.jspecify.annotations.Nullable;

/** Parses the rest of SHADER and VIRTUAL_FILE statements. */
final class ShaderParser {

    private static final List<String> STAGES = Arrays.stream(SourceStage.values())
            .filter(stage -> !stage.shadesMeshes())
            .map(stage -> stage.name().toLowerCase(Locale.ROOT))
            .toList();

    private static final List<String> FORMATS =
            List.of("GLSL", "HLSL", "SPIRV-ASM", "SPIRV-HEX", "SPIRV-BIN", "PASSTHROUGH");
    private static final String PASSTHROUGH = "#version 450\nlayout(location = 0) in vec4 position;"
            + " void main() { gl_Position = position; gl_PointSize = 1; }";

    private record VirtualFile(String text, int firstLine) {}

    private final Tokens tokens;
    private final String file;
    private final Names<VirtualFile> virtualFiles = new Names<>("virtual file");
    private final Map<String, String> includes = new HashMap<>();

    ShaderParser(Tokens tokens, String file) {
        this.tokens = tokens;
        this.file = file;
    }

    static SourceStage stage(Tokens tokens) {
        return SourceStage.values()[tokens.choice(STAGES)];
    }

    void parseVirtualFile() {
        String path = virtualPath();
        VirtualFile contents = inline("VIRTUAL_FILE");
        virtualFiles.add(path, contents);
        // The #line directive gives an included text the line numbers of the script.
        includes.put(path, "#line " + contents.firstLine + "\n" + contents.text);
    }

    private String virtualPath() {
        return InputFiles.sibling("", tokens.word("a path").replace('\\', '/'))
                .normalize()
                .toString();
    }

    private VirtualFile inline(String block) {
        tokens.endLine();
        int firstLine = tokens.line() + 1;
        return new VirtualFile(tokens.rawBlock(block), firstLine);
    }

    ScriptShader parseShader() {
        int line = tokens.line();
        SourceStage stage = tokens.accept("multi") ? null : stage(tokens);
        String name = tokens.word("a name");
        String format = FORMATS.get(tokens.choice(FORMATS));
        if (stage == null && !format.startsWith("SPIRV")) {
            throw Failure.badInput("a multi shader must be SPIR-V");
        }
        TargetEnvironment target =
                tokens.accept("TARGET_ENV") ? TargetEnvironment.named(tokens.word("a target environment")) : null;
        ScriptShader.Code code =
                switch (format) {
                    case "PASSTHROUGH" -> passthrough(stage, file, line);
                    case "SPIRV-BIN" -> {
                        tokens.expect("FILE");
                        yield binary(InputFiles.bytes(InputFiles.sibling(file, tokens.word("a file name"))));
                    }
                    case "SPIRV-HEX" -> binary(hex(source(Language.SPIRV_ASM)));
                    default -> text(source(Language.valueOf(format.replace('-', '_'))));
                };
        return new ScriptShader(name, line, stage, target, code);
    }

    static ScriptShader.Code passthrough(@Nullable SourceStage stage, String file, int line) {
        if (stage != SourceStage.VERTEX) {
            throw Failure.badInput("only a vertex shader can be PASSTHROUGH");
        }
        return text(new ShaderText(Language.GLSL, PASSTHROUGH, file, line - 1, Map.of()));
    }

    private ShaderText source(Language language) {
        if (tokens.accept("FILE")) {
            Path path = InputFiles.sibling(file, tokens.word("a file name"));
            return new ShaderText(language, InputFiles.text(path), path.toString(), 1, includes);
        }
        VirtualFile contents = tokens.accept("VIRTUAL_FILE") ? virtualFiles.get(virtualPath()) : inline("SHADER");
        return new ShaderText(language, contents.text, file, contents.firstLine, includes);
    }

    static ScriptShader.Code text(ShaderText source) {
        return (stage, entryPoint, target) -> ShaderCompiler.compile(source, stage, entryPoint, target);
    }

    static ScriptShader.Code binary(byte[] bytes) {
        int[] words = ShaderCompiler.words(bytes);
        return (_, _, _) -> {
            SpirvTools.validate(words, TargetEnvironment.of(words));
            return words;
        };
    }

    /** Parses SPIRV-HEX, which lists bytes and not words. */
    static byte[] hex(ShaderText source) {
        Tokens digits = new Tokens(source.text());
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            while (digits.nextLine()) {
                String word = digits.word("a byte");
                bytes.write(new Tokens(word.startsWith("0x") ? word : "0x" + word).integer("a byte", 0, 255));
            }
        } catch (Failure e) {
            throw e.at(source.file(), source.firstLine() + digits.line() - 1);
        }
        return bytes.toByteArray();
    }
}
