package org.bromo.pipeline.emit;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.jdk.Bytecode;
import org.bromo.pipeline.jdk.Cpu;
import org.bromo.pipeline.jdk.VectorCode;

/**
 * The kernels that the build puts in the driver's jar, and so in its AOT cache. Writing, defining and verifying one at
 * run time takes as long as C2 needs for it.
 */
public final class CommonKernels {
    /** Each row names an operation and its signature (see {@link Kernel#LETTERS}), with the most widely used first. */
    private static final String[] ROWS = {
        "SHL_IIi", "SELECT_FIFf", "OR_III", "MIN_IIi", "LT_IfF", "BITCAST_IF", "AND_IIi", "MUL_FFf",
        "COPY_FF", "FMA_FFff", "FMA_FFfF", "FMA_FFFF", "DIV_FFf", "COPY_II", "BITCAST_FI", "ADD_IIi",
        "ADD_FFf", "SUB_FfF", "SUB_FFf", "MUL_FFF", "FMA_FFFf", "COPY_Ff", "AND_III", "ADD_III",
        "SQRT_FF", "SHR_IIi", "SELECT_IIII", "SELECT_FIFF", "SAR_IIi", "MAX_IIi", "EQ_IFF", "CONVERT_FI",
        "XOR_III", "UMIN_IIi", "SUB_III", "SUB_FFF", "NEG_FF", "MUL_IIi", "DIV_FfF", "ADD_FFF",
        "ABS_FF", "ABS_II", "NEG_II", "COPY_Ii", "CONVERT_IF", "DIV_FFF", "FMA_FffF", "MUL_III",
        "SUB_IIi", "SUB_IiI", "MIN_III", "MAX_III", "UMIN_III", "UMAX_III", "UMAX_IIi", "OR_IIi",
        "XOR_IIi", "SHL_III", "SHL_IiI", "SHR_III", "SHR_IiI", "SAR_III", "QUAD_SWIZZLE_FFi", "QUAD_SWIZZLE_IIi",
        "EQ_III", "EQ_IIi", "EQ_IFf", "NE_III", "NE_IIi", "NE_IFF", "NE_IFf", "LT_III",
        "LT_IIi", "LT_IiI", "LT_IFF", "LT_IFf", "LE_III", "LE_IIi", "LE_IiI", "LE_IFF",
        "LE_IFf", "LE_IfF", "ULT_III", "ULT_IIi", "ULT_IiI", "ULE_III", "ULE_IIi", "ULE_IiI",
        "SELECT_IIIi", "SELECT_IIiI", "SELECT_IIii", "SELECT_FIfF", "SELECT_FIff", "SELECT_IiII", "SELECT_FiFF",
    };

    /**
     * The rows that the build has put in the jar. The set is empty when the classes do not come from the driver's jar.
     */
    private static final Set<String> BUILT = exists(ROWS[0]) ? Set.of(ROWS) : Set.of();

    private CommonKernels() {}

    /** Returns the kernels' class files, by their names in a jar. The build calls this method by reflection. */
    public static Map<String, byte[]> classFiles() {
        Map<String, byte[]> files = new TreeMap<>();
        for (String row : ROWS) {
            byte[] file = KernelEmitter.vectorKernel(op(row), signature(row), VectorCode.CPU_LANES);
            files.put(Bytecode.join(Jvm.KERNELS, row, ".class"), file);
        }
        return files;
    }

    static boolean isBuilt(String className) {
        return BUILT.contains(className.substring(Jvm.KERNELS.length()));
    }

    /** Has C2 compile the kernel in one row. Returns false in a JVM that does not compile it at once. */
    public static boolean compile(int rank, int lanes) {
        Op op = op(ROWS[rank]);
        return (op == Op.FMA && !Cpu.HAS_FMA)
                || Kernel.vectorKernel(op, signature(ROWS[rank]), lanes).promoteNow();
    }

    private static Op op(String row) {
        return Op.valueOf(row.substring(0, row.lastIndexOf('_')));
    }

    private static char[] signature(String row) {
        return row.substring(row.lastIndexOf('_') + 1).toCharArray();
    }

    private static boolean exists(String row) {
        try {
            Class.forName(Jvm.KERNELS.replace('/', '.').concat(row), false, CommonKernels.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }
}
