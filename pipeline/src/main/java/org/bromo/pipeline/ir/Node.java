package org.bromo.pipeline.ir;

/** An element of a region. */
public sealed interface Node permits Value, Guard, Loop {}
