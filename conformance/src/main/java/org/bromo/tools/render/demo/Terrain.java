package org.bromo.tools.render.demo;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The Tengger caldera as a height field on a grid that fans out from the eye, so that its cells look equally large.
 * The eye is above the origin and looks along z; the sun is low on the left.
 */
final class Terrain {
    static final int COLUMNS = 1280;
    static final int ROWS = 640;

    /** The mesh has one vertex for this many cells along each axis. The relief texture holds the finer detail. */
    private static final int STEP = 4;

    private static final int MESH_COLUMNS = COLUMNS / STEP;
    private static final int MESH_ROWS = ROWS / STEP;
    static final int INDICES = 6 * (MESH_COLUMNS - 1) * (MESH_ROWS - 1);
    static final int VERTEX_BYTES = 20;
    static final int MESH_BYTES = VERTEX_BYTES * MESH_COLUMNS * MESH_ROWS;

    private static final double NEAR = 5.3;
    private static final double FAR = 29;
    private static final double SPREAD = 0.9;
    private static final double SUN_SLOPE = 0.3;
    private static final double MIST_LEVEL = 0.1;

    /** A cone with ribs running down it, cut off at {@code rim} of its radius by a crater. */
    private record Volcano(double x, double z, double radius, double height, double rim, double crater, double ribs) {
        double at(double atX, double atZ, double roughness) {
            double dx = atX - x;
            double dz = atZ - z;
            double distance = Math.sqrt(dx * dx + dz * dz);
            double r = distance / radius + (roughness - 0.5) * 0.11;
            if (r >= 1) {
                return 0;
            }
            double around = ribs / (distance + 1e-6);
            double bend = roughness * 1.5 + x;
            double crest = 0.78 * Noise.ridge(dx * around + bend, dz * around + z)
                    + 0.22 * Noise.ridge(dx * around * 2.3 + 3 * r, dz * around * 2.3 + 2 * bend);
            if (r < rim) {
                return height - crater * (1 - r * r / (rim * rim)) * (1.12 - 0.1 * crest);
            }
            double left = (1 - r) / (1 - rim);
            double gullies = (1 - crest) * Noise.ease((1 - left) * 2.5) * left * 1.25 / ribs;
            return height * left * (0.3 + 0.7 * left) - gullies * radius * 0.62;
        }
    }

    /** The volcanoes are Batok, Bromo, Kursi, Widodaren and Semeru. */
    private static final List<Volcano> VOLCANOES = List.of(
            new Volcano(0.85, 7.6, 1.55, 0.98, 0.15, 0.03, 7.5),
            new Volcano(-1.75, 9, 1.95, 0.62, 0.3, 0.4, 9.5),
            new Volcano(-1.5, 12.6, 3.1, 1.1, 0.3, 0.35, 8),
            new Volcano(2.3, 12, 3.3, 1.08, 0.34, 0.3, 9),
            new Volcano(-0.4, 26, 7, 4.05, 0.035, 0.04, 14));

    private final float[] heights = new float[COLUMNS * ROWS];
    private final double[] depths = new double[ROWS];

    Terrain() {
        // StrictMath gives the picture the same bits on every machine.
        Arrays.setAll(depths, row -> NEAR * StrictMath.pow(FAR / NEAR, row / (ROWS - 1.0)));
        IntStream.range(0, ROWS).parallel().forEach(row -> {
            for (int column = 0; column < COLUMNS; column++) {
                heights[row * COLUMNS + column] = (float) elevation(x(column, row), depths[row]);
            }
        });
    }

    private static double elevation(double x, double z) {
        double roughness = Noise.fractal(x * 1.3 + 40, z * 1.3, 5);
        double height = 0;
        for (Volcano volcano : VOLCANOES) {
            height = Math.max(height, volcano.at(x, z, roughness));
        }
        double wall = Noise.ease((z + 0.04 * x * x - 15) / 2.6) * (1 - 0.5 * Noise.ease((z - 19) / 4));
        if (wall > 0) {
            double crests = Noise.ridge(x * 0.55 + roughness * 0.5 + 9, z * 0.4) + 0.35 * Noise.ridge(x * 1.9, z * 0.9);
            height = Math.max(height, wall * (0.75 + 0.42 * crests + 0.3 * roughness));
        }
        return height;
    }

    private double x(int column, int row) {
        return (column / (COLUMNS - 1.0) - 0.5) * SPREAD * depths[row];
    }

    private double height(int column, int row) {
        return heights[Math.clamp(row, 0, ROWS - 1) * COLUMNS + Math.clamp(column, 0, COLUMNS - 1)];
    }

    /** Each vertex is a position and a place in the relief texture. */
    void writeMesh(FloatBuffer vertices, IntBuffer indices) {
        for (int row = 0; row < ROWS; row += STEP) {
            for (int column = 0; column < COLUMNS; column += STEP) {
                vertices.put((float) x(column, row))
                        .put((float) height(column, row))
                        .put((float) depths[row]);
                vertices.put((column + 0.5f) / COLUMNS).put((row + 0.5f) / ROWS);
            }
        }
        for (int row = 0; row < MESH_ROWS - 1; row++) {
            for (int near = row * MESH_COLUMNS; near < (row + 1) * MESH_COLUMNS - 1; near++) {
                int far = near + MESH_COLUMNS;
                indices.put(near).put(near + 1).put(far).put(far).put(near + 1).put(far + 1);
            }
        }
    }

    /**
     * Returns RGBA texels that hold the normal's x and z, how much of the sun is seen, and how far the ground stands
     * out.
     */
    ByteBuffer relief() {
        ByteBuffer texels = ByteBuffer.allocate(4 * COLUMNS * ROWS);
        IntStream.range(0, ROWS).parallel().forEach(row -> shadeRow(row, texels));
        return texels;
    }

    private void shadeRow(int row, ByteBuffer texels) {
        double dx = x(1, row) - x(0, row);
        double dz = depths[row] * (depths[1] / depths[0] - 1);
        double shadowHeight = 0;
        for (int column = 0; column < COLUMNS; column++) {
            double here = height(column, row);
            double slopeX = (height(column + 1, row) - height(column - 1, row)) / (2 * dx);
            double slopeZ = (height(column, row + 1) - height(column, row - 1)) / (2 * dz)
                    - slopeX * x(column, row) / depths[row];
            double length = Math.sqrt(1 + slopeX * slopeX + slopeZ * slopeZ);
            shadowHeight = Math.max(here, shadowHeight - SUN_SLOPE * dx);
            double softness = here < MIST_LEVEL ? 0.33 : 0.08;
            double sun = 1 - Noise.ease((shadowHeight - Math.max(here, MIST_LEVEL / 2)) / softness);
            double prominence = (2 * here - height(column - 7, row) - height(column + 7, row)) / (14 * dx);
            int at = 4 * (row * COLUMNS + column);
            texels.put(at, level(0.5 - 0.5 * slopeX / length)).put(at + 1, level(0.5 - 0.5 * slopeZ / length));
            texels.put(at + 2, level(sun)).put(at + 3, level(0.5 + prominence));
        }
    }

    private static byte level(double value) {
        return (byte) Math.clamp((int) (255 * value + 0.5), 0, 255);
    }
}
