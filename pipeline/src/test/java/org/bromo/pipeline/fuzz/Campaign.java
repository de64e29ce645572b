package org.bromo.pipeline.fuzz;

import static org.junit.jupiter.api.Assertions.fail;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.runtime.JitTarget;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.schedule.RegisterCounts;

/** Compares compiled programs with the model. Each program follows from its own seed alone. */
final class Campaign {
    static final List<Integer> SUBGROUP_SIZES = List.of(4, 8, 16, 32, 64);

    private static final int PROGRESS_EVERY = 500;
    private static final int DIRTY_REGISTERS = 48;
    private static final RegisterFile FRAME = new RegisterFile();

    /** Compiles a program, and returns what runs it for a target. */
    interface Compiler extends Function<Tree, Function<JitTarget, Outcome>> {}

    private Campaign() {}

    /** The system properties {@code bromo.fuzz.seed} and {@code bromo.fuzz.count} choose others. */
    static long[] seeds(int usualCount) {
        long first = Long.getLong("bromo.fuzz.seed", 1);
        return LongStream.range(first, first + Integer.getInteger("bromo.fuzz.count", usualCount))
                .toArray();
    }

    static Random random(long seed) {
        return new Random(new SplittableRandom(seed).nextLong());
    }

    /** Fails with a shrunken program, unless each target agrees with the model, and with the first to the bit. */
    static void check(long seed, Tree tree, Batch batch, List<JitTarget> targets, Compiler compiler) {
        Function<Tree, Optional<String>> fault = program -> fault(program, batch, targets, compiler);
        if (fault.apply(tree).isPresent()) {
            Tree small = Shrinker.shrink(tree, cut -> fault.apply(cut).isPresent());
            fail("seed %d: %s%n%d x %d lanes, subgroups of %d, uniforms %s%n%s"
                    .formatted(
                            seed,
                            fault.apply(small).orElse("the fault comes and goes"),
                            batch.groups(),
                            batch.groupSize(),
                            batch.subgroupSize(),
                            Arrays.toString(batch.uniforms()),
                            GlslWriter.functions(small)));
        }
        if (seed % PROGRESS_EVERY == 0) {
            System.out.println("random programs agree up to seed " + seed);
        }
    }

    private static Optional<String> fault(Tree tree, Batch batch, List<JitTarget> targets, Compiler compiler) {
        Outcome expected = Model.run(tree, batch);
        try {
            Function<JitTarget, Outcome> runner = compiler.apply(tree);
            for (JitTarget target : targets) {
                Outcome actual = runner.apply(target);
                Optional<String> difference = expected.difference(actual, tree, batch, target == targets.getFirst());
                if (difference.isPresent()) {
                    return difference.map(text -> text + " on " + target);
                }
                expected = actual;
            }
            return Optional.empty();
        } catch (RuntimeException | LinkageError e) {
            return Optional.of(
                    e + " at " + Arrays.stream(e.getStackTrace()).limit(4).toList());
        }
    }

    /** A frame as other routines leave it: with anything in its registers. */
    static RegisterFile dirtyFrame(int lanes) {
        SplittableRandom random = new SplittableRandom(lanes);
        int end = Math.min(RegisterFile.MAX_LANES, (lanes + 63) & -64);
        for (RegisterFile registers : List.of(FRAME, FRAME.callee())) {
            int count = DIRTY_REGISTERS;
            registers.reserve(new RegisterCounts(count, count, count, count, 8 * count, 1));
            Arrays.setAll(registers.uniforms, _ -> random.nextLong());
            for (int register = Port.LIMIT; register < Port.LIMIT + count; register++) {
                for (int lane = 0; lane < end; lane++) {
                    long bits = random.nextLong();
                    registers.ints[register][lane] = (int) bits;
                    registers.floats[register][lane] = Float.intBitsToFloat((int) bits);
                    registers.longs[register][lane] = bits;
                    registers.doubles[register][lane] = Double.longBitsToDouble(bits);
                }
            }
        }
        return FRAME;
    }
}
