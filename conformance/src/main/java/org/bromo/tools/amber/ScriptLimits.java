package org.bromo.tools.amber;

import org.bromo.tools.cli.Failure;

/** The limits on the size of a script, which docs/amber.md states. */
final class ScriptLimits {
    static final int WORD_CHARACTERS = 1024;
    static final int BUFFER_BYTES = 256 << 20;
    static final int TOTAL_BYTES = 1 << 30;
    static final int IMAGE_SIDE = 65_536;
    static final int STRUCT_VALUES = 4096;
    static final int STRUCT_BYTES = 1 << 20;
    static final int BINDINGS = 1024;
    static final int CONSTANTS = 256;
    static final int LOCATION = 255;
    static final int STRUCTURE_PARTS = 1 << 20;
    static final int SHADER_GROUPS = 4096;
    static final int TABLE_RECORDS = 65_536;
    static final int REPEATS = 1_000_000;
    static final int GRID_CELLS = 1 << 20;

    private ScriptLimits() {}

    static void check(long amount, long limit, String what) {
        if (amount > limit) {
            throw Failure.badInput(amount + " " + what + " are past the limit of " + limit);
        }
    }
}
