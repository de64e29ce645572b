package org.bromo.rasterizer.geometry;

import static org.lwjgl.vulkan.VK10.VK_POLYGON_MODE_FILL;
import static org.lwjgl.vulkan.VK10.VK_POLYGON_MODE_LINE;

import org.bromo.pipeline.abi.SamplePattern;
import org.bromo.pipeline.abi.VertexRecord;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.jit.RoutineCache;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.state.DrawState;
import org.bromo.rasterizer.state.Rasterization;
import org.bromo.rasterizer.state.RenderTarget;
import org.jspecify.annotations.Nullable;

/** What the front end derives from a draw's state and its render target. */
public final class VertexPlan {
    public final PrimitiveSource source;

    /** The shaders that run in a pass before the source, or null if there are none. */
    public final @Nullable Amplifier amplifier;

    public final CoverageMode coverageMode;

    final DrawState state;
    final RenderTarget target;
    final StageLinkage linkage;
    final ViewportTransform[] transforms;

    final @Nullable DepthBias bias;

    /** How many vertices the input assembly lists for each primitive. */
    final int assembledCorners;

    /** How many vertices each primitive has when it is captured and drawn. */
    final int drawnCorners;

    /** Whether the state has a line stipple. */
    final boolean stippled;

    /** Whether the stipple continues from each assembled line to the next. A geometry shader begins its own strips. */
    public final boolean carriesStipple;

    /** Whether anything is drawn at all. */
    final boolean rasterizes;

    /** How many plain triangles one primitive counts as, for the room that it may take in a chunk. */
    public final int weight;

    /** The weight of an assembled primitive or a workgroup, in the first pass that takes it. */
    public final int assembledWeight;

    /** Whether the primitives are filled triangles, all in one layer and in a first viewport that fits the guard band. */
    final boolean plainTriangles;

    /** The least distance of a sample from its pixel's edges. */
    final int firstSample;

    private volatile @Nullable Routine bounds;

    /**
     * Derives a plan.
     *
     * @param earlier a plan whose linkage is reused if it fits
     */
    public VertexPlan(DrawState state, RenderTarget target, @Nullable VertexPlan earlier) {
        this.state = state;
        this.target = target;
        linkage = earlier != null && earlier.linkage.fits(state) ? earlier.linkage : new StageLinkage(state);
        transforms = new ViewportTransform[state.viewports().size()];
        for (int i = 0; i < transforms.length; i++) {
            transforms[i] = new ViewportTransform(
                    state.viewports().get(i),
                    target.area(),
                    state.rasterization().depthClipping().negativeOneToOne());
        }
        bias = DepthBias.of(state.rasterization().polygons().depthBias(), target.depth());
        source = linkage.source;
        Rasterization rasterization = state.rasterization();
        Topology topology = Topology.of(rasterization.inputAssembly().topology());
        amplifier = source.amplifier();
        assembledCorners = state.shaders().has(Stage.TESSELLATION_EVALUATION) && topology == Topology.PATCH_LIST
                ? rasterization.inputAssembly().patchSize()
                : source.inputCorners(topology);
        drawnCorners = source.outputCorners(topology);
        rasterizes = !rasterization.discard() && source.hasStream(rasterization.stream()) && transforms.length > 0;
        boolean drawsLines = drawnCorners == 2
                || (drawnCorners == 3 && rasterization.polygons().mode() == VK_POLYGON_MODE_LINE);
        coverageMode = drawsLines ? LineSetup.coverageMode(rasterization.lines()) : CoverageMode.SAMPLES;
        stippled = rasterization.lines().stipple() != null;
        carriesStipple = stippled && source.keepsAssembledPrimitives() && drawnCorners == 2;
        long outputWeight = drawsLines ? LineSetup.weight(rasterization.lines(), target.area()) : 1;
        weight = Math.clamp(source.amplification() * outputWeight, source.minWeight(), Chunk.MAX_PRIMITIVES);
        assembledWeight =
                amplifier == null ? weight : Math.min(amplifier.weight(assembledCorners), Chunk.MAX_PRIMITIVES);
        plainTriangles = drawnCorners == 3
                && rasterization.polygons().mode() == VK_POLYGON_MODE_FILL
                && !linkage.writes(VertexRecord.LAYER)
                && !linkage.writes(VertexRecord.VIEWPORT)
                && transforms.length > 0
                && Math.min(transforms[0].guardX, transforms[0].guardY) > 1;
        firstSample = BoundsRoutine.firstSample(
                coverageMode == CoverageMode.SAMPLES ? state.multisample().pattern() : SamplePattern.CENTRE);
    }

    /** OpenGL ignores the layer in a target that has only one, and zink expects the same of Vulkan. */
    boolean choosesLayer() {
        return linkage.writes(VertexRecord.LAYER) && target.viewMask() == 0 && target.layers() != 1;
    }

    Routine bounds() {
        // Workers may race here, which is harmless, since the cache gives them all the same routine.
        Routine known = bounds;
        if (known == null) {
            known = RoutineCache.get(new BoundsRoutine(state.multisample().pattern()));
            bounds = known;
        }
        return known;
    }
}
