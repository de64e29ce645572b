package org.bromo.pipeline.ir;

/** The end of a block, to which lanes may exit from any depth inside it. */
public final class Label {
    Label() {}
}
