package org.bromo.pipeline.lower;

import static org.bromo.pipeline.runtime.MatrixProduct.SIDE;
import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvException;

/**
 * Lowers a load or a store of a cooperative matrix, in which each invocation moves its own elements.
 *
 * <p>The array in memory may have any numeric type. Where its layout is explicit, an element is simply at its bytes. But
 * other shared memory widens narrow scalars, so there an element is put together from the array's own scalars, its
 * <em>cells</em>.
 */
public final class CooperativeAccess {
    private final Lowering l;
    private final Builder b;
    private final Instruction instruction;
    private final MemoryPointer start;
    private final DataType matrix;
    private final DataType cell;
    private final boolean columnMajor;

    /** The distance between rows or columns, in the pointer's type. */
    private final Value stride;

    private final int strideId;

    private final boolean isVolatile;

    public CooperativeAccess(Lowering l, Instruction instruction) {
        this.l = l;
        this.instruction = instruction;
        b = l.b;
        boolean loads = instruction.result != 0;
        matrix = CooperativeMatrices.require(l.typeOf(loads ? instruction.result : instruction.storedObject()));
        int storage = l.module.storageClass(instruction.pointer());
        Pointer pointer = l.pointer(instruction.pointer());
        Kind kind = pointer.type.component().kind;
        if (!(pointer instanceof MemoryPointer inMemory)
                || storage == SpvStorageClassFunction
                || storage == SpvStorageClassPrivate
                || (kind != Kind.FLOAT && kind != Kind.INTEGER)) {
            throw pointer.cannot("the start of a cooperative matrix");
        }
        start = inMemory;
        cell = start.layout.explicit() ? matrix.component() : start.type.component();

        int layoutWord = loads ? 4 : 3;
        long layout = l.constant(instruction.word(layoutWord));
        if (layout > SpvCooperativeMatrixLayoutColumnMajorKHR) {
            throw SpirvException.unsupported("cooperative matrix layout " + layout);
        }
        columnMajor = layout == SpvCooperativeMatrixLayoutColumnMajorKHR;
        strideId = instruction.word(layoutWord + 1);
        stride = b.umin(l.unsigned(strideId), b.i32(MemoryPlace.FAR / 4));
        // One thread runs a whole workgroup, so shared memory is always visible.
        int visible = storage == SpvStorageClassWorkgroup ? 0 : SpvMemoryAccessMakePointerVisibleMask;
        isVolatile = (instruction.word(layoutWord + 2, 0) & (SpvMemoryAccessVolatileMask | visible)) != 0;
    }

    /** The number of elements that each invocation moves. */
    public int length() {
        return matrix.length;
    }

    public int strideId() {
        return strideId;
    }

    /**
     * Returns how many elements of the array lie between the first that the matrix touches and the last, as an
     * {@code I64}.
     */
    public Value lastIndex() {
        int inLine = Math.ceilDiv(SIDE * matrix.width(), start.type.size() * start.type.width());
        return b.add(b.mul(b.convertUnsigned(Type.I64, l.unsigned(strideId)), SIDE - 1), inLine - 1);
    }

    /** Returns the cells that hold one of the invocation's elements, with its lowest bits first. */
    public List<MemoryPointer> cells(int element) {
        Value line = b.mul(coordinate(element, !columnMajor), stride);
        Value within = coordinate(element, columnMajor);
        if (start.layout.explicit()) {
            return List.of(at(line, start.type.size() * start.type.width() / 8, within, matrix.width() / 8));
        }
        Value first = b.add(b.mul(line, start.type.size()), b.udiv(b.mul(within, matrix.width()), b.i32(cell.width())));
        List<MemoryPointer> cells = new ArrayList<>();
        for (int i = 0; i < Math.ceilDiv(matrix.width(), cell.width()); i++) {
            cells.add(at(first, (int) cell.bytes, b.i32(i), (int) cell.bytes));
        }
        return cells;
    }

    /** Returns the row or the column of one of the invocation's elements. */
    private Value coordinate(int element, boolean row) {
        int first = element * l.subgroupSize;
        Value lane = Subgroups.lane(l);
        if (row) {
            Value firstRow = b.i32(first / SIDE);
            return l.subgroupSize <= SIDE ? firstRow : b.add(b.udiv(lane, b.i32(SIDE)), firstRow);
        }
        return l.subgroupSize <= SIDE ? b.add(lane, first % SIDE) : b.and(lane, SIDE - 1);
    }

    /** The array's length is not known here, so a place in shared memory is clamped to the workgroup's part of it. */
    private MemoryPointer at(Value major, int majorBytes, Value minor, int minorBytes) {
        MemoryPlace place;
        if (start.place instanceof MemoryPlace.Clamped shared) {
            Value offset = b.add(b.add(shared.offset(), b.mul(major, majorBytes)), b.mul(minor, minorBytes));
            Value inside = b.umin(offset, b.i32(shared.size() - minorBytes));
            place = new MemoryPlace.Clamped(shared.memory(), shared.origin(), shared.size(), inside, shared.scale());
        } else {
            place = start.place.element(b, start.type, major, majorBytes).element(b, start.type, minor, minorBytes);
        }
        return new MemoryPointer(l, cell, place, start.layout);
    }

    /** Returns the bit of its cell at which an element begins, which is zero unless a cell holds several. */
    private Value shift(int element) {
        return cell.width() <= matrix.width()
                ? b.i32(0)
                : b.and(b.mul(coordinate(element, columnMajor), matrix.width()), cell.width() - 1);
    }

    Value[] load() {
        Value[] value = new Value[matrix.length];
        for (int i = 0; i < value.length; i++) {
            List<MemoryPointer> cells = cells(i);
            if (cell.kind == matrix.component().kind && cell.width() == matrix.width()) {
                value[i] = cells.getFirst().load(isVolatile)[0];
                continue;
            }
            Value bits = b.constant(matrix.scalar().integer(), 0);
            for (int j = 0; j < cells.size(); j++) {
                Value part = b.shr(Numbers.bits(b, cell, cells.get(j).load(isVolatile)[0]), shift(i));
                bits = b.or(bits, b.shl(b.convertUnsigned(bits.type, part), j * cell.width()));
            }
            value[i] = Numbers.fromBits(b, matrix, bits);
        }
        return value;
    }

    void store() {
        Value[] value = l.scalars(instruction.storedObject());
        for (int i = 0; i < value.length; i++) {
            List<MemoryPointer> cells = cells(i);
            if (cell.kind == matrix.component().kind && cell.width() == matrix.width()) {
                cells.getFirst().store(new Value[] {value[i]});
                continue;
            }
            for (int j = 0; j < cells.size(); j++) {
                Value bits = b.convertUnsigned(
                        cell.scalar().integer(), b.shr(Numbers.bits(b, matrix, value[i]), j * cell.width()));
                if (cell.width() > matrix.width()) {
                    insert(cells.get(j), shift(i), bits);
                } else {
                    cells.get(j).store(new Value[] {Numbers.fromBits(b, cell, bits)});
                }
            }
        }
    }

    /** Replaces some bits of a cell. The invocations that share the cell take turns. */
    private void insert(MemoryPointer pointer, Value shift, Value bits) {
        for (int turn = 0; turn < cell.width(); turn += matrix.width()) {
            b.beginIf(b.eq(shift, b.i32(turn)));
            Value others = b.constant(bits.type, ~(((1L << matrix.width()) - 1) << turn));
            Value kept = b.and(Numbers.bits(b, cell, pointer.load()[0]), others);
            pointer.store(new Value[] {Numbers.fromBits(b, cell, b.or(kept, b.shl(bits, turn)))});
            b.endIf();
        }
    }
}
