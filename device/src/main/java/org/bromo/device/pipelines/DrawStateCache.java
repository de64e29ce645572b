package org.bromo.device.pipelines;

import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;

import org.bromo.device.handles.VulkanException;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.state.BoundShaders;
import org.bromo.rasterizer.state.DrawState;

/**
 * Combines one set of static state with a command buffer's shaders and dynamic state, and keeps the latest result.
 *
 * <p>The rasterizer finds its plans by the identity of a {@link DrawState}, and most programs record the same draws into
 * a new command buffer for each frame. So a cache lives as long as its static state, and every command buffer that binds
 * that state shares it. Several threads may replace the snapshot at once; each of theirs is right.
 */
public final class DrawStateCache {
    /** The set of the {@link State}s that the command buffer supplies. */
    private final long dynamic;

    private volatile Snapshot latest;

    /** The static words merged with the dynamic words of the latest draw, and the state that was built from them. */
    private record Snapshot(StateWords words, DrawState state) {}

    /** The shaders are those that the first draw is expected to have. */
    DrawStateCache(StateWords staticWords, long dynamic, BoundShaders shaders) {
        if (shaders.has(Stage.TESSELLATION_CONTROL) != shaders.has(Stage.TESSELLATION_EVALUATION)) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "there is only one of the two tessellation shaders");
        }
        this.dynamic = dynamic;
        latest = new Snapshot(staticWords, DrawStateBuilder.of(shaders, staticWords));
    }

    /** Returns the stride of a vertex binding, which is either static or in the command buffer's words. */
    public int stride(StateWords dynamicWords, int binding) {
        return ((dynamic & State.STRIDE.bit()) != 0 ? dynamicWords : latest.words()).get(State.STRIDE, binding, 0);
    }

    /**
     * Returns the state of a draw. It is the same instance as last time unless the shaders or the words differ, and so
     * is each of its parts.
     */
    @SuppressWarnings("ReferenceEquality")
    public DrawState get(BoundShaders shaders, StateWords dynamicWords) {
        Snapshot snapshot = latest;
        long changed = snapshot.words().differences(dynamicWords, dynamic & ~State.STRIDE.bit());
        BoundShaders earlier = snapshot.state().shaders();
        if (changed != 0 || (shaders != earlier && !shaders.equals(earlier))) {
            StateWords words = new StateWords(snapshot.words(), dynamicWords, changed);
            snapshot = new Snapshot(words, DrawStateBuilder.update(snapshot.state(), shaders, words, changed));
            latest = snapshot;
        }
        return snapshot.state();
    }
}
