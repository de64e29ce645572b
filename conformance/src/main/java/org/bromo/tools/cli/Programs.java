package org.bromo.tools.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Starts and stops the user's programs. */
public final class Programs {
    private static final int SECONDS_TO_END = 3;

    /** Java reports death by a signal as this plus the signal's number. */
    private static final int SIGNALLED = 128;

    private static final int LAST_SIGNAL = 64;

    private Programs() {}

    public static Process start(ProcessBuilder builder) {
        try {
            return builder.start();
        } catch (IOException e) {
            throw Failure.badInput("cannot run " + builder.command().getFirst() + ": "
                    + (e.getCause() == null ? e : e.getCause()).getMessage());
        }
    }

    /** Whether an exit value stands for a signal. The 255 of a program that returns -1 does not. */
    public static boolean isSignal(int status) {
        return status > SIGNALLED && status <= SIGNALLED + LAST_SIGNAL;
    }

    public static String ending(int status) {
        return isSignal(status) ? "signal " + (status - SIGNALLED) : "exit status " + status;
    }

    /** Stops a program once a device has written its host's process ID to a file, and returns whether it did. */
    public static boolean stopIfMarked(Process process, Path endMark) throws IOException {
        String mark = Files.exists(endMark) ? Files.readString(endMark) : "";
        if (mark.endsWith("\n")) {
            stop(process, each -> mark.equals(each.pid() + "\n"));
        }
        return mark.endsWith("\n");
    }

    /** The program may be a script such as xvfb-run, which tidies up if only the process that draws is asked to end. */
    public static void stop(Process process, Predicate<ProcessHandle> asked) {
        List<ProcessHandle> all = new ArrayList<>(process.descendants().toList());
        all.add(process.toHandle());
        all.stream().filter(asked).forEach(ProcessHandle::destroy);
        process.onExit()
                .completeOnTimeout(process, SECONDS_TO_END, TimeUnit.SECONDS)
                .join();
        all.forEach(ProcessHandle::destroyForcibly);
    }
}
