package org.bromo.pipeline.sanitizer;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.bromo.pipeline.abi.Bindings;
import org.bromo.pipeline.abi.DrawFacts;
import org.bromo.pipeline.abi.Robustness;
import org.bromo.pipeline.analysis.ShaderProperty;
import org.bromo.pipeline.analysis.ShaderResource;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.lower.BatchLayout;
import org.bromo.pipeline.lower.DataType;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.lower.DescriptorPointer;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.lower.MemoryPlace;
import org.bromo.pipeline.lower.Pointer;
import org.bromo.pipeline.lower.RegisterPointer;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.stage.InterfaceSlot;
import org.jspecify.annotations.Nullable;

/** Follows each pointer from its variable through access chains, and checks its indices and its descriptor. */
final class PointerChecks {
    private final ShaderSanitizer s;
    private final Lowering l;
    private final Builder b;
    private final Bindings bindings;
    private final Map<Integer, PointerOrigin> known = new HashMap<>();
    private final Map<Integer, Variable[]> variables = new HashMap<>();

    PointerChecks(ShaderSanitizer s, Bindings bindings) {
        this.s = s;
        this.bindings = bindings;
        l = s.l;
        b = l.b;
    }

    PointerOrigin of(int pointer, Instruction user) {
        PointerOrigin origin = known.get(pointer);
        if (origin != null) {
            return origin;
        }
        String name =
                switch (l.module.storageClass(pointer)) {
                    case SpvStorageClassPhysicalStorageBuffer -> "the memory behind a device address";
                    case SpvStorageClassWorkgroup -> "shared memory";
                    default -> "the buffer behind a variable pointer";
                };
        return new PointerOrigin(null, name, s.taints.join(s.shadows.of(pointer, user)));
    }

    void define(int pointer, PointerOrigin origin) {
        known.put(pointer, origin);
    }

    /** Returns the taint of a pointer's address, or zero for an ID that has no {@link PointerOrigin}. */
    Value addressTaint(int id) {
        PointerOrigin origin = known.get(id);
        return origin == null ? b.i32(0) : origin.taint;
    }

    void alias(int id, int original) {
        PointerOrigin origin = known.get(original);
        if (origin == null) {
            known.remove(id);
        } else {
            PointerOrigin copy = origin.copy();
            copy.nonUniform |= l.decorations.isNonUniform(id);
            known.put(id, copy);
        }
    }

    /** Starts to follow a variable that has been lowered. */
    void declare(Instruction variable) {
        PointerOrigin origin = new PointerOrigin(variable, name(variable), b.i32(0));
        known.put(variable.result, origin);
        Pointer pointer = l.pointer(variable.result);
        if (ShaderResource.is(variable)) {
            origin.descriptor = DescriptorPointer.of(l, bindings, variable);
        } else if (variable.storageClass() == SpvStorageClassInput) {
            boolean arrayed = InterfaceSlot.isArrayedInput(l, variable);
            DataType type = arrayed ? pointer.type.part(0) : pointer.type;
            List<InterfaceSlot> slots = InterfaceSlot.of(l, variable, type);
            shadow(origin, variable, type, scalar -> isMissing(variable, slots.get(scalar)));
            origin.locations = slots.stream()
                    .filter(slot -> slot.builtIn() < 0)
                    .mapToInt(InterfaceSlot::location)
                    .distinct()
                    .toArray();
            if (l.stage.readsAttributes()) {
                fetch(origin, variable, slots);
            }
            if (arrayed) {
                origin.taints = new RepeatedPointer(l, pointer.type, Objects.requireNonNull(origin.taints));
                origin.unwritten = new RepeatedPointer(l, pointer.type, Objects.requireNonNull(origin.unwritten));
            }
        } else if (pointer instanceof RegisterPointer) {
            shadow(origin, variable, pointer.type, _ -> b.bool(!variable.hasInitializer()));
        }
    }

    /** Gives a vertex shader's input the taints of its attributes. */
    private void fetch(PointerOrigin origin, Instruction variable, List<InterfaceSlot> slots) {
        Map<Integer, Value> fetched = new HashMap<>();
        Value[] taints = slots.stream()
                .map(slot -> slot.builtIn() >= 0
                        ? b.i32(0)
                        : fetched.computeIfAbsent(
                                slot.location(), location -> s.resources.attribute(variable, origin.name, location)))
                .toArray(Value[]::new);
        Objects.requireNonNull(origin.taints).store(taints);
    }

    /** Gives a variable its taints and its flags for unwritten scalars, in registers. */
    private void shadow(PointerOrigin origin, Instruction variable, DataType type, IntFunction<Value> isUnwritten) {
        int size = type.size();
        Variable[] taints = Shadows.variables(size, Type.I32);
        Variable[] unwritten = Shadows.variables(size, Type.BOOL);
        for (int i = 0; i < size; i++) {
            b.set(taints[i], b.i32(0));
            b.set(unwritten[i], isUnwritten.apply(i));
        }
        origin.taints = RegisterPointer.of(l, type, taints);
        origin.unwritten = RegisterPointer.of(l, type, unwritten);
        Variable[] both = Arrays.copyOf(taints, 2 * size);
        System.arraycopy(unwritten, 0, both, size, size);
        variables.put(variable.result, both);
    }

    private Value isMissing(Instruction variable, InterfaceSlot input) {
        if (input.builtIn() >= 0) {
            return b.bool(false);
        }
        if (InterfaceSlot.isPerPatch(l, variable)) {
            return s.facts.has(DrawFacts.MISSING_PATCH_INPUTS, input.patchWord());
        }
        return l.stage.readsAttributes()
                ? s.facts.has(DrawFacts.MISSING_ATTRIBUTES, input.location())
                : s.facts.has(DrawFacts.missingInputs(l.stage), input.vertexWord());
    }

    void retire(Instruction variable) {
        RegisterPointer.retire(variables.remove(variable.result));
    }

    private String name(Instruction variable) {
        Instruction type = l.module.elementType(variable);
        String given = l.module.name(variable.result);
        given = given.isEmpty() ? l.module.name(type.result) : given;
        String name = given.isEmpty() ? "%" + variable.result : "'" + given + "'";
        if (ShaderResource.is(variable)) {
            ShaderResource resource = ShaderResource.of(l.module, variable);
            String noun = type.opcode == SpvOpTypeStruct
                    ? "buffer "
                    : type.opcode == SpvOpTypeAccelerationStructureKHR
                            ? "acceleration structure "
                            : type.opcode == SpvOpTypeSampler ? "sampler " : "image ";
            return noun + name + " (set " + resource.set() + ", binding " + resource.binding() + ")";
        }
        int location = l.decorations.get(variable.result, SpvDecorationLocation);
        String located = location < 0 ? name : name + " (location " + location + ")";
        return switch (variable.storageClass()) {
            case SpvStorageClassInput -> "input " + located;
            case SpvStorageClassOutput -> "output " + located;
            case SpvStorageClassWorkgroup -> "shared variable " + name;
            case SpvStorageClassTaskPayloadWorkgroupEXT -> "payload " + name;
            case SpvStorageClassPushConstant -> "push constants " + name;
            default -> "variable " + name;
        };
    }

    /** Follows an access chain that has been lowered. */
    void chain(Instruction chain) {
        PointerOrigin origin = of(chain.base(), chain).copy();
        origin.nonUniform |= l.decorations.isNonUniform(chain.result);
        DataType type = l.pointer(chain.base()).type;
        if (chain.opcode == SpvOpPtrAccessChain
                && l.module.storageClass(chain.base()) == SpvStorageClassPhysicalStorageBuffer) {
            // The address moves on, and only where it ends counts.
            origin.indices.clear();
            origin.unbounded = null;
        }
        for (int word = 4; word < chain.length; word++) {
            int id = chain.word(word);
            origin.endsInArray = false;
            origin.taint = s.taints.join(origin.taint, s.shadows.of(id, chain)[0]);
            if (word > 4 || chain.opcode != SpvOpPtrAccessChain) {
                int member = type.kind == Kind.STRUCT ? (int) l.constant(id) : 0;
                if (type.kind == Kind.STRUCT) {
                    origin.taints = origin.taints == null ? null : origin.taints.member(member);
                    origin.unwritten = origin.unwritten == null ? null : origin.unwritten.member(member);
                } else {
                    index(origin, type, id);
                }
                type = type.part(member);
            }
        }
        known.put(chain.result, origin);
    }

    private void index(PointerOrigin origin, DataType array, int id) {
        Value index = l.scalar(id, Kind.INTEGER);
        MessageValue shown = new MessageValue(index, l.typeOf(id).isSigned());
        origin.taints = origin.taints == null ? null : origin.taints.element(index);
        origin.unwritten = origin.unwritten == null ? null : origin.unwritten.element(index);
        if (origin.descriptor != null && origin.descriptor.type.kind == Kind.ARRAY) {
            origin.descriptor = origin.descriptor.at(index);
            origin.element = shown;
            origin.nonUniform |= l.decorations.isNonUniform(id);
        } else if (array.isRuntimeArray()) {
            origin.unbounded = shown;
            origin.stride = Math.clamp(l.decorations.get(array.id(), SpvDecorationArrayStride), 1, MemoryPlace.FAR);
        } else {
            if (origin.indices.isEmpty() && holdsControlPoints(origin.variable)) {
                origin.controlPoint = shown;
            }
            origin.indices.add(new PointerOrigin.Index(shown, array.length));
            origin.endsInArray = array.kind == Kind.ARRAY;
        }
    }

    private boolean holdsControlPoints(@Nullable Instruction variable) {
        return l.stage.shadesPatches()
                && variable != null
                && variable.storageClass() == SpvStorageClassInput
                && InterfaceSlot.isArrayedInput(l, variable);
    }

    /**
     * Reports an index past its array, in the lanes that meet a condition. Returns those of the lanes whose indices all
     * fit.
     */
    Value checkIndices(Instruction at, String verb, PointerOrigin origin, Value when) {
        Value valid = when;
        for (PointerOrigin.Index index : origin.indices) {
            Value value = index.value().value();
            Value outside = b.ule(b.constant(value.type, index.length()), value);
            s.outOfBoundsOf(
                    origin.resource,
                    at,
                    origin.name,
                    b.and(valid, outside),
                    verb + " " + origin.name + " has index ",
                    index.value(),
                    ", where the length is " + index.length());
            valid = b.and(valid, b.not(outside));
        }
        return valid;
    }

    /**
     * Reports a descriptor that is not there, or that is chosen in a way that Vulkan forbids. Returns the lanes that
     * have a live descriptor.
     *
     * @param record the address that the descriptor holds
     * @param isStale whether the record at that address has been cleared
     */
    Value checkDescriptor(Instruction at, String verb, PointerOrigin origin, Value record, Value isStale) {
        DescriptorPointer descriptor = origin.descriptor;
        Value isNull = b.eq(record, b.i64(0));
        if (descriptor == null) {
            return b.not(isNull);
        }
        MessageTemplate subject = origin.element == null
                ? new MessageTemplate(verb + " " + origin.name)
                : new MessageTemplate(verb + " element ", origin.element, " of " + origin.name);
        if (origin.element != null && !origin.nonUniform) {
            s.convergence.descriptorIndex(at, origin.name, descriptor.index, uniformLanes());
        }
        Value count = descriptor.available();
        Value exists = b.ult(descriptor.index, count);
        Value none = b.eq(count, b.i32(0));
        s.outOfBounds(at, origin.name, none, subject, " finds no such binding in the layout and the bound sets");
        s.outOfBounds(
                at,
                origin.name,
                b.and(b.not(exists), b.not(none)),
                subject,
                " is outside its ",
                MessageValue.unsigned(count),
                " descriptors");
        Value unwritten = s.robustness.has(Robustness.Kind.NULL_DESCRIPTORS) ? b.bool(false) : b.and(exists, isNull);
        s.outOfBounds(
                at, origin.name, unwritten, subject, " goes through a descriptor that is null or was never written");
        s.outOfBounds(
                at,
                origin.name,
                b.and(b.not(isNull), isStale),
                subject,
                descriptor.isInDescriptorBuffer()
                        ? " goes through a descriptor that is stale or was never valid"
                        : " goes through a stale descriptor: its object or memory is gone");
        return b.not(b.or(isNull, isStale));
    }

    /**
     * Returns how many lanes must agree on a descriptor. A shader that uses subgroups may choose one for each subgroup.
     */
    private int uniformLanes() {
        if (l.analysis.properties().has(ShaderProperty.USES_SUBGROUPS)) {
            return l.subgroupSize;
        }
        return l.stage.hasWorkgroups()
                ? BatchLayout.padded(l.storage().batch.workgroup(), l.subgroupSize)
                : RegisterFile.MAX_LANES;
    }
}
