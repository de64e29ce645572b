package org.bromo.benchmarks;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.jdk.Cpu;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.runtime.JitTarget;
import org.bromo.pipeline.runtime.RegisterFile;

/**
 * Checks that C2 turns every shape of fused loop into vector instructions, at each width that the CPU has. The driver
 * would hide one that it does not, by keeping the kernels for every fusion group that contains it.
 *
 * <p>The arguments are how many seconds may pass without a promotion, and optionally an expression to choose shapes by.
 * The exit status is 1 if a shape is never promoted, or allocates afterwards.
 */
public final class LoopCheck {
    private static final int BATCHES = 3;

    private final RegisterFile registers = new RegisterFile();
    private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private final List<String> faults = new ArrayList<>();

    private LoopCheck() {}

    public static void main(String[] arguments) throws InterruptedException {
        Duration patience = Duration.ofSeconds(Long.parseLong(arguments[0]));
        Pattern chosen = Pattern.compile(arguments.length > 1 ? arguments[1] : "");
        var shapes = LoopShapes.all();
        shapes.keySet().removeIf(chosen.asPredicate().negate());
        boolean sound = !shapes.isEmpty();
        for (int bits = 128; bits <= 32 * Cpu.VECTOR_LANES; bits *= 2) {
            JitTarget target = new JitTarget(Settings.Jit.AUTO, bits);
            Map<String, Routine> routines = new LinkedHashMap<>();
            shapes.forEach((name, program) -> routines.put(name, Routine.compile(program.get(), target)));
            List<String> faults = new LoopCheck().check(routines, patience);
            System.out.println(bits + " bits: " + faults.size() + " faults in " + shapes.size() + " shapes");
            faults.forEach(fault -> System.out.println("  " + fault));
            sound &= faults.isEmpty();
        }
        System.exit(sound ? 0 : 1);
    }

    private List<String> check(Map<String, Routine> routines, Duration patience) throws InterruptedException {
        registers.activate(RegisterFile.BATCH);
        routines.forEach((name, routine) -> {
            if (routine.isFused()) {
                faults.add(name + ": has no loop to check");
            }
        });
        List<Routine> waiting = new ArrayList<>(routines.values());
        long deadline = System.nanoTime() + patience.toNanos();
        while (!waiting.isEmpty() && System.nanoTime() - deadline < 0) {
            for (Routine routine : waiting) {
                fillInputs(routine);
                for (int batch = 0; batch < 100; batch++) {
                    routine.run(registers);
                }
            }
            if (waiting.removeIf(Routine::isFused)) {
                deadline = System.nanoTime() + patience.toNanos();
            }
            Thread.sleep(50);
        }
        routines.forEach((name, routine) -> {
            if (!routine.isFused()) {
                faults.add(name + ": is not intrinsified");
            } else if (leastAllocation(routine) > 0) {
                faults.add(name + ": allocates " + leastAllocation(routine) + " bytes in a batch");
            }
        });
        return faults;
    }

    /** Returns the fewest bytes that one of several batches allocates, since the first batch may make registers. */
    private long leastAllocation(Routine routine) {
        fillInputs(routine);
        long least = Long.MAX_VALUE;
        for (int batch = 0; batch < BATCHES; batch++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            routine.run(registers);
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        return least;
    }

    /** Gives the lanes different inputs, so that masks are mixed, unlike those on which the loop was warmed. */
    private void fillInputs(Routine routine) {
        for (Port port : routine.inputs()) {
            for (int lane = 0; port.varying() && !port.equals(Port.ACTIVE) && lane < RegisterFile.BATCH; lane++) {
                int value = lane * port.number() % 13;
                switch (port.type()) {
                    case F32 -> registers.floats(port)[lane] = value;
                    case F64 -> registers.doubles(port)[lane] = value;
                    case I64 -> registers.longs(port)[lane] = value;
                    default -> registers.ints(port)[lane] = port.type() == Type.BOOL ? -(value & 1) : value;
                }
            }
        }
    }
}
