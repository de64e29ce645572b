package org.bromo.tools.cli;

/** The exit statuses of the tools. Each constant's position is its number. */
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
