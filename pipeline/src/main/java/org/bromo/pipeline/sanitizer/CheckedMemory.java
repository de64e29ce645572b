package org.bromo.pipeline.sanitizer;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.abi.Robustness;
import org.bromo.pipeline.abi.TaskRecord;
import org.bromo.pipeline.analysis.Analysis;
import org.bromo.pipeline.analysis.Phases;
import org.bromo.pipeline.analysis.ShaderProperty;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.BatchLayout;
import org.bromo.pipeline.lower.DataType;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.lower.DescriptorPointer;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.lower.MemoryPlace;
import org.bromo.pipeline.lower.MemoryPointer;
import org.bromo.pipeline.lower.Numbers;
import org.bromo.pipeline.lower.Pointer;
import org.bromo.pipeline.spirv.Grammar;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.stage.InterfaceSlot;
import org.jspecify.annotations.Nullable;

/**
 * Checks loads, stores and atomics, and keeps the shadows of variables. The shadows of private arrays and of shared
 * memory lie in private memory, after the arrays themselves. A word there is zero until its scalar is written, and then
 * holds the scalar's taint plus one.
 */
final class CheckedMemory {
    private static final int ORDERED = SpvMemorySemanticsAcquireMask
            | SpvMemorySemanticsReleaseMask
            | SpvMemorySemanticsAcquireReleaseMask
            | SpvMemorySemanticsSequentiallyConsistentMask;

    private static final int ODD_MULTIPLIER = 0x9E3779B1;

    private final ShaderSanitizer s;
    private final Lowering l;
    private final Builder b;
    private final BatchLayout batch;
    private final int workgroupLanes;
    private final int sharedBytes;
    private final @Nullable Races races;
    private final @Nullable Phases phases;

    /** Whether the shader has both atomics and memory barriers, which can order accesses only together. */
    private final boolean followsFences;

    /** The variables in memory that were cleared as a whole, so that a shadow word of zero counts as written. */
    private final BitSet cleared = new BitSet();

    /** The store to each variable that was lowered last, at which a finding about an output is placed. */
    private final Map<Integer, Instruction> lastStores = new HashMap<>();

    /** The taint of what the atomic operation at hand finds in a buffer or an image. */
    private Value foundByAtomic;

    CheckedMemory(ShaderSanitizer s) {
        foundByAtomic = s.l.b.i32(0);
        this.s = s;
        l = s.l;
        b = l.b;
        batch = l.storage().batch;
        workgroupLanes = BatchLayout.padded(batch.workgroup(), l.subgroupSize);
        int workgroups = batch.lanes() / workgroupLanes;
        sharedBytes = workgroups * batch.sharedBytes();
        int cellBytes = l.storage().hasSharedBlocks() ? 1 : 4;
        races = sharedBytes == 0 || !hasGroups()
                ? null
                : new Races(
                        s.reporter,
                        new Races.Layout(workgroupLanes, l.subgroupSize, workgroups, batch.sharedBytes(), cellBytes));
        phases = races == null ? null : new Phases(l.analysis);
        followsFences = races != null
                && l.analysis.properties().has(ShaderProperty.USES_ATOMICS)
                && hasMemoryBarrier(l.analysis);
    }

    private boolean hasGroups() {
        return l.stage.hasWorkgroups() || l.stage.sharesOutputs();
    }

    private static boolean hasMemoryBarrier(Analysis analysis) {
        return analysis.instructions().anyMatch(instruction -> instruction.opcode == SpvOpMemoryBarrier);
    }

    /** Returns a batch layout with room for the shadows. That of shared memory ends the private memory. */
    BatchLayout withShadows(BatchLayout plain) {
        return new BatchLayout(
                plain.workgroup(),
                plain.lanes(),
                plain.privateBytes() + batch.privateBytes() + sharedBytes,
                plain.sharedBytes());
    }

    Instruction lastStore(Instruction variable) {
        return lastStores.getOrDefault(variable.result, variable);
    }

    /** Checks an {@code OpLoad}, and returns its shadow. What enters the shader here may be an infinity or a NaN. */
    Value[] loadValue(Instruction load) {
        PointerOrigin origin = s.pointers.of(load.pointer(), load);
        Value[] shadow = load(load, load.pointer(), origin).clone();
        if (origin.locations.length > 0) {
            s.notFinite.received(load, shadow, origin.name, origin.locations);
        } else if (origin.site != null || l.module.storageClass(load.pointer()) == SpvStorageClassPushConstant) {
            s.notFinite.loaded(load, shadow, origin.name, origin.site);
        }
        return shadow;
    }

    /** Checks a load through the pointer with this ID, and returns the shadow of what it reads. */
    Value[] load(Instruction at, int id) {
        return load(at, id, s.pointers.of(id, at));
    }

    private Value[] load(Instruction at, int id, PointerOrigin origin) {
        Pointer pointer = l.pointer(id);
        if (pointer instanceof DescriptorPointer) {
            s.images.loaded(at, origin);
            return Shadows.filled(pointer.type.size(), origin.taint);
        }
        return read(at, origin, pointer, check(at, "a load from", Races.Access.READ, id, origin));
    }

    /** Returns the shadow of what a checked access reads. */
    Value[] read(Instruction at, PointerOrigin origin, Pointer pointer, Value valid) {
        Value[] shadow = Shadows.filled(pointer.type.size(), b.i32(0));
        Value[] unwritten = Shadows.filled(shadow.length, b.bool(false));
        if (origin.taints != null && origin.unwritten != null) {
            shadow = origin.taints.load();
            unwritten = origin.unwritten.load();
        } else if (hasShadow(pointer)) {
            readShadow(origin.variable, (MemoryPointer) pointer, shadow, unwritten);
        } else if (origin.variable != null && isPayload(origin.variable) && pointer instanceof MemoryPointer part) {
            readPayloadShadow(origin.variable, part, unwritten);
        } else if (Grammar.isAtomic(at.opcode)) {
            Arrays.fill(shadow, foundByAtomic);
        } else if (CheckedResources.isInBuffer(origin, pointer)) {
            s.resources.load(at, origin, (MemoryPointer) pointer, shadow);
        }
        Value unwrittenTaint = null;
        for (int i = 0; i < shadow.length; i++) {
            if (mayHold(unwritten[i])) {
                unwrittenTaint = unwrittenTaint != null ? unwrittenTaint : unwrittenRead(at, origin);
                shadow[i] = b.select(b.and(valid, unwritten[i]), unwrittenTaint, shadow[i]);
            }
        }
        if (origin.controlPoint != null) {
            Value past = CheckedPatch.pastPatch(s, at, origin.name, origin.controlPoint, valid);
            for (int i = 0; i < shadow.length; i++) {
                shadow[i] = s.taints.join(shadow[i], past);
            }
        }
        return shadow;
    }

    /** Fills two arrays with the taint of each scalar of a pointee in memory, and with whether it is unwritten. */
    void readShadow(@Nullable Instruction variable, MemoryPointer pointer, Value[] taints, Value[] unwritten) {
        boolean written = variable == null || variable.hasInitializer() || cleared.get(variable.result);
        List<MemoryPlace.Address> words = shadowWords(pointer);
        for (int i = 0; i < taints.length; i++) {
            Value word = b.load(Type.I32, words.get(i).memory(), words.get(i).offset());
            taints[i] = b.max(b.add(word, -1), b.i32(0));
            unwritten[i] = written ? b.bool(false) : b.eq(word, b.i32(0));
        }
    }

    private static boolean isPayload(Instruction variable) {
        return variable.storageClass() == SpvStorageClassTaskPayloadWorkgroupEXT;
    }

    /** A mesh shader finds its task's shadow in the {@link TaskRecord}. The origins of taints stay with the task. */
    private void readPayloadShadow(Instruction variable, MemoryPointer part, Value[] undefined) {
        List<MemoryPlace.Address> words = new ArrayList<>();
        addWords(part, words);
        int distance = TaskRecord.padded((int) l.pointer(variable.result).type.bytes);
        for (int i = 0; i < undefined.length; i++) {
            Value word =
                    b.load(Type.I32, words.get(i).memory(), b.add(words.get(i).offset(), distance));
            undefined[i] = b.or(b.eq(word, b.i32(0)), b.ne(s.taints.lasting(b.add(word, -1)), b.i32(0)));
        }
    }

    private Value unwrittenRead(Instruction at, PointerOrigin origin) {
        String cause = " is read before it is written";
        if (origin.variable != null && origin.variable.storageClass() == SpvStorageClassInput) {
            cause = l.stage.readsAttributes()
                    ? " is read, but the pipeline has no vertex attribute for it"
                    : " is read, but the stage before never writes it";
        } else if (origin.variable != null && isPayload(origin.variable) && l.stage.feedsRasterizer()) {
            cause = " is read, but the task shader left it unwritten or undefined";
        }
        return s.taints.origin(
                s.reporter.fault(Category.UNINITIALISED, at, origin.name),
                b.bool(true),
                new MessageTemplate(origin.name + cause));
    }

    /** A variable never becomes unwritten again, so one that was written before a loop needs no flag inside it. */
    private static boolean mayHold(Value unwritten) {
        Value entry = unwritten;
        while (entry.op == Op.PHI) {
            entry = entry.operand(0);
        }
        return !entry.is(0);
    }

    void store(Instruction store) {
        int id = store.pointer();
        PointerOrigin origin = s.pointers.of(id, store);
        Pointer pointer = l.pointer(id);
        // A payload's shadow goes on to the mesh shader, which cannot know that it was cleared.
        if (l.module.definition(store.storedObject()).opcode == SpvOpConstantNull
                && (origin.variable == null || !isPayload(origin.variable))
                && pointer instanceof MemoryPointer inMemory
                && pointer.type.scalarCount > MemoryPointer.MOST_CLEARED_AT_ONCE) {
            check(store, "a store to", Races.Access.WRITE, id, origin);
            if (hasShadow(pointer) && origin.variable != null) {
                cleared.set(origin.variable.result);
                shadow(inMemory).clear();
            } else if (CheckedResources.isInBuffer(origin, pointer)) {
                s.resources.clear(store, origin, inMemory, bytes(inMemory));
            }
        } else if (!l.storage().isFixed(id) || origin.taints != null) {
            store(store, id, s.shadows.of(store.storedObject(), store), l.scalars(store.storedObject()));
        }
    }

    /**
     * Checks a store through the pointer with this ID, given the shadow of what it writes, and the values if they are
     * at hand.
     */
    void store(Instruction at, int id, Value[] shadow, Value @Nullable [] values) {
        PointerOrigin origin = s.pointers.of(id, at);
        check(at, "a store to", Races.Access.WRITE, id, origin);
        write(at, origin, l.pointer(id), shadow, values);
    }

    /** Keeps the shadow of what a checked access writes, or reports it if it leaves the shader. */
    void write(Instruction at, PointerOrigin origin, Pointer pointer, Value[] shadow, Value @Nullable [] values) {
        if (origin.variable != null) {
            lastStores.put(origin.variable.result, at);
        }
        if (origin.taints != null && origin.unwritten != null) {
            origin.taints.store(shadow);
            if (Arrays.stream(origin.unwritten.load()).anyMatch(CheckedMemory::mayHold)) {
                origin.unwritten.store(Shadows.filled(shadow.length, b.bool(false)));
            }
        } else if (hasShadow(pointer)) {
            List<MemoryPlace.Address> words = shadowWords((MemoryPointer) pointer);
            for (int i = 0; i < shadow.length; i++) {
                b.store(words.get(i).memory(), words.get(i).offset(), b.add(shadow[i], 1));
            }
        } else if (values == null) {
            s.sink(at, "a store to " + origin.name, shadow);
        } else {
            s.sink(at, "a store to " + origin.name, shadow, values, origin.resource);
        }
        if (CheckedResources.isInBuffer(origin, pointer) && !Grammar.isAtomic(at.opcode)) {
            s.resources.store(at, origin, (MemoryPointer) pointer, shadow, values);
        }
    }

    void beforeAtomic(Instruction at) {
        foundByAtomic = s.resources.atomic(at);
    }

    void atomic(Instruction at) {
        boolean stores = at.opcode == SpvOpAtomicStore;
        int id = at.pointer();
        PointerOrigin origin = s.pointers.of(id, at);
        Pointer pointer = l.pointer(id);
        // What an ordered atomic releases or acquires is not followed, so it orders everything rather than cause a
        // false report.
        Value semantics = l.unsigned(at.memorySemantics());
        if (races != null && !b.and(semantics, ORDERED).is(0)) {
            races.barrier(true);
        }
        if (races != null && followsFences) {
            races.atomic(at);
        }
        Races.Access access = at.opcode == SpvOpAtomicLoad ? Races.Access.ATOMIC_READ : Races.Access.ATOMIC;
        Value valid = check(at, "an atomic operation on", access, id, origin);
        if (!stores) {
            s.shadows.define(at, read(at, origin, pointer, valid));
        }
        int firstAfterSemantics = stores ? 4 : 6;
        for (int word = firstAfterSemantics; word < at.length; word++) {
            s.sink(
                    at,
                    "an atomic operation on " + origin.name,
                    s.shadows.of(at.word(word), at),
                    l.scalars(at.word(word)),
                    origin.resource);
        }
        if (stores || at.opcode == SpvOpAtomicExchange) {
            write(at, origin, pointer, new Value[] {b.i32(0)}, null);
        }
    }

    void barrier(Instruction at) {
        boolean ofWorkgroup = !l.unsigned(at.opcode == SpvOpMemoryBarrier ? at.memoryScope() : at.executionScope())
                .is(SpvScopeSubgroup);
        s.resources.barrier(ofWorkgroup && at.opcode == SpvOpControlBarrier);
        // A subgroup runs in step on GPUs too, so a memory barrier alone orders it. A workgroup needs atomics as well.
        if (ofWorkgroup && at.opcode == SpvOpMemoryBarrier) {
            Value coversShared = b.and(l.unsigned(at.memorySemantics()), SpvMemorySemanticsWorkgroupMemoryMask);
            if (races != null && followsFences && !coversShared.is(0)) {
                races.fence();
            }
            return;
        }
        if (ofWorkgroup && hasGroups()) {
            List<Integer> size = batch.workgroup();
            s.convergence.barrier(at, size.get(0) * size.get(1) * size.get(2), workgroupLanes);
        }
        if (races != null) {
            races.barrier(ofWorkgroup);
        }
    }

    /** Checks an access through the pointer with this ID, and returns the lanes in which its address is right. */
    private Value check(Instruction at, String verb, Races.Access access, int id, PointerOrigin origin) {
        Value valid = checkAddress(at, verb, id, l.pointer(id), origin);
        checkRaces(at, access, id, l.pointer(id), origin, valid);
        return valid;
    }

    /** Reports what is wrong with an access's address, and returns the lanes in which nothing is. */
    Value checkAddress(Instruction at, String verb, int id, Pointer target, PointerOrigin origin) {
        s.sink(at, "an address", origin.taint);
        if (!(target instanceof MemoryPointer pointer)) {
            return s.pointers.checkIndices(at, verb, origin, b.bool(true));
        }
        int storage = l.module.storageClass(id);
        boolean inBuffer = storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer;
        MemoryPlace.Address address = pointer.address();
        origin.resource = origin.descriptor != null ? address.memory().base() : null;
        Value valid = b.bool(true);
        if (origin.descriptor != null) {
            Value record = origin.descriptor.bufferName();
            valid = s.pointers.checkDescriptor(
                    at, verb, origin, record, b.eq(address.memory().base(), b.i64(0)));
        } else if (pointer.place instanceof MemoryPlace.Physical physical) {
            valid = b.ne(address.memory().base(), b.i64(0));
            s.outOfBounds(
                    at,
                    origin.name,
                    b.not(valid),
                    verb + " device address ",
                    MessageValue.unsigned(physical.scalars(b)[0]),
                    " finds no allocation: the address is stale or was never valid");
        }
        if (inBuffer && isRobust(at, origin)) {
            return valid;
        }
        valid = s.pointers.checkIndices(at, verb, origin, valid);
        return pointer.place instanceof MemoryPlace.Clamped
                ? valid
                : checkRange(at, verb, origin, pointer, bytes(pointer), valid);
    }

    private int bytes(MemoryPointer pointer) {
        return (int) Math.min(
                pointer.layout.explicit() ? l.storage().extent(pointer.type, pointer.layout) : pointer.type.bytes,
                MemoryPlace.FAR);
    }

    /** Compares an access with those of other invocations, if it is to memory that they share. */
    void checkRaces(Instruction at, Races.Access access, int id, Pointer target, PointerOrigin origin, Value valid) {
        if (races == null
                || phases == null
                || !(target instanceof MemoryPointer pointer)
                || !l.stage.shares(l.module.storageClass(id))
                || !phases.mayMeetWrite(at)) {
            return;
        }
        MemoryPlace.Address address = pointer.address();
        Value base = b.convert(Type.I32, b.sub(address.memory().base(), b.input(Ports.SHARED_MEMORY)));
        Value offset = pointer.place instanceof MemoryPlace.Clamped ? address.offset() : b.add(base, address.offset());
        Instruction variable = origin.variable;
        int start = variable == null ? 0 : l.storage().offset(variable);
        boolean ofPatch = access == Races.Access.WRITE && variable != null && InterfaceSlot.isPerPatch(l, variable);
        races.access(
                at,
                access,
                new Races.Place(origin.name, start, offset, bytes(pointer)),
                valid,
                access == Races.Access.WRITE ? digest(at, ofPatch) : null,
                ofPatch);
    }

    /**
     * Returns a hash of the value that an {@code OpStore} writes. What other instructions write counts as all alike in a
     * patch's output, and elsewhere as all different.
     */
    private Value digest(Instruction at, boolean ofPatch) {
        Value digest = b.i32(0);
        if (at.opcode != SpvOpStore) {
            return ofPatch ? digest : b.sub(b.i32(Integer.MIN_VALUE), b.lane());
        }
        if (l.module.definition(at.storedObject()).opcode != SpvOpConstantNull) {
            for (Value scalar : l.scalars(at.storedObject())) {
                digest = b.add(b.mul(digest, b.i32(ODD_MULTIPLIER)), s.resources.digest(scalar));
            }
        }
        return digest;
    }

    private boolean isRobust(Instruction at, PointerOrigin origin) {
        boolean uniform = origin.isUniformBuffer(l);
        return s.robustness.has(uniform ? Robustness.Kind.UNIFORM_BUFFERS : Robustness.Kind.STORAGE_BUFFERS)
                && (!Grammar.isCooperative(at.opcode) || s.robustness.has(Robustness.Kind.COOPERATIVE_MATRICES));
    }

    private Value checkRange(
            Instruction at, String verb, PointerOrigin origin, MemoryPointer pointer, int bytes, Value when) {
        MemoryPlace.Address address = pointer.address();
        Value limit = address.memory().limit();
        Value size = b.i32(bytes);
        Value outside = b.ule(b.sub(b.umax(b.add(limit, 1), size), size), address.offset());
        b.beginIf(b.and(when, outside));
        boolean physical = pointer.place instanceof MemoryPlace.Physical;
        Value offset = b.convertUnsigned(Type.I64, address.offset());
        MessageValue index = origin.unbounded;
        if (physical) {
            // An address just before its allocation has a negative offset.
            offset = b.add(b.convertUnsigned(Type.I64, b.add(address.offset(), MemoryPlace.FAR)), -MemoryPlace.FAR);
        } else if (index != null) {
            // The lowering has clamped a wild index, and the message must show the offset that the shader asked for.
            Value given =
                    index.signed() ? b.convert(Type.I64, index.value()) : b.convertUnsigned(Type.I64, index.value());
            Value cut =
                    b.convert(Type.I64, Numbers.atMost(b, index.value(), Math.ceilDiv(MemoryPlace.FAR, origin.stride)));
            offset = b.add(offset, b.mul(b.sub(given, cut), origin.stride));
        }
        s.outOfBoundsOf(
                origin.resource,
                at,
                origin.name,
                b.bool(true),
                verb + " " + origin.name,
                index == null ? "" : new MessageTemplate(" at index ", index),
                " touches " + bytes + " bytes at offset ",
                MessageValue.signed(offset),
                physical ? ", where the allocation has " : ", where the bound range has ",
                MessageValue.unsigned(limit),
                " bytes");
        b.endIf();
        return b.and(when, b.not(outside));
    }

    /**
     * Whether the pointee has a shadow in memory. Blocks of shared memory have none, because they may alias each other
     * in narrow types, so a tainted store to them is reported at once.
     */
    private boolean hasShadow(Pointer pointer) {
        if (!(pointer instanceof MemoryPointer inMemory) || inMemory.place instanceof MemoryPlace.Physical) {
            return false;
        }
        Space space = inMemory.address().memory().space();
        return space == Space.PRIVATE || (space == Space.SHARED && !inMemory.layout.explicit());
    }

    private MemoryPointer shadow(MemoryPointer pointer) {
        Memory memory = pointer.address().memory();
        Value base = b.add(b.input(Ports.PRIVATE_MEMORY), batch.privateBytes());
        if (memory.space() == Space.SHARED) {
            base = b.add(b.add(base, batch.privateBytes()), b.sub(memory.base(), b.input(Ports.SHARED_MEMORY)));
        }
        Memory moved = new Memory(memory.space(), base, memory.limit());
        MemoryPlace place = pointer.place instanceof MemoryPlace.Clamped clamped
                ? new MemoryPlace.Clamped(moved, clamped.origin(), clamped.size(), clamped.offset(), clamped.scale())
                : new MemoryPlace.Ranged(moved, pointer.address().offset(), MemoryPlace.FAR);
        return new MemoryPointer(l, pointer.type, place, pointer.layout);
    }

    /** Returns the address of the shadow word of each of the pointee's scalars. */
    private List<MemoryPlace.Address> shadowWords(MemoryPointer pointer) {
        List<MemoryPlace.Address> words = new ArrayList<>();
        addWords(shadow(pointer), words);
        return words;
    }

    private void addWords(MemoryPointer pointer, List<MemoryPlace.Address> words) {
        DataType type = pointer.type;
        l.spend(1);
        if (!type.isComposite()) {
            words.addAll(Collections.nCopies(type.size(), pointer.address()));
        }
        for (int i = 0; i < type.length && type.scalarCount > 0; i++) {
            addWords(type.kind == Kind.STRUCT ? pointer.member(i) : pointer.element(b.i32(i)), words);
        }
    }
}
