package org.bromo.rasterizer.acceleration;

import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Numeric;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.rays.StructureLayout;
import org.jspecify.annotations.Nullable;

/** The triangles of a {@code VkAccelerationStructureGeometryTrianglesDataKHR}. */
public final class TriangleGeometry extends Geometry {
    private final Vertices vertices;
    private final @Nullable Indices indices;
    private final float @Nullable [] transform;
    private final boolean plainFloats;

    /** The bytes of a vertex up to the end of its position. A fourth channel is not read. */
    private final int vertexBytes;

    /**
     * The vertices of a geometry.
     *
     * @param first the number that is added to each index
     * @param last the highest number that the program has promised
     */
    public record Vertices(DeviceBytes bytes, Format format, long stride, long first, long last) {}

    /** An array of indices, each of so many bytes. */
    public record Indices(DeviceBytes bytes, int width) {}

    /** The transform is null for none, and too short if its address is wild. */
    public TriangleGeometry(
            int count, boolean opaque, Vertices vertices, @Nullable Indices indices, @Nullable DeviceBytes transform) {
        super(count, opaque);
        this.vertices = vertices;
        this.indices = indices;
        Format format = vertices.format;
        plainFloats = format.bits(2) == Float.SIZE;
        int last = format.has(2) ? 2 : 1;
        vertexBytes = Math.ceilDiv(format.shift(last) + format.bits(last), Byte.SIZE);
        this.transform = transform == null || count == 0 ? null : matrixAt(transform);
    }

    private float[] matrixAt(DeviceBytes bytes) {
        long address = bytes.element(0, 0, Transforms.BYTES);
        if (address == 0) {
            complain(0, "the transform lies in no live allocation");
        }
        return Transforms.read(address);
    }

    @Override
    int kind() {
        return StructureLayout.TRIANGLES;
    }

    @Override
    void fetch(int index, Box box, long column, long pitch) {
        long a = vertex(index, 0);
        long b = vertex(index, 1);
        long c = vertex(index, 2);
        float ax = coordinate(a, 0);
        float ay = coordinate(a, 1);
        float az = coordinate(a, 2);
        float bx = coordinate(b, 0);
        float by = coordinate(b, 1);
        float bz = coordinate(b, 2);
        float cx = coordinate(c, 0);
        float cy = coordinate(c, 1);
        float cz = coordinate(c, 2);
        // Zero times a number is NaN unless the number is finite.
        if ((0 * ax + 0 * ay + 0 * az) + (0 * bx + 0 * by + 0 * bz) + (0 * cx + 0 * cy + 0 * cz) == 0) {
            box.addOnAxis(0, ax, bx, cx);
            box.addOnAxis(1, ay, by, cy);
            box.addOnAxis(2, az, bz, cz);
        }
        if (column != 0) {
            long rows = column + StructureLayout.VERTEX_ROWS * pitch;
            store(rows, pitch, ax, ay, az);
            store(rows + 3 * pitch, pitch, bx, by, bz);
            store(rows + 6 * pitch, pitch, cx, cy, cz);
        }
    }

    private static void store(long rows, long pitch, float x, float y, float z) {
        Native.putFloat(rows, x);
        Native.putFloat(rows + pitch, y);
        Native.putFloat(rows + 2 * pitch, z);
    }

    /** Returns the host address of one of a triangle's vertices, or zero. */
    private long vertex(int triangle, int corner) {
        long number = 3L * triangle + corner;
        if (indices != null) {
            long at = indices.bytes.element(number, indices.width, indices.width);
            if (at == 0) {
                complain(triangle, "the indices of triangle %d lie in no live allocation");
                return 0;
            }
            number = indices.width == 4 ? Integer.toUnsignedLong(Native.getInt(at)) : bits(at, 0, 8 * indices.width);
            if (number > vertices.last) {
                complain(triangle, "triangle %d has an index above maxVertex");
            }
        }
        long address = vertices.bytes.element(number + vertices.first, vertices.stride, vertexBytes);
        if (address == 0) {
            complain(triangle, "a vertex of triangle %d lies in no live allocation");
        }
        return address;
    }

    private float coordinate(long vertex, int axis) {
        return plainFloats && transform == null && vertex != 0
                ? Native.getFloat(vertex + 4L * axis)
                : convert(vertex, axis);
    }

    private float convert(long vertex, int axis) {
        if (vertex == 0) {
            return Float.NaN;
        }
        return transform == null
                ? channel(vertex, axis)
                : Transforms.apply(transform, axis, channel(vertex, 0), channel(vertex, 1), channel(vertex, 2));
    }

    private float channel(long vertex, int channel) {
        Format format = vertices.format;
        int width = format.bits(channel);
        if (width == 0 || width == Float.SIZE) {
            return width == 0 ? 0 : Native.getFloat(vertex + 4L * channel);
        }
        int bits = bits(vertex, format.shift(channel), width);
        if (format.numeric() == Numeric.SFLOAT) {
            return Float.float16ToFloat((short) bits);
        }
        return format.numeric() == Numeric.UNORM
                ? bits / (float) ((1 << width) - 1)
                : Math.max((bits << -width >> -width) / (float) ((1 << (width - 1)) - 1), -1);
    }

    /** Reads a field that lies within two bytes. */
    private static int bits(long address, int shift, int width) {
        long at = address + shift / Byte.SIZE;
        int word = width == Byte.SIZE ? Native.getByte(at) : Native.getShort(at);
        return (word >> (shift % Byte.SIZE)) & ((1 << width) - 1);
    }
}
