package org.bromo.rasterizer.acceleration;

import java.util.Arrays;
import org.bromo.pipeline.jdk.Native;

/** Affine transforms as a {@code VkTransformMatrixKHR} holds them, in three rows of four floats. */
public final class Transforms {
    public static final int BYTES = 12 * Float.BYTES;

    private Transforms() {}

    /** Reads a transform. At address zero it is all NaN. */
    static float[] read(long address) {
        float[] matrix = new float[12];
        if (address == 0) {
            Arrays.fill(matrix, Float.NaN);
        } else {
            Native.readWords(address, matrix, 0, matrix.length);
        }
        return matrix;
    }

    static float apply(float[] matrix, int row, float x, float y, float z) {
        return matrix[4 * row] * x + matrix[4 * row + 1] * y + matrix[4 * row + 2] * z + matrix[4 * row + 3];
    }

    /** Writes the inverse, which is computed in doubles and rounded once. It is not finite if there is none. */
    static void storeInverse(float[] matrix, long address) {
        double determinant = 0;
        for (int column = 0; column < 3; column++) {
            determinant += matrix[column] * cofactor(matrix, 0, column);
        }
        for (int row = 0; row < 3; row++) {
            double translation = 0;
            for (int column = 0; column < 3; column++) {
                double element = cofactor(matrix, /* i= */ column, /* j= */ row) / determinant;
                translation -= element * matrix[4 * column + 3];
                store(address + 16L * row + 4L * column, element);
            }
            store(address + 16L * row + 12, translation);
        }
    }

    /** Every NaN gets the same bits. */
    private static void store(long address, double value) {
        Native.putInt(address, Float.floatToIntBits((float) value));
    }

    private static double cofactor(float[] matrix, int i, int j) {
        int first = 4 * ((i + 1) % 3);
        int second = 4 * ((i + 2) % 3);
        return (double) matrix[first + (j + 1) % 3] * matrix[second + (j + 2) % 3]
                - (double) matrix[first + (j + 2) % 3] * matrix[second + (j + 1) % 3];
    }
}
