package org.bromo.rasterizer.tessellation;

import static org.bromo.rasterizer.tessellation.Levels.MAX_LEVEL;
import static org.bromo.rasterizer.tessellation.Levels.ONE;

import java.util.Arrays;
import org.bromo.pipeline.abi.PatchRecord;
import org.bromo.pipeline.analysis.TessellationModes;
import org.bromo.pipeline.analysis.TessellationModes.Winding;
import org.jspecify.annotations.Nullable;

/**
 * Subdivides one patch at a time into distinct vertices and a list of corners (Vulkan, "Tessellation"). A patch with the
 * same levels as the one before it keeps that one's result.
 *
 * <p>Triangles and quads are made of rings, whose vertices are numbered round the domain from the corner at u = v = 0,
 * first along u. The band between two rings is stitched one side at a time. Vulkan leaves open which way a diagonal runs
 * in the very middle of a side or a quad, but its CTS expects the ones that are chosen here.
 */
public final class Tessellator {
    private static final int MAX_VERTICES = (MAX_LEVEL + 1) * (MAX_LEVEL + 1);
    private static final int MAX_TRIANGLES = 2 * MAX_LEVEL * MAX_LEVEL;

    /** The u, v and w of each vertex. */
    public final float[][] coordinates = new float[3][MAX_VERTICES];

    /** For each corner of each primitive, the number of its vertex. */
    public final int[] corners = new int[3 * MAX_TRIANGLES];

    private final Levels levels = new Levels();
    private final float[] latestLevels = new float[PatchRecord.LEVEL_WORDS];
    private final int[] places = new int[MAX_LEVEL + 1];
    private final int[] crossPlaces = new int[MAX_LEVEL + 1];

    // These hold the numbers of the vertices along the two sides that are being stitched.
    private final int[] outer = new int[MAX_LEVEL + 1];
    private final int[] inner = new int[MAX_LEVEL + 1];

    private @Nullable TessellationModes latestModes;
    private boolean reversed;
    private int vertices;
    private int used;

    public int vertices() {
        return vertices;
    }

    /**
     * Tessellates a patch, and returns the number of its primitives.
     *
     * @param lowerLeft whether the domain's origin is its lower left corner
     * @param address the address of the patch's six levels
     */
    @SuppressWarnings("ReferenceEquality")
    public int run(TessellationModes modes, boolean lowerLeft, long address) {
        int primitives = levels.read(modes, address);
        // The triangles that are made here have a positive area, which is clockwise under an upper left origin.
        boolean reverses = (modes.winding() == Winding.CLOCKWISE) == lowerLeft;
        if (primitives == 0
                || (modes == latestModes && reverses == reversed && Arrays.equals(levels.values, latestLevels))) {
            return primitives;
        }
        latestModes = modes;
        reversed = reverses;
        System.arraycopy(levels.values, 0, latestLevels, 0, latestLevels.length);
        vertices = 0;
        used = 0;
        switch (modes.domainOrDefault()) {
            case TRIANGLES -> triangles();
            case QUADS -> quads();
            case ISOLINES -> isolines();
        }
        for (int i = 0; modes.pointMode() && i < vertices; i++) {
            corners[i] = i;
        }
        return primitives;
    }

    /** Follows Vulkan's "Isoline Tessellation". */
    private void isolines() {
        int lines = levels.cut(0, crossPlaces);
        int segments = levels.cut(1, places);
        for (int line = 0; line < lines; line++) {
            vertex(0, crossPlaces[line], 0);
            for (int i = 1; i <= segments; i++) {
                corners[used++] = vertices - 1;
                corners[used++] = vertices;
                vertex(places[i], crossPlaces[line], 0);
            }
        }
    }

    /** Follows Vulkan's "Triangle Tessellation". */
    private void triangles() {
        for (int side = 0; side < 3; side++) {
            int segments = levels.cut((side + 1) % 3, places);
            for (int i = 0; i < segments; i++) {
                ringVertex(side, places[i], 0);
            }
        }
        int count = levels.cut(PatchRecord.INNER_WORD, places);
        int ring = 0;
        for (int depth = 1; 2 * depth <= count; depth++) {
            int next = vertices;
            int segments = count - 2 * depth;
            innerRing(depth, segments);
            for (int side = 0, first = ring; side < 3; side++) {
                int outerSegments = depth == 1 ? levels.segments[(side + 1) % 3] : segments + 2;
                listRingSide(outer, first, outerSegments, side == 2 ? ring : first + outerSegments);
                listRingSide(inner, next + side * segments, segments, next + (side + 1) % 3 * segments);
                stitch(outerSegments, segments);
                first += outerSegments;
            }
            ring = next;
        }
        if (count % 2 == 1) {
            triangle(ring, ring + 1, ring + 2);
        }
    }

    /**
     * Adds the ring whose corners lie on the perpendiculars through the cuts at a depth. A perpendicular moves half as far
     * along a side's coordinates as it moves inwards.
     */
    private void innerRing(int depth, int segments) {
        if (segments == 0) {
            ringVertex(0, ONE / 3, ONE / 3);
            return;
        }
        int third = places[depth] / 3;
        for (int side = 0; side < 3; side++) {
            ringVertex(side, 2 * third, 2 * third);
            for (int i = 1; i < segments; i++) {
                ringVertex(side, places[depth + i] - third, 2 * third);
            }
        }
    }

    /** Adds a vertex by the weights of the corner at which a side ends, and of the corner opposite the side. */
    private void ringVertex(int side, int along, int inwards) {
        int rest = ONE - along - inwards;
        switch (side) {
            case 0 -> vertex(along, inwards, rest);
            case 1 -> vertex(rest, along, inwards);
            default -> vertex(inwards, rest, along);
        }
    }

    /** Follows Vulkan's "Quad Tessellation". The first inner level cuts along u. */
    private void quads() {
        for (int side = 0; side < 4; side++) {
            int segments = levels.cut((side + 1) % 4, places);
            for (int i = 0; i < segments; i++) {
                int along = side < 2 ? places[i] : ONE - places[i];
                int across = side == 1 || side == 2 ? ONE : 0;
                vertex(side % 2 == 0 ? along : across, side % 2 == 0 ? across : along, 0);
            }
        }
        int columns = levels.cut(PatchRecord.INNER_WORD, places) - 1;
        int rows = levels.cut(PatchRecord.INNER_WORD + 1, crossPlaces) - 1;
        if (columns == 0) {
            triangle(0, 1, 3);
            triangle(1, 2, 3);
            return;
        }
        int corner = vertices;
        grid(columns, rows);
        for (int side = 0, first = 0; side < 4; side++) {
            int outerSegments = levels.segments[(side + 1) % 4];
            int segments = (side % 2 == 0 ? columns : rows) - 1;
            int step = (side % 2 == 0 ? 1 : columns) * (side < 2 ? 1 : -1);
            listRingSide(outer, first, outerSegments, side == 3 ? 0 : first + outerSegments);
            for (int i = 0; i <= segments; i++) {
                inner[i] = corner + i * step;
            }
            stitch(outerSegments, segments);
            first += outerSegments;
            corner = inner[segments];
        }
    }

    /** Adds a quad's inner vertices, and the pairs of triangles between them. */
    private void grid(int columns, int rows) {
        for (int row = 1; row <= rows; row++) {
            for (int column = 1; column <= columns; column++) {
                if (row > 1 && column > 1) {
                    cell(vertices - columns - 1, vertices - 1, (2 * column <= columns + 2) == (2 * row <= rows + 1));
                }
                vertex(places[column], crossPlaces[row], 0);
            }
        }
    }

    /**
     * Adds the two triangles between two pairs of neighbours in a grid. Their diagonal points at the middle of the domain,
     * which keeps the rings concentric.
     */
    private void cell(int first, int second, boolean fromFirst) {
        triangle(first, first + 1, fromFirst ? second + 1 : second);
        triangle(fromFirst ? first : first + 1, second + 1, second);
    }

    private static void listRingSide(int[] side, int first, int segments, int last) {
        for (int i = 0; i < segments; i++) {
            side[i] = first + i;
        }
        side[segments] = last;
    }

    /**
     * Fills the band between the two listed sides. It always takes the segment whose middle would come first if the spacing
     * were equal, so the triangles depend on the two counts alone, as rule 7 of Vulkan's "Tessellation Invariance" demands.
     */
    private void stitch(int outerSegments, int innerSegments) {
        for (int i = 0, j = 0; i < outerSegments || j < innerSegments; ) {
            int lead = (2 * j + 3) * outerSegments - (2 * i + 1) * (innerSegments + 2);
            boolean outerFirst = lead > 0 || (lead == 0 && 2 * i + 1 < outerSegments);
            if (j == innerSegments || (i < outerSegments && outerFirst)) {
                triangle(outer[i], outer[i + 1], inner[j]);
                i++;
            } else {
                triangle(outer[i], inner[j + 1], inner[j]);
                j++;
            }
        }
    }

    private void vertex(int u, int v, int w) {
        coordinates[0][vertices] = u * (1f / ONE);
        coordinates[1][vertices] = v * (1f / ONE);
        coordinates[2][vertices++] = w * (1f / ONE);
    }

    private void triangle(int a, int b, int c) {
        corners[used] = a;
        corners[used + 1] = reversed ? c : b;
        corners[used + 2] = reversed ? b : c;
        used += 3;
    }
}
