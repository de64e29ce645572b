package org.bromo.pipeline.sanitizer;

import java.util.List;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.runtime.LiveLanes;
import org.bromo.pipeline.spirv.Grammar;
import org.bromo.pipeline.spirv.Instruction;

/** Finds invocations that must do something together, and do not. */
final class Convergence {
    private final Reporter reporter;
    private final Builder b;

    Convergence(Reporter reporter) {
        this.reporter = reporter;
        b = reporter.b;
    }

    /**
     * Checks that all four fragments of a quad reach an instruction that needs derivatives (Vulkan, "Derivative
     * Operations").
     */
    void gradient(Instruction at) {
        if (b.mask().op == Op.INPUT) {
            return;
        }
        Value here = b.select(b.mask(), b.i32(1), b.i32(0));
        Value row = b.add(here, b.quadSwizzle(here, 1, 0, 3, 2));
        Value quad = b.add(row, b.quadSwizzle(row, 2, 3, 0, 1));
        String what = Grammar.isDerivative(at.opcode) ? "a derivative" : "an implicit level of detail";
        reporter.report(
                reporter.fault(Category.DIVERGENT, at, what),
                b.ne(quad, b.i32(4)),
                new MessageTemplate(
                        what, " is taken by only ", MessageValue.unsigned(quad), " of the 4 fragments of a quad"));
    }

    /** Checks that all invocations of a workgroup reach a barrier, or none. Each workgroup takes up so many lanes. */
    void barrier(Instruction at, int invocations, int lanes) {
        if (b.mask().op == Op.INPUT) {
            return;
        }
        FaultSite fault = reporter.fault(Category.DIVERGENT, at, "barrier");
        reporter.probe(b.bool(true), List.of(), (values, tally) -> {
            LiveLanes blocks = values.blocks();
            int last = blocks.bounds[blocks.ranges() - 1] - 1;
            if (values.isBatchSplit() || (blocks.bounds[0] / lanes == last / lanes && values.count() == invocations)) {
                return;
            }
            int[] here = values.lanes();
            for (int first = 0, end = 0; first < here.length; first = end) {
                int limit = (here[first] / lanes + 1) * lanes;
                while (end < here.length && here[end] < limit) {
                    end++;
                }
                int count = end - first;
                if (count != invocations) {
                    tally.add(
                            fault,
                            here[first],
                            () -> "a barrier is reached by only " + count + " of the workgroup's " + invocations
                                    + " invocations");
                }
            }
        });
    }

    /** Checks that a descriptor's index, an {@code I32}, is the same within each aligned group of so many lanes. */
    void descriptorIndex(Instruction at, String resource, Value index, int lanes) {
        Value differs = b.ne(index, b.emit(Op.FIRST, Type.I32, b.mask(), index));
        if (differs.is(0)) {
            return;
        }
        Value any = b.emit(Op.FIRST, Type.I32, b.and(b.mask(), differs), b.select(differs, b.i32(1), b.i32(0)));
        FaultSite fault = reporter.fault(Category.DIVERGENT, at, resource);
        reporter.probe(b.ne(any, b.i32(0)), List.of(index), (values, tally) -> {
            int[] indices = values.ints(Reporter.FIRST);
            int leader = -1;
            for (int lane : values.lanes()) {
                if (leader < 0 || lane / lanes != leader / lanes) {
                    leader = lane;
                }
                int other = indices[leader];
                if (indices[lane] != other) {
                    tally.add(
                            fault,
                            lane,
                            () -> "the index into " + resource + " is " + indices[lane] + " here and " + other
                                    + " in another invocation, without NonUniform");
                }
            }
        });
    }
}
