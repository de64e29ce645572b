package org.bromo.tools.bench.scenes;

import java.util.stream.IntStream;

/** Indexed triangles, built from grids of vertices whose attributes are floats. */
final class TriangleMesh {
    /** Gives the attributes at a point of the unit square. */
    interface Surface {
        double[] at(double u, double v);
    }

    private final IntStream.Builder vertices = IntStream.builder();
    private final IntStream.Builder indices = IntStream.builder();
    private int count;

    static int bits(double value) {
        return Float.floatToIntBits((float) value);
    }

    TriangleMesh grid(int columns, int rows, Surface surface) {
        for (int column = 0; column <= columns; column++) {
            for (int row = 0; row <= rows; row++, count++) {
                for (double value : surface.at((double) column / columns, (double) row / rows)) {
                    vertices.add(bits(value));
                }
                if (column < columns && row < rows) {
                    int beside = count + rows + 1;
                    indices.add(count).add(count + 1).add(beside);
                    indices.add(beside).add(count + 1).add(beside + 1);
                }
            }
        }
        return this;
    }

    int[] vertices() {
        return vertices.build().toArray();
    }

    int[] indices() {
        return indices.build().toArray();
    }
}
