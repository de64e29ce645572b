package org.bromo.pipeline.jit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.function.BooleanSupplier;
import org.bromo.pipeline.emit.Kernel;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.jdk.VectorModule;
import org.bromo.pipeline.passes.Programs;
import org.bromo.pipeline.runtime.JitTarget;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.runtime.VectorKernel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class TieredKernelTest {
    private static final int LANES = 4;
    private static final Port FROM = new Port("from", Type.I32, true, 1);
    private static final Port TO = new Port("to", Type.I32, true, 2);

    @Test
    @Timeout(120)
    void aKernelThatRoutinesKeepBusyIsUnrolledAndThenWritesTheSameLanes() throws InterruptedException {
        VectorModule.require();
        Builder builder = new Builder("test");
        VectorKernel simple = Kernel.vectorKernel(builder.neg(builder.input(FROM)), LANES);
        TieredKernel tiers = TieredKernel.of(simple);
        simple.promoteNow();
        await(simple::isPromoted);

        // This falls just short, so a routine's own calls must bring the rest.
        tiers.count(190_000_000);
        Routine routine = Routine.compile(
                Programs.program(b -> b.neg(b.input(Programs.X))), new JitTarget(Settings.Jit.AUTO, 32 * LANES));
        RegisterFile batch = new RegisterFile();
        batch.activate(RegisterFile.BATCH);
        for (int lanes = 0; lanes < 5_000_000; lanes += RegisterFile.BATCH) {
            routine.run(batch);
        }
        await(() -> tiers.best != simple);
        assertTrue(tiers.best.isPromoted());
        for (int end = LANES; end <= 12 * LANES; end += LANES) {
            RegisterFile registers = new RegisterFile();
            System.arraycopy(RegisterFile.LANE_INDICES, 0, registers.ints(FROM), 0, RegisterFile.BATCH);
            int[] results = registers.ints(TO);
            tiers.best.runVectors(registers, TO.number(), FROM.number(), 0, 0, LANES, end);
            for (int lane = 0; lane < RegisterFile.BATCH; lane++) {
                assertEquals(lane >= LANES && lane < end ? -lane : 0, results[lane]);
            }
        }
    }

    private static void await(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(10);
        }
    }
}
