package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bromo.pipeline.abi.Bindings;
import org.bromo.pipeline.abi.DrawFacts;
import org.bromo.pipeline.analysis.ShaderProperty;
import org.bromo.pipeline.analysis.ShaderResource;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.sanitizer.MessageTemplate;
import org.bromo.pipeline.sanitizer.MessageValue;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.Stage;

/** Follows each pointer from its variable through access chains, and checks its indices and its descriptor. */
final class PointerChecks {
    private final Sanitizer s;
    private final Lowering l;
    private final Builder b;
    private final Bindings bindings;
    private final Map<Integer, PointerOrigin> known = new HashMap<>();
    private final Map<Integer, Variable[]> variables = new HashMap<>();

    PointerChecks(Sanitizer s, Bindings bindings) {
        this.s = s;
        this.bindings = bindings;
        l = s.l;
        b = l.b;
    }

    PointerOrigin of(int pointer, Instruction user) {
        PointerOrigin pointerOrigin = known.get(pointer);
        if (pointerOrigin != null) {
            return pointerOrigin;
        }
        String name =
                switch (l.module.storageClass(pointer)) {
                    case SpvStorageClassPhysicalStorageBuffer -> "the memory behind a device address";
                    case SpvStorageClassWorkgroup -> "shared memory";
                    default -> "the buffer behind a variable pointer";
                };
        return new PointerOrigin(null, name, s.taints.join(s.shadows.of(pointer, user)));
    }

    void define(int pointer, PointerOrigin pointerOrigin) {
        known.put(pointer, pointerOrigin);
    }

    /** Zero for anything but a pointer that has a trail. */
    Value addressTaint(int id) {
        PointerOrigin pointerOrigin = known.get(id);
        return pointerOrigin == null ? b.i32(0) : pointerOrigin.taint;
    }

    void alias(int id, int original) {
        PointerOrigin pointerOrigin = known.get(original);
        if (pointerOrigin == null) {
            known.remove(id);
        } else {
            PointerOrigin copy = pointerOrigin.copy();
            copy.nonUniform |= l.decorations.isNonUniform(id);
            known.put(id, copy);
        }
    }

    /** Of a variable that has been lowered. */
    void declare(Instruction variable) {
        PointerOrigin pointerOrigin = new PointerOrigin(variable, name(variable), b.i32(0));
        known.put(variable.result, pointerOrigin);
        Pointer pointer = l.pointer(variable.result);
        if (ShaderResource.is(variable)) {
            pointerOrigin.descriptor = DescriptorPointer.of(l, bindings, variable);
        } else if (pointer instanceof RegisterPointer) {
            int size = pointer.type.size();
            Variable[] taints = Shadows.variables(size, Type.I32);
            Variable[] unwritten = Shadows.variables(size, Type.BOOL);
            List<InterfaceSlot> inputs = variable.word(3) == SpvStorageClassInput
                    ? InterfaceSlot.of(l, variable, l.pointer(variable.result).type)
                    : null;
            for (int i = 0; i < size; i++) {
                b.set(taints[i], b.i32(0));
                b.set(
                        unwritten[i],
                        inputs != null ? isMissing(inputs.get(i % inputs.size())) : b.bool(variable.length == 4));
            }
            pointerOrigin.taints = RegisterPointer.of(l, pointer.type, taints);
            pointerOrigin.unwritten = RegisterPointer.of(l, pointer.type, unwritten);
            Variable[] both = Arrays.copyOf(taints, 2 * size);
            System.arraycopy(unwritten, 0, both, size, size);
            variables.put(variable.result, both);
        }
    }

    private Value isMissing(InterfaceSlot input) {
        if (input.builtIn() >= 0) {
            return b.bool(false);
        }
        return l.stage == Stage.VERTEX
                ? s.facts.has(DrawFacts.MISSING_ATTRIBUTES, input.location())
                : s.facts.has(DrawFacts.MISSING_VARYINGS, Outputs.vertexWord(input));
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
                    : type.opcode == SpvOpTypeSampler ? "sampler " : "image ";
            return noun + name + " (set " + resource.set() + ", binding " + resource.binding() + ")";
        }
        int location = l.decorations.get(variable.result, SpvDecorationLocation);
        String located = location < 0 ? name : name + " (location " + location + ")";
        return switch (variable.word(3)) {
            case SpvStorageClassInput -> "input " + located;
            case SpvStorageClassOutput -> "output " + located;
            case SpvStorageClassWorkgroup -> "shared variable " + name;
            case SpvStorageClassPushConstant -> "push constants " + name;
            default -> "variable " + name;
        };
    }

    /** Of an access chain that has been lowered. */
    void chain(Instruction chain) {
        PointerOrigin pointerOrigin = of(chain.word(3), chain).copy();
        pointerOrigin.nonUniform |= l.decorations.isNonUniform(chain.result);
        DataType type = l.pointer(chain.word(3)).type;
        if (chain.opcode == SpvOpPtrAccessChain
                && l.module.storageClass(chain.word(3)) == SpvStorageClassPhysicalStorageBuffer) {
            // The address moves on, and only where it ends counts.
            pointerOrigin.indices.clear();
            pointerOrigin.unbounded = null;
        }
        for (int word = 4; word < chain.length; word++) {
            int id = chain.word(word);
            pointerOrigin.taint = s.taints.join(pointerOrigin.taint, s.shadows.of(id, chain)[0]);
            if (word > 4 || chain.opcode != SpvOpPtrAccessChain) {
                int member = type.kind == Kind.STRUCT ? (int) l.constant(id) : 0;
                if (type.kind == Kind.STRUCT) {
                    pointerOrigin.taints = pointerOrigin.taints == null ? null : pointerOrigin.taints.member(member);
                    pointerOrigin.unwritten =
                            pointerOrigin.unwritten == null ? null : pointerOrigin.unwritten.member(member);
                } else {
                    index(pointerOrigin, type, id);
                }
                type = type.part(member);
            }
        }
        known.put(chain.result, pointerOrigin);
    }

    private void index(PointerOrigin pointerOrigin, DataType array, int id) {
        Value index = l.scalar(id, Kind.INTEGER);
        MessageValue shown = new MessageValue(index, l.typeOf(id).isSigned());
        pointerOrigin.taints = pointerOrigin.taints == null ? null : pointerOrigin.taints.element(index);
        pointerOrigin.unwritten = pointerOrigin.unwritten == null ? null : pointerOrigin.unwritten.element(index);
        if (pointerOrigin.descriptor != null && pointerOrigin.descriptor.type.kind == Kind.ARRAY) {
            pointerOrigin.descriptor = pointerOrigin.descriptor.at(index);
            pointerOrigin.element = shown;
            pointerOrigin.nonUniform |= l.decorations.isNonUniform(id);
        } else if (array.isRuntimeArray()) {
            pointerOrigin.unbounded = shown;
            pointerOrigin.stride = Math.clamp(l.decorations.get(array.id(), SpvDecorationArrayStride), 1, Place.FAR);
        } else {
            pointerOrigin.indices.add(new PointerOrigin.Index(shown, array.length));
        }
    }

    /** Reports an index past its array, in the lanes that meet a condition. Returns those of them that have none. */
    Value checkIndices(Instruction at, String verb, PointerOrigin pointerOrigin, Value when) {
        Value sound = when;
        for (PointerOrigin.Index index : pointerOrigin.indices) {
            Value value = index.value().value();
            Value outside = b.ule(b.constant(value.type, index.length()), value);
            s.outOfBounds(
                    at,
                    pointerOrigin.name,
                    b.and(sound, outside),
                    verb + " " + pointerOrigin.name + " has index ",
                    index.value(),
                    ", where the length is " + index.length());
            sound = b.and(sound, b.not(outside));
        }
        return sound;
    }

    /**
     * Reports a descriptor that is not there, or that is chosen in a way that Vulkan forbids. Returns the lanes that have
     * a live one.
     *
     * @param record the address in the descriptor
     * @param isStale whether the record there has been cleared
     */
    Value checkDescriptor(Instruction at, String verb, PointerOrigin pointerOrigin, Value record, Value isStale) {
        DescriptorPointer descriptor = pointerOrigin.descriptor;
        Value isNull = b.eq(record, b.i64(0));
        if (descriptor == null) {
            return b.not(isNull);
        }
        MessageTemplate subject = pointerOrigin.element == null
                ? new MessageTemplate(verb + " " + pointerOrigin.name)
                : new MessageTemplate(verb + " element ", pointerOrigin.element, " of " + pointerOrigin.name);
        if (pointerOrigin.element != null && !pointerOrigin.nonUniform) {
            s.convergence.descriptorIndex(at, pointerOrigin.name, descriptor.index, uniformLanes());
        }
        Value count = descriptor.available();
        Value exists = b.ult(descriptor.index, count);
        Value none = b.eq(count, b.i32(0));
        s.outOfBounds(at, pointerOrigin.name, none, subject, " finds no such binding in the layout and the bound sets");
        s.outOfBounds(
                at,
                pointerOrigin.name,
                b.and(b.not(exists), b.not(none)),
                subject,
                " is outside its ",
                MessageValue.unsigned(count),
                " descriptors");
        Value unwritten = s.robustness.nullDescriptors() ? b.bool(false) : b.and(exists, isNull);
        s.outOfBounds(
                at,
                pointerOrigin.name,
                unwritten,
                subject,
                " goes through a descriptor that is null or was never written");
        s.outOfBounds(
                at,
                pointerOrigin.name,
                b.and(b.not(isNull), isStale),
                subject,
                " goes through a stale descriptor: its object or memory is gone");
        return b.not(b.or(isNull, isStale));
    }

    /** The lanes that must agree on a descriptor. A shader that knows of subgroups may choose one for each. */
    private int uniformLanes() {
        if (l.analysis.properties().has(ShaderProperty.USES_SUBGROUPS)) {
            return l.subgroupSize;
        }
        return l.stage == Stage.COMPUTE
                ? BatchLayout.padded(l.storage().batch.workgroup(), l.subgroupSize)
                : RegisterFile.MAX_LANES;
    }
}
