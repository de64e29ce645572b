package org.bromo.rasterizer.geometry;

import static org.lwjgl.vulkan.VK10.VK_CULL_MODE_BACK_BIT;
import static org.lwjgl.vulkan.VK10.VK_CULL_MODE_FRONT_BIT;
import static org.lwjgl.vulkan.VK10.VK_POLYGON_MODE_FILL;
import static org.lwjgl.vulkan.VK10.VK_POLYGON_MODE_LINE;
import static org.lwjgl.vulkan.VK10.VK_POLYGON_MODE_POINT;

import org.bromo.pipeline.abi.VertexRecord;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.rasterizer.state.Rasterization;

/** Culls and clips the primitives of a vertex batch, and gives what is left to setup (Vulkan, "Primitive Clipping"). */
final class ClipAndCull {
    private static final float MAX_POINT_SIZE = 1024;

    /** Fewer triangles than this are set up one by one, which needs no routine to be compiled or called. */
    private static final int MANY_TRIANGLES = 32;

    private final PrimitiveList list;
    private final ShadedVertices vertices;
    private final Clipper clipper;

    /** This clipper finds the part of a polygon that lies in the viewport, while the other cuts at the guard band. */
    private final Clipper visiblePart;

    private final BatchSetup batchSetup;
    private final PrimitiveSetup setup;
    private final Rebasing rebasing;
    private final PolygonSetup polygons;
    private final LineSetup lines;

    ClipAndCull(RegisterFile registers, PrimitiveList list, ShadedVertices vertices, Binner binner) {
        this.list = list;
        this.vertices = vertices;
        clipper = new Clipper(vertices);
        visiblePart = new Clipper(vertices);
        batchSetup = new BatchSetup(registers, list, vertices, binner);
        setup = new PrimitiveSetup(binner, vertices);
        rebasing = new Rebasing(setup, binner, vertices);
        polygons = new PolygonSetup(setup, rebasing);
        lines = new LineSetup(setup, rebasing);
    }

    /** Adds the listed primitives of the batch that a slice leads. */
    void add(Chunk chunk, DrawSlice leader) {
        VertexPlan plan = leader.plan();
        setup.begin(plan);
        rebasing.begin(plan.linkage);
        boolean inBatches = plan.plainTriangles && list.primitives >= MANY_TRIANGLES;
        vertices.project(plan, list.vertices, inBatches);
        if (inBatches) {
            addTriangles(leader);
            return;
        }
        lines.begin(plan.state.rasterization().lines());
        lines.phase = leader.stipplePhase();
        for (int number = 0; number < list.primitives; number++) {
            if (plan.stippled && (plan.drawnCorners != 2 || !continues(leader, number))) {
                lines.phase = 0;
            }
            addOne(leader, number);
        }
        chunk.stipplePhase = lines.phase;
    }

    /** Whether a line goes on from the one before it in a strip. */
    private boolean continues(DrawSlice slice, int number) {
        return slice.plan().source.keepsAssembledPrimitives()
                ? slice.assembly().continues(Integer.toUnsignedLong(list.ids[number]))
                : slice.plan().source.emitsStrips()
                        && number > 0
                        && list.corners[2 * number] == list.corners[2 * number - 1];
    }

    private void addTriangles(DrawSlice leader) {
        batchSetup.begin(leader.plan());
        Routine bounds = leader.plan().bounds();
        for (int number = 0; number < list.primitives; ) {
            number = batchSetup.fill(number, bounds);
            for (int lane = batchSetup.add(0); lane < batchSetup.count; lane = batchSetup.add(lane + 1)) {
                addOne(leader, batchSetup.number(lane));
            }
        }
    }

    /** Since y points down, a positive area is clockwise (Vulkan, "Basic Polygon Rasterization"). */
    private static boolean isFront(Rasterization state, long area) {
        return area > 0 == state.polygons().frontIsClockwise();
    }

    private static boolean isCulled(Rasterization state, long area) {
        return area == 0
                || (state.polygons().cullMode()
                                & (isFront(state, area) ? VK_CULL_MODE_FRONT_BIT : VK_CULL_MODE_BACK_BIT))
                        != 0;
    }

    /** Clips, culls and sets up one primitive of any kind. */
    private void addOne(DrawSlice slice, int number) {
        VertexPlan plan = slice.plan();
        int size = plan.drawnCorners;
        int a = list.corners[size * number];
        int b = list.corners[size * number + Math.min(size - 1, 1)];
        int c = list.corners[size * number + size - 1];
        if ((vertices.codes[a] & vertices.codes[b] & vertices.codes[c] & ShadedVertices.REJECTING) != 0) {
            return;
        }
        int outside = vertices.codes[a] | vertices.codes[b] | vertices.codes[c];
        int provoking = plan.state.rasterization().provokingLast() ? c : a;
        int viewport =
                plan.linkage.writes(VertexRecord.VIEWPORT) ? vertices.words(VertexRecord.VIEWPORT)[provoking] : 0;
        boolean choosesLayer = plan.choosesLayer();
        int layer = choosesLayer ? vertices.words(VertexRecord.LAYER)[provoking] : slice.view();
        if ((outside & ShadedVertices.NOT_FINITE) != 0
                || Integer.compareUnsigned(viewport, plan.transforms.length) >= 0
                || (choosesLayer && Integer.compareUnsigned(layer, plan.target.layers()) >= 0)) {
            return;
        }
        ViewportTransform transform = plan.transforms[viewport];
        int planes = (outside & ShadedVertices.CLIP_PLANES)
                | ((outside & ShadedVertices.BEHIND) != 0 ? ShadedVertices.SIDES : 0);
        int count = clipper.clip(size, a, b, c, planes, transform, size == 3);
        if (count == 0) {
            return;
        }
        ClipVertex[] corners = clipper.corners;
        Rasterization state = plan.state.rasterization();
        long area = 0;
        for (int i = 2; i < count; i++) {
            area += PrimitiveSetup.area(corners[0], corners[i - 1], corners[i]);
        }
        setup.describe(
                a,
                b,
                c,
                list.ids[number],
                Chunk.context(list.contexts[number], viewport, layer),
                size < 3 || isFront(state, area),
                clipper.hasCut);
        if (size == 3 && isCulled(state, area)) {
            return;
        }
        if (size == 1) {
            setup.point(corners[0], pointSize(plan, corners[0]), true, 0, transform.scissor);
        } else if (size == 2) {
            lines.add(corners[0], corners[1], 0, transform.inside);
        } else if (state.polygons().mode() != VK_POLYGON_MODE_FILL) {
            outline(plan, corners, count, transform);
        } else if (clipper.hasCut || Rebasing.isNeeded(corners[0], corners[1], corners[2])) {
            // The scissor has no say in the origin, so that passes with different scissors get the same depths.
            int visible = visiblePart.clip(size, a, b, c, planes, transform, false);
            ClipVertex origin = visible > 0 ? ClipVertex.nearest(visiblePart.corners, visible) : corners[0];
            polygons.add(corners, count, area, origin, transform.inside);
        } else {
            setup.triangle(corners[0], corners[1], corners[2], area, transform.inside);
        }
    }

    private float pointSize(VertexPlan plan, ClipVertex corner) {
        float given = plan.linkage.writes(VertexRecord.POINT_SIZE)
                ? (float) clipper.number(corner, VertexRecord.POINT_SIZE)
                : 1;
        return given > 1 ? Math.min(given, MAX_POINT_SIZE) : 1;
    }

    /** Draws a polygon's edges or its corners (Vulkan, "Polygon Mode"). */
    private void outline(VertexPlan plan, ClipVertex[] corners, int count, ViewportTransform transform) {
        int mode = plan.state.rasterization().polygons().mode();
        double bias = polygons.depthBias(corners, count);
        for (int i = 0; i < count; i++) {
            if (mode == VK_POLYGON_MODE_LINE) {
                lines.add(corners[i], corners[(i + 1) % count], bias, transform.inside);
            } else if (mode == VK_POLYGON_MODE_POINT) {
                setup.point(corners[i], pointSize(plan, corners[i]), false, bias, transform.scissor);
            }
        }
    }
}
