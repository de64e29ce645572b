package org.bromo.tools.replay;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A command that writes a buffer or an image. The clears that begin a pass are one, as are the resolves that end it.
 *
 * @param number its number among those of its kind in the frame, from 1
 * @param ordinal the same, counted from the program's start
 * @param state the calls that set the state which it uses, in their order
 * @param after the calls that must follow it, because its state begins something
 * @param labels the open debug labels, the outermost first
 */
public record Action(
        Kind kind,
        int frame,
        int number,
        long ordinal,
        Structure call,
        @Nullable Pass pass,
        Pass.Phase phase,
        List<Structure> state,
        List<Structure> after,
        List<String> labels) {
    public enum Kind {
        DRAW,
        DISPATCH,
        TRANSFER;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Returns a name such as "draw 3 of frame 1". */
    public String name() {
        return kind.word() + " " + number + " of frame " + frame;
    }

    /** Returns the call as the program made it. */
    public String text() {
        return switch (phase) {
            case CLEAR -> "the clears of " + call.name();
            case RESOLVE -> "the resolves of " + call.name();
            case DRAW -> call.name() + "(" + call + ")";
        };
    }
}
