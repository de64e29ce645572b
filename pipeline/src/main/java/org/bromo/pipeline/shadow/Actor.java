package org.bromo.pipeline.shadow;

/** A command that touches memory. */
public interface Actor {
    /** Returns a number that grows in the order in which commands run. */
    long order();

    /** Returns a name such as "draw 3 of submission 1". */
    String name();
}
