package org.bromo.rasterizer.geometry;

/** The table of Vulkan's "Primitive Topologies", in the order of {@code VkPrimitiveTopology}. */
public enum Topology {
    POINT_LIST(1, 1, 1, 0, 0),
    LINE_LIST(2, 2, 2, 0, 1),
    LINE_STRIP(2, 2, 1, 0, 1),
    TRIANGLE_LIST(3, 3, 3, 0, 1),
    TRIANGLE_STRIP(3, 3, 1, 0, 1),
    TRIANGLE_FAN(3, 3, 1, 0, 1),
    LINE_LIST_WITH_ADJACENCY(2, 4, 4, 1, 1),
    LINE_STRIP_WITH_ADJACENCY(2, 4, 1, 1, 1),
    TRIANGLE_LIST_WITH_ADJACENCY(3, 6, 6, 0, 2),
    TRIANGLE_STRIP_WITH_ADJACENCY(3, 6, 2, 0, 2),

    /** The size of a patch is a state of its own, so this row describes single control points. */
    PATCH_LIST(1, 1, 1, 0, 0);

    private static final Topology[] ALL = values();

    public final int corners;

    /** How many vertices a primitive has, with the adjacent ones. */
    final int needed;

    private final int advance;
    private final int offset;
    private final int spacing;

    /**
     * Makes a row of the table.
     *
     * @param needed how many vertices the first primitive takes
     * @param advance how many vertices each further primitive adds
     * @param offset where among its vertices a primitive's first corner is
     * @param spacing the distance from one corner to the next
     */
    Topology(int corners, int needed, int advance, int offset, int spacing) {
        this.corners = corners;
        this.needed = needed;
        this.advance = advance;
        this.offset = offset;
        this.spacing = spacing;
    }

    public static Topology of(int number) {
        return ALL[number];
    }

    public long primitives(long vertices) {
        return vertices < needed ? 0 : (vertices - needed) / advance + 1;
    }

    /** Whether each vertex of a sequence is the next corner. */
    boolean isPlainList() {
        return needed == corners && advance == corners;
    }

    /** Whether a primitive may share vertices with the one before it. */
    boolean isConnected() {
        return advance < needed;
    }

    /**
     * Returns the position of a primitive's corner in its sequence of vertices. The provoking vertex is the first
     * corner, or with {@code provokingLast} the last.
     */
    public long position(long primitive, int corner, boolean provokingLast) {
        if (this == TRIANGLE_FAN) {
            int fromHub = provokingLast ? corner : (corner + 1) % 3;
            return fromHub == 0 ? 0 : primitive + fromHub;
        }
        // Every second triangle of a strip swaps its other two corners, so that all face the same way.
        boolean swapped = corners == 3 && isConnected() && (primitive & 1) != 0;
        int place = swapped ? ((provokingLast ? 4 : 3) - corner) % 3 : corner;
        return primitive * advance + offset + (long) spacing * place;
    }

    /**
     * Returns a position as {@link #position} does, but for any of a primitive's vertices. Each corner of a triangle is
     * followed by the vertex beyond its edge to the next corner.
     *
     * @param endsStrip whether no primitive follows in the strip
     */
    long positionWithAdjacency(long primitive, int vertex, boolean provokingLast, boolean endsStrip) {
        long first = primitive * advance;
        if (this != TRIANGLE_STRIP_WITH_ADJACENCY) {
            return first + vertex;
        }
        long corner = position(primitive, vertex / 2, provokingLast);
        if (vertex % 2 == 0) {
            return corner;
        }
        // An edge is shared with the triangle before, with the one after, or with none.
        long ends = corner + position(primitive, (vertex / 2 + 1) % 3, provokingLast) - 2 * first;
        return first + (ends == 2 ? (primitive == 0 ? 1 : -2) : ends == 6 ? (endsStrip ? 5 : 6) : 3);
    }
}
