package org.bromo.tools.compare;

import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.bromo.tools.amber.Field;
import org.bromo.tools.compare.Difference.Degree;

/**
 * Finds the pixels that differ only because they lie on a primitive's edge or between two texels. Vulkan asks for four
 * bits of precision within a pixel and within a texel, and does not say who owns a tie. So Bromo draws again with the
 * geometry moved by a fraction of a pixel.
 *
 * <p>A pixel is a tie if a tiny shift gives it the other driver's value. There can be any number of ties, because a
 * texture that faces the viewer may have a boundary under every pixel. If only a few other pixels remain, it is enough
 * that the other driver's value lies among those that shifts of up to a sixteenth of a pixel give, or that a tiny shift
 * makes Bromo's own value jump. At the corner of four texels, no shift need find the one that the other driver chose.
 */
final class Boundaries {
    private static final float TINY = 1f / 128;
    private static final int DIAGONALS = 4;

    /** Less than this is a matter of precision, however tight the user's tolerance is. */
    private static final Tolerance JUMP = new Tolerance(0.5, 0.001, 0);

    /** Every edge crosses one of the diagonals. */
    static final List<Shift> SHIFTS = Stream.of(TINY, 1f / 16)
            .flatMap(d -> Stream.of(new Shift(d, d), new Shift(-d, -d), new Shift(d, -d), new Shift(-d, d)))
            .toList();

    private final Difference difference;
    private final List<Field> fields;
    private final int few;
    private final BitSet ties = new BitSet();
    private final BitSet jumping = new BitSet();

    /** The pixels in question that are not known to be ties. */
    private final BitSet rest = new BitSet();

    /** For each field, the pixels in which it has been at or below the other driver's, and those at or above it. */
    private final List<BitSet> sides;

    private int shifts;

    record Shift(float x, float y) {}

    Boundaries(Difference difference) {
        this.difference = difference;
        Grid grid = difference.first();
        fields = grid.fields();
        sides = Stream.generate(BitSet::new).limit(2L * fields.size()).toList();
        // Edges are lines, so their pixels grow with a picture's sides.
        few = Math.max(2 * (grid.width() + grid.height()), grid.elements() / 100);
        if (grid.isPicture() && difference.degree() == Degree.DIFFERENT) {
            difference.faulty().forEach(rest::set);
            rest.stream().forEach(pixel -> matches(grid, pixel));
        }
    }

    /** Says whether no further shift can change the result. */
    boolean isSettled() {
        return rest.cardinality() > few ? shifts >= DIAGONALS : explained().equals(rest);
    }

    /** Takes Bromo's picture after the next of the {@link #SHIFTS}. */
    void add(Grid shifted) {
        boolean isTiny = shifts++ < DIAGONALS;
        rest.stream().filter(pixel -> matches(shifted, pixel) && isTiny).forEach(ties::set);
        rest.andNot(ties);
        rest.stream().filter(pixel -> isTiny && jumps(shifted, pixel)).forEach(jumping::set);
    }

    /** Says whether a picture's pixel is clearly apart from Bromo's. A NaN or an infinity is no neighbouring value. */
    private boolean jumps(Grid grid, int pixel) {
        return fields.stream().allMatch(field -> Double.isFinite(field.toDouble(grid.value(pixel, field))))
                && fields.stream().anyMatch(field -> {
                    long own = difference.first().value(pixel, field);
                    long other = grid.value(pixel, field);
                    return own != other && JUMP.excess(field, own, other) > 1;
                });
    }

    /** Notes on which side of the other driver's value each field lies, and says whether all agree with it. */
    private boolean matches(Grid grid, int pixel) {
        boolean all = true;
        for (int i = 0; i < fields.size(); i++) {
            Field field = fields.get(i);
            long own = grid.value(pixel, field);
            long theirs = difference.second().value(pixel, field);
            boolean agree = own == theirs || difference.tolerance().excess(field, own, theirs) <= 1;
            if (agree || field.toDouble(own) < field.toDouble(theirs)) {
                sides.get(2 * i).set(pixel);
            }
            if (agree || field.toDouble(own) > field.toDouble(theirs)) {
                sides.get(2 * i + 1).set(pixel);
            }
            all &= agree;
        }
        return all;
    }

    private BitSet explained() {
        BitSet explained = (BitSet) rest.clone();
        sides.forEach(explained::and);
        explained.or(jumping);
        BitSet clear = new BitSet();
        rest.stream().filter(pixel -> jumps(difference.second(), pixel)).forEach(clear::set);
        explained.and(clear);
        return explained;
    }

    Difference result() {
        BitSet excused = rest.cardinality() > few ? new BitSet() : explained();
        excused.or(ties);
        return difference.excusing(excused);
    }
}
