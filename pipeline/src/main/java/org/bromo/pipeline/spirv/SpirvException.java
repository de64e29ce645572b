package org.bromo.pipeline.spirv;

import org.jspecify.annotations.Nullable;

/** A shader that cannot run. The message is one line that names the cause, after its place if it has one. */
public final class SpirvException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean unsupported;
    private final boolean located;

    private SpirvException(@Nullable String message, boolean unsupported, boolean located) {
        super(message);
        this.unsupported = unsupported;
        this.located = located;
    }

    /** The module breaks a rule of SPIR-V or Vulkan. */
    public static SpirvException malformed(String cause) {
        return new SpirvException("malformed SPIR-V: " + cause, false, false);
    }

    /** The module may be valid, but needs something that Bromo lacks, or exceeds one of its limits. */
    public static SpirvException unsupported(String what) {
        return new SpirvException("Bromo does not support " + what + "; see docs/shaders.md", true, false);
    }

    /** The module has an instruction that Bromo does not know, or cannot run where it stands. */
    public static SpirvException unsupportedOpcode(int opcode) {
        return unsupported("opcode " + Integer.toUnsignedString(opcode) + " in this place");
    }

    /** Names the place, unless a nearer one is named already. */
    SpirvException at(String place) {
        if (located) {
            return this;
        }
        SpirvException placed = new SpirvException(place + ": " + getMessage(), unsupported, true);
        placed.initCause(this);
        return placed;
    }

    public boolean isUnsupported() {
        return unsupported;
    }
}
