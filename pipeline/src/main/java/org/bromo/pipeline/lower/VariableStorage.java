package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.analysis.VariableUses;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.lower.MemoryPointer.Layout;
import org.bromo.pipeline.spirv.Decorations;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.ShaderLimits;
import org.bromo.pipeline.spirv.SpirvException;

/**
 * Decides where function, private and workgroup variables and shared outputs live: in IR variables, in a table of
 * constants, in private memory or in shared memory. Shaders never recurse, so each array has one place for all calls of
 * its function, and the sizes are known before any code is lowered.
 */
public final class VariableStorage {
    /** Up to this many scalars, a chain of selects beats an array in memory. */
    private static final int MOST_SELECTED = 16;

    /** Above this many scalars, each branch would merge too many IR variables, even where all indices are constants. */
    private static final int MOST_REGISTERS = 1024;

    public final BatchLayout batch;
    public final SelectedArrays selected = new SelectedArrays();

    private final Lowering l;
    private final Builder b;
    private final VariableUses uses;
    private final Set<Integer> inMemory;

    /** The offsets of variables in private or shared memory, and of constants in the tables. */
    private final Map<Integer, Long> offsets = new HashMap<>();

    private final Map<Integer, Variable[]> registers = new HashMap<>();
    private final List<Integer> tables = new ArrayList<>();
    private long privateBytes;
    private long sharedBytes;
    private boolean hasSharedBlocks;

    VariableStorage(Lowering l, Set<Integer> inMemory) {
        this.l = l;
        this.inMemory = inMemory;
        b = l.b;
        uses = l.analysis.variables();
        List<Instruction> variables = new ArrayList<>(uses.globals());
        variables.addAll(uses.locals());
        // Blocks of shared memory all begin at offset 0, so they must come before shared outputs and payloads.
        for (int i = 0, next = 0; i < variables.size(); i++) {
            if (variables.get(i).storageClass() == SpvStorageClassWorkgroup) {
                variables.add(next++, variables.remove(i));
            }
        }
        for (Instruction variable : variables) {
            try {
                reserve(variable);
            } catch (SpirvException e) {
                throw variable.locate(e);
            }
        }
        long alignedShared = DataType.align(sharedBytes, 8);
        ShaderLimits.check(alignedShared, ShaderLimits.SHARED_BYTES, "bytes of shared memory");
        ShaderLimits.check(privateBytes, ShaderLimits.PRIVATE_BYTES, "bytes of private arrays in a batch");
        batch = l.stageLowering().planBatch(privateBytes, alignedShared);
    }

    public List<Integer> tables() {
        return List.copyOf(tables);
    }

    /** Returns the offset of a shared variable in its workgroup's memory. */
    public int offset(Instruction variable) {
        return offsets.getOrDefault(variable.result, 0L).intValue();
    }

    /** Whether shared memory has an explicit layout, in which all its variables alias. */
    public boolean hasSharedBlocks() {
        return hasSharedBlocks;
    }

    private boolean isShared(Instruction variable) {
        return l.stage.shares(variable.storageClass());
    }

    private void reserve(Instruction variable) {
        int storage = variable.storageClass();
        if (isShared(variable)) {
            DataType type = l.pointee(l.type(variable.type));
            boolean block = storage == SpvStorageClassWorkgroup
                    && l.decorations.has(l.module.elementType(variable).result, SpvDecorationBlock);
            hasSharedBlocks |= block;
            long offset = block ? 0 : DataType.align(sharedBytes, type.alignment);
            offsets.put(variable.result, offset);
            sharedBytes = Math.max(sharedBytes, offset + (block ? extent(type, Layout.EXPLICIT) : type.bytes));
        } else if (storage == SpvStorageClassPrivate || storage == SpvStorageClassFunction) {
            DataType type = l.pointee(l.type(variable.type));
            if (isLarge(variable, type) && !isTable(variable, type)) {
                offsets.put(variable.result, privateBytes);
                privateBytes += type.bytes;
            }
        }
    }

    /**
     * Returns the bytes up to the end of the last scalar of an explicit layout. A huge type gives at least
     * {@link MemoryPlace#FAR}.
     */
    public long extent(DataType type, Layout layout) {
        l.spend(1);
        if (!type.isComposite()) {
            return type.width() / 8;
        }
        if (type.kind != Kind.STRUCT) {
            long stride = Math.min(layout.stride(l.decorations, type), MemoryPlace.FAR);
            return Math.min(stride * (type.length - 1) + extent(type.part(0), layout), MemoryPlace.FAR);
        }
        long end = 0;
        for (int i = 0; i < type.length; i++) {
            long member = extent(type.part(i), layout.member(l.decorations, type, i));
            end = Math.max(end, layout.offset(l.decorations, type, i) + member);
        }
        return end;
    }

    private boolean isLarge(Instruction variable, DataType type) {
        return inMemory.contains(variable.result)
                || type.scalarCount > (uses.isIndexed(variable) ? MOST_SELECTED : MOST_REGISTERS);
    }

    private boolean isTable(Instruction variable, DataType type) {
        return uses.onlyValue(variable) != 0 && !type.holdsHostAddress;
    }

    /** Whether stores to a variable can be left out, because it was declared with the one value that they give it. */
    public boolean isFixed(int id) {
        Instruction variable = l.module.definition(id);
        return variable.opcode == SpvOpVariable
                && (variable.storageClass() == SpvStorageClassPrivate
                        || variable.storageClass() == SpvStorageClassFunction)
                && isTable(variable, l.pointee(l.type(variable.type)));
    }

    public Pointer declare(Instruction variable) {
        DataType type = l.pointee(l.type(variable.type));
        if (isShared(variable)) {
            return shared(variable, type);
        }
        if (isTable(variable, type)) {
            int constant = uses.onlyValue(variable);
            return isLarge(variable, type)
                    ? table(type, constant)
                    : RegisterPointer.fixed(l, type, l.scalars(constant, type));
        }
        Pointer pointer;
        if (isLarge(variable, type)) {
            Memory memory = new Memory(Space.PRIVATE, b.input(Ports.PRIVATE_MEMORY), b.i32(batch.privateBytes()));
            MemoryPlace place = new MemoryPlace.Clamped(memory, b.shl(b.lane(), 2), 0, b.i32(0), batch.lanes());
            pointer = at(type, place, variable.result, false);
        } else {
            l.spend(type.size());
            Variable[] variables = RegisterPointer.variables(type);
            registers.put(variable.result, variables);
            pointer = RegisterPointer.of(l, type, variables, uses.isIndexed(variable) ? variable.result : 0);
        }
        if (variable.hasInitializer()) {
            pointer.store(variable.initializer());
        }
        return pointer;
    }

    /** Ends the life of a function's variable in this call. */
    void retire(Instruction variable) {
        RegisterPointer.retire(registers.remove(variable.result));
    }

    /** A workgroup variable's initializer can only be zero, which the memory holds anyway. */
    private Pointer shared(Instruction variable, DataType type) {
        if (variable.storageClass() == SpvStorageClassWorkgroup && !l.stage.hasWorkgroups()) {
            throw SpirvException.malformed("only a shader with workgroups has shared memory");
        }
        int size = batch.sharedBytes();
        int workgroups = batch.workgroups(l.subgroupSize);
        Memory memory = new Memory(Space.SHARED, b.input(Ports.SHARED_MEMORY), b.i32(workgroups * size));
        Value origin = workgroups == 1 ? b.i32(0) : b.mul(b.input(Ports.WORKGROUP_SLOT), size);
        return at(
                type,
                new MemoryPlace.Clamped(memory, origin, size, b.i32(0), 1),
                variable.result,
                hasSharedBlocks && variable.storageClass() == SpvStorageClassWorkgroup);
    }

    private Pointer at(DataType type, MemoryPlace start, int id, boolean explicit) {
        MemoryPlace place = start.plus(b, Objects.requireNonNull(offsets.get(id)));
        return new MemoryPointer(l, type, place, Layout.of(explicit, l.decorations.isCoherent(id, Decorations.SELF)));
    }

    private Pointer table(DataType type, int constant) {
        Value[] scalars = l.scalars(constant, type);
        if (!offsets.containsKey(constant)) {
            offsets.put(constant, 4L * tables.size());
            l.spend(type.bytes);
            int start = tables.size();
            tables.addAll(Collections.nCopies((int) (type.bytes / 4), 0));
            fill(type, scalars, 0, start);
        }
        int end = (int) (Objects.requireNonNull(offsets.get(constant)) + type.bytes);
        Memory memory = new Memory(Space.CONSTANT, b.input(Ports.TABLES), b.i32(end));
        return at(type, new MemoryPlace.Clamped(memory, b.i32(0), 0, b.i32(0), 1), constant, false);
    }

    private void fill(DataType type, Value[] scalars, int first, int word) {
        l.spend(1);
        if (type.isComposite()) {
            for (int i = 0; i < type.length && type.scalarCount > 0; i++) {
                fill(type.part(i), scalars, first + (int) type.firstScalar(i), word + (int) type.offset(i) / 4);
            }
        } else {
            for (int i = 0; i < type.bytes / 4; i++) {
                tables.set(word + i, (int) (scalars[first].immediate >>> (32 * i)));
            }
        }
    }
}
