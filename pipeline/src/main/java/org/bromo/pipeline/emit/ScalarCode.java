package org.bromo.pipeline.emit;

import java.util.Locale;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jdk.Bytecode;
import org.bromo.pipeline.jdk.Cpu;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Writes the JVM instructions of one arithmetic operation on scalars, for a uniform value or for one lane of a kernel.
 */
final class ScalarCode {
    /** Pushes an operand, in its own JVM type. */
    interface Source {
        void push(int operand);
    }

    private ScalarCode() {}

    /** Writes an operation, which leaves its result on the stack. */
    static void emit(MethodVisitor code, Op op, Type type, Type[] operands, Source source) {
        Type from = operands[0];
        boolean keepsSign = from.isFloat() == type.isFloat() && type != Type.I64;
        int instruction = instruction(op == Op.UCONVERT && keepsSign ? Op.CONVERT : op, type, from);
        StringBuilder descriptor = new StringBuilder("(");
        for (int i = 0; i < operands.length; i++) {
            source.push(i);
            descriptor.append(Jvm.scalar(operands[i]));
        }
        if (instruction < 0) {
            descriptor.append(')').append(Jvm.scalar(type));
            Bytecode.callStatic(code, owner(op, from), methodName(op, type), descriptor.toString());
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

    /** Returns the class that has a static method for an operation without an instruction. */
    private static String owner(Op op, Type from) {
        return switch (op) {
            case ABS, MIN, MAX -> "java/lang/Math";
            case FMA -> Cpu.HAS_FMA || from.isWide() ? "java/lang/Math" : ClassNames.ARITHMETIC;
            default -> ClassNames.SCALAR_OPS;
        };
    }

    /** A method has its operation's name in lower case and without underscores. A conversion adds its result's type. */
    private static String methodName(Op op, Type type) {
        String name = op.name().replace("_", "").toLowerCase(Locale.ROOT);
        return op == Op.UCONVERT ? name.concat(type.name()) : name;
    }

    static Type[] operandTypes(Value value) {
        Type[] types = new Type[value.arity()];
        for (int i = 0; i < types.length; i++) {
            types[i] = value.operand(i).type;
        }
        return types;
    }
}
