package org.bromo.pipeline.passes;

import java.util.List;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Value;

/** Finds the values that are equal in all lanes of a batch: a phi is uniform until its operands prove otherwise. */
public final class Uniformity {
    private Uniformity() {}

    public static void run(Program program) {
        List<Value> all = program.instructions();
        for (Value value : all) {
            value.varying = false;
        }
        boolean phiChanged = true;
        while (phiChanged) {
            for (Value value : all) {
                value.varying |= value.dependsOnLane();
            }
            phiChanged = false;
            for (Value value : all) {
                phiChanged |= value.op == Op.PHI && !value.varying && value.dependsOnLane();
            }
        }
    }
}
