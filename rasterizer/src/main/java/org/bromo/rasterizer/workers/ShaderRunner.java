package org.bromo.rasterizer.workers;

import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.runtime.Watchdog;
import org.bromo.pipeline.runtime.WrittenPages;
import org.bromo.pipeline.shader.Shader;

/** Runs shaders on one worker, with the private and shared memory that they need. */
public final class ShaderRunner {
    private static final PerWorker<ShaderRunner> RUNNERS = new PerWorker<>() {
        @Override
        protected ShaderRunner create(RegisterFile registers) {
            return new ShaderRunner(registers);
        }
    };

    private final RegisterFile registers;
    private final Arena scratch = new Arena();

    /** The size of the latest batch's shared and private memory together. */
    private int bytes;

    /** The private memory of shaders with large arrays, which is zero except in its written pages. */
    private final Arena arrays = new Arena();

    private ShaderRunner(RegisterFile registers) {
        this.registers = registers;
    }

    public static ShaderRunner of(RegisterFile registers) {
        return RUNNERS.get(registers);
    }

    /**
     * Runs a shader on the lanes that are active in the register file.
     *
     * @param workgroups how many workgroups are in the batch, or patches of a control shader, and else 0
     */
    public void run(Shader shader, long resources, int workgroups) {
        run(shader, resources, workgroups, Routine.NO_SERIES);
    }

    /** Runs one batch of a series, as {@link Routine#runInSeries} describes. */
    public void run(Shader shader, long resources, int workgroups, long series) {
        registers.watchdog.poll(shader.name(), Watchdog.NO_LOOP);
        registers.set(Ports.RESOURCES, resources);
        registers.set(Ports.TABLES, shader.tables());
        // Atomics on shared memory need its natural alignment.
        int sharedBytes = (shader.sharedBytes() * workgroups + 15) & -16;
        boolean large = shader.privateBytes() > WrittenPages.ZEROED_WHOLE
                && shader.checks().robustness() == null;
        bytes = sharedBytes + (large ? 0 : shader.privateBytes());
        if (bytes > 0) {
            scratch.reset();
            scratch.take(bytes);
            Native.fill(scratch.address(), bytes, (byte) 0);
            registers.set(Ports.SHARED_MEMORY, scratch.address());
            registers.set(Ports.PRIVATE_MEMORY, scratch.address() + sharedBytes);
        }
        if (large) {
            registers.set(Ports.PRIVATE_MEMORY, zeroedArrays(shader.privateBytes()));
        }
        shader.routine().runInSeries(registers, series);
    }

    private long zeroedArrays(int bytes) {
        int held = arrays.used();
        registers.scatter.privatePages.zero(arrays.address(), held);
        if (bytes > held) {
            arrays.take(bytes - held);
            Native.fill(arrays.address() + held, bytes - held, (byte) 0);
        }
        return arrays.address();
    }

    /** Returns the address of the latest batch's shared memory, which is valid until the next batch. */
    public long sharedMemory() {
        return scratch.address();
    }

    /** Returns the address of the sanitizer's shadow of that memory, given how many workgroups fill a batch. */
    public long sharedShadow(Shader shader, int workgroups) {
        return scratch.address() + bytes - (long) workgroups * shader.sharedBytes();
    }
}
