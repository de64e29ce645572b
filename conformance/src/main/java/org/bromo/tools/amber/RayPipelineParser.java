package org.bromo.tools.amber;

import static org.bromo.tools.amber.StateParser.words;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bromo.tools.amber.ScriptPipeline.Attached;
import org.bromo.tools.amber.ScriptRays.Group;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.shaderc.SourceStage;
import org.lwjgl.vulkan.KHRPipelineLibrary;

/** Parses the statements that only a ray tracing pipeline has, and the RUN command of one. */
final class RayPipelineParser {
    static final List<String> KEYWORDS = words("SHADER_GROUP SHADER_BINDING_TABLE USE_LIBRARY FLAGS"
            + " MAX_RAY_PAYLOAD_SIZE MAX_RAY_HIT_ATTRIBUTE_SIZE MAX_RAY_RECURSION_DEPTH");

    private static final List<String> TABLES = words("RAYGEN MISS HIT CALL");
    private static final int LIBRARY_BIT =
            Integer.numberOfTrailingZeros(KHRPipelineLibrary.VK_PIPELINE_CREATE_LIBRARY_BIT_KHR);
    private static final Set<SourceStage> OF_HITS =
            Set.of(SourceStage.INTERSECTION, SourceStage.ANY_HIT, SourceStage.CLOSEST_HIT);

    private final Tokens tokens;
    private final SymbolTable declared;
    private final ScriptPipeline pipeline;
    private final ScriptRays rays;

    RayPipelineParser(Tokens tokens, SymbolTable declared, ScriptPipeline pipeline) {
        this.tokens = tokens;
        this.declared = declared;
        this.pipeline = pipeline;
        rays = pipeline.rays()
                .orElseThrow(() -> Failure.badInput("'" + pipeline.name() + "' is not a raytracing pipeline"));
    }

    void statement(String keyword) {
        switch (keyword) {
            case "SHADER_GROUP" -> group();
            case "SHADER_BINDING_TABLE" -> table();
            case "USE_LIBRARY" -> libraries();
            case "FLAGS" ->
                rays.flags |= StructureParser.flags(tokens, List.of("LIBRARY"), LIBRARY_BIT, Integer.MAX_VALUE);
            case "MAX_RAY_PAYLOAD_SIZE" -> rays.payloadBytes = tokens.natural(keyword);
            case "MAX_RAY_HIT_ATTRIBUTE_SIZE" -> rays.attributeBytes = tokens.natural(keyword);
            default -> rays.recursionDepth = tokens.natural(keyword);
        }
        ScriptLimits.check(rays.groups.size() + rays.linked.size(), ScriptLimits.SHADER_GROUPS, "shader groups");
    }

    /** A group attaches the shaders that no ATTACH has. */
    private void group() {
        int line = tokens.line();
        String name = tokens.word("a name");
        List<String> members = new ArrayList<>();
        Set<SourceStage> stages = EnumSet.noneOf(SourceStage.class);
        while (!tokens.atLineEnd()) {
            ScriptShader shader = declared.shaders().next(tokens);
            Attached known = rays.shaders.get(shader.name());
            SourceStage stage = known != null ? known.stage() : shader.stage();
            if (stage == null || !stage.isRayTracing()) {
                throw Failure.badInput("'" + shader.name() + "' is no stage of a raytracing pipeline");
            }
            if (!stages.add(stage) || (stages.size() > 1 && !OF_HITS.containsAll(stages))) {
                throw Failure.badInput(
                        "a group has one shader, or at most one each for intersection, any_hit and closest_hit");
            }
            rays.shaders.putIfAbsent(
                    shader.name(), new Attached(shader, stage, "main", Map.of(), List.of(), 0, 0, line));
            members.add(shader.name());
        }
        rays.groups.add(name, new Group(name, members));
    }

    private void table() {
        int line = tokens.line();
        String name = tokens.word("a name");
        tokens.endLine();
        List<Group> all = rays.allGroups();
        List<Group> records = new ArrayList<>();
        while (tokens.inBlock("SHADER_BINDING_TABLE", line)) {
            String group = tokens.word("the name of a shader group");
            records.add(all.stream()
                    .filter(each -> each.name().equals(group))
                    .findFirst()
                    .orElseThrow(() -> Failure.badInput(
                            "neither the pipeline nor a library of it has declared a shader group named '" + group
                                    + "'")));
            ScriptLimits.check(records.size(), ScriptLimits.TABLE_RECORDS, "records in a table");
        }
        if (records.isEmpty()) {
            throw Failure.badInput("a shader binding table needs a group");
        }
        rays.tables.add(name, records);
    }

    private void libraries() {
        do {
            ScriptPipeline library = declared.pipelines().next(tokens);
            ScriptRays linked = library.rays()
                    .filter(each -> each.isLibrary() && !library.equals(pipeline))
                    .orElseThrow(() -> Failure.badInput(
                            "'" + library.name() + "' is no other raytracing pipeline with FLAGS LIBRARY"));
            rays.libraries.add(library);
            rays.linked.addAll(linked.allGroups());
            ScriptLimits.check(rays.linked.size(), ScriptLimits.SHADER_GROUPS, "shader groups");
        } while (!tokens.atLineEnd());
    }

    /** Parses what follows the pipeline's name in a RUN command. */
    ScriptCommand run(int line) {
        if (rays.isLibrary()) {
            throw Failure.badInput("'" + pipeline.name() + "' is a library, which cannot run");
        }
        List<String> tables = new ArrayList<>(Collections.nCopies(TABLES.size(), ""));
        do {
            int use = tokens.choice(TABLES);
            String name = tokens.word("the name of a shader binding table");
            rays.tables.get(name);
            if (!tables.set(use, name).isEmpty()) {
                throw Failure.badInput(TABLES.get(use) + " is given twice");
            }
        } while (!tokens.atNumber());
        if (tables.getFirst().isEmpty()) {
            throw Failure.badInput("RUN needs a RAYGEN table");
        }
        String what = "a number of launches";
        return new ScriptCommand.TraceRays(
                line, pipeline, tables, tokens.natural(what), tokens.natural(what), tokens.natural(what));
    }
}
