package org.bromo.pipeline.runtime;

/**
 * What generated code calls to run a fusion group. It is a class with one subclass, in {@code jit}, so HotSpot binds
 * the calls directly. A second subclass would make them virtual.
 */
public abstract class GroupRunner {
    /** Runs the group on the live lanes, and records in them which blocks have a lane of the group's test mask. */
    public abstract void run(RegisterFile registers, LiveLanes lanes);

    /** Returns whether a fused loop has taken over from the kernels. */
    public abstract boolean isFused();
}
