package org.bromo.tools.cli;

import java.io.Serial;
import org.jspecify.annotations.Nullable;

/** Ends a tool with a message for the user, which needs no stack trace, and an exit status. */
public final class Failure extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1;

    private final ExitStatus status;
    private final boolean located;

    private Failure(ExitStatus status, @Nullable String message, boolean located) {
        super(message);
        this.status = status;
        this.located = located;
    }

    public static Failure badInput(String cause) {
        return new Failure(ExitStatus.BAD_INPUT, cause, false);
    }

    public static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw badInput(otherwise);
        }
    }

    /** Returns the failure that says that the device lacks {@code what}. */
    public static Failure unsupported(String what) {
        return new Failure(ExitStatus.UNSUPPORTED, "the device lacks " + what, false);
    }

    public static Failure driver(String cause) {
        return new Failure(ExitStatus.DRIVER_FAILED, cause, false);
    }

    /** Adds a file and a line to the message, unless it already has them. Line 0 stands for the whole file. */
    public Failure at(String file, int line) {
        if (located) {
            return this;
        }
        return new Failure(status, file + (line > 0 ? ":" + line : "") + ": " + getMessage(), true);
    }

    public ExitStatus status() {
        return status;
    }
}
