package org.bromo.rasterizer.tessellation;

import java.util.Arrays;
import org.bromo.pipeline.abi.PatchRecord;
import org.bromo.pipeline.analysis.TessellationModes;
import org.bromo.pipeline.analysis.TessellationModes.Domain;
import org.bromo.pipeline.analysis.TessellationModes.Spacing;
import org.bromo.pipeline.jdk.Native;

/**
 * One patch's levels, clamped and rounded (Vulkan, "Tessellator Spacing"). They are numbered as the words of a
 * {@link PatchRecord}.
 */
public final class Levels {
    public static final int MAX_LEVEL = 64;

    /**
     * Coordinates are whole multiples of one part in this many. Each is then a float, and so is one minus it, as rule 8 of
     * Vulkan's "Tessellation Invariance" demands.
     */
    static final int ONE = 1 << 24;

    /** No segment of a level above one is shorter than this, so that its vertices do not coincide. */
    private static final int SHORTEST = 1 << 8;

    /** How many segments each level gives. */
    final int[] segments = new int[PatchRecord.LEVEL_WORDS];

    /** The clamped levels, which with equal spacing are also rounded. A level that the domain ignores is 1. */
    final float[] values = new float[PatchRecord.LEVEL_WORDS];

    /** Reads the six floats at an address, and returns how many primitives they give. A discarded patch gives none. */
    public int read(TessellationModes modes, long address) {
        Domain domain = modes.domainOrDefault();
        Spacing spacing = modes.spacing() == null ? Spacing.EQUAL : modes.spacing();
        Arrays.fill(segments, 1);
        Arrays.fill(values, 1);
        int border = 0;
        for (int i = 0; i < domain.outerLevels; i++) {
            float level = Native.getFloat(address + 4L * i);
            if (!(level > 0)) {
                return 0;
            }
            set(i, level, domain == Domain.ISOLINES && i == 0 ? Spacing.EQUAL : spacing);
            border += segments[i];
        }
        if (domain == Domain.ISOLINES) {
            return segments[0] * (segments[1] + (modes.pointMode() ? 1 : 0));
        }
        int end = PatchRecord.INNER_WORD + domain.innerLevels;
        boolean divided = border > domain.outerLevels;
        for (int i = PatchRecord.INNER_WORD; i < end; i++) {
            set(i, Native.getFloat(address + 4L * i), spacing);
            divided |= segments[i] > 1;
        }
        // Once anything is divided, an inner level of one counts as slightly more. With odd spacing its two new
        // segments have no length, so that it still gives no interior triangle (rule 6 of "Tessellation Invariance").
        for (int i = PatchRecord.INNER_WORD; divided && i < end; i++) {
            if (segments[i] == 1) {
                segments[i] = spacing == Spacing.FRACTIONAL_ODD ? 3 : 2;
            }
        }
        // By Euler's formula, the vertices alone decide the number of triangles.
        int inside = innerVertices(domain);
        return modes.pointMode() ? border + inside : border + 2 * inside - 2;
    }

    private void set(int index, float level, Spacing spacing) {
        float least = spacing == Spacing.FRACTIONAL_EVEN ? 2 : 1;
        float clamped =
                level > least ? Math.min(level, spacing == Spacing.FRACTIONAL_ODD ? MAX_LEVEL - 1 : MAX_LEVEL) : least;
        int whole = (int) Math.ceil(clamped);
        segments[index] =
                spacing == Spacing.EQUAL ? whole : spacing == Spacing.FRACTIONAL_ODD ? whole | 1 : (whole + 1) & -2;
        values[index] = spacing == Spacing.EQUAL ? whole : clamped;
    }

    private int innerVertices(Domain domain) {
        int first = segments[PatchRecord.INNER_WORD];
        if (domain == Domain.QUADS) {
            return (first - 1) * (segments[PatchRecord.INNER_WORD + 1] - 1);
        }
        int rings = first / 2;
        return first % 2 == 0 ? 3 * rings * (rings - 1) + 1 : 3 * rings * rings;
    }

    /**
     * Returns the share of an edge that each long segment has. It goes linearly from that of two segments fewer to that of
     * the full count. Vulkan allows any steady change, but its CTS expects this one.
     */
    private static double longSegment(int count, float level) {
        double missing = (count - level) / 2.0;
        return count <= 2 ? 1.0 / count : (1 - missing) / count + missing / (count - 2);
    }

    /**
     * Writes the places from 0 to {@link #ONE} at which a level cuts an edge, and returns the number of segments. The second
     * half mirrors the first, so patches that share an edge agree on it in either direction. The two short segments of a
     * fractional level lie nearest the middle.
     */
    int cut(int index, int[] places) {
        int count = segments[index];
        int half = count / 2;
        double length = ONE * longSegment(count, values[index]);
        places[0] = 0;
        for (int i = 1; i < half; i++) {
            places[i] = Math.min((int) (i * length + 0.5), ONE / 2 - SHORTEST);
        }
        if (half > 0) {
            int least = values[index] == 1 ? 0 : places[half - 1] + SHORTEST;
            places[half] = count % 2 == 0 ? ONE / 2 : Math.max((int) ((ONE - length) / 2 + 0.5), least);
        }
        for (int i = 0; i <= half; i++) {
            places[count - i] = ONE - places[i];
        }
        return count;
    }
}
