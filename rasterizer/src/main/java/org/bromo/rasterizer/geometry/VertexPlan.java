package org.bromo.rasterizer.geometry;

import static org.lwjgl.vulkan.VK10.VK_POLYGON_MODE_FILL;

import org.bromo.pipeline.abi.VertexRecord;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.jit.RoutineCache;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.Rasterization;
import org.bromo.rasterizer.state.RenderTarget;
import org.jspecify.annotations.Nullable;

/** What the front end derives from a draw's state and its render target. */
public final class VertexPlan {
    /** Few invocations emit all that they may, so a chunk takes as many as would fill it so many times over. */
    private static final int EMITTED_A_TRIANGLE = 4;

    final DrawState state;
    final RenderTarget target;
    final StageLinkage linkage;
    final ViewportTransform[] projections;

    final @Nullable DepthBias bias;

    /** The vertices of each primitive as it is assembled, and as it is drawn. */
    final int assembledCorners;

    final int drawnCorners;

    /** Whether anything is drawn at all. */
    final boolean rasterizes;

    /** How many plain triangles one primitive counts as, for the room that it may take in a chunk. */
    public final int weight;

    /** Whether the primitives are filled triangles, all in one layer and in a first viewport that fits the guard band. */
    final boolean plainTriangles;

    /** The least distance of a sample from its pixel's edges. */
    final int firstSample;

    private volatile @Nullable Routine boxes;

    /**
     * @param earlier a plan that may have the same linkage
     */
    public VertexPlan(DrawState state, RenderTarget target, @Nullable VertexPlan earlier) {
        this.state = state;
        this.target = target;
        linkage = earlier != null && earlier.linkage.fits(state) ? earlier.linkage : new StageLinkage(state);
        projections = new ViewportTransform[state.viewports().size()];
        for (int i = 0; i < projections.length; i++) {
            projections[i] = new ViewportTransform(
                    state.viewports().get(i),
                    target.area(),
                    state.rasterization().depthClipping().negativeOneToOne());
        }
        bias = DepthBias.of(state.rasterization().polygons().depthBias(), target.depth());
        Topology topology = Topology.of(state.rasterization().inputAssembly().topology());
        Shader geometry = state.shaders().get(Stage.GEOMETRY);
        boolean adjacency = geometry != null && geometry.geometry().inputVertices() > 3;
        assembledCorners = adjacency ? topology.needed : topology.corners;
        drawnCorners = Topology.drawn(state).corners;
        // A vertex shader has only the first stream.
        boolean hasStream = state.shaders().has(Stage.GEOMETRY) || state.rasterization().stream() == 0;
        rasterizes = !state.rasterization().discard() && hasStream && projections.length > 0;
        int emitted = geometry == null ? 1 : Math.ceilDiv(geometry.geometry().maxPrimitives(), EMITTED_A_TRIANGLE);
        weight = Math.clamp(
                (long) emitted * LineSetup.weight(state, target.area()), adjacency ? 2 : 1, Chunk.MAX_PRIMITIVES);
        Rasterization rasterization = state.rasterization();
        plainTriangles = drawnCorners == 3
                && rasterization.polygons().mode() == VK_POLYGON_MODE_FILL
                && !linkage.writes(VertexRecord.LAYER)
                && !linkage.writes(VertexRecord.VIEWPORT)
                && projections.length > 0
                && Math.min(projections[0].guardX, projections[0].guardY) > 1;
        int samples =
                LineSetup.coverWholePixels(state) ? 1 : state.multisample().samples();
        firstSample = ViewportTransform.ONE / 2 / samples;
    }

    Routine boxes() {
        // Workers race here harmlessly.
        Routine known = boxes;
        if (known == null) {
            known = RoutineCache.get(new BoundsRoutine(state.multisample().samples()));
            boxes = known;
        }
        return known;
    }
}
