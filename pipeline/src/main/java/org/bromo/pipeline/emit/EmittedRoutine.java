package org.bromo.pipeline.emit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.schedule.Step;

/**
 * A routine's bytecode before it is linked.
 *
 * @param mainClass the internal name of the class that extends {@code RoutineCode}
 * @param classFiles all of the routine's classes, by their internal names
 */
public record EmittedRoutine(String mainClass, Map<String, byte[]> classFiles, Tables tables) {
    /** What the bytecode refers to by index. The linker fills the arrays of {@code RoutineCode} from these lists. */
    public static final class Tables {
        public final List<Step.FusionGroup> groups = new ArrayList<>();
        public final List<Step.Call> calls = new ArrayList<>();
        public final List<Value> atomics = new ArrayList<>();
        public final List<int[]> fields = new ArrayList<>();
        public final List<String> loops = new ArrayList<>();
        public final List<Long> constants = new ArrayList<>();

        Tables() {}
    }
}
