package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.abi.SamplePattern;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.spirv.SpirvException;
import org.jspecify.annotations.Nullable;

/** The built-in inputs, from the ports that the rasterizer fills. */
final class BuiltIns {
    private BuiltIns() {}

    /** One scalar of a built-in. */
    static Value read(Lowering l, BatchLayout batch, int builtIn, int index) {
        if (builtIn == SpvBuiltInViewIndex && l.viewIsDevice) {
            return anyStage(l, SpvBuiltInDeviceIndex, index);
        }
        Value value =
                switch (l.stage) {
                    case VERTEX -> vertex(l.b, builtIn);
                    case GEOMETRY -> geometry(l.b, builtIn);
                    case FRAGMENT -> fragment(l.b, builtIn, index);
                    default -> compute(l, batch, builtIn, index % 3);
                };
        return value != null ? value : anyStage(l, builtIn, index);
    }

    private static @Nullable Value vertex(Builder b, int builtIn) {
        return switch (builtIn) {
            case SpvBuiltInVertexIndex, SpvBuiltInVertexId -> b.input(Ports.VERTEX_INDEX);
            case SpvBuiltInInstanceIndex, SpvBuiltInInstanceId -> b.input(Ports.INSTANCE_INDEX);
            case SpvBuiltInBaseVertex -> b.input(Ports.BASE_VERTEX);
            case SpvBuiltInBaseInstance -> b.input(Ports.BASE_INSTANCE);
            case SpvBuiltInDrawIndex -> b.input(Ports.DRAW_INDEX);
            case SpvBuiltInViewIndex -> b.input(Ports.VIEW_INDEX);
            default -> null;
        };
    }

    private static @Nullable Value geometry(Builder b, int builtIn) {
        return switch (builtIn) {
            case SpvBuiltInPrimitiveId -> b.input(Ports.PRIMITIVE_ID);
            case SpvBuiltInInvocationId -> b.input(Ports.INVOCATION_ID);
            case SpvBuiltInViewIndex -> b.input(Ports.VIEW_INDEX);
            default -> null;
        };
    }

    private static @Nullable Value fragment(Builder b, int builtIn, int index) {
        return switch (builtIn) {
            case SpvBuiltInFragCoord -> b.input(Ports.FRAG_COORD.get(index % 4));
            case SpvBuiltInPointCoord -> b.input(Ports.POINT_COORD.get(index % 2));
            case SpvBuiltInFrontFacing -> b.input(Ports.FRONT_FACING);
            case SpvBuiltInPrimitiveId -> b.input(Ports.PRIMITIVE_ID);
            case SpvBuiltInLayer -> b.input(Ports.LAYER);
            case SpvBuiltInViewIndex -> b.input(Ports.VIEW_INDEX);
            case SpvBuiltInSampleId -> b.input(Ports.SAMPLE_ID);
            case SpvBuiltInSampleMask -> index == 0 ? b.input(Ports.COVERAGE) : b.i32(0);
            case SpvBuiltInHelperInvocation -> b.eq(b.input(Ports.COVERAGE), b.i32(0));
            case SpvBuiltInSamplePosition ->
                SamplePattern.position(b, index, b.input(Ports.SAMPLE_COUNT), b.input(Ports.SAMPLE_ID));
            default -> null;
        };
    }

    private static @Nullable Value compute(Lowering l, BatchLayout batch, int builtIn, int axis) {
        Builder b = l.b;
        int size = batch.workgroup().get(axis);
        return switch (builtIn) {
            case SpvBuiltInNumWorkgroups -> b.input(Ports.WORKGROUP_COUNT.get(axis));
            case SpvBuiltInWorkgroupSize -> b.i32(size);
            case SpvBuiltInWorkgroupId -> b.input(Ports.WORKGROUP_ID.get(axis));
            case SpvBuiltInLocalInvocationId -> localId(b, size, axis);
            case SpvBuiltInGlobalInvocationId ->
                b.add(b.mul(b.input(Ports.WORKGROUP_ID.get(axis)), size), localId(b, size, axis));
            case SpvBuiltInLocalInvocationIndex -> b.input(Ports.LOCAL_INDEX);
            case SpvBuiltInNumSubgroups ->
                b.i32(BatchLayout.padded(batch.workgroup(), l.subgroupSize) / l.subgroupSize);
            case SpvBuiltInSubgroupId -> b.udiv(b.input(Ports.LOCAL_INDEX), b.i32(l.subgroupSize));
            default -> null;
        };
    }

    private static Value localId(Builder b, int size, int axis) {
        return size == 1 ? b.i32(0) : b.input(Ports.LOCAL_ID.get(axis));
    }

    private static Value anyStage(Lowering l, int builtIn, int index) {
        Builder b = l.b;
        if (builtIn >= SpvBuiltInSubgroupEqMask && builtIn <= SpvBuiltInSubgroupLtMask) {
            return Subgroups.words(b, Subgroups.laneMask(l, builtIn))[index % 4];
        }
        return switch (builtIn) {
            case SpvBuiltInDeviceIndex -> b.i32(0);
            case SpvBuiltInSubgroupSize -> b.i32(l.subgroupSize);
            case SpvBuiltInSubgroupLocalInvocationId -> Subgroups.lane(l);
            default ->
                throw SpirvException.unsupported("built-in " + builtIn + " as an input of a " + l.stage + " shader");
        };
    }
}
