package org.bromo.rasterizer.workers;

import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.records.Ports;
import org.bromo.pipeline.run.Frame;
import org.bromo.pipeline.run.Watch;
import org.bromo.pipeline.shader.Shader;

/** Runs shaders on one worker, with the private and shared memory that they need. */
public final class ShaderRunner {
    private static final PerWorker<ShaderRunner> RUNNERS = new PerWorker<>() {
        @Override
        protected ShaderRunner create(Frame frame) {
            return new ShaderRunner(frame);
        }
    };

    private final Frame frame;
    private final Arena scratch = new Arena();

    private ShaderRunner(Frame frame) {
        this.frame = frame;
    }

    public static ShaderRunner of(Frame frame) {
        return RUNNERS.get(frame);
    }

    /**
     * Runs the frame's batch.
     *
     * @param workgroups how many are in the batch, or 0 outside compute
     */
    public void run(Shader shader, long resources, int workgroups) {
        frame.watch.poll(shader.name(), Watch.NO_LOOP);
        frame.set(Ports.RESOURCES, resources);
        frame.set(Ports.TABLES, shader.tables());
        // Atomics on shared memory need its natural alignment.
        int sharedBytes = (shader.sharedBytes() * workgroups + 15) & -16;
        int bytes = sharedBytes + shader.privateBytes();
        if (bytes > 0) {
            scratch.reset();
            scratch.take(bytes);
            Native.fill(scratch.address(), bytes, (byte) 0);
            frame.set(Ports.SHARED_MEMORY, scratch.address());
            frame.set(Ports.PRIVATE_MEMORY, scratch.address() + sharedBytes);
        }
        shader.routine().run(frame);
    }
}
