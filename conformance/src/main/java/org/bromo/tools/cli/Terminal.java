package org.bromo.tools.cli;

/** Makes a program's own text fit for a terminal. */
public final class Terminal {
    private Terminal() {}

    /** Takes the control characters out, because a program's names and text must not steer a terminal or break a line. */
    public static String printable(String line) {
        return line.replaceAll("\\p{Cc}", " ");
    }
}
