package org.bromo.pipeline.ir;

/** An element of a region, which is the list that makes the body of a program, a guard or a loop. */
public sealed interface Node permits Value, Guard, Loop {}
