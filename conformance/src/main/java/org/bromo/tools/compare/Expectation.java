package org.bromo.tools.compare;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.bromo.tools.amber.ElementType;
import org.bromo.tools.amber.Field;

/**
 * Writes Bromo's value of one differing element as a reproducer's {@code EXPECT}, which the other driver fails.
 *
 * @param declared the type that the script gives the buffer
 */
record Expectation(String buffer, ElementType declared, Difference difference, int element) {
    /** Returns nothing for an element that also holds a stencil value or a depth, or that is packed. */
    Optional<String> ofTexel() {
        Grid own = difference.first();
        if (!declared.name().equals(own.type().name())) {
            return Optional.empty();
        }
        // The script's elements of three channels take the room of four.
        int stride = ElementType.ofFormat(declared.name()).orElseThrow().size();
        double allowed = declared.fields().stream()
                .filter(field -> declared.channels().contains(field))
                .mapToDouble(field -> difference.tolerance().around(field, own.value(element, field)))
                .max()
                .orElse(0);
        String values = ReproducerText.values(own, element).collect(Collectors.joining(" "));
        return Optional.of(line((long) element * stride, allowed, values));
    }

    /** The script lists a block as 32-bit words, and the element begins at this byte of it. */
    List<String> ofWords(int offset) {
        Grid own = difference.first();
        List<String> lines = new ArrayList<>();
        for (Field field : own.fields()) {
            long value = own.value(element, field);
            long theirs = difference.second().value(element, field);
            int within = field.bitOffset() / Byte.SIZE;
            if (value == theirs || difference.tolerance().excess(field, value, theirs) <= 1) {
                continue;
            }
            double allowed = difference.tolerance().around(field, value);
            if (declared.field(0).isFloat()) {
                lines.add(line(offset + within, allowed, field.text(value).replace("Infinity", "inf")));
                continue;
            }
            // The word is the one with the scalar's highest bits, and a float's tolerance is counted in its last bit.
            int word = (offset + within + field.bits() / Byte.SIZE - 1) & -Integer.BYTES;
            int start = element * own.type().size() + word - offset;
            if (start >= 0 && start + Integer.BYTES <= own.bytes().length) {
                int bits = ByteBuffer.wrap(own.bytes())
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .getInt(start);
                double steps = field.isFloat() && field.bits() == Float.SIZE
                        ? Math.floor(allowed / Math.ulp(Float.intBitsToFloat(bits)))
                        : 0;
                long apart = Math.abs(
                        Integer.toUnsignedLong(bits) - difference.second().bits(element, field));
                lines.add(line(word, Math.min(steps, Math.floor(apart / 2.0)), Integer.toUnsignedString(bits)));
            }
        }
        return lines;
    }

    private String line(long offset, double allowed, String values) {
        String tolerance =
                allowed > 0 && Double.isFinite(allowed) ? " TOLERANCE " + Tolerance.plain((float) allowed) : "";
        return "EXPECT " + buffer + " IDX " + offset + tolerance + " EQ " + values + "  # "
                + difference.first().place(element) + "; the other driver gave "
                + difference.second().text(element);
    }
}
