package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.Arrays;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvException;

/**
 * Builds composites and takes them apart (SPIR-V, "Composite Instructions"). A value is a row of scalars, so most of
 * this makes no IR operation.
 */
public final class Composites {
    private static final int UNDEFINED_COMPONENT = -1;

    private Composites() {}

    static Value[] construct(Lowering l, Instruction instruction) {
        DataType type = l.type(instruction.type);
        if (type.isCooperative()) {
            return replicate(l, instruction);
        }
        Value[] result = new Value[type.size()];
        int filled = 0;
        for (int word = 3; word < instruction.length && filled <= result.length; word++) {
            int id = instruction.word(word);
            Value[] part = type.kind == Kind.VECTOR ? l.scalars(id) : l.scalars(id, type.part(word - 3));
            if (filled + part.length <= result.length) {
                System.arraycopy(part, 0, result, filled, part.length);
            }
            filled += part.length;
        }
        if (filled != result.length) {
            throw SpirvException.malformed("the constituents do not fill type %" + instruction.type);
        }
        return result;
    }

    static Value[] replicate(Lowering l, Instruction instruction) {
        DataType type = l.type(instruction.type);
        Value[] part = l.scalars(instruction.operand(0), type.part(0));
        Value[] result = new Value[part.length == 0 ? 0 : type.size()];
        for (int i = 0; i < result.length; i++) {
            result[i] = part[i % part.length];
        }
        return result;
    }

    /** The part of a composite that an instruction's literal indices choose, with the index of its first scalar. */
    private record Part(DataType type, int first) {
        static Part of(DataType whole, Instruction instruction, int firstWord) {
            DataType type = whole;
            long first = 0;
            for (int word = firstWord; word < instruction.length; word++) {
                DataType part = type.part(instruction.word(word));
                first += type.firstScalar(instruction.word(word));
                type = part;
            }
            return new Part(type, (int) first);
        }

        Value[] replace(Value[] whole, Value[] with) {
            Value[] result = whole.clone();
            System.arraycopy(with, 0, result, first, type.size());
            return result;
        }
    }

    static Value[] extract(Lowering l, Instruction instruction) {
        return extract(l, instruction, l.scalars(instruction.composite()));
    }

    /** Extracts from any row of scalars that is laid out as the instruction's composite is. */
    public static Value[] extract(Lowering l, Instruction instruction, Value[] whole) {
        Part part = Part.of(l.typeOf(instruction.composite()), instruction, 4);
        l.type(instruction.type).accept(part.type);
        return Arrays.copyOfRange(whole, part.first, part.first + part.type.size());
    }

    static Value[] insert(Lowering l, Instruction instruction) {
        Value[] whole = l.scalars(instruction.composite(), l.type(instruction.type));
        Part part = Part.of(l.typeOf(instruction.composite()), instruction, 5);
        return part.replace(whole, l.scalars(instruction.insertedObject(), part.type));
    }

    /** Inserts with any rows of scalars that are laid out as the instruction's operands are. */
    public static Value[] insert(Lowering l, Instruction instruction, Value[] whole, Value[] inserted) {
        return Part.of(l.typeOf(instruction.composite()), instruction, 5).replace(whole, inserted);
    }

    static Value[] shuffle(Lowering l, Instruction instruction) {
        Type scalar = l.type(instruction.type).require(Kind.VECTOR).scalar();
        Value[] first = l.scalars(instruction.operand(0));
        Value[] second = l.scalars(instruction.operand(1));
        Value[] result = new Value[Math.max(instruction.length - 5, 0)];
        for (int i = 0; i < result.length; i++) {
            int component = instruction.word(5 + i);
            if (component == UNDEFINED_COMPONENT) {
                result[i] = l.b.undefined(scalar);
            } else if (component < 0 || component >= first.length + second.length) {
                throw SpirvException.malformed("the vectors have no component " + Integer.toUnsignedString(component));
            } else {
                result[i] = component < first.length ? first[component] : second[component - first.length];
            }
        }
        return result;
    }

    static Value[] extractDynamic(Lowering l, Instruction instruction) {
        l.typeOf(instruction.operand(0)).require(Kind.VECTOR);
        Value[] vector = l.scalars(instruction.operand(0));
        Value index = l.unsigned(instruction.operand(1));
        Value chosen = vector[vector.length - 1];
        for (int i = vector.length - 2; i >= 0; i--) {
            chosen = l.b.select(l.b.eq(index, l.b.i32(i)), vector[i], chosen);
        }
        return new Value[] {chosen};
    }

    static Value[] insertDynamic(Lowering l, Instruction instruction) {
        DataType type = l.type(instruction.type).require(Kind.VECTOR);
        Value[] result = l.scalars(instruction.operand(0), type).clone();
        Value component = l.scalars(instruction.operand(1), type.component())[0];
        Value index = l.unsigned(instruction.operand(2));
        for (int i = 0; i < result.length; i++) {
            result[i] = l.b.select(l.b.eq(index, l.b.i32(i)), component, result[i]);
        }
        return result;
    }

    static Value[] select(Lowering l, Instruction instruction) {
        DataType type = l.type(instruction.type);
        boolean each = l.typeOf(instruction.condition()).kind == Kind.VECTOR;
        Value[] condition = l.components(instruction.condition(), Kind.BOOL, each ? type.size() : 1);
        Value[] ifTrue = l.scalars(instruction.operand(1), type);
        Value[] ifFalse = l.scalars(instruction.operand(2), type);
        Value[] result = new Value[ifTrue.length];
        for (int i = 0; i < result.length; i++) {
            result[i] = l.b.select(condition[each ? i : 0], ifTrue[i], ifFalse[i]);
        }
        return result;
    }

    static Value[] reduce(Lowering l, Instruction instruction) {
        boolean all = instruction.opcode == SpvOpAll;
        Value result = l.b.bool(all);
        for (Value component : l.components(instruction.operand(0), Kind.BOOL)) {
            result = all ? l.b.and(result, component) : l.b.or(result, component);
        }
        return new Value[] {result};
    }
}
