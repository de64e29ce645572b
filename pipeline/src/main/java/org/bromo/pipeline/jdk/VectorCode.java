package org.bromo.pipeline.jdk;

import jdk.internal.vm.vector.VectorSupport;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Writes Vector API operations as calls to the intrinsics that its methods end in. C2 then has no layers of library
 * code to inline: it compiles a loop in under half the time, and no inlining limit can make it box a vector. Each call
 * names an {@link IntrinsicFallback}, which does the operation through the public API until C2 has compiled the loop.
 */
public final class VectorCode {
    /** Stands for the lanes of the CPU's own vectors. Code for this width suits any CPU, so the build can write it. */
    public static final int CPU_LANES = -1;

    private static final String SUPPORT = "jdk/internal/vm/vector/VectorSupport";
    private static final String FALLBACK = "org/bromo/pipeline/jdk/IntrinsicFallback";
    private static final String VECTOR_CLASSES = "org/bromo/pipeline/jdk/VectorClasses";

    private static final String OBJECT = "Ljava/lang/Object;";
    private static final String CLASS = "Ljava/lang/Class;";
    private static final String NESTED = "L" + SUPPORT + "$";
    private static final String PAYLOAD = NESTED + "VectorPayload;";
    private static final String VECTOR = NESTED + "Vector;";
    private static final String MASK = NESTED + "VectorMask;";
    private static final String SPECIES = NESTED + "VectorSpecies;";
    private static final String TYPED = CLASS + CLASS + CLASS + "I";
    private static final String ADDRESSED = "(" + CLASS + CLASS + "I" + OBJECT + "JZ";

    /** The names and the descriptors of the lanewise intrinsics, indexed by the number of operands less one. */
    private static final String[] LANEWISE_NAMES = {"unaryOp", "binaryOp", "ternaryOp"};

    private static final String[] LANEWISE = {
        "(I" + TYPED + VECTOR + MASK + NESTED + "UnaryOperation;)" + VECTOR,
        "(I" + TYPED + PAYLOAD + PAYLOAD + MASK + NESTED + "BinaryOperation;)" + PAYLOAD,
        "(I" + TYPED + VECTOR + VECTOR + VECTOR + MASK + NESTED + "TernaryOperation;)" + VECTOR
    };

    private final MethodVisitor code;
    private final int lanes;
    private final String shape;
    private final String wideShape;
    private final int scalar;
    private int locals;

    /** A JVM local that holds a vector or a mask. */
    public record Local(VectorKind kind, int index) {}

    public VectorCode(MethodVisitor code, int lanes, int firstFreeLocal) {
        this.code = code;
        this.lanes = lanes;
        shape = lanes == CPU_LANES
                ? VECTOR_CLASSES + "$OfCpu"
                : Bytecode.join(VECTOR_CLASSES, "$Bits", Integer.toString(32 * lanes));
        wideShape = Bytecode.join(VECTOR_CLASSES, "$Wide", Integer.toString(64 * lanes));
        locals = firstFreeLocal;
        scalar = newWideLocal();
    }

    /** Returns a local that can hold a long or a double. */
    public int newWideLocal() {
        locals += 2;
        return locals - 2;
    }

    public int newLocal() {
        return locals++;
    }

    /** Lets C2 see that the array on the stack is on the heap; an intrinsic's base may otherwise be null. */
    public void requireNonNull() {
        code.visitInsn(Opcodes.DUP);
        code.visitInsn(Opcodes.ARRAYLENGTH);
        code.visitInsn(Opcodes.POP);
    }

    /**
     * Loads a vector from an array, whose local and index's local are given. No index is checked, since every register
     * has room for all lanes.
     *
     * @param ahead how many vectors after the index the load begins
     */
    public Local load(VectorKind kind, int array, int index, int ahead) {
        address(kind, array, index, ahead);
        container(array, index, ahead);
        species(kind);
        fallback("MOVE");
        return result(kind, "load", ADDRESSED + OBJECT + "J" + SPECIES + NESTED + "LoadOperation;)" + PAYLOAD);
    }

    public void store(int array, int index, int ahead, Local value) {
        address(value.kind, array, index, ahead);
        push(value);
        container(array, index, ahead);
        fallback("MOVE");
        Bytecode.callStatic(
                code, SUPPORT, "store", ADDRESSED + PAYLOAD + OBJECT + "J" + NESTED + "StoreVectorOperation;)V");
    }

    private void address(VectorKind kind, int array, int index, int ahead) {
        shape(kind);
        container(array, index, ahead);
        code.visitInsn(kind.isWide() ? Opcodes.ICONST_3 : Opcodes.ICONST_2);
        code.visitInsn(Opcodes.LSHL);
        String header = kind.isWide() ? "ARRAY_LONG_BASE_OFFSET" : "ARRAY_INT_BASE_OFFSET";
        code.visitFieldInsn(Opcodes.GETSTATIC, "jdk/internal/misc/Unsafe", header, "J");
        code.visitInsn(Opcodes.LADD);
        code.visitInsn(Opcodes.ICONST_0);
    }

    private void container(int array, int index, int ahead) {
        code.visitVarInsn(Opcodes.ALOAD, array);
        code.visitVarInsn(Opcodes.ILOAD, index);
        code.visitInsn(Opcodes.I2L);
        if (ahead != 0) {
            // As a sum of longs, this becomes an instruction's displacement.
            pushLanes();
            Bytecode.push(code, ahead);
            code.visitInsn(Opcodes.IMUL);
            code.visitInsn(Opcodes.I2L);
            code.visitInsn(Opcodes.LADD);
        }
    }

    /** Broadcasts the bits that are on the stack to all lanes. They are an int, or a long if the kind is wide. */
    public Local broadcast(VectorKind kind) {
        if (!kind.isWide()) {
            code.visitInsn(Opcodes.I2L);
        }
        code.visitVarInsn(Opcodes.LSTORE, scalar);
        shape(kind);
        code.visitVarInsn(Opcodes.LLOAD, scalar);
        Bytecode.push(code, VectorSupport.MODE_BROADCAST);
        species(kind);
        fallback("MOVE");
        return result(
                kind,
                "fromBitsCoerced",
                "(" + CLASS + CLASS + "IJI" + SPECIES + NESTED + "FromBitsCoercedOperation;)" + PAYLOAD);
    }

    public Local lanewise(Intrinsic op, Local... operands) {
        VectorKind kind = operands[0].kind;
        Bytecode.push(code, op.number);
        typed(kind);
        push(operands);
        code.visitInsn(Opcodes.ACONST_NULL);
        fallback(op.name());
        return result(kind, LANEWISE_NAMES[operands.length - 1], LANEWISE[operands.length - 1]);
    }

    /** Shifts all lanes by the count that is on the stack. */
    public Local shift(Intrinsic op, Local shifted) {
        code.visitVarInsn(Opcodes.ISTORE, scalar);
        Bytecode.push(code, op.number);
        typed(shifted.kind);
        push(shifted);
        code.visitVarInsn(Opcodes.ILOAD, scalar);
        code.visitInsn(Opcodes.ACONST_NULL);
        fallback(op.name());
        return result(
                shifted.kind,
                "broadcastInt",
                "(I" + TYPED + VECTOR + "I" + MASK + NESTED + "VectorBroadcastIntOp;)" + VECTOR);
    }

    public Local compare(Intrinsic op, Local a, Local b) {
        Bytecode.push(code, op.number);
        typed(a.kind);
        push(a, b);
        code.visitInsn(Opcodes.ACONST_NULL);
        fallback(op.name());
        return result(
                a.kind.mask(), "compare", "(I" + TYPED + VECTOR + VECTOR + MASK + NESTED + "VectorCompareOp;)" + MASK);
    }

    public Local blend(Local ifFalse, Local ifTrue, Local mask) {
        typed(ifFalse.kind);
        push(ifFalse, ifTrue, mask);
        fallback("MOVE");
        return result(
                ifFalse.kind, "blend", "(" + TYPED + VECTOR + VECTOR + MASK + NESTED + "VectorBlendOp;)" + VECTOR);
    }

    /** Pushes a long with a bit for each lane of a mask. */
    public void bits(Local mask) {
        Bytecode.push(code, VectorSupport.VECTOR_OP_MASK_TOLONG);
        shape(mask.kind);
        push(mask);
        fallback("MOVE");
        Bytecode.callStatic(
                code, SUPPORT, "maskReductionCoerced", "(I" + CLASS + CLASS + "I" + MASK + NESTED + "VectorMaskOp;)J");
    }

    public Local convert(Intrinsic op, Local from, VectorKind to) {
        Bytecode.push(code, op.number);
        shape(from.kind);
        shape(to);
        push(from);
        species(to);
        fallback(op.name());
        String descriptor = "(I" + CLASS + CLASS + "I" + CLASS + CLASS + "I" + PAYLOAD + SPECIES + NESTED
                + "VectorConvertOp;)" + PAYLOAD;
        return result(to, "convert", descriptor);
    }

    /** Permutes a vector of ints by the lane numbers in an array. The index of the first number is on the stack. */
    public Local permute(Local from, int table) {
        code.visitVarInsn(Opcodes.ISTORE, scalar);
        Local sources = load(VectorKind.INTS, table, scalar, 0);
        typed(from.kind);
        push(sources, from);
        code.visitInsn(Opcodes.ACONST_NULL);
        fallback("SHUFFLE");
        return result(
                from.kind,
                "selectFromOp",
                "(" + TYPED + VECTOR + VECTOR + MASK + NESTED + "VectorSelectFromOp;)" + VECTOR);
    }

    /** Pushes a class, its element type and its length. */
    private void shape(VectorKind kind) {
        code.visitFieldInsn(Opcodes.GETSTATIC, classes(kind), kind.name(), CLASS);
        element(kind);
    }

    private String classes(VectorKind kind) {
        return kind.isWide() ? wideShape : shape;
    }

    /** Pushes a vector's class, its mask's class, its element type and its length. */
    private void typed(VectorKind kind) {
        code.visitFieldInsn(Opcodes.GETSTATIC, classes(kind), kind.name(), CLASS);
        code.visitFieldInsn(Opcodes.GETSTATIC, classes(kind), kind.mask().name(), CLASS);
        element(kind);
    }

    private void element(VectorKind kind) {
        code.visitFieldInsn(Opcodes.GETSTATIC, kind.boxName, "TYPE", CLASS);
        pushLanes();
    }

    public void pushLanes() {
        if (lanes == CPU_LANES) {
            code.visitFieldInsn(Opcodes.GETSTATIC, shape, "LANES", "I");
        } else {
            Bytecode.push(code, lanes);
        }
    }

    private void species(VectorKind kind) {
        code.visitFieldInsn(Opcodes.GETSTATIC, classes(kind), kind.speciesName, SPECIES);
    }

    private void fallback(String name) {
        code.visitFieldInsn(Opcodes.GETSTATIC, FALLBACK, name, "L" + FALLBACK + ";");
    }

    private void push(Local... values) {
        for (Local value : values) {
            code.visitVarInsn(Opcodes.ALOAD, value.index);
        }
    }

    private Local result(VectorKind kind, String intrinsic, String descriptor) {
        Bytecode.callStatic(code, SUPPORT, intrinsic, descriptor);
        code.visitTypeInsn(Opcodes.CHECKCAST, kind.className);
        Local local = new Local(kind, newLocal());
        code.visitVarInsn(Opcodes.ASTORE, local.index);
        return local;
    }
}
