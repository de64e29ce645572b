package org.bromo.rasterizer.fragment;

import org.bromo.pipeline.records.Spans;
import org.bromo.pipeline.run.SharedVectorCode;

/** Vector code over runs, which is rehearsed on few and on many, of each kind and length. */
abstract class RehearsedSpans extends SharedVectorCode {
    private final Spans spans = new Spans();
    private final int[] words = new int[4 * Spans.ROWS];
    private int calls;

    RehearsedSpans() {
        spans.add(0, 0, 2);
        spans.add(0, 0, 64);
        spans.add(0, 0, 22);
    }

    @Override
    protected final void exercise(Object register) {
        calls++;
        spans.size = calls % 5 < 2 ? 3 : 1;
        spans.quads = calls >> 1 & 1;
        spans.masked = calls % 7 > 1;
        exercise(spans, words, calls);
    }

    abstract void exercise(Spans some, int[] scratch, int call);
}
