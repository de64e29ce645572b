package org.bromo.tools.explain;

import java.util.List;
import org.bromo.pipeline.trace.TraceEvent;
import org.bromo.pipeline.trace.TraceRequest;
import org.bromo.tools.cli.Failure;

/** A script or a program, which can be run again for each question about it. */
interface Tracee {
    /**
     * What one run gave.
     *
     * @param nothing how a message about a trace that lacks something begins
     * @param hint how that message ends
     * @param remarks what the events lack
     */
    record Trace(List<TraceEvent> events, String nothing, String hint, List<String> remarks) {
        <T> List<T> all(Class<T> type) {
            return events.stream().filter(type::isInstance).map(type::cast).toList();
        }

        Failure lacks(String what) {
            return Failure.badInput(nothing + what + hint);
        }
    }

    /** Runs it once. The request's folder does not matter. */
    Trace run(TraceRequest request);
}
