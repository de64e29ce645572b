package org.bromo.tools.compare;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.bromo.tools.amber.ElementType;
import org.bromo.tools.compare.Difference.Degree;
import org.bromo.tools.replay.Operand;
import org.bromo.tools.replay.Part;
import org.bromo.tools.replay.Resources;

/** The buffers and images of a reproducer, each of which stands for a part of one of the program's. */
final class ReproducerBuffers {
    private static final int MOST_EXPECTATIONS = 8;

    private final ReproducerText script;
    private final Resources resources;
    private final Map<Part, Declared> declared = new LinkedHashMap<>();

    /** A buffer of the script, and the type that the script gives it. */
    private record Declared(String name, ElementType type) {}

    ReproducerBuffers(ReproducerText script, Resources resources) {
        this.script = script;
        this.resources = resources;
    }

    boolean has(Part part) {
        return declared.containsKey(part);
    }

    /** Returns the name of a part's buffer, which is empty if the script could not declare one. */
    String nameOf(Part part) {
        Declared buffer = declared.get(part);
        return buffer == null ? "" : buffer.name;
    }

    /** Lets the buffer of a depth aspect stand for the stencil aspect too. */
    void join(Part depth, Part stencil) {
        declared.put(stencil, Objects.requireNonNull(declared.get(depth)));
    }

    boolean hasFormat(ElementType type) {
        return !script.refuseIf(!type.hasFormat(), "the format " + type.name());
    }

    Grid read(Operand operand) {
        Part part = operand.part();
        int size = operand.width() * operand.height() * operand.type().size();
        return ProgramLockstep.grid(operand, resources.isReadable(part) ? resources.read(part) : new byte[size]);
    }

    String name(Part part, ElementType type) {
        String name = (part instanceof Part.Texels ? "image" : "buffer") + declared.size();
        declared.put(part, new Declared(name, type));
        return name;
    }

    void declare(Part part, String origin, String head, String size, Grid contents) {
        script.declare(origin, head.formatted(name(part, contents.type())), size, contents);
    }

    List<String> expectations(Operand operand, Difference difference) {
        List<String> commands = new ArrayList<>();
        IntStream.concat(IntStream.of(difference.worst()), difference.faulty())
                .filter(_ -> difference.degree() == Degree.DIFFERENT)
                .distinct()
                .limit(MOST_EXPECTATIONS)
                .forEach(element -> declared.forEach((part, buffer) -> {
                    Expectation expectation = new Expectation(buffer.name, buffer.type, difference, element);
                    if (part.equals(operand.part()) && !isBlock(operand)) {
                        expectation.ofTexel().ifPresent(commands::add);
                    } else if (part instanceof Part.Bytes whole && operand.part() instanceof Part.Bytes member) {
                        long offset = member.offset()
                                + (long) element * operand.type().size()
                                - whole.offset();
                        if (whole.resource() == member.resource()
                                && offset >= 0
                                && offset + operand.type().size() <= whole.size()) {
                            commands.addAll(expectation.ofWords((int) offset));
                        }
                    }
                }));
        return commands;
    }

    private static boolean isBlock(Operand operand) {
        return !operand.type().hasFormat();
    }
}
