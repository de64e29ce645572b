package org.bromo.tools.cli;

/** What a tool's exit status means. The order is the number. */
public enum ExitStatus {
    PASSED,
    EXPECTATION_FAILED,
    BAD_INPUT,
    UNSUPPORTED,
    DRIVER_FAILED;

    @SuppressWarnings("EnumOrdinal")
    public int code() {
        return ordinal();
    }
}
