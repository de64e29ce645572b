package org.bromo.pipeline.emit;

import java.util.Locale;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jdk.Bytecode;
import org.bromo.pipeline.jdk.Cpu;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Writes the JVM instructions of one arithmetic operation on scalars, for a uniform value or for one lane of a kernel.
 */
final class ScalarCode {
    private static final String OP_TYPE = "L" + ClassNames.OP + ";";
    private static final String TYPE_TYPE = "L" + ClassNames.TYPE + ";";

    /** Pushes an operand, in its own JVM type. */
    interface Source {
        void push(int operand);
    }

    private ScalarCode() {}

    /** Writes an operation, which leaves its result on the stack. */
    static void emit(MethodVisitor code, Op op, Type type, Type[] operands, Source source) {
        Type from = operands[0];
        if (op == Op.UCONVERT && from == Type.I32 && type != Type.I32) {
            source.push(0);
            Bytecode.callStatic(code, "java/lang/Integer", "toUnsignedLong", "(I)J");
            code.visitInsn(type.isFloat() ? instruction(Op.CONVERT, type, Type.I64) : Opcodes.NOP);
            return;
        }
        int instruction = instruction(op, type, from);
        String owner = instruction < 0 ? owner(op, from) : null;
        if (instruction < 0 && owner == null) {
            evaluate(code, op, type, operands, source);
            return;
        }
        StringBuilder descriptor = new StringBuilder("(");
        for (int i = 0; i < operands.length; i++) {
            source.push(i);
            descriptor.append(Jvm.scalar(operands[i]));
        }
        if (owner != null) {
            descriptor.append(')').append(Jvm.scalar(type));
            Bytecode.callStatic(
                    code, owner, op.name().replace("_", "").toLowerCase(Locale.ROOT), descriptor.toString());
        } else if (op == Op.BITCAST) {
            Jvm.toBits(code, from);
            Jvm.fromBits(code, type);
        } else if (instruction != Opcodes.NOP) {
            code.visitInsn(instruction);
        }
    }

    /** Returns the JVM instruction that does the operation, or -1 if there is none. */
    private static int instruction(Op op, Type type, Type from) {
        int kind = Jvm.kind(from);
        return switch (op) {
            case ADD -> Opcodes.IADD + kind;
            case SUB -> Opcodes.ISUB + kind;
            case MUL -> Opcodes.IMUL + kind;
            case DIV -> from.isFloat() ? Opcodes.IDIV + kind : -1;
            case NEG -> Opcodes.INEG + kind;
            case AND -> Opcodes.IAND + kind;
            case OR -> Opcodes.IOR + kind;
            case XOR -> Opcodes.IXOR + kind;
            case SHL -> Opcodes.ISHL + kind;
            case SHR -> Opcodes.IUSHR + kind;
            case SAR -> Opcodes.ISHR + kind;
            case CONVERT -> Opcodes.I2L + 3 * kind + Jvm.kind(type) - (Jvm.kind(type) > kind ? 1 : 0);
            case COPY, BITCAST -> Opcodes.NOP;
            default -> -1;
        };
    }

    /**
     * Returns the class that has a static method for the operation, or null. The method's name is the operation's, in
     * lower case and without underscores.
     */
    private static @Nullable String owner(Op op, Type from) {
        return switch (op) {
            case ABS, MIN, MAX -> "java/lang/Math";
            case FMA -> Cpu.HAS_FMA || from.isWide() ? "java/lang/Math" : ClassNames.ARITHMETIC;
            case SELECT, EQ, NE, LT, LE -> ClassNames.SCALAR_OPS;
            case ULT,
                    ULE,
                    UMIN,
                    UMAX,
                    DIV,
                    UDIV,
                    UREM,
                    SQRT,
                    BIT_COUNT,
                    LEADING_ZEROS,
                    REVERSE_BITS,
                    TO_HALF,
                    FROM_HALF -> from.isWide() ? null : ClassNames.SCALAR_OPS;
            case REM -> from == Type.I32 || from == Type.F64 ? ClassNames.SCALAR_OPS : null;
            default -> null;
        };
    }

    /** Writes a call of the IR's constant evaluator, which does the rare operations. */
    private static void evaluate(MethodVisitor code, Op op, Type type, Type[] operands, Source source) {
        code.visitFieldInsn(Opcodes.GETSTATIC, ClassNames.OP, op.name(), OP_TYPE);
        code.visitFieldInsn(Opcodes.GETSTATIC, ClassNames.TYPE, type.name(), TYPE_TYPE);
        code.visitFieldInsn(Opcodes.GETSTATIC, ClassNames.TYPE, operands[0].name(), TYPE_TYPE);
        for (int i = 0; i < 3; i++) {
            if (i < operands.length) {
                source.push(i);
                Jvm.toBits(code, operands[i]);
            } else {
                code.visitInsn(Opcodes.LCONST_0);
            }
        }
        Bytecode.callStatic(code, ClassNames.ARITHMETIC, "evaluate", "(" + OP_TYPE + TYPE_TYPE + TYPE_TYPE + "JJJ)J");
        Jvm.fromBits(code, type);
    }

    static Type[] operandTypes(Value value) {
        Type[] types = new Type[value.arity()];
        for (int i = 0; i < types.length; i++) {
            types[i] = value.operand(i).type;
        }
        return types;
    }
}
