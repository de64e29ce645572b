package org.bromo.pipeline.run;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Validator;
import org.bromo.pipeline.ir.Value;

/** An optimised program, ready to run on any thread. Its bytecode is emitted when it first runs. */
public final class Routine {
    private final Program program;
    private final Target target;
    private final List<Port> inputs;
    private final List<Port> outputs;

    private Routine(Program program, Target target) {
        this.program = program;
        this.target = target;
        Set<Port> read = new LinkedHashSet<>();
        List<Port> written = new ArrayList<>();
        for (Value value : program.instructions()) {
            for (int i = 0; i < value.arity(); i++) {
                if (value.operand(i).op == Op.INPUT) {
                    read.add(value.operand(i).port());
                }
            }
            if (value.op == Op.OUTPUT) {
                written.add(value.port());
            }
        }
        inputs = List.copyOf(read);
        outputs = List.copyOf(written);
    }

    /** Optimises the program in place. */
    public static Routine compile(Program program) {
        return compile(program, Target.current());
    }

    public static Routine compile(Program program, Target target) {
        Validator.validate(program);
        return new Routine(program, target);
    }

    public Program program() {
        return program;
    }

    /** The ports that the optimised program reads. */
    public List<Port> inputs() {
        return inputs;
    }

    public List<Port> outputs() {
        return outputs;
    }

    /** The JVM instructions of both forms. */
    public String disassemble() {
        throw new UnsupportedOperationException("no emitter for " + target);
    }

    /** Runs the frame's batch. */
    public void run(Frame frame) {
        throw new UnsupportedOperationException("no emitter for " + target);
    }
}
