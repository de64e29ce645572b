package org.bromo.pipeline.trace;

import java.io.Serializable;
import java.util.List;

/**
 * A draw, a dispatch, a trace or a transfer of the frame.
 *
 * @param step its number among all of those, from 1
 * @param number its number among those of its kind, from 1, or 0 if it has none. Each of an indirect command's draws has
 *     its own.
 * @param labels the application's debug labels, the outermost first
 * @param call the Vulkan command that it amounts to
 * @param pipeline the debug name of its pipeline, or empty
 */
public record TracedCommand(Kind kind, int step, int number, List<String> labels, String call, String pipeline)
        implements Serializable {
    public enum Kind {
        DRAW,
        DISPATCH,
        /** A command that traces rays. */
        TRACE,
        TRANSFER,
        /** A change that came between two submissions, or during a wait. */
        HOST,
        /** A change during a command whose writes are not traced, which may also be the host's. */
        OTHER
    }

    /** Whether a number, a pipeline's name or a label means this command. */
    public boolean isCalled(String wanted) {
        return wanted.equals(Integer.toString(number)) || wanted.equals(pipeline) || labels.contains(wanted);
    }
}
