package org.bromo.rasterizer.fragment;

import java.util.function.Consumer;
import org.bromo.pipeline.abi.PrimitiveRecord;
import org.bromo.pipeline.abi.SamplePattern;
import org.bromo.pipeline.jdk.Native;
import org.bromo.rasterizer.geometry.Chunk;
import org.bromo.rasterizer.geometry.DrawSlice;
import org.bromo.rasterizer.spans.DepthPlane;
import org.jspecify.annotations.Nullable;

/** Gives each triangle that covers one pixel its own batches, so that the pixel can be seen before and after it. */
public abstract class PixelWatch {
    private final int x;
    private final int y;
    private final int layer;

    /**
     * A triangle at the pixel.
     *
     * @param coverage a bit for each covered sample, before any mask or test
     * @param depths the triangle's depth at each sample
     * @param late whether the depth and stencil tests follow the shader
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Hit(
            int instance,
            int primitive,
            boolean frontFacing,
            int viewport,
            int coverage,
            float[] depths,
            boolean late) {}

    protected PixelWatch(int x, int y, int layer) {
        this.x = x;
        this.y = y;
        this.layer = layer;
    }

    /**
     * Handles a triangle at the pixel, on the worker that has the pixel's tile. It must call {@code drawing} once,
     * which draws the triangle and reports to the observer that it is given, if any.
     */
    protected abstract void hit(Hit hit, Consumer<@Nullable SampleObserver> drawing);

    final void triangle(FragmentStage stage, Coverage covered, FragmentPlan plan, Chunk chunk, int at) {
        int[] triangles = chunk.triangles;
        int context = triangles[at + Chunk.CONTEXT];
        int coverage = Chunk.layer(context) == layer ? coverage(covered, plan, triangles, at) : 0;
        if (coverage == 0) {
            stage.triangle(triangles, at);
            return;
        }
        long record = chunk.records.address() + Chunk.record(triangles, at);
        DrawSlice slice = chunk.slice(context);
        stage.flush();
        hit(
                new Hit(
                        slice.instance(),
                        Native.getInt(record + 4 * PrimitiveRecord.ID),
                        Native.getInt(record + 4 * PrimitiveRecord.FRONT_FACING) != 0,
                        Chunk.viewport(context),
                        coverage,
                        depths(record, plan.locations),
                        plan.late),
                observer -> {
                    if (observer != null) {
                        observer.masked(
                                SampleObserver.Mask.PIPELINE, coverage & ~(plan.sampleMask & plan.postDepthMask));
                        stage.observe(new ObservedTests(plan, Chunk.viewport(context), x, y, layer, observer));
                    }
                    stage.triangle(triangles, at);
                    stage.flush();
                    stage.observe(null);
                });
    }

    private int coverage(Coverage covered, FragmentPlan plan, int[] triangles, int at) {
        if (covered.tileX != (x & -Chunk.TILE) || covered.tileY != (y & -Chunk.TILE)) {
            return 0;
        }
        long mask = Native.pair(triangles, (long) at + Chunk.MASK);
        if (mask != 0) {
            covered.take(mask, triangles[at + Chunk.FIRST_PIXEL]);
        } else if (!covered.find(triangles, at, plan.samples, plan.pattern, -1)) {
            return 0;
        }
        int row = y - covered.tileY;
        return row < covered.top || row > covered.bottom ? 0 : covered.samplesAt(x | y << 16, 0, plan.samples);
    }

    private float[] depths(long record, SamplePattern pattern) {
        DepthPlane depthPlane = new DepthPlane();
        depthPlane.load(record);
        float[] depths = new float[pattern.samples()];
        for (int i = 0; i < depths.length; i++) {
            float inRow = depthPlane.inRow(y + pattern.y(i) / 16f);
            depths[i] = depthPlane.at(x + pattern.x(i) / 16f, inRow);
        }
        return depths;
    }
}
