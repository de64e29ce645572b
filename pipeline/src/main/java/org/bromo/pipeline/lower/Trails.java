package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bromo.pipeline.analysis.Resource;
import org.bromo.pipeline.check.Facts;
import org.bromo.pipeline.check.Phrase;
import org.bromo.pipeline.check.Shown;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.records.Bindings;
import org.bromo.pipeline.run.Frame;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.Stage;

/** Follows each pointer from its variable through access chains, and checks its indices and its descriptor. */
final class Trails {
    private final Sanitizer s;
    private final Lowering l;
    private final Builder b;
    private final Bindings bindings;
    private final Map<Integer, Trail> known = new HashMap<>();
    private final Map<Integer, Variable[]> variables = new HashMap<>();

    Trails(Sanitizer s, Bindings bindings) {
        this.s = s;
        this.bindings = bindings;
        l = s.l;
        b = l.b;
    }

    Trail of(int pointer, Instruction user) {
        Trail trail = known.get(pointer);
        if (trail != null) {
            return trail;
        }
        String name =
                switch (l.module.storageClass(pointer)) {
                    case SpvStorageClassPhysicalStorageBuffer -> "the memory behind a device address";
                    case SpvStorageClassWorkgroup -> "shared memory";
                    default -> "the buffer behind a variable pointer";
                };
        return new Trail(null, name, s.taints.join(s.shadows.of(pointer, user)));
    }

    void define(int pointer, Trail trail) {
        known.put(pointer, trail);
    }

    /** Zero for anything but a pointer that has a trail. */
    Value addressTaint(int id) {
        Trail trail = known.get(id);
        return trail == null ? b.i32(0) : trail.taint;
    }

    void alias(int id, int original) {
        Trail trail = known.get(original);
        if (trail == null) {
            known.remove(id);
        } else {
            Trail copy = trail.copy();
            copy.nonUniform |= l.decorations.isNonUniform(id);
            known.put(id, copy);
        }
    }

    /** Of a variable that has been lowered. */
    void declare(Instruction variable) {
        Trail trail = new Trail(variable, name(variable), b.i32(0));
        known.put(variable.result, trail);
        Pointer pointer = l.pointer(variable.result);
        if (Resource.is(variable)) {
            trail.descriptor = DescriptorPointer.of(l, bindings, variable);
        } else if (pointer instanceof RegisterPointer) {
            int size = pointer.type.size();
            Variable[] taints = Shadows.variables(size, Type.I32);
            Variable[] unwritten = Shadows.variables(size, Type.BOOL);
            List<Slot> inputs = variable.word(3) == SpvStorageClassInput
                    ? Slot.of(l, variable, l.pointer(variable.result).type)
                    : null;
            for (int i = 0; i < size; i++) {
                b.set(taints[i], b.i32(0));
                b.set(
                        unwritten[i],
                        inputs != null ? isMissing(inputs.get(i % inputs.size())) : b.bool(variable.length == 4));
            }
            trail.taints = RegisterPointer.of(l, pointer.type, taints);
            trail.unwritten = RegisterPointer.of(l, pointer.type, unwritten);
            Variable[] both = Arrays.copyOf(taints, 2 * size);
            System.arraycopy(unwritten, 0, both, size, size);
            variables.put(variable.result, both);
        }
    }

    private Value isMissing(Slot input) {
        if (input.builtIn() >= 0) {
            return b.bool(false);
        }
        return l.stage == Stage.VERTEX
                ? s.facts.has(Facts.MISSING_ATTRIBUTES, input.location())
                : s.facts.has(Facts.MISSING_VARYINGS, Outputs.vertexWord(input));
    }

    void retire(Instruction variable) {
        RegisterPointer.retire(variables.remove(variable.result));
    }

    private String name(Instruction variable) {
        Instruction type = l.module.elementType(variable);
        String given = l.module.name(variable.result);
        given = given.isEmpty() ? l.module.name(type.result) : given;
        String name = given.isEmpty() ? "%" + variable.result : "'" + given + "'";
        if (Resource.is(variable)) {
            Resource resource = Resource.of(l.module, variable);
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
        Trail trail = of(chain.word(3), chain).copy();
        trail.nonUniform |= l.decorations.isNonUniform(chain.result);
        DataType type = l.pointer(chain.word(3)).type;
        if (chain.opcode == SpvOpPtrAccessChain
                && l.module.storageClass(chain.word(3)) == SpvStorageClassPhysicalStorageBuffer) {
            // The address moves on, and only where it ends counts.
            trail.indices.clear();
            trail.unbounded = null;
        }
        for (int word = 4; word < chain.length; word++) {
            int id = chain.word(word);
            trail.taint = s.taints.join(trail.taint, s.shadows.of(id, chain)[0]);
            if (word > 4 || chain.opcode != SpvOpPtrAccessChain) {
                int member = type.kind == Kind.STRUCT ? (int) l.constant(id) : 0;
                if (type.kind == Kind.STRUCT) {
                    trail.taints = trail.taints == null ? null : trail.taints.member(member);
                    trail.unwritten = trail.unwritten == null ? null : trail.unwritten.member(member);
                } else {
                    index(trail, type, id);
                }
                type = type.part(member);
            }
        }
        known.put(chain.result, trail);
    }

    private void index(Trail trail, DataType array, int id) {
        Value index = l.scalar(id, Kind.INTEGER);
        Shown shown = new Shown(index, l.typeOf(id).isSigned());
        trail.taints = trail.taints == null ? null : trail.taints.element(index);
        trail.unwritten = trail.unwritten == null ? null : trail.unwritten.element(index);
        if (trail.descriptor != null && trail.descriptor.type.kind == Kind.ARRAY) {
            trail.descriptor = trail.descriptor.at(index);
            trail.element = shown;
            trail.nonUniform |= l.decorations.isNonUniform(id);
        } else if (array.isRuntimeArray()) {
            trail.unbounded = shown;
            trail.stride = Math.clamp(l.decorations.get(array.id(), SpvDecorationArrayStride), 1, Place.FAR);
        } else {
            trail.indices.add(new Trail.Index(shown, array.length));
        }
    }

    /** Reports an index past its array, in the lanes that meet a condition. Returns those of them that have none. */
    Value checkIndices(Instruction at, String verb, Trail trail, Value when) {
        Value sound = when;
        for (Trail.Index index : trail.indices) {
            Value value = index.value().value();
            Value outside = b.ule(b.constant(value.type, index.length()), value);
            s.outOfBounds(
                    at,
                    trail.name,
                    b.and(sound, outside),
                    verb + " " + trail.name + " has index ",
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
    Value checkDescriptor(Instruction at, String verb, Trail trail, Value record, Value isStale) {
        DescriptorPointer descriptor = trail.descriptor;
        Value isNull = b.eq(record, b.i64(0));
        if (descriptor == null) {
            return b.not(isNull);
        }
        Phrase subject = trail.element == null
                ? new Phrase(verb + " " + trail.name)
                : new Phrase(verb + " element ", trail.element, " of " + trail.name);
        if (trail.element != null && !trail.nonUniform) {
            s.convergence.descriptorIndex(at, trail.name, descriptor.index, uniformLanes());
        }
        Value count = descriptor.available();
        Value exists = b.ult(descriptor.index, count);
        Value none = b.eq(count, b.i32(0));
        s.outOfBounds(at, trail.name, none, subject, " finds no such binding in the layout and the bound sets");
        s.outOfBounds(
                at,
                trail.name,
                b.and(b.not(exists), b.not(none)),
                subject,
                " is outside its ",
                Shown.unsigned(count),
                " descriptors");
        Value unwritten = s.robustness.nullDescriptors() ? b.bool(false) : b.and(exists, isNull);
        s.outOfBounds(
                at, trail.name, unwritten, subject, " goes through a descriptor that is null or was never written");
        s.outOfBounds(
                at,
                trail.name,
                b.and(b.not(isNull), isStale),
                subject,
                " goes through a stale descriptor: its object or memory is gone");
        return b.not(b.or(isNull, isStale));
    }

    /** The lanes that must agree on a descriptor. A shader that knows of subgroups may choose one for each. */
    private int uniformLanes() {
        if (l.analysis.properties().usesSubgroups()) {
            return l.subgroupSize;
        }
        return l.stage == Stage.COMPUTE ? Batch.padded(l.storage().batch.workgroup(), l.subgroupSize) : Frame.MAX_LANES;
    }
}
