package org.bromo.pipeline.passes;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.ir.Guard;
import org.bromo.pipeline.ir.Inserter;
import org.bromo.pipeline.ir.Loop;
import org.bromo.pipeline.ir.Node;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Value;

/**
 * The base of passes that rebuild a program in order through an {@link Inserter}, which folds and numbers the values
 * again. A pass overrides the methods for the nodes that it changes.
 */
abstract class Rewriter {
    final Program program;
    final Inserter inserter;
    boolean changed;

    private final List<Node> old;

    Rewriter(Program program) {
        this.program = program;
        old = program.body;
        program.body = new ArrayList<>(old.size());
        inserter = new Inserter(program, program.body);
    }

    final boolean rewrite() {
        region(old);
        return changed;
    }

    final void region(List<Node> region) {
        for (Node node : region) {
            if (node instanceof Value value) {
                inserter.line = value.line;
                instruction(value);
            } else if (node instanceof Guard guard) {
                guard(guard);
            } else if (node instanceof Loop loop) {
                loop(loop);
            }
        }
    }

    void instruction(Value value) {
        inserter.reinsert(value);
    }

    void guard(Guard guard) {
        List<Node> body = guard.body;
        guard.body = new ArrayList<>(body.size());
        inserter.enter(guard, guard.body);
        region(body);
        inserter.leave();
    }

    void loop(Loop loop) {
        List<Node> body = loop.body;
        loop.body = new ArrayList<>(body.size());
        inserter.enter(loop, loop.body);
        region(body);
        inserter.leave();
    }
}
