package org.bromo.tools.cts;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns what one deqp-vk process prints into results, and knows how long the next line may take. */
final class Transcript {
    private static final Pattern START = Pattern.compile("Test case '(.*)'\\.\\.$");
    private static final Pattern END = Pattern.compile("  (\\w+) \\((.*?)\\)?$");
    /** Starting the driver and building a large group's tree of cases take longer than a case does. */
    private static final int TIMEOUTS_BETWEEN_CASES = 10;

    private static final long LEAST_NANOS_BETWEEN_CASES = TimeUnit.SECONDS.toNanos(20);

    /** Matches Bromo's reason for an error, or deqp-vk's for refusing an argument. Later lines tell only the effect. */
    private static final Pattern CAUSE = Pattern.compile("bromo: .*|.*[Cc]ommand line option '.*");

    private final Map<String, Result> results = new HashMap<>();
    private final Set<String> wanted;
    private final String log;
    private final Duration timeout;
    private final Consumer<Result> listener;
    private long since = System.nanoTime();
    private @Nullable String current;
    private @Nullable Result last;
    private String lastWords = "";
    private String cause = "";
    private boolean done;

    Transcript(List<String> cases, String log, Duration timeout, Consumer<Result> listener) {
        this.wanted = Set.copyOf(cases);
        this.log = log;
        this.timeout = timeout;
        this.listener = listener;
    }

    void accept(String line) {
        Matcher start = START.matcher(line);
        Matcher end = END.matcher(line);
        if (start.find()) {
            current = start.group(1);
            since = System.nanoTime();
            lastWords = "";
            cause = "";
        } else if (current != null && end.find() && Status.OF_DEQP.containsKey(end.group(1))) {
            // The message is interned, because millions of cases share a few thousand messages.
            finish(
                    current,
                    Status.OF_DEQP.get(end.group(1)),
                    explained(end.group(2)).intern());
        } else if (CAUSE.matcher(line).matches()) {
            cause = cause.isEmpty() ? line.strip() : cause;
        } else if (line.equals("DONE!")) {
            done = true;
        } else if (!done && !line.isBlank()) {
            lastWords = line.strip();
        }
    }

    long deadline() {
        long limit = timeout.toNanos();
        return since + (current == null ? Math.max(TIMEOUTS_BETWEEN_CASES * limit, LEAST_NANOS_BETWEEN_CASES) : limit);
    }

    private String explained(String effect) {
        return cause.isEmpty() ? effect : effect + "; " + cause;
    }

    /** deqp-vk ends with 0 or 1. Any other end is charged to the case that ran last, as deqp-runner does. */
    void exited(int code) {
        Status status = code == ProcessMonitor.LATE ? Status.TIMEOUT : Status.CRASH;
        String how = code == ProcessMonitor.LATE
                ? "no result in time"
                : code > 128 && code <= 192 ? "killed by signal " + (code - 128) : "exit status " + code;
        // After a fatal error deqp-vk kills itself, so the signal explains nothing.
        if (code == ProcessMonitor.LATE || !lastWords.startsWith("FATAL ERROR")) {
            lastWords = lastWords.isEmpty() ? how : how + "; " + lastWords;
        }
        lastWords = explained(lastWords);
        if (current != null) {
            finish(current, lastWords.contains("Watchdog timer timeout") ? Status.TIMEOUT : status, lastWords);
        } else if (last != null && code != 0 && code != 1) {
            report(new Result(last.name(), status, last.millis(), log, "after the case: " + lastWords));
        }
    }

    private void finish(String name, Status status, String message) {
        long now = System.nanoTime();
        if (wanted.contains(name)) {
            report(new Result(name, status, TimeUnit.NANOSECONDS.toMillis(now - since), log, message));
        }
        current = null;
        cause = "";
        since = now;
    }

    private void report(Result result) {
        last = result;
        results.put(result.name(), result);
        listener.accept(result);
    }

    Map<String, Result> results() {
        return results;
    }

    /** Whether deqp-vk went through its whole tree of cases. */
    boolean isDone() {
        return done;
    }

    /** How the process ended, and the last thing that it said. */
    String lastWords() {
        return lastWords;
    }

    String log() {
        return log;
    }
}
