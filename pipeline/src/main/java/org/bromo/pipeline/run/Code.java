package org.bromo.pipeline.run;

import org.bromo.pipeline.ir.Value;

/** The superclass of a routine's generated class, with the objects that its bytecode refers to by index. */
public abstract class Code {
    public FusedRun[] runs = {};
    public CallSite[] sites = {};
    public Value[] accesses = {};
    public int[][] fields = {};

    /** Where each loop is. As constants, these would let debug information change the bytecode. */
    public String[] loops = {};

    /** Runs the frame's outermost lanes. */
    public abstract void run(Frame frame);
}
