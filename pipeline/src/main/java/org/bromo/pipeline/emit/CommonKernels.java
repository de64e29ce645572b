package org.bromo.pipeline.emit;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.jdk.Cpu;
import org.bromo.pipeline.jdk.VectorCode;

/**
 * The kernels that the build puts in the driver's jar, and so in its AOT cache. Writing, defining and verifying one at
 * run time takes as long as C2 needs for it.
 */
public final class CommonKernels {
    /** Each row names an operation and its signature (see {@link Kernel#LETTERS}), with the most widely used first. */
    private static final String[] ROWS = {
        "SHL_IIi", "AND_IIi", "SELECT_FIFf", "OR_III", "MIN_IIi", "LT_IfF", "BITCAST_IF", "MUL_FFf",
        "ADD_FFf", "FMA_FFff", "FMA_FFFF", "ADD_IIi", "SUB_FfF", "MUL_FFF", "FMA_FFfF", "BITCAST_FI",
        "AND_III", "COPY_Ff", "CONVERT_FI", "ADD_III", "SHR_IIi", "MAX_IIi", "SQRT_FF", "SAR_IIi",
        "UMIN_IIi", "MUL_IIi", "ADD_FFF", "XOR_IIi", "DIV_FFf", "SUB_FFf", "SELECT_IIII", "SELECT_FIFF",
        "XOR_III", "SUB_III", "ABS_FF", "MUL_III", "SUB_IiI", "MAX_III", "COPY_II", "EQ_IFF",
        "SUB_FFF", "DIV_FfF", "EQ_IIi", "FMA_FFFf", "MIN_III", "SHR_IiI", "LT_IFf", "LE_III",
        "SELECT_IIIi", "COPY_FF", "NE_IIi", "LT_III", "COPY_Ii", "ULE_IIi", "SELECT_FIfF", "NEG_FF",
        "QUAD_SWIZZLE_FFi", "QUAD_SWIZZLE_IIi", "NE_III", "LT_IFF", "OR_IIi", "SHL_IiI", "LT_IiI", "FMA_FffF",
        "NE_IFF", "SELECT_FIff", "CONVERT_IF", "DIV_FFF", "ULT_IIi", "ABS_II", "LT_IIi", "LE_IFf",
        "LE_IfF", "ULT_III", "SELECT_IIii", "SELECT_FiFF", "NEG_II", "SUB_IIi", "UMIN_III", "UMAX_III",
        "UMAX_IIi", "SHL_III", "SHR_III", "SAR_III", "EQ_III", "EQ_IFf", "NE_IFf", "LE_IIi",
        "LE_IiI", "LE_IFF", "ULT_IiI", "ULE_III", "ULE_IiI", "SELECT_IIiI", "SELECT_IiII",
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
            String name = Jvm.KERNELS.concat(row);
            byte[] file = KernelEmitter.vectorKernel(
                    name, op(row), signature(row), VectorCode.CPU_LANES, /* unrolls= */ false);
            files.put(name.concat(".class"), file);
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
