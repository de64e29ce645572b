package org.bromo.tools.compare;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.bromo.tools.amber.Field;

/** How two grids of one shape differ. */
final class Difference {
    /** How much the grids differ, from the least to the most. */
    enum Degree {
        IDENTICAL,
        TOLERATED,
        /** All that is beyond the tolerance lies on edges or texel boundaries. */
        ON_BOUNDARIES,
        DIFFERENT
    }

    private final Grid first;
    private final Grid second;
    private final Tolerance tolerance;
    private final List<Field> fields;
    private final BitSet excused;
    private final int differing;
    private final int beyond;
    private final int worst;

    Difference(Grid first, Grid second, Tolerance tolerance) {
        this(first, second, tolerance, new BitSet());
    }

    private Difference(Grid first, Grid second, Tolerance tolerance, BitSet onBoundaries) {
        this.first = first;
        this.second = second;
        this.tolerance = tolerance;
        fields = first.fields();
        excused = new BitSet();
        int anyCount = 0;
        int beyondCount = 0;
        int worstSoFar = 0;
        double most = 0;
        for (int element = next(0); element >= 0; element = next(element + 1)) {
            double excess = excess(element);
            anyCount += excess > 0 ? 1 : 0;
            if (excess > 1 && onBoundaries.get(element)) {
                excused.set(element);
                // An excused pixel is the worst only where nothing else is beyond the tolerance.
                excess = Math.nextUp(1.0);
            } else if (excess > 1) {
                beyondCount++;
                excess = Math.nextUp(excess);
            }
            if (excess > most) {
                most = excess;
                worstSoFar = element;
            }
        }
        differing = anyCount;
        beyond = beyondCount;
        worst = worstSoFar;
    }

    /** Returns the same difference, in which these pixels too count as lying on boundaries. */
    Difference excusing(BitSet pixels) {
        BitSet all = excused();
        all.or(pixels);
        return all.equals(excused) ? this : new Difference(first, second, tolerance, all);
    }

    BitSet excused() {
        return (BitSet) excused.clone();
    }

    /** Returns the elements whose bytes differ. */
    IntStream differing() {
        return IntStream.iterate(next(0), i -> i >= 0, i -> next(i + 1));
    }

    /** Returns the elements that are beyond the tolerance, and not excused. */
    IntStream faulty() {
        return differing().filter(i -> !excused.get(i) && excess(i) > 1);
    }

    /** The number of {@link #faulty} elements. */
    int beyond() {
        return beyond;
    }

    Tolerance tolerance() {
        return tolerance;
    }

    /** Returns the first element, from this one on, whose bytes differ, or -1 if there is none. */
    int next(int element) {
        int size = first.type().size();
        int from = element * size;
        int end = first.bytes().length;
        int offset = Arrays.mismatch(first.bytes(), from, end, second.bytes(), from, end);
        return offset < 0 ? -1 : element + offset / size;
    }

    /** Returns zero if the element has the same bits in both grids, or else its largest {@link Tolerance#excess}. */
    double excess(int element) {
        double most = 0;
        for (Field field : fields) {
            // The bits are compared, because all NaNs read as the same value.
            Field bits = new Field(field.channel(), field.bitOffset(), field.bits(), Field.Kind.UINT);
            if (first.value(element, bits) != second.value(element, bits)) {
                most = Math.max(
                        most, tolerance.excess(field, first.value(element, field), second.value(element, field)));
            }
        }
        return most;
    }

    Grid first() {
        return first;
    }

    Grid second() {
        return second;
    }

    /** The first of the elements that are furthest apart. */
    int worst() {
        return worst;
    }

    Degree degree() {
        if (differing == 0) {
            return Degree.IDENTICAL;
        }
        double spared = first.isPicture() ? tolerance.outliers() * first.elements() / 100 : 0;
        if (beyond > spared) {
            return Degree.DIFFERENT;
        }
        return excused.isEmpty() ? Degree.TOLERATED : Degree.ON_BOUNDARIES;
    }

    String summary() {
        String all = count(first.elements()) + (first.isPicture() ? " pixels" : " elements");
        if (differing == 0) {
            return "all " + all + " are identical";
        }
        return count(differing) + " of " + all + (differing == 1 ? " differs, " : " differ, ")
                + (excused.isEmpty() ? "" : count(excused.cardinality()) + " on edges or texel boundaries, ")
                + (beyond == 0 ? "none" : count(beyond)) + (excused.isEmpty() ? "" : " of the rest")
                + " beyond the tolerance; the worst is " + first.place(worst)
                + ", with " + first.text(worst) + " against " + second.text(worst);
    }

    private static String count(int number) {
        return String.format(Locale.ROOT, "%,d", number);
    }
}
