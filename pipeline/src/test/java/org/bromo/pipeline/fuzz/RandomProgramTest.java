package org.bromo.pipeline.fuzz;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.bromo.pipeline.fuzz.Tree.Region;
import org.bromo.pipeline.fuzz.Tree.Var;
import org.bromo.pipeline.host.Settings.Jit;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.runtime.JitTarget;
import org.bromo.pipeline.runtime.RegisterFile;
import org.junit.jupiter.api.Test;

/** Random programs, from the IR's builder on. */
class RandomProgramTest {
    private static final List<Integer> LANE_COUNTS = List.of(1, 7, 17, 33, 41, 63, 65, 100);

    @Test
    void bothFormsAgreeWithTheModelAtEveryWidth() {
        for (long seed : Campaign.seeds(150)) {
            Random random = Campaign.random(seed);
            int lanes =
                    seed % 100 == 0 ? RegisterFile.MAX_LANES - 1 : LANE_COUNTS.get(random.nextInt(LANE_COUNTS.size()));
            Batch batch = Batch.of(random, 1, lanes, Campaign.SUBGROUP_SIZES.get((int) (seed % 5)), seed % 4 == 0);
            Tree tree = new Generator(random, Generator.Dialect.IR, false).program(random.nextInt(5, 40));
            List<JitTarget> targets =
                    List.of(new JitTarget(Jit.KERNELS, 128), new JitTarget(Jit.FUSED, 128 << (seed % 3)));
            Campaign.check(seed, tree, batch, targets, program -> target -> {
                return run(program, batch, Routine.compile(IrWriter.write(program, batch), target));
            });
        }
    }

    private static Outcome run(Tree tree, Batch batch, Routine routine) {
        try (Buffers buffers = new Buffers(batch)) {
            RegisterFile registers = Campaign.dirtyFrame(batch.lanes());
            for (Region region : Region.values()) {
                registers.set(IrWriter.base(region), buffers.of(region).address());
            }
            for (int i = 0; i < batch.uniforms().length; i++) {
                registers.set(IrWriter.UNIFORMS.get(i), batch.uniforms()[i]);
            }
            int[] mask = new int[batch.lanes()];
            for (int lane = 0; lane < mask.length; lane++) {
                mask[lane] = batch.present()[lane] ? -1 : 0;
                registers.ints(IrWriter.INDEX)[lane] = batch.present()[lane] ? lane : ~lane;
            }
            registers.activate(batch.groupSize(), mask, 0);
            routine.run(registers);
            List<Var> interfaces = tree.main().interfaces();
            long[][] results = new long[interfaces.size()][batch.lanes()];
            for (int i = 0; i < results.length; i++) {
                Port port = IrWriter.output(i, interfaces.get(i));
                Arrays.setAll(
                        results[i],
                        at -> port.type().isWide()
                                ? registers.longs(port)[at]
                                : registers.ints(port)[at]);
            }
            return buffers.outcome(results);
        }
    }
}
