package org.bromo.tools.compare;

import static org.bromo.tools.compare.ReproducerText.word;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.bromo.tools.compare.Difference.Degree;
import org.bromo.tools.replay.Action;
import org.bromo.tools.replay.Action.Kind;
import org.bromo.tools.replay.Bindings;
import org.bromo.tools.replay.Operand;
import org.bromo.tools.replay.Operand.Role;
import org.bromo.tools.replay.Operands;
import org.bromo.tools.replay.Part;
import org.bromo.tools.replay.Pass;
import org.bromo.tools.replay.Replayer;
import org.bromo.tools.replay.Resources;
import org.bromo.tools.replay.Structure;
import org.bromo.tools.shaderc.SpirvTools;
import org.bromo.tools.shaderc.TargetEnvironment;

/**
 * Writes one draw or dispatch as an Amber script, with the inputs that it had, and Bromo's results as expectations. Bromo
 * must not have run the action yet.
 */
final class Reproducer {
    private final Replayer replayer;
    private final Resources resources;
    private final Operands operands;
    private final Action action;
    private final Bindings bindings;
    private final ReproducerText script = new ReproducerText();
    private final ReproducerState state = new ReproducerState(script);
    private final List<String> pipeline = new ArrayList<>();
    private final List<String> commands = new ArrayList<>();
    private final ReproducerBuffers buffers;

    Reproducer(Replayer replayer, Action action) {
        this.replayer = replayer;
        this.action = action;
        operands = replayer.operands();
        resources = replayer.resources();
        bindings = new Bindings(action, replayer.catalogue());
        buffers = new ReproducerBuffers(script, resources);
    }

    /** What AmberScript lacks for this action, once {@link #write} has run. */
    List<String> missing() {
        return script.missing();
    }

    /** Returns the script, or nothing if AmberScript cannot express the action. */
    Optional<String> write(String title, List<Operand> used, Map<Operand, Difference> differences) {
        if (script.refuseIf(
                action.kind() == Kind.TRANSFER, "a command for " + action.text().replaceFirst("\\(.*", ""))) {
            return Optional.empty();
        }
        script.omitIf(
                action.after().stream().anyMatch(call -> call.name().contains("Conditional")), "conditional rendering");
        script.omitIf(used.stream().anyMatch(each -> each.role() == Role.INTERNAL), "transform feedback");
        script.refuseIf(operands.usesAddresses(action), "buffer device addresses");
        bindings.shaders().forEach(this::addShader);
        pipeline.addAll(new ReproducerDescriptors(script, buffers, bindings, replayer).bind());
        if (action.kind() == Kind.DRAW) {
            addDraw(used.stream().filter(each -> each.role() == Role.ATTACHMENT).toList());
        } else {
            Optional<Structure> call = DrawData.direct(action.call(), resources);
            script.refuseIf(call.isEmpty(), "a first workgroup other than 0");
            call.ifPresent(each -> commands.add("RUN command " + each.number("groupCountX") + " "
                    + each.number("groupCountY") + " " + each.number("groupCountZ")));
        }
        if (script.isImpossible()) {
            return Optional.empty();
        }
        // Depths are the likeliest to change with what the script leaves out, so they serve only as a last resort.
        boolean hasOther = differences.entrySet().stream()
                .anyMatch(each -> !each.getKey().type().isDepthOrStencil()
                        && each.getValue().degree() == Degree.DIFFERENT);
        differences.forEach((operand, difference) -> {
            if (!hasOther || !operand.type().isDepthOrStencil()) {
                commands.addAll(buffers.expectations(operand, difference));
            }
        });
        return Optional.of(ReproducerText.HEADER + ReproducerText.comment(title) + "\n"
                + "# The expectations are Bromo's results.\n"
                + missing().stream().map(each -> "# Left out: " + each + ".\n").collect(Collectors.joining())
                + "\n" + script.declarations()
                + "PIPELINE " + (action.kind() == Kind.DRAW ? "graphics" : "compute") + " command\n  "
                + String.join("\n  ", pipeline) + "\nEND\n\n" + String.join("\n", commands) + "\n");
    }

    private void addShader(Bindings.Shader shader) {
        String stage = word(shader.stage().name());
        script.refuseIf(shader.stage().shadesMeshes(), "task and mesh shaders");
        script.refuseIf(!shader.entryPoint().matches("[\\w.$-]+"), "such a name for an entry point");
        String code = ReproducerText.withoutEnd(SpirvTools.disassemble(shader.words()));
        script.declare("SHADER " + stage + " " + stage + "_shader SPIRV-ASM TARGET_ENV "
                + TargetEnvironment.of(shader.words()).name() + "\n" + code + "END\n");
        StringBuilder attach = new StringBuilder("ATTACH " + stage + "_shader ENTRY_POINT " + shader.entryPoint());
        for (Structure constant : shader.specialisation().list("pMapEntries")) {
            if (!script.refuseIf(constant.number("size") != Integer.BYTES, "specialisation constants not of 32 bits")) {
                int bits = shader.specialisation().data("pData").getInt(constant.integer("offset"));
                attach.append(" SPECIALIZE " + constant.number("constantID") + " AS uint32 ")
                        .append(Integer.toUnsignedString(bits));
            }
        }
        pipeline.add(attach.toString());
    }

    private void addDraw(List<Operand> attachments) {
        Pass pass = Objects.requireNonNull(action.pass());
        Optional<DrawData> draw = DrawData.of(action, bindings, replayer, operands);
        script.refuseIf(draw.isEmpty(), "a command for " + action.call().name() + " as it is used");
        script.refuseIf(
                pass.isLayered() || attachments.stream().anyMatch(each -> each.height() != height(each)),
                "layered rendering and multiview");
        long sizes = attachments.stream()
                .map(each -> each.width() + "x" + each.height())
                .distinct()
                .count();
        script.refuseIf(sizes > 1, "attachments of different sizes");
        if (script.isImpossible() || !attachments.stream().allMatch(each -> buffers.hasFormat(each.type()))) {
            return;
        }
        new ReproducerAttachments(script, buffers, resources).add(attachments, pipeline, commands);
        Structure extent = pass.area().get("extent");
        Structure fixed = bindings.state();
        pipeline.addAll(state.lines(
                fixed,
                pass.area(),
                attachments.isEmpty()
                        ? extent.integer("width")
                        : attachments.getFirst().width(),
                attachments.isEmpty()
                        ? extent.integer("height")
                        : attachments.getFirst().height()));
        addVertices(draw.orElseThrow(), fixed.constant("topology"));
    }

    private int height(Operand attachment) {
        return ((Part.Texels) attachment.part())
                .extent(resources.info(attachment.part().resource()), "height");
    }

    private void addVertices(DrawData draw, String topology) {
        for (DrawData.Attribute attribute : draw.attributes()) {
            Grid values = attribute.values();
            String name = "attribute" + attribute.location();
            if (buffers.hasFormat(values.type())) {
                script.declare(
                        "vertex attribute " + attribute.location(),
                        "BUFFER " + name + " FORMAT " + values.type().name(),
                        " SIZE " + values.width(),
                        values);
                pipeline.add("VERTEX_DATA " + name + " LOCATION " + attribute.location()
                        + (attribute.isPerInstance() ? " RATE instance" : ""));
            }
        }
        Structure call = draw.arguments();
        String range = " START_IDX " + call.number("firstVertex") + " COUNT " + call.number("vertexCount");
        if (draw.indices().isPresent()) {
            Grid indices = draw.indices().get();
            script.refuseIf(
                    IntStream.range(0, indices.width())
                            .anyMatch(i -> (int) indices.value(i, indices.type().field(0)) < 0),
                    "primitive restart");
            script.declare("indices", "BUFFER indices DATA_TYPE uint32", " SIZE " + indices.width(), indices);
            pipeline.add("INDEX_DATA indices");
            range = " INDEXED START_IDX 0 COUNT " + indices.width();
        }
        commands.add("RUN command DRAW_ARRAY AS " + topology + range + " START_INSTANCE " + call.number("firstInstance")
                + " INSTANCE_COUNT " + call.number("instanceCount"));
    }
}
