package org.bromo.pipeline.run;

/** The superclass of the generated class that is the fused form of one run. */
public abstract class VectorLoop {
    public abstract void run(Frame frame, Lanes lanes);
}
