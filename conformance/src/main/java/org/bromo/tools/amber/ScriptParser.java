package org.bromo.tools.amber;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.client.OffscreenTarget;
import org.bromo.tools.client.StateValues;
import org.jspecify.annotations.Nullable;

/** Parses the top level of a script. */
final class ScriptParser {
    static final String FIRST_LINE = "#!amber";

    private static final String DEFAULT_FRAMEBUFFER = "framebuffer";

    private final String text;
    private final String file;
    private final Tokens tokens;
    private final SymbolTable declared = new SymbolTable();
    private final Types types = new Types();
    private final ShaderParser shaders;
    private final List<Script.Requirement> requirements = new ArrayList<>();
    private final List<ScriptCommand> commands = new ArrayList<>();
    private @Nullable Duration timeout;
    private long declaredBytes;

    ScriptParser(String text, String file) {
        this.text = text;
        this.file = file;
        tokens = new Tokens(text);
        shaders = new ShaderParser(tokens, file);
    }

    Script parse() {
        try {
            if (!text.stripLeading().startsWith(FIRST_LINE)) {
                throw Failure.badInput("not a script: AmberScript begins with #!amber, and VkScript with a [section]");
            }
            while (tokens.nextLine()) {
                statement();
                tokens.endLine();
            }
        } catch (Failure e) {
            throw e.at(file, tokens.line());
        }
        declared.pipelines().all().forEach(this::addDefaultFramebuffer);
        Script script = new Script(
                file,
                requirements,
                timeout,
                declared.buffers().all(),
                declared.pipelines().all(),
                commands);
        ScriptChecks.settleAndCheck(script);
        return script;
    }

    private void statement() {
        int line = tokens.line();
        String keyword = tokens.word("a statement");
        switch (keyword) {
            case "DEVICE_FEATURE", "DEVICE_PROPERTY", "DEVICE_EXTENSION", "INSTANCE_EXTENSION" ->
                requirements.add(new Script.Requirement(Script.Need.valueOf(keyword), tokens.word("a name"), line));
            case "SET" -> {
                tokens.expect("ENGINE_DATA");
                timeout = Duration.ofMillis(tokens.after("fence_timeout_ms", 0, Integer.MAX_VALUE));
            }
            case "VIRTUAL_FILE" -> shaders.parseVirtualFile();
            case "SHADER" -> {
                ScriptShader shader = shaders.parseShader();
                declared.shaders().add(shader.name(), shader);
            }
            case "ACCELERATION_STRUCTURE" -> new StructureParser(tokens, declared).parse();
            case "STRUCT" -> types.parseStruct(tokens);
            case "BUFFER", "IMAGE" -> {
                ScriptBuffer buffer = BufferParser.parse(tokens, types, file);
                declared.buffers().add(buffer.name(), buffer);
                declaredBytes += buffer.size();
                ScriptLimits.check(declaredBytes, ScriptLimits.TOTAL_BYTES, "bytes in all buffers");
            }
            case "SAMPLER" -> {
                StateValues sampler = new StateValues();
                declared.samplers().add(tokens.word("a name"), sampler);
                new StateParser(tokens, sampler).sampler();
            }
            case "PIPELINE" -> {
                int kind = tokens.choice(List.of("compute", "graphics", "raytracing"));
                ScriptPipeline pipeline = new ScriptPipeline(tokens.word("a name"), line, kind == 1);
                pipeline.rays = kind == 2 ? new ScriptRays() : null;
                pipeline(pipeline);
            }
            case "DERIVE_PIPELINE" -> {
                String name = tokens.word("a name");
                tokens.expect("FROM");
                pipeline(declared.pipelines().next(tokens).derive(name, line));
            }
            default -> commands.add(new CommandParser(tokens, declared).parse(keyword));
        }
    }

    private void pipeline(ScriptPipeline pipeline) {
        declared.pipelines().add(pipeline.name(), pipeline);
        new PipelineParser(tokens, declared, pipeline).parse();
    }

    private void addDefaultFramebuffer(ScriptPipeline pipeline) {
        if (!pipeline.isGraphics()
                || !pipeline.targets(OffscreenTarget.Role.COLOR).isEmpty()) {
            return;
        }
        if (!declared.buffers().contains(DEFAULT_FRAMEBUFFER)) {
            ScriptBuffer buffer =
                    new ScriptBuffer(DEFAULT_FRAMEBUFFER, pipeline.line(), Types.format("B8G8R8A8_UNORM"));
            declared.buffers().add(DEFAULT_FRAMEBUFFER, buffer);
        }
        ScriptBuffer buffer = declared.buffers().get(DEFAULT_FRAMEBUFFER);
        pipeline.targets().add(new ScriptPipeline.Target(OffscreenTarget.Role.COLOR, 0, buffer, 0, pipeline.line()));
    }
}
