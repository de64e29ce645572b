package org.bromo.pipeline.rays;

import static org.bromo.pipeline.rays.StructureLayout.*;

import org.bromo.pipeline.abi.Allocations;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;

/**
 * Builds the loads of what the structures say of a {@link Hit}. A traversal only notes where its hit lies, so a shader pays
 * for no value that it does not read.
 */
public final class HitValues {
    private final Builder b;
    private final Memory table;
    private final Memory top;
    private final Value instance;
    private final Value primitive;

    /** The values are the address of the binding block, {@link Ray#structure}, {@link Hit#instance} and {@link Hit#primitive}. */
    public HitValues(Builder b, Value resources, Value structure, Value instance, Value primitive) {
        this.b = b;
        this.instance = instance;
        this.primitive = primitive;
        table = Allocations.table(b, resources);
        top = structureAt(structure);
    }

    private Memory structureAt(Value address) {
        return Allocations.from(b, table, Space.CONSTANT, address, b.i32(Integer.MAX_VALUE));
    }

    private Value field(Type type, int offset) {
        return b.load(type, top, b.add(instance, offset));
    }

    public Value instanceId() {
        return field(Type.I32, ROWS + 4 * INDEX_ROW);
    }

    public Value customIndex() {
        return b.and(field(Type.I32, CUSTOM_INDEX_AND_MASK), (1 << FIELD_BITS) - 1);
    }

    public Value bindingTableOffset() {
        return b.and(field(Type.I32, TABLE_OFFSET_AND_FLAGS), (1 << FIELD_BITS) - 1);
    }

    /** Returns four columns of three. */
    public Value[] objectToWorld() {
        return columns(TRANSFORM);
    }

    public Value[] worldToObject() {
        return columns(INVERSE);
    }

    private Value[] columns(int rows) {
        Value[] matrix = new Value[12];
        for (int i = 0; i < matrix.length; i++) {
            matrix[i] = field(Type.F32, rows + 16 * (i % 3) + 4 * (i / 3));
        }
        return matrix;
    }

    /** Takes a point or a direction into the instance's space, with the roundings that the traversal has made. */
    public Value[] toObject(Value[] world, boolean isPoint) {
        Value[] matrix = worldToObject();
        Value[] object = new Value[3];
        boolean wasContracting = b.setContracting(false);
        for (int row = 0; row < 3; row++) {
            Value sum = b.add(b.mul(matrix[row], world[0]), b.mul(matrix[3 + row], world[1]));
            sum = b.add(sum, b.mul(matrix[6 + row], world[2]));
            object[row] = isPoint ? b.add(sum, matrix[9 + row]) : sum;
        }
        b.setContracting(wasContracting);
        return object;
    }

    /** Returns the three vertices of a triangle, in the instance's space. */
    public Value[] vertexPositions() {
        Memory bottom = structureAt(field(Type.I64, REFERENCE));
        Value leaf = b.and(primitive, OFFSET_BITS);
        Value pitch = b.shl(b.load(Type.I32, bottom, b.add(leaf, COUNT)), 2);
        Value column = b.add(b.add(leaf, ROWS), b.shl(b.and(primitive, WIDTH - 1), 2));
        Value[] coordinates = new Value[9];
        for (int i = 0; i < coordinates.length; i++) {
            coordinates[i] = b.load(Type.F32, bottom, b.add(column, b.mul(pitch, VERTEX_ROWS + i)));
        }
        return coordinates;
    }
}
