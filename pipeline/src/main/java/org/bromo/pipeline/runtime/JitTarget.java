package org.bromo.pipeline.runtime;

import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.jdk.Cpu;
import org.bromo.pipeline.jdk.VectorModule;

/**
 * The form and width in which a routine runs. No choice changes a result.
 *
 * @param vectorBits 128, 256 or 512, or 0 for the CPU's own width
 */
public record JitTarget(Settings.Jit jit, int vectorBits) {
    public static JitTarget current() {
        Settings settings = Settings.current();
        return new JitTarget(settings.jit(), settings.vectorBits());
    }

    /** Returns whether hot code becomes vector code. */
    public boolean promotes() {
        return jit == Settings.Jit.AUTO && VectorModule.isUsable();
    }

    /** Returns the lanes of one vector. */
    public int lanes() {
        return vectorBits == 0 ? Cpu.VECTOR_LANES : vectorBits / 32;
    }
}
