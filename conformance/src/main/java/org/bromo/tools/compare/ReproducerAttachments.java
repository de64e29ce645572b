package org.bromo.tools.compare;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.bromo.tools.amber.ElementType;
import org.bromo.tools.amber.Field;
import org.bromo.tools.replay.Operand;
import org.bromo.tools.replay.Resources;

/** Gives a reproducer's draw its attachments, as they were before it. */
record ReproducerAttachments(ReproducerText script, ReproducerBuffers buffers, Resources resources) {
    /** Declares the attachments, and adds the lines that bind them and the commands that clear them. */
    void add(List<Operand> attachments, List<String> pipeline, List<String> commands) {
        Map<Operand, Grid> contents = new LinkedHashMap<>();
        attachments.forEach(each -> contents.put(each, buffers.read(each)));
        List<Optional<String>> clears = contents.values().stream()
                .map(ReproducerAttachments::clearValue)
                .toList();
        boolean isCleared = clears.stream().allMatch(Optional::isPresent)
                && clears.stream()
                                .distinct()
                                .filter(each -> each.orElseThrow().contains("COLOR"))
                                .count()
                        <= 1;
        if (isCleared) {
            clears.stream().distinct().forEach(each -> commands.add(each.orElseThrow()));
            commands.add("CLEAR command");
        }
        List<Operand> depthStencil = attachments.stream()
                .filter(each -> each.type().isDepthOrStencil())
                .toList();
        contents.forEach((operand, grid) -> {
            boolean isColour = !operand.type().isDepthOrStencil();
            if (!isColour && !operand.equals(depthStencil.getFirst())) {
                return;
            }
            Grid whole = isColour || depthStencil.size() == 1
                    ? grid
                    : joined(operand, grid, buffers.read(depthStencil.getLast()));
            int samples = resources.info(operand.part().resource()).integer("samples");
            script.omitIf(
                    samples > 1 && !(resources.isReadable(operand.part()) && ReproducerText.isUniform(grid)),
                    "the earlier samples of a multisampled attachment");
            String name = buffers.name(operand.part(), whole.type());
            if (!isColour) {
                buffers.join(operand.part(), depthStencil.getLast().part());
            }
            String head = "IMAGE " + name + " FORMAT " + whole.type().name();
            String size = " DIM_2D WIDTH " + grid.width() + " HEIGHT " + grid.height()
                    + (samples > 1 ? " SAMPLES " + samples : "");
            if (isCleared) {
                script.declare("# " + ReproducerText.comment(operand.name()) + "\n" + head + size + "\n");
            } else {
                script.declare(operand.name(), head, size, whole);
            }
            pipeline.add("BIND BUFFER " + name + " AS "
                    + (isColour ? "color " + operand.use().toUpperCase(Locale.ROOT) : "depth_stencil"));
        });
    }

    /** Returns the command that sets a picture's one value for {@code CLEAR}, if there is such a command. */
    private static Optional<String> clearValue(Grid grid) {
        if (!ReproducerText.isUniform(grid)) {
            return Optional.empty();
        }
        ElementType type = grid.type();
        Function<Field, Double> value = field -> field.normalized(grid.value(0, field));
        return type.channel('D')
                .filter(depth -> value.apply(depth) >= 0 && value.apply(depth) <= 1)
                .map(depth -> "CLEAR_DEPTH command " + value.apply(depth))
                .or(() -> type.channel('S').map(stencil -> "CLEAR_STENCIL command " + grid.value(0, stencil)))
                .or(() -> Optional.of("RGBA"
                                .chars()
                                .mapToObj(letter -> type.channel((char) letter)
                                        .map(field -> " " + grid.value(0, field))
                                        .orElse(" 0"))
                                .collect(Collectors.joining("", "CLEAR_COLOR command", "")))
                        .filter(_ -> grid.fields().stream()
                                .allMatch(field -> field.kind() == Field.Kind.UNORM && field.bits() == Byte.SIZE)));
    }

    /** A script's element holds the depth and then the stencil value. */
    private Grid joined(Operand operand, Grid depths, Grid stencils) {
        ElementType type = ElementType.ofFormat(
                        resources.info(operand.part().resource()).constant("format"))
                .orElseThrow();
        int depthBytes = type.field(0).bits() / Byte.SIZE;
        byte[] bytes = new byte[depths.elements() * type.size()];
        for (int i = 0; i < depths.elements(); i++) {
            System.arraycopy(depths.bytes(), i * depths.type().size(), bytes, i * type.size(), depthBytes);
            bytes[i * type.size() + depthBytes] = stencils.bytes()[i];
        }
        return new Grid(type, depths.width(), depths.height(), true, bytes);
    }
}
