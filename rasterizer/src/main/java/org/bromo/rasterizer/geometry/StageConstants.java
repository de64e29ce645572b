package org.bromo.rasterizer.geometry;

import org.bromo.pipeline.shader.BindingUsage;
import org.bromo.pipeline.shader.Shader;
import org.jspecify.annotations.Nullable;

/**
 * One shader's part of the packed copy that a {@link DrawSlice} has of its bindings. The parts of a draw's shaders follow
 * each other in the order of their stages.
 */
public final class StageConstants {
    private final @Nullable StageConstants before;
    private final BindingUsage usage;
    private final int offset;
    private final int end;

    StageConstants(@Nullable StageConstants before, Shader shader) {
        this.before = before;
        usage = shader.bindingUsage();
        offset = before == null ? 0 : before.end;
        end = offset + usage.packedBytes();
    }

    /** The size of this part and all before it. */
    public int end() {
        return end;
    }

    /** Writes this part and all before it to an address, from the binding block at {@code bindings}. */
    public void pack(long bindings, long address) {
        if (before != null) {
            before.pack(bindings, address);
        }
        usage.pack(bindings, address + offset);
    }

    /** Copies this part of a batch's constants to its places in a binding block. */
    void unpack(VertexBatch batch, long bindings) {
        usage.unpack(batch.constants.address() + batch.leader().constants() + offset, bindings);
    }

    /**
     * Whether two slices agree in this part.
     *
     * @param packed the address from which {@link DrawSlice#constants} counts
     */
    boolean agree(DrawSlice a, DrawSlice b, long packed, boolean inPushConstants) {
        return usage.agreePacked(packed + offset + a.constants(), packed + offset + b.constants(), inPushConstants);
    }

    /**
     * Whether a stage after the vertex shader may run two slices in one batch. It has no form for many draws, and counts a
     * whole batch for one query.
     */
    @SuppressWarnings("ReferenceEquality")
    boolean shareBatch(DrawSlice a, DrawSlice b, long packed) {
        return a.statistics() == b.statistics() && agree(a, b, packed, /* inPushConstants= */ true);
    }
}
