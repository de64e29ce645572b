package org.bromo.pipeline.tracer;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.lower.MemoryPlace;
import org.bromo.pipeline.lower.MemoryPointer;
import org.bromo.pipeline.lower.Pointer;
import org.bromo.pipeline.sampling.ImageOperands;
import org.bromo.pipeline.sampling.Images;
import org.bromo.pipeline.spirv.Grammar;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.pipeline.stage.InterfaceSlot;
import org.bromo.pipeline.trace.Access;
import org.bromo.pipeline.trace.InvocationTrace.Kind;
import org.bromo.pipeline.trace.InvocationTrace.Place;
import org.bromo.pipeline.tracer.TraceNames.Name;
import org.jspecify.annotations.Nullable;

/** Inserts the probes that show one value. An array or a structure gets one for each of its parts. */
final class NoteProbes {
    /** Of a larger array or structure, only the first parts are shown. */
    private static final int MAX_SCALARS = 64;

    /** The line that the probes belong to. */
    Place place = Place.NONE;

    private final Lowering l;
    private final Builder b;
    private final TraceNames names;
    private final Value key;

    /** A pointer into memory that outlives the invocation, or that others share. */
    private record Target(MemoryPointer pointer, Access.Kind kind) {
        Target part(Builder b, int index) {
            boolean isMember = pointer.type.kind == DataType.Kind.STRUCT;
            return new Target(isMember ? pointer.member(index) : pointer.element(b.i32(index)), kind);
        }
    }

    /** The key is that of {@link TraceRecorder#insert}. */
    NoteProbes(Lowering l, TraceNames names, Value key) {
        this.l = l;
        this.names = names;
        this.key = key;
        b = l.b;
    }

    void show(Kind kind, Name name, List<Scalar> value) {
        new NoteSite(place, kind, name, value, null, List.of(), false).insert(b, key, b.i32(-1));
    }

    void value(Kind kind, Name name, int id) {
        if (canShow(id)) {
            parts(kind, name, l.typeOf(id), l.scalars(id), null, b.i32(-1));
        }
    }

    /** Shows an input or an output variable as it is now. */
    void variable(Kind kind, Instruction variable) {
        Pointer pointer = l.pointer(variable.result);
        Value location = b.i32(l.decorations.get(variable.result, SpvDecorationLocation));
        parts(kind, names.of(variable.result), pointer.type, pointer.load(), null, location);
    }

    /** Shows a value that goes through a pointer. If its ID is 0, only the memory is shown. */
    void access(Kind kind, Name name, int pointer, int id) {
        Target target = target(pointer);
        boolean shown = id != 0 && canShow(id);
        boolean ofMeshVertex = kind.stores() && l.stage == Stage.MESH && isOfVertex(pointer);
        Value slot = ofMeshVertex ? l.unsigned(l.module.definition(pointer).word(4)) : b.i32(-1);
        if (shown) {
            parts(kind, name, l.typeOf(id), l.scalars(id), target, slot);
        }
        if (target != null && kind.stores() && (!shown || l.typeOf(id).scalarCount > MAX_SCALARS)) {
            int extent = (int) l.storage().extent(target.pointer.type, target.pointer.layout);
            new NoteSite(place, kind, name, List.of(), reach(kind, target, List.of(0L), extent), List.of(), false)
                    .insert(b, key, slot);
        }
    }

    /** Returns the reach of an image instruction. One with a sampler has no operands here. */
    Reach.Texel reach(Images image, @Nullable ImageOperands operands, boolean stores) {
        Memory texels = image.texels();
        List<Value> values = new ArrayList<>(List.of(texels.base(), limit(texels, stores), image.view()));
        values.addAll(operands == null ? List.of() : image.address(operands));
        return new Reach.Texel(values);
    }

    void texel(Kind kind, Name name, List<Scalar> value, Reach.Texel reach, int coordinate, boolean sampled) {
        new NoteSite(place, kind, name, value, reach, Scalar.of(l, coordinate), sampled).insert(b, key, b.i32(-1));
    }

    private boolean canShow(int id) {
        DataType type = l.typeOf(id);
        // A null constant may clear an array that is too large to be a value.
        boolean huge = type.scalarCount > MAX_SCALARS && l.module.definition(id).opcode == SpvOpConstantNull;
        return type.kind != DataType.Kind.POINTER
                && type.kind != DataType.Kind.STRUCTURE
                && type.scalarCount > 0
                && !type.holdsHostAddress
                && !huge;
    }

    private void parts(Kind kind, Name name, DataType type, Value[] value, @Nullable Target target, Value slot) {
        if (type.kind != DataType.Kind.ARRAY && type.kind != DataType.Kind.STRUCT) {
            boolean isOutput = kind == Kind.OUTPUT || kind == Kind.EMIT;
            // Most shaders leave some members of gl_PerVertex alone.
            if (isOutput
                    && !l.stage.shadesFragments()
                    && Arrays.stream(value).allMatch(each -> each.op == Op.UNDEFINED)) {
                return;
            }
            Reach reach = target == null
                    ? null
                    : reach(kind, target, offsets(target.pointer), Math.max(type.width() / Byte.SIZE, 1));
            new NoteSite(place, kind, name, Scalar.of(type, value), reach, List.of(), false).insert(b, key, slot);
            return;
        }
        for (int i = 0; i < type.length && type.firstScalar(i) < MAX_SCALARS && type.scalarCount > 0; i++) {
            int first = (int) type.firstScalar(i);
            DataType part = type.part(i);
            parts(
                    kind,
                    names.part(name, type, i),
                    part,
                    Arrays.copyOfRange(value, first, first + part.size()),
                    target == null ? null : target.part(b, i),
                    target == null && !slot.is(-1) ? b.add(slot, i) : slot);
        }
    }

    /** Returns the distance of each scalar of a vector or a matrix from the first. */
    private List<Long> offsets(MemoryPointer pointer) {
        if (!pointer.type.isComposite()) {
            return List.of(0L);
        }
        List<Long> offsets = new ArrayList<>();
        List<Long> inPart = offsets(pointer.element(b.i32(0)));
        for (int i = 0; i < pointer.type.length; i++) {
            for (long offset : inPart) {
                offsets.add(i * pointer.stride() + offset);
            }
        }
        return offsets;
    }

    private Reach reach(Kind kind, Target target, List<Long> offsets, int width) {
        MemoryPlace.Address address = target.pointer.address();
        Memory memory = address.memory();
        return new Reach.Scalars(
                target.kind, List.of(memory.base(), limit(memory, kind.stores()), address.offset()), offsets, width);
    }

    /** The stores of a helper invocation reach nothing. */
    private Value limit(Memory memory, boolean stores) {
        return stores ? b.select(l.isHelper(), b.i32(0), memory.limit()) : memory.limit();
    }

    private @Nullable Target target(int pointer) {
        int storage = l.module.storageClass(pointer);
        Access.Kind kind =
                switch (storage) {
                    case SpvStorageClassStorageBuffer, SpvStorageClassPhysicalStorageBuffer -> Access.Kind.RESOURCE;
                    case SpvStorageClassPushConstant, SpvStorageClassShaderRecordBufferKHR -> Access.Kind.CONSTANTS;
                    case SpvStorageClassUniform ->
                        isInBufferBlock(pointer) ? Access.Kind.RESOURCE : Access.Kind.CONSTANTS;
                    default -> l.stage.shares(storage) ? Access.Kind.SHARED : null;
                };
        return kind != null && l.pointer(pointer) instanceof MemoryPointer inMemory ? new Target(inMemory, kind) : null;
    }

    private boolean isInBufferBlock(int pointer) {
        Instruction definition = l.module.definition(pointer);
        return Grammar.isAccessChain(definition.opcode)
                ? isInBufferBlock(definition.base())
                : definition.opcode != SpvOpVariable
                        || l.decorations.has(l.module.elementType(definition).result, SpvDecorationBufferBlock);
    }

    /** Whether a pointer leads into an output that has an element for each vertex. */
    private boolean isOfVertex(int pointer) {
        Instruction chain = l.module.definition(pointer);
        if (!Grammar.isAccessChain(chain.opcode) || chain.length < 5) {
            return false;
        }
        Instruction variable = l.module.definition(chain.base());
        return variable.opcode == SpvOpVariable
                && variable.storageClass() == SpvStorageClassOutput
                && !InterfaceSlot.isPerPrimitive(l, variable);
    }
}
