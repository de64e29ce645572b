package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.function.Function;
import org.bromo.pipeline.ir.Label;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.spirv.Decorations;
import org.bromo.pipeline.spirv.SpirvException;

/** A pointer into a buffer, push constants, shared memory, a private array or a table of constants. */
public final class MemoryPointer extends Pointer {
    /**
     * How the pointee lies in memory (Vulkan, "Offset and Stride Assignment").
     *
     * @param explicit whether decorations give the layout; otherwise {@link DataType#offset} does
     * @param matrixStride the {@code MatrixStride} of the structure member that the pointer is in, or -1
     * @param rowMajor whether that member is row-major, so that a column's components lie a matrix stride apart
     * @param coherent whether each load must see other workgroups' stores
     */
    public record Layout(boolean explicit, int matrixStride, boolean rowMajor, boolean coherent) {
        static final Layout EXPLICIT = of(true, false);

        public static Layout of(boolean explicit, boolean coherent) {
            return new Layout(explicit, -1, false, coherent);
        }

        Layout member(Decorations decorations, DataType structure, int member) {
            return new Layout(
                    explicit,
                    decorations.get(structure.id(), member, SpvDecorationMatrixStride),
                    decorations.has(structure.id(), member, SpvDecorationRowMajor),
                    coherent || decorations.isCoherent(structure.id(), member));
        }

        long offset(Decorations decorations, DataType structure, int member) {
            int given = explicit ? decorations.get(structure.id(), member, SpvDecorationOffset) : -1;
            return given == -1 ? structure.offset(member) : Integer.toUnsignedLong(given);
        }

        /** Returns the distance between the parts of an array, a matrix or a vector. */
        long stride(Decorations decorations, DataType type) {
            if (!explicit) {
                return type.part(0).bytes;
            }
            if (type.kind != Kind.ARRAY && rowMajor == (type.kind == Kind.MATRIX)) {
                return type.width() / 8;
            }
            int given = type.kind == Kind.ARRAY ? decorations.get(type.id(), SpvDecorationArrayStride) : matrixStride;
            return given == -1 ? type.part(0).bytes : Integer.toUnsignedLong(given);
        }
    }

    /** An array with more scalars than this is cleared in a loop. */
    public static final int MOST_CLEARED_AT_ONCE = 32;

    public final MemoryPlace place;
    public final Layout layout;

    public MemoryPointer(Lowering l, DataType type, MemoryPlace place, Layout layout) {
        super(l, type);
        this.place = place;
        this.layout = layout;
    }

    /** Returns the pointer that the scalars of a variable pointer or a device address stand for. */
    static MemoryPointer of(Lowering l, DataType pointerType, Value[] scalars) {
        int storage = pointerType.storageClass();
        boolean shared = storage == SpvStorageClassWorkgroup;
        MemoryPlace place;
        if (storage == SpvStorageClassPhysicalStorageBuffer) {
            place = MemoryPlace.Physical.at(l.b, scalars[0]);
        } else if (shared || storage == SpvStorageClassStorageBuffer) {
            Memory memory = new Memory(shared ? Space.SHARED : Space.GLOBAL, scalars[0], scalars[1]);
            place = new MemoryPlace.Ranged(memory, scalars[2], MemoryPlace.FAR);
        } else {
            throw SpirvException.malformed("a variable pointer must point to a buffer or to shared memory");
        }
        return new MemoryPointer(
                l,
                l.pointee(pointerType),
                place,
                Layout.of(!shared || l.storage().hasSharedBlocks(), false));
    }

    @Override
    public MemoryPointer member(int index) {
        DataType member = type.part(index);
        MemoryPlace moved = place.plus(b, layout.offset(l.decorations, type, index));
        return new MemoryPointer(l, member, moved, layout.member(l.decorations, type, index));
    }

    @Override
    public MemoryPointer element(Value index) {
        return new MemoryPointer(l, type.part(0), place.element(b, type, index, stride()), layout);
    }

    public long stride() {
        return layout.stride(l.decorations, type);
    }

    /** Returns the distance to the next object, as {@code OpPtrAccessChain} counts them. */
    long pointerStride(DataType pointerType) {
        int given = layout.explicit ? l.decorations.get(pointerType.id(), SpvDecorationArrayStride) : -1;
        return given == -1 ? type.bytes : Integer.toUnsignedLong(given);
    }

    @Override
    public Value[] load(boolean isVolatile) {
        return mayStray() ? withStrays(pointer -> pointer.loadNearby(isVolatile)) : loadNearby(isVolatile);
    }

    private Value[] loadNearby(boolean isVolatile) {
        Value[] value = new Value[type.size()];
        transfer(value, 0, false, isVolatile);
        return value;
    }

    @Override
    public void store(Value[] value) {
        if (mayStray()) {
            withStrays(pointer -> pointer.storeNearby(value));
        } else {
            storeNearby(value);
        }
    }

    private Value[] storeNearby(Value[] value) {
        Space space = place.address(b).memory().space();
        if (space == Space.CONSTANT) {
            throw cannot("stored to");
        }
        b.beginIf(space == Space.GLOBAL ? b.not(l.isHelper()) : b.bool(true));
        transfer(value, 0, true, false);
        b.endIf();
        return new Value[0];
    }

    /** Whether an access should go through {@link #withStrays}. */
    boolean mayStray() {
        return place instanceof MemoryPlace.Physical physical && !physical.isUniform();
    }

    /**
     * Lowers an access through a device address twice: once for the allocation of the first lane, and again, behind a
     * test, for the lanes that lead to another allocation. Returns the access's results.
     */
    Value[] withStrays(Function<MemoryPointer, Value[]> access) {
        MemoryPlace.Physical physical = (MemoryPlace.Physical) place;
        if (physical.ahead() + l.storage().extent(type, layout) >= MemoryPlace.FAR) {
            return access.apply(this);
        }
        MemoryPlace.Physical.Nearby nearby = physical.nearby(b);
        Value[] results = access.apply(new MemoryPointer(l, type, nearby.place(), layout));
        Variable[] joined = new Variable[results.length];
        for (int i = 0; i < joined.length; i++) {
            joined[i] = b.variable(stored(results[i]));
        }
        b.beginIf(nearby.strays());
        Value[] strays = access.apply(this);
        for (int i = 0; i < joined.length; i++) {
            b.set(joined[i], stored(strays[i]));
        }
        b.endIf();
        for (int i = 0; i < joined.length; i++) {
            results[i] = results[i].op == Op.FROM_HALF ? b.fromHalf(b.get(joined[i])) : b.get(joined[i]);
            joined[i].retire();
        }
        return results;
    }

    /** Half floats are joined as bits, so that a NaN which is only moved keeps its own. */
    private static Value stored(Value loaded) {
        return loaded.op == Op.FROM_HALF ? loaded.operand(0) : loaded;
    }

    @Override
    public void clear() {
        l.spend(1);
        if (type.scalarCount <= MOST_CLEARED_AT_ONCE) {
            super.clear();
        } else if (type.kind == Kind.STRUCT) {
            for (int i = 0; i < type.length; i++) {
                member(i).clear();
            }
        } else if (type.isRuntimeArray()) {
            throw cannot("stored to");
        } else {
            Variable index = b.variable(b.i32(0));
            Label done = b.beginBlock();
            b.beginLoop();
            element(b.get(index)).clear();
            b.set(index, b.add(b.get(index), 1));
            b.exitIf(b.eq(b.get(index), b.i32(type.length)), done);
            b.endLoop();
            b.endBlock(done);
            index.retire();
        }
    }

    @Override
    public MemoryPlace.Address address() {
        return place.address(b);
    }

    @Override
    Value[] scalars() {
        return place.scalars(b);
    }

    private void transfer(Value[] value, int first, boolean stores, boolean isVolatile) {
        l.spend(1);
        if (type.isComposite()) {
            for (int i = 0; i < type.length && type.scalarCount > 0; i++) {
                MemoryPointer part = type.kind == Kind.STRUCT ? member(i) : element(b.i32(i));
                part.transfer(value, first + (int) type.firstScalar(i), stores, isVolatile);
            }
            return;
        }
        Type[] scalars = type.scalars();
        MemoryPlace at = place;
        for (int i = 0; i < scalars.length; i++) {
            if (stores) {
                write(at, value[first + i]);
            } else {
                value[first + i] = read(at, scalars[i], isVolatile || layout.coherent);
            }
            at = i + 1 < scalars.length ? at.plus(b, scalars[i].bytes()) : at;
        }
    }

    private boolean isNarrow() {
        return layout.explicit && type.width() < 32;
    }

    private Value read(MemoryPlace at, Type scalar, boolean isVolatile) {
        MemoryPlace.Address address = at.address(b);
        Memory memory = address.memory();
        checkOpaque(memory);
        if (scalar.isWide() && memory.space() == Space.PRIVATE) {
            Value bits = Numbers.join(b, read(at, Type.I32, false), read(at.plus(b, 4), Type.I32, false));
            return scalar.isFloat() ? b.fromBits(bits) : bits;
        }
        boolean coded = isNarrow() || scalar == Type.BOOL;
        Type held = coded ? Type.I32 : scalar;
        int bytes = isNarrow() ? type.width() / 8 : held.bytes();
        Value loaded = isVolatile && (memory.space() == Space.GLOBAL || memory.space() == Space.SHARED)
                ? b.loadVolatile(held, bytes, memory, address.offset())
                : b.load(held, bytes, memory, address.offset());
        return coded && scalar != Type.I32 ? Numbers.fromBits(b, type, loaded) : loaded;
    }

    private void write(MemoryPlace at, Value scalar) {
        MemoryPlace.Address address = at.address(b);
        checkOpaque(address.memory());
        if (scalar.type.isWide() && address.memory().space() == Space.PRIVATE) {
            write(at, Numbers.low(b, b.bits(scalar)));
            write(at.plus(b, 4), Numbers.high(b, b.bits(scalar)));
        } else if (isNarrow()) {
            b.store(type.width() / 8, address.memory(), address.offset(), Numbers.bits(b, type, scalar));
        } else {
            b.store(
                    address.memory(),
                    address.offset(),
                    scalar.type == Type.BOOL ? Numbers.bits(b, type, scalar) : scalar);
        }
    }

    /** A host address may be kept only in private memory, where nothing else can change it. */
    private void checkOpaque(Memory memory) {
        if (type.holdsHostAddress && memory.space() != Space.PRIVATE) {
            throw SpirvException.malformed("a value of type %" + type.id() + " cannot be kept in this storage class");
        }
    }
}
