package org.bromo.tools.cts;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** A progress bar with an estimate. A terminal redraws it in place, and a log gets a line now and then. */
final class Progress {
    private static final int WIDTH = 30;
    private static final long LOG_INTERVAL = TimeUnit.SECONDS.toNanos(10);

    private final PrintWriter out;
    private final boolean terminal;
    private final LogOptions.Timestamp timestamp;
    private int total;
    private int open;
    private int finished;
    private long began;
    private long drawn;

    Progress(PrintWriter out, boolean terminal, LogOptions.Timestamp timestamp) {
        this.out = out;
        this.terminal = terminal;
        this.timestamp = timestamp;
    }

    /** Starts the clock for a run of {@code all} cases, of which {@code toRun} have no result yet. */
    synchronized void begin(int all, int toRun) {
        total = all;
        open = toRun;
        began = System.nanoTime();
        drawn = began;
    }

    synchronized void advance() {
        finished = Math.min(open, finished + 1);
    }

    synchronized void draw() {
        long now = System.nanoTime();
        if (terminal) {
            erase();
            out.print(bar(now));
            out.flush();
        } else if (now - drawn >= LOG_INTERVAL) {
            drawn = now;
            print(bar(now));
        }
    }

    synchronized void print(String text) {
        erase();
        out.println(timestamp.now() + text);
        out.flush();
    }

    synchronized void end() {
        print(bar(System.nanoTime()));
    }

    private void erase() {
        if (terminal) {
            out.print("\r\033[K");
        }
    }

    private String bar(long now) {
        return bar(total, open, finished, Duration.ofNanos(now - began));
    }

    /** The estimate rests on this run's own cases: those of the run that it resumes took none of its time. */
    static String bar(int total, int open, int finished, Duration elapsed) {
        int done = total - open + finished;
        int filled = total == 0 ? WIDTH : (int) ((long) WIDTH * done / total);
        String estimate = finished == 0 || finished == open
                ? ""
                : ", about " + clock(elapsed.multipliedBy(open - finished).dividedBy(finished)) + " left";
        return "[" + "#".repeat(filled) + "-".repeat(WIDTH - filled) + "] " + done + "/" + total + " in "
                + clock(elapsed) + estimate;
    }

    private static String clock(Duration time) {
        return String.format(Locale.ROOT, "%d:%02d:%02d", time.toHours(), time.toMinutesPart(), time.toSecondsPart());
    }
}
