package org.bromo.tools.compare;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bromo.tools.cli.Failure;

/**
 * The frames of a program that are compared, counted from 1.
 *
 * @param offscreen whether each submission that renders ends a frame, even if the program has a swapchain
 */
record FrameRange(int first, int last, boolean offscreen) {
    private static final Pattern RANGE = Pattern.compile("\\s*(\\d{1,9})\\s*(-\\s*(\\d{1,9})?\\s*)?");

    /** Parses {@code N}, {@code FIRST-LAST} or {@code FIRST-}. */
    static FrameRange parse(String text, boolean offscreen) {
        Matcher parts = RANGE.matcher(text);
        Failure.require(
                parts.matches(), "--frames is '" + text + "'; it must be a frame or a range, as in 7, 1-20 or 5-");
        int first = Integer.parseInt(parts.group(1));
        int open = parts.group(2) == null ? first : Integer.MAX_VALUE;
        int last = parts.group(3) == null ? open : Integer.parseInt(parts.group(3));
        Failure.require(first >= 1 && last >= first, "--frames is '" + text + "'; frames count upward from 1");
        return new FrameRange(first, last, offscreen);
    }
}
