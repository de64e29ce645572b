package org.bromo.pipeline.abi;

/** The accesses and operations that a program has asked Vulkan to define, and that are therefore no findings. */
public record Robustness(int bits) {
    public static final Robustness NONE = new Robustness(0);

    /** What a feature can define. All but the last two are accesses out of bounds. */
    public enum Kind {
        STORAGE_BUFFERS,
        UNIFORM_BUFFERS,
        VERTEX_INPUTS,
        IMAGES,
        /** The robustness of buffers also covers loads and stores of cooperative matrices. */
        COOPERATIVE_MATRICES,
        NULL_DESCRIPTORS,
        /** A signed remainder may have negative operands. */
        NEGATIVE_REMAINDERS;

        @SuppressWarnings("EnumOrdinal")
        private int bit() {
            return 1 << ordinal();
        }
    }

    public boolean has(Kind kind) {
        return (bits & kind.bit()) != 0;
    }

    public Robustness with(Kind kind, boolean defined) {
        return new Robustness(defined ? bits | kind.bit() : bits & ~kind.bit());
    }
}
