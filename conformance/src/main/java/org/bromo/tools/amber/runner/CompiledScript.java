package org.bromo.tools.amber.runner;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.bromo.tools.amber.Script;
import org.bromo.tools.amber.ScriptCommand;
import org.bromo.tools.amber.ScriptPipeline;
import org.bromo.tools.amber.ScriptPipeline.Attached;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.shaderc.SourceStage;
import org.bromo.tools.shaderc.SpirvTools;
import org.bromo.tools.shaderc.TargetEnvironment;

/** A script with its shaders compiled and checked against their pipelines. It needs no device. */
public final class CompiledScript {
    /** The key of a compiled module. */
    private record Variant(String shader, SourceStage stage, String entryPoint, List<String> optimizations) {
        static Variant of(Attached use) {
            return new Variant(use.shader().name(), use.stage(), use.entryPoint(), use.optimizations());
        }
    }

    private final Script script;
    private final Map<Variant, int[]> modules = new HashMap<>();
    private final Map<ScriptPipeline, Set<Integer>> vertexInputs = new HashMap<>();

    /** Compiles every attached shader, for {@code target} unless it names its own. */
    public CompiledScript(Script script, TargetEnvironment target) {
        this.script = script;
        for (ScriptPipeline pipeline : script.pipelines()) {
            for (Attached use : pipeline.attached()) {
                script.at(
                        use.shader().line(), () -> modules.computeIfAbsent(Variant.of(use), _ -> compile(use, target)));
                script.at(use.line(), () -> link(pipeline, use));
            }
        }
        for (ScriptCommand command : script.statements()) {
            script.at(command.line(), () -> checkVertexInputs(command));
        }
    }

    private static int[] compile(Attached use, TargetEnvironment fallback) {
        TargetEnvironment target =
                Objects.requireNonNullElse(use.shader().target(), use.stage().fit(fallback));
        int[] module = use.shader().code().compile(use.stage(), use.entryPoint(), target);
        if (use.optimizations().isEmpty()) {
            return module;
        }
        return SpirvTools.optimize(module, TargetEnvironment.of(module), use.optimizations());
    }

    private void link(ScriptPipeline pipeline, Attached use) {
        ShaderInterface needs = new ShaderInterface(module(use), use.stage(), use.entryPoint());
        String shader = "'" + use.shader().name() + "'";
        if (needs.usesPushConstants() && pipeline.pushConstants().isEmpty()) {
            throw Failure.badInput(shader + " reads push constants, and the pipeline binds none");
        }
        for (ShaderInterface.Resource resource : needs.resources()) {
            ScriptPipeline.Bound bound = pipeline.bindings().get(resource.slot());
            String uses = shader + " uses " + resource.slot();
            if (bound == null) {
                throw Failure.badInput(uses + ", and the pipeline binds nothing there");
            }
            if (!resource.types().contains(bound.type())) {
                throw Failure.badInput(uses + " as another type of descriptor").at(script.file(), bound.line());
            }
            if (bound.elements().size() < resource.count()) {
                throw Failure.badInput(uses + " as an array of " + resource.count())
                        .at(script.file(), bound.line());
            }
        }
        if (use.stage() == SourceStage.VERTEX) {
            vertexInputs.put(pipeline, needs.inputLocations());
        }
    }

    private void checkVertexInputs(ScriptCommand command) {
        switch (command) {
            case ScriptCommand.DrawArea draw -> checkVertexInputs(draw.pipeline(), Set.of(0));
            case ScriptCommand.DrawArray draw ->
                checkVertexInputs(draw.pipeline(), draw.pipeline().vertexData().keySet());
            default -> {}
        }
    }

    private void checkVertexInputs(ScriptPipeline pipeline, Set<Integer> given) {
        for (int location : vertexInputs.getOrDefault(pipeline, Set.of())) {
            if (!given.contains(location)) {
                throw Failure.badInput(
                        "the vertex shader reads location " + location + ", and this draw has no data for it");
            }
        }
    }

    public Script script() {
        return script;
    }

    public int[] module(Attached use) {
        return Objects.requireNonNull(modules.get(Variant.of(use)));
    }
}
