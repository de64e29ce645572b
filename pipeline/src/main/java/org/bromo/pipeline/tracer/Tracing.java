package org.bromo.pipeline.tracer;

import org.bromo.pipeline.trace.TraceRecorder;

/**
 * Asks for a shader with probes.
 *
 * @param pixel the only pixel of a fragment shader that has them, packed as in {@link Ports#PIXEL}, or {@link #ALL}
 */
public record Tracing(TraceRecorder recorder, int pixel) {
    public static final int ALL = -1;
}
