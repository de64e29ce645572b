package org.bromo.tools.compare;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.bromo.tools.compare.ComparisonReport.Section;
import org.bromo.tools.replay.Action;
import org.bromo.tools.replay.Action.Kind;
import org.bromo.tools.replay.Bindings;
import org.bromo.tools.replay.Descriptor;
import org.bromo.tools.replay.Operand;
import org.bromo.tools.replay.Operand.Role;
import org.bromo.tools.replay.Operands;
import org.bromo.tools.replay.Pass;
import org.bromo.tools.replay.Replayer;
import org.bromo.tools.replay.ShaderVariables;
import org.bromo.tools.replay.ShaderVariables.Variable;
import org.bromo.tools.shaderc.SpirvTools;

/** Describes one action for the page: its state, its inputs and its shaders. Bromo must not have run it yet. */
record ActionSections(Replayer replayer, Operands operands, Action action) {
    private static final int MOST_INPUTS = 200;
    private static final int MOST_VALUES = 32;

    List<Section> all(List<Operand> used) {
        Bindings bindings = new Bindings(action, replayer.catalogue());
        List<Section> sections = new ArrayList<>(List.of(state(bindings), inputs(bindings, used)));
        used.stream()
                .filter(each -> each.isPicture() && replayer.resources().isReadable(each.part()))
                .sorted(Comparator.comparing(Operand::isWritten))
                .limit(ComparisonReport.MOST_COMPARISONS)
                .forEach(each ->
                        sections.add(new ComparisonReport.Picture("Before the command: " + each.name(), read(each))));
        for (Bindings.Shader shader : bindings.shaders()) {
            String title = "The " + ReproducerText.word(shader.stage().name()).replace('_', ' ') + " shader, '"
                    + shader.entryPoint() + "'";
            sections.add(new ComparisonReport.Folded(title, SpirvTools.disassemble(shader.words())));
        }
        return sections;
    }

    private Grid read(Operand operand) {
        return ProgramLockstep.grid(operand, replayer.resources().read(operand.part()));
    }

    private Section state(Bindings bindings) {
        Map<String, String> rows = new LinkedHashMap<>(Map.of("call", action.text()));
        if (!action.labels().isEmpty()) {
            rows.put("debug labels", String.join(" > ", action.labels()));
        }
        Pass pass = action.pass();
        if (pass != null) {
            rows.put("renderArea", pass.area().toString());
        }
        if (action.kind() != Kind.TRANSFER) {
            rows.put("pipeline", bindings.pipelineName());
        }
        if (action.kind() == Kind.DRAW) {
            rows.putAll(bindings.state().texts());
        }
        return new ComparisonReport.Table(
                "The command and its state",
                List.of("name", "value"),
                rows.entrySet().stream()
                        .map(each -> List.of(each.getKey(), each.getValue()))
                        .toList());
    }

    private Section inputs(Bindings bindings, List<Operand> used) {
        Set<List<String>> rows = new LinkedHashSet<>();
        for (Bindings.Shader shader : bindings.shaders()) {
            ShaderVariables variables = operands.variables(shader);
            variables.pushConstants().ifPresent(block -> addPushConstants(block, bindings.pushConstants(), rows));
            for (Variable variable : variables.descriptors()) {
                bindings.descriptors(variable.set(), variable.binding()).values().stream()
                        .map(Descriptor::sampler)
                        .filter(replayer.catalogue()::has)
                        .forEach(sampler -> rows.add(List.of(
                                replayer.catalogue().name(sampler) + " (set " + variable.set() + ", binding "
                                        + variable.binding() + ")",
                                "sampler",
                                replayer.catalogue().info(sampler).toString())));
            }
        }
        if (action.kind() == Kind.DRAW) {
            DrawData.of(action, bindings, replayer, operands).ifPresent(draw -> {
                draw.indices().ifPresent(indices -> rows.add(row("indices", indices)));
                draw.attributes().forEach(each -> rows.add(row("vertex attribute " + each.location(), each.values())));
            });
        }
        used.stream()
                .filter(each -> each.role() != Role.INTERNAL)
                .limit(MOST_INPUTS)
                .forEach(each -> rows.add(
                        each.isPicture()
                                ? List.of(
                                        each.name(),
                                        each.width() + "x" + each.height() + " "
                                                + each.type().name(),
                                        "")
                                : row(each.name(), read(each))));
        return new ComparisonReport.Table(
                "What it reads and writes, as it was before", List.of("name", "type", "contents"), List.copyOf(rows));
    }

    private static void addPushConstants(Variable block, byte[] pushed, Set<List<String>> rows) {
        for (ShaderVariables.Run run : block.runs()) {
            int count = Math.max(1, run.count());
            byte[] bytes = Arrays.copyOfRange(
                    pushed,
                    Math.min(run.offset(), pushed.length),
                    run.offset() + count * run.type().size());
            rows.add(row(run.name() + " (push constant)", new Grid(run.type(), count, 1, false, bytes)));
        }
    }

    private static List<String> row(String name, Grid grid) {
        int shown = Math.min(
                grid.elements(), Math.ceilDiv(MOST_VALUES, grid.fields().size()));
        String values = IntStream.range(0, shown).mapToObj(grid::text).collect(Collectors.joining(", "));
        return List.of(
                name,
                (grid.elements() > 1 ? grid.elements() + " of " : "")
                        + grid.type().name(),
                values + (shown < grid.elements() ? ", …" : ""));
    }
}
