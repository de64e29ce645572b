package org.bromo.pipeline.passes;

import java.util.List;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Value;

/**
 * Finds the values that are equal in all lanes of a batch, and clears their {@link Value#varying}. The builder makes
 * every phi varying, whereas here a phi is uniform until its operands prove otherwise. In this loop the counter and the
 * exit test become uniform:
 *
 * <pre>{@code
 * before:                          after:
 * do {                             do {
 *   v0 = phi.bool true, v8           u0 = phi.bool true, u8
 *   v1 = phi.i32 $x, v4              v1 = phi.i32 $x, v4
 *   v2 = phi.i32 0, v5               u2 = phi.i32 0, u5
 *   v3 = phi.i32 0, v10              v3 = phi.i32 0, v10
 *   v4 = add.i32 v1, v2              v4 = add.i32 v1, u2
 *   v5 = add.i32 v2, 1               u5 = add.i32 u2, 1
 *   v6 = le.bool $n, v5              u6 = le.bool $n, u5
 *   v7 = xor.bool v6, true           u7 = xor.bool u6, true
 *   v8 = and.bool v0, v7             u8 = and.bool u0, u7
 *   v9 = and.bool $active, v8        v9 = and.bool $active, u8
 *   v10 = select.i32 v0, v4, v3      v10 = select.i32 u0, v4, v3
 * } while any v9                   } while any v9
 * output $out, v10                 output $out, v10
 * }</pre>
 */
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
