package org.bromo.pipeline.jdk;

import java.util.List;
import jdk.internal.misc.VM;
import jdk.internal.vm.vector.VectorSupport;

/** The features of the processor that the JVM may use. Flags such as {@code -XX:UseAVX} narrow them. */
public final class Cpu {
    private static final List<String> FEATURES =
            List.of(VectorSupport.getCPUFeatures().replace(" ", "").split(","));

    /**
     * Whether the CPU has a fused multiply-add. Without the instruction, {@code Math.fma} computes in
     * {@code BigDecimal}.
     */
    public static final boolean HAS_FMA = hasFma();

    /** The lanes of the widest vector of ints, from 4 to 16. Before AVX2 only floats are wider, and most loops need both. */
    public static final int VECTOR_LANES = Math.clamp(VectorSupport.getMaxLaneCount(int.class), 4, 16);

    /** Whether a vector holds at least four lanes of 64 bits. Such a CPU can also count and reverse bits in vectors. */
    public static final boolean HAS_WIDE_VECTORS = VECTOR_LANES >= 8;

    /** Whether one instruction permutes the bytes of vectors of 16 ints. */
    public static final boolean PERMUTES_BYTES = VECTOR_LANES == 16 && FEATURES.contains("avx512_vbmi");

    private Cpu() {}

    private static boolean hasFma() {
        // The JVM still lists the feature after -XX:-UseFMA, so the flags must be read too.
        String[] flags = VM.getRuntimeArguments();
        if (flags != null
                && List.of(flags).lastIndexOf("-XX:-UseFMA") > List.of(flags).lastIndexOf("-XX:+UseFMA")) {
            return false;
        }
        if (!System.getProperty("os.arch").equals("amd64")) {
            return true;
        }
        return FEATURES.contains("fma") && FEATURES.contains("avx");
    }
}
