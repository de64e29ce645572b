package org.bromo.pipeline.stage;

import static org.lwjgl.util.spvc.Spv.SpvExecutionModeDerivativeGroupQuadsKHR;

import java.util.List;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.Lowering;

/**
 * The order of a workgroup's invocations under {@code DerivativeGroupQuadsKHR} (Vulkan, "Quad"). Each four lanes hold a
 * square of 2×2 local IDs, and the squares follow each other row by row. A <em>place</em> is a lane's index within its
 * workgroup.
 */
public final class SquareQuads {
    private SquareQuads() {}

    public static boolean areUsed(Lowering l) {
        return l.analysis.entry().hasMode(SpvExecutionModeDerivativeGroupQuadsKHR);
    }

    static Value localId(Builder b, List<Integer> workgroup, Value place, int axis) {
        Value index = localIndex(b, workgroup, place);
        Value width = b.i32(workgroup.get(0));
        Value height = b.i32(workgroup.get(1));
        return switch (axis) {
            case 0 -> b.urem(index, width);
            case 1 -> b.urem(b.udiv(index, width), height);
            default -> b.udiv(b.udiv(index, width), height);
        };
    }

    static Value localIndex(Builder b, List<Integer> workgroup, Value place) {
        int width = workgroup.getFirst();
        Value inRows = b.urem(place, b.i32(2 * width));
        Value x = b.or(b.shl(b.shr(inRows, 2), 1), b.and(place, 1));
        return b.add(b.add(b.sub(place, inRows), b.mul(b.and(b.shr(place, 1), 1), width)), x);
    }

    public static int localIndex(List<Integer> workgroup, int place) {
        int width = workgroup.getFirst();
        int inRows = place % (2 * width);
        return place - inRows + (place >> 1 & 1) * width + (inRows >> 2) * 2 + (place & 1);
    }
}
