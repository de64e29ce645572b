package org.bromo.tools.amber;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.client.OffscreenTarget;
import org.bromo.tools.shaderc.Language;
import org.bromo.tools.shaderc.ShaderText;
import org.bromo.tools.shaderc.SourceStage;
import org.bromo.tools.shaderc.TargetEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * Parses the sections of a VkScript, the format of VkRunner and of Amber's older tests. The result is the same kind of
 * {@link Script} as AmberScript gives.
 */
final class VkScriptParser {
    private static final Pattern HEADER = Pattern.compile(
            "^[ \\t]*+\\[[ \\t]*+([a-z][a-z \\t]*+)][ \\t]*+(?:#.*)?$", Pattern.MULTILINE | Pattern.UNIX_LINES);
    private static final Pattern SHADER = Pattern.compile("(.+) shader(?: (spirv|spirv hex|binary|passthrough))?");

    /** The extensions that belong to an instance, which a script does not tell from those of a device. */
    private static final Pattern OF_INSTANCE = Pattern.compile(
            "VK_KHR_get_physical_device_properties2|VK_KHR_device_group_creation|VK_KHR_external_\\w+_capabilities");

    /**
     * A section.
     *
     * @param line the line of its header
     * @param body the text from the end of that line on
     */
    private record Section(String name, int line, String body) {}

    private final String text;
    private final String file;
    private final List<Script.Requirement> requirements = new ArrayList<>();
    private final ScriptPipeline graphics = new ScriptPipeline("graphics", 1, true);
    private final ScriptPipeline compute = new ScriptPipeline("compute", 1, false);
    private final VkScriptBuffers buffers = new VkScriptBuffers();
    private final VkScriptCommands commands;
    private @Nullable Duration timeout;
    private @Nullable TargetEnvironment target;
    private int subgroupSize;

    VkScriptParser(String text, String file) {
        this.text = text;
        this.file = file;
        commands = new VkScriptCommands(file, graphics, compute, buffers);
    }

    /** Whether the first thing in a text, after any comments, is a section. */
    static boolean recognises(String text) {
        return text.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .findFirst()
                .filter(line -> line.startsWith("["))
                .isPresent();
    }

    Script parse() {
        attach(OffscreenTarget.Role.COLOR, "framebuffer", Types.format("B8G8R8A8_UNORM"), 1);
        // What the commands need may stand anywhere, and the requirements decide how shaders are compiled.
        List<Section> sections = new ArrayList<>(sections());
        sections.sort(
                Comparator.comparingInt(each -> each.name.equals("require") ? 0 : each.name.equals("test") ? 2 : 1));
        for (Section section : sections) {
            Tokens tokens = new Tokens(
                    section.name.equals("test") ? section.body.replaceAll("[(),]", " ") : section.body, section.line);
            try {
                parse(section, tokens);
            } catch (Failure e) {
                throw e.at(file, tokens.line());
            }
        }
        List<ScriptPipeline> pipelines = commands.finish();
        Stream<ScriptBuffer> attachments = pipelines.stream()
                .flatMap(pipeline -> pipeline.targets().stream())
                .map(ScriptPipeline.Target::buffer)
                .distinct();
        Script script = new Script(
                file,
                requirements,
                timeout,
                Stream.concat(attachments, buffers.all().stream()).toList(),
                pipelines,
                commands.all());
        ScriptChecks.settleAndCheck(script);
        return script;
    }

    private List<Section> sections() {
        List<Section> sections = new ArrayList<>();
        Matcher header = HEADER.matcher(text);
        String name = "";
        int line = 1;
        for (int start = 0; ; start = header.end()) {
            boolean more = header.find();
            String body = text.substring(start, more ? header.start() : text.length());
            sections.add(new Section(name, line, body));
            if (!more) {
                return sections;
            }
            line += (int) body.chars().filter(c -> c == '\n').count();
            name = header.group(1).strip().replaceAll("\\s+", " ");
        }
    }

    private void parse(Section section, Tokens tokens) {
        switch (section.name) {
            case "comment" -> {}
            case "" -> {
                if (tokens.nextLine()) {
                    throw tokens.expected("a section, such as [test]");
                }
            }
            case "require" -> eachLine(tokens, this::require);
            case "vertex data" -> buffers.parseVertices(tokens, graphics);
            case "indices" -> buffers.parseIndices(tokens, graphics);
            case "test" -> eachLine(tokens, commands::parse);
            default -> shader(section, tokens);
        }
    }

    private static void eachLine(Tokens tokens, Consumer<Tokens> parser) {
        while (tokens.nextLine()) {
            parser.accept(tokens);
            tokens.endLine();
        }
    }

    private void require(Tokens tokens) {
        int line = tokens.line();
        String word = tokens.word("a requirement");
        switch (word) {
            case "framebuffer" ->
                attach(OffscreenTarget.Role.COLOR, "framebuffer", Types.format(tokens.word("a format")), line);
            case "depthstencil" ->
                attach(OffscreenTarget.Role.DEPTH_STENCIL, "depthstencil", Types.format(tokens.word("a format")), line);
            case "fbsize" -> {
                graphics.width = tokens.integer("a width", 1, ScriptLimits.IMAGE_SIDE);
                graphics.height = tokens.integer("a height", 1, ScriptLimits.IMAGE_SIDE);
            }
            case "fence_timeout" -> timeout = Duration.ofMillis(tokens.natural("a number of milliseconds"));
            case "vulkan" ->
                target = TargetEnvironment.named(
                        "vulkan" + tokens.word("a version").replaceFirst("^(\\d+\\.\\d+)\\.\\d+$", "$1"));
            case "subgroup_size" -> {
                subgroupSize = tokens.natural("a subgroup size");
                Failure.require(Integer.bitCount(subgroupSize) == 1, "a subgroup size must be a power of two");
            }
            default -> {
                Script.Need need = OF_INSTANCE.matcher(word).matches()
                        ? Script.Need.INSTANCE_EXTENSION
                        : word.startsWith("VK_") ? Script.Need.DEVICE_EXTENSION : Script.Need.DEVICE_FEATURE;
                requirements.add(new Script.Requirement(need, word, line));
            }
        }
    }

    private void attach(OffscreenTarget.Role role, String name, ElementType type, int line) {
        graphics.targets().removeIf(each -> each.role() == role);
        graphics.targets().add(new ScriptPipeline.Target(role, 0, new ScriptBuffer(name, line, type), 0, line));
        graphics.targets().sort(Comparator.comparing(ScriptPipeline.Target::role));
    }

    private void shader(Section section, Tokens tokens) {
        Matcher parts = SHADER.matcher(section.name);
        SourceStage stage = parts.matches() ? VkScriptCommands.stage(parts.group(1)) : null;
        if (stage == null) {
            throw Failure.badInput("unknown section [" + section.name + "]; there are [require], [vertex shader] and"
                    + " the like for other stages, [vertex data], [indices], [test] and [comment]");
        }
        String form = Objects.requireNonNullElse(parts.group(2), "");
        ShaderText source = new ShaderText(
                form.isEmpty() ? Language.GLSL : Language.SPIRV_ASM,
                section.body.replaceFirst("\n", ""),
                file,
                section.line + 1,
                Map.of());
        ScriptShader.Code code =
                switch (form) {
                    case "passthrough" -> ShaderParser.passthrough(stage, file, section.line);
                    case "spirv hex" -> ShaderParser.binary(ShaderParser.hex(source));
                    case "binary" -> ShaderParser.binary(words(tokens));
                    default -> ShaderParser.text(source);
                };
        ScriptShader shader = new ScriptShader(section.name, section.line, stage, target, code);
        boolean computes = stage == SourceStage.COMPUTE;
        var attached = new ScriptPipeline.Attached(
                shader, stage, "main", Map.of(), List.of(), 0, computes ? subgroupSize : 0, section.line);
        if ((computes ? compute : graphics).stages().put(stage, attached) != null) {
            throw Failure.badInput("a script has one " + parts.group(1) + " shader, and this is its second")
                    .at(file, section.line);
        }
    }

    /** Parses the words of a module, which VkRunner writes in hexadecimal without a prefix. */
    private static byte[] words(Tokens tokens) {
        List<Integer> words = new ArrayList<>();
        while (tokens.nextLine()) {
            if (!tokens.peek().matches("\\p{XDigit}{1,8}")) {
                throw tokens.expected("a hexadecimal word");
            }
            words.add(Integer.parseUnsignedInt(tokens.word("a word"), 16));
        }
        ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES * words.size()).order(ByteOrder.LITTLE_ENDIAN);
        words.forEach(bytes::putInt);
        return bytes.array();
    }
}
