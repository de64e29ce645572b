package org.bromo.rasterizer.geometry;

import static org.lwjgl.vulkan.VK10.VK_CULL_MODE_BACK_BIT;
import static org.lwjgl.vulkan.VK10.VK_CULL_MODE_FRONT_BIT;
import static org.lwjgl.vulkan.VK10.VK_POLYGON_MODE_FILL;
import static org.lwjgl.vulkan.VK10.VK_POLYGON_MODE_LINE;
import static org.lwjgl.vulkan.VK10.VK_POLYGON_MODE_POINT;

import java.util.Objects;
import org.bromo.pipeline.records.VertexRecord;
import org.bromo.rasterizer.state.Rasterization;
import org.jspecify.annotations.Nullable;

/** Culls and clips the primitives of a piece, and gives what is left to {@link Setup}. */
final class Primitives {
    private static final float MAX_POINT_SIZE = 1024;

    /** A triangle with none of these in its vertices' codes needs no clipping. */
    private static final int NEEDS_CLIPPING =
            (Vertices.CLIP_PLANES & ~Vertices.SIDES) | Vertices.OUTSIDE_GUARD_BAND | Vertices.NOT_FINITE;

    private final Vertices vertices;
    private final Clipper clipper;
    private final Setup setup = new Setup();
    private final Lines lines = new Lines(setup);
    private final Corner[] triangle = {new Corner(), new Corner(), new Corner()};
    private @Nullable Piece current;
    private int pieceIndex;

    Primitives(Vertices vertices) {
        this.vertices = vertices;
        clipper = new Clipper(vertices);
        triangle[1].second = 1;
        triangle[2].third = 1;
    }

    void begin(Chunk chunk, int index) {
        current = chunk.pieces.get(index);
        pieceIndex = index;
        setup.begin(chunk, current.plan());
        lines.begin(current.plan().state.rasterization());
        lines.phase = current.stipplePhase();
    }

    double stipplePhase() {
        return lines.phase;
    }

    /** Adds one instance, whose vertices are those of the corners plus a base. */
    void add(int[] corners, int base) {
        Piece piece = Objects.requireNonNull(current);
        VertexPlan plan = piece.plan();
        int size = piece.assembly().topology.corners;
        boolean plain = size == 3
                && plan.state.rasterization().polygonMode() == VK_POLYGON_MODE_FILL
                && !plan.writes(VertexRecord.LAYER)
                && !plan.writes(VertexRecord.VIEWPORT);
        int plainContext = Chunk.context(pieceIndex, 0, piece.view());
        boolean stippled = plan.state.rasterization().stipple() != null;
        int[] codes = vertices.codes;
        for (int i = 0; i < piece.primitives(); i++) {
            int a = base + corners[size * i];
            int b = base + corners[size * i + Math.min(size - 1, 1)];
            int c = base + corners[size * i + size - 1];
            int id = (int) piece.firstPrimitive() + i;
            if (stippled && (size == 3 || !piece.assembly().continues(piece.firstPrimitive() + i))) {
                lines.phase = 0;
            }
            if ((codes[a] & codes[b] & codes[c] & Vertices.REJECTING) != 0) {
                continue;
            }
            if (plain && ((codes[a] | codes[b] | codes[c]) & NEEDS_CLIPPING) == 0) {
                plainTriangle(plan, a, b, c, id, plainContext);
            } else {
                general(piece, a, b, c, id);
            }
        }
    }

    private void plainTriangle(VertexPlan plan, int a, int b, int c, int id, int context) {
        int[] x = vertices.x;
        int[] y = vertices.y;
        long area = Setup.area(x[a], y[a], x[b], y[b], x[c], y[c]);
        Rasterization state = plan.state.rasterization();
        if (isCulled(state, area) || !setup.bound(x[a], y[a], x[b], y[b], x[c], y[c], plan.projections[0].inside)) {
            return;
        }
        load(triangle[0], a);
        load(triangle[1], b);
        load(triangle[2], c);
        setup.describe(vertices, a, b, c, id, context, isFront(state, area));
        setup.boundedTriangle(triangle[0], triangle[1], triangle[2], area);
    }

    private void load(Corner corner, int vertex) {
        corner.x = vertices.x[vertex];
        corner.y = vertices.y[vertex];
        corner.z = vertices.z[vertex];
        corner.inverseW = vertices.inverseW[vertex];
    }

    /** With y downward, a positive area is clockwise. */
    private static boolean isFront(Rasterization state, long area) {
        return area > 0 == state.frontIsClockwise();
    }

    private static boolean isCulled(Rasterization state, long area) {
        return area == 0
                || (state.cullMode() & (isFront(state, area) ? VK_CULL_MODE_FRONT_BIT : VK_CULL_MODE_BACK_BIT)) != 0;
    }

    private void general(Piece piece, int a, int b, int c, int id) {
        VertexPlan plan = piece.plan();
        int size = piece.assembly().topology.corners;
        int outside = vertices.codes[a] | vertices.codes[b] | vertices.codes[c];
        int provoking = plan.state.rasterization().provokingLast() ? c : a;
        int viewport = plan.writes(VertexRecord.VIEWPORT) ? vertices.words(VertexRecord.VIEWPORT)[provoking] : 0;
        boolean choosesLayer = plan.writes(VertexRecord.LAYER) && plan.target.viewMask() == 0;
        int layer = choosesLayer ? vertices.words(VertexRecord.LAYER)[provoking] : piece.view();
        if ((outside & Vertices.NOT_FINITE) != 0
                || Integer.compareUnsigned(viewport, plan.projections.length) >= 0
                || (choosesLayer && Integer.compareUnsigned(layer, plan.target.layers()) >= 0)) {
            return;
        }
        Projection projection = plan.projections[viewport];
        int planes = outside & Vertices.CLIP_PLANES;
        int count = clipper.clip(
                size, a, b, c, (planes & Vertices.BEHIND) != 0 ? planes | Vertices.SIDES : planes, projection);
        if (count == 0) {
            return;
        }
        Corner[] corners = clipper.corners;
        Rasterization state = plan.state.rasterization();
        long area = 0;
        for (int i = 2; i < count; i++) {
            area += Setup.area(corners[0], corners[i - 1], corners[i]);
        }
        setup.describe(
                vertices, a, b, c, id, Chunk.context(pieceIndex, viewport, layer), size < 3 || isFront(state, area));
        if (size == 1) {
            setup.point(corners[0], pointSize(plan, corners[0]), true, 0, projection.scissor);
        } else if (size == 2) {
            lines.add(corners[0], corners[1], 0, projection.inside);
        } else if (!isCulled(state, area)) {
            polygon(plan, corners, count, area, projection);
        }
    }

    private float pointSize(VertexPlan plan, Corner corner) {
        float given =
                plan.writes(VertexRecord.POINT_SIZE) ? (float) clipper.number(corner, VertexRecord.POINT_SIZE) : 1;
        return given > 1 ? Math.min(given, MAX_POINT_SIZE) : 1;
    }

    private void polygon(VertexPlan plan, Corner[] corners, int count, long area, Projection projection) {
        int mode = plan.state.rasterization().polygonMode();
        double bias = 0;
        for (int i = 2; i < count; i++) {
            long part = Setup.area(corners[0], corners[i - 1], corners[i]);
            // Snapping can turn a sliver of the fan over, onto pixels that its neighbours cover.
            if (Long.signum(part) != Long.signum(area)) {
                continue;
            }
            if (mode == VK_POLYGON_MODE_FILL) {
                setup.triangle(corners[0], corners[i - 1], corners[i], part, projection.inside);
            } else {
                bias = setup.depthBias(corners[0], corners[i - 1], corners[i], part);
            }
        }
        for (int i = 0; i < count; i++) {
            if (mode == VK_POLYGON_MODE_LINE) {
                lines.add(corners[i], corners[(i + 1) % count], bias, projection.inside);
            } else if (mode == VK_POLYGON_MODE_POINT) {
                setup.point(corners[i], pointSize(plan, corners[i]), false, bias, projection.scissor);
            }
        }
    }
}
