package org.bromo.rasterizer.fragment;

import org.bromo.pipeline.runtime.SharedVectorCode;
import org.bromo.rasterizer.spans.Spans;

/** Vector code over spans, which is warmed up on few spans and on many, of each kind and length. */
abstract class SpanWarmup extends SharedVectorCode {
    private final Spans spans = new Spans();
    private final int[] words = new int[6 * Spans.ROWS];
    private int calls;

    SpanWarmup(boolean masked) {
        spans.masked = masked;
        spans.add(0, 0, 2, 1);
        spans.add(0, 0, 48, masked ? 1 : 2);
        spans.add(0, 0, 22, 1);
        spans.add(0, 0, 3, 1);
    }

    @Override
    protected final void exercise(Object register) {
        calls++;
        spans.size = calls % 5 < 2 ? 4 : 1;
        spans.quads = spans.masked ? calls >> 1 & 1 : 0;
        exercise(spans, words, calls);
    }

    abstract void exercise(Spans some, int[] scratch, int call);
}
