package org.bromo.rasterizer.geometry;

import static org.lwjgl.vulkan.VK10.VK_CULL_MODE_BACK_BIT;
import static org.lwjgl.vulkan.VK10.VK_CULL_MODE_FRONT_BIT;
import static org.lwjgl.vulkan.VK10.VK_POLYGON_MODE_FILL;
import static org.lwjgl.vulkan.VK10.VK_POLYGON_MODE_LINE;
import static org.lwjgl.vulkan.VK10.VK_POLYGON_MODE_POINT;

import org.bromo.pipeline.abi.VertexRecord;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.state.Rasterization;

/** Culls and clips the primitives of a gang, and gives what is left to setup. */
final class ClipAndCull {
    private static final float MAX_POINT_SIZE = 1024;

    /** Fewer are set up one by one, which needs no routine to be compiled or called. */
    private static final int MANY_TRIANGLES = 32;

    private final PrimitiveList lists;
    private final ShadedVertices vertices;
    private final Clipper clipper;

    /** It finds the part of a polygon that lies in the viewport, while the other clipper keeps the whole. */
    private final Clipper visiblePart;

    private final BatchSetup triangles;
    private final PrimitiveSetup setup;
    private final LineSetup lines;

    ClipAndCull(RegisterFile registers, PrimitiveList lists, ShadedVertices vertices, Binner binner) {
        this.lists = lists;
        this.vertices = vertices;
        clipper = new Clipper(vertices);
        visiblePart = new Clipper(vertices);
        triangles = new BatchSetup(registers, lists, vertices, binner);
        setup = new PrimitiveSetup(binner, vertices);
        lines = new LineSetup(setup);
    }

    /** Adds the gang that a piece leads. */
    void add(Chunk chunk, DrawSlice leader) {
        VertexPlan plan = leader.plan();
        setup.begin(plan);
        boolean inBatches = plan.plainTriangles && lists.primitives >= MANY_TRIANGLES;
        vertices.project(plan, lists.vertices, inBatches);
        if (inBatches) {
            addTriangles(leader);
            return;
        }
        boolean stippled = plan.state.rasterization().lines().stipple() != null;
        lines.begin(plan.state.rasterization());
        lines.phase = leader.stipplePhase();
        for (int number = 0; number < lists.primitives; number++) {
            if (stippled && (plan.drawnCorners != 2 || !continues(leader, number))) {
                lines.phase = 0;
            }
            general(leader, number);
        }
        chunk.stipplePhase = lines.phase;
    }

    /** Whether a line goes on from the one before it in a strip. */
    private boolean continues(DrawSlice slice, int number) {
        return slice.plan().state.shaders().get(Stage.GEOMETRY) == null
                ? slice.assembly().continues(Integer.toUnsignedLong(lists.ids[number]))
                : number > 0 && lists.corners[2 * number] == lists.corners[2 * number - 1];
    }

    private void addTriangles(DrawSlice leader) {
        triangles.begin(leader.plan());
        Routine boxes = leader.plan().boxes();
        for (int number = 0; number < lists.primitives; ) {
            number = triangles.fill(number, boxes);
            for (int lane = triangles.add(0); lane < triangles.count; lane = triangles.add(lane + 1)) {
                general(leader, triangles.number(lane));
            }
        }
    }

    /** With y downward, a positive area is clockwise. */
    private static boolean isFront(Rasterization state, long area) {
        return area > 0 == state.polygons().frontIsClockwise();
    }

    private static boolean isCulled(Rasterization state, long area) {
        return area == 0
                || (state.polygons().cullMode()
                                & (isFront(state, area) ? VK_CULL_MODE_FRONT_BIT : VK_CULL_MODE_BACK_BIT))
                        != 0;
    }

    private void general(DrawSlice slice, int number) {
        VertexPlan plan = slice.plan();
        int size = plan.drawnCorners;
        int a = lists.corners[size * number];
        int b = lists.corners[size * number + Math.min(size - 1, 1)];
        int c = lists.corners[size * number + size - 1];
        if ((vertices.codes[a] & vertices.codes[b] & vertices.codes[c] & ShadedVertices.REJECTING) != 0) {
            return;
        }
        int outside = vertices.codes[a] | vertices.codes[b] | vertices.codes[c];
        int provoking = plan.state.rasterization().provokingLast() ? c : a;
        int viewport =
                plan.linkage.writes(VertexRecord.VIEWPORT) ? vertices.words(VertexRecord.VIEWPORT)[provoking] : 0;
        // OpenGL ignores the layer in a target that has only one, and zink expects the same of Vulkan.
        boolean choosesLayer =
                plan.linkage.writes(VertexRecord.LAYER) && plan.target.viewMask() == 0 && plan.target.layers() != 1;
        int layer = choosesLayer ? vertices.words(VertexRecord.LAYER)[provoking] : slice.view();
        if ((outside & ShadedVertices.NOT_FINITE) != 0
                || Integer.compareUnsigned(viewport, plan.projections.length) >= 0
                || (choosesLayer && Integer.compareUnsigned(layer, plan.target.layers()) >= 0)) {
            return;
        }
        ViewportTransform projection = plan.projections[viewport];
        int planes = (outside & ShadedVertices.CLIP_PLANES)
                | ((outside & ShadedVertices.BEHIND) != 0 ? ShadedVertices.SIDES : 0);
        int count = clipper.clip(size, a, b, c, planes, projection, size == 3);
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
                lists.ids[number],
                Chunk.context(lists.contexts[number], viewport, layer),
                size < 3 || isFront(state, area),
                clipper.hasCut);
        if (size == 3 && isCulled(state, area)) {
            return;
        }
        if (size == 1) {
            setup.point(corners[0], pointSize(plan, corners[0]), true, 0, projection.scissor);
        } else if (size == 2) {
            lines.add(corners[0], corners[1], 0, projection.inside);
        } else if (state.polygons().mode() != VK_POLYGON_MODE_FILL) {
            outline(plan, corners, count, projection);
        } else if (clipper.hasCut || Rebasing.isNeeded(corners[0], corners[1], corners[2])) {
            // The scissor has no say in the origin, so that passes with different scissors get the same depths.
            int visible = visiblePart.clip(size, a, b, c, planes, projection, false);
            ClipVertex origin = visible > 0 ? ClipVertex.nearest(visiblePart.corners, visible) : corners[0];
            setup.polygon(corners, count, area, origin, projection.inside);
        } else {
            setup.triangle(corners[0], corners[1], corners[2], area, projection.inside);
        }
    }

    private float pointSize(VertexPlan plan, ClipVertex corner) {
        float given = plan.linkage.writes(VertexRecord.POINT_SIZE)
                ? (float) clipper.number(corner, VertexRecord.POINT_SIZE)
                : 1;
        return given > 1 ? Math.min(given, MAX_POINT_SIZE) : 1;
    }

    /** Draws a polygon's edges or its corners. */
    private void outline(VertexPlan plan, ClipVertex[] corners, int count, ViewportTransform projection) {
        int mode = plan.state.rasterization().polygons().mode();
        double bias = setup.depthBias(corners, count);
        for (int i = 0; i < count; i++) {
            if (mode == VK_POLYGON_MODE_LINE) {
                lines.add(corners[i], corners[(i + 1) % count], bias, projection.inside);
            } else if (mode == VK_POLYGON_MODE_POINT) {
                setup.point(corners[i], pointSize(plan, corners[i]), false, bias, projection.scissor);
            }
        }
    }
}
