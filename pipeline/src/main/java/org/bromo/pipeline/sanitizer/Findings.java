package org.bromo.pipeline.sanitizer;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.bromo.pipeline.shadow.CommandShadow;
import org.jspecify.annotations.Nullable;

/**
 * What the probes of one queue's draws and dispatches have seen. Workers add to it, and the queue's thread sends it on
 * when they have ended. A fault's line names its first command and its lowest invocation, so it does not depend on the
 * threads' timing.
 */
public final class Findings {
    /** A shader may print for every pixel, so at most this many lines wait to be sorted. */
    private static final int MOST_WAITING_PRINTS = 1 << 16;

    private static final AtomicInteger SERIALS = new AtomicInteger();
    private static final Map<Integer, Running> RUNNING = new ConcurrentHashMap<>();
    private static final Comparator<Line> ORDER = Comparator.<Line>comparingLong(line -> line.command.order)
            .thenComparing(Line::invocation, Long::compareUnsigned);

    /** The draw or dispatch that a finding comes from. */
    public interface Origin {
        /** Returns a name such as "draw 3 of submission 1". */
        String name();

        /** Returns words such as ", with pipeline 'blur'", for it and for the resource at an address if they have names. */
        default String debugNames(long resource) {
            return "";
        }

        /** Gives the user one line about the command. */
        void send(String line, boolean isFinding);

        /** Returns what the command's probes work with, or null if it runs no shader. */
        default @Nullable CommandShadow shadow() {
            return null;
        }
    }

    private record Running(Findings findings, int serial, long order, Origin origin) {}

    private record Line(Running command, long invocation, String text, long resource) {
        Line(Running command, long invocation, String text) {
            this(command, invocation, text, 0);
        }
    }

    private static final class Count {
        final FaultSite fault;
        long times;

        /** How many times the fault had happened when its line was sent. */
        long told;

        @Nullable
        Line first;

        Count(FaultSite fault) {
            this.fault = fault;
        }
    }

    private final List<Running> running = new ArrayList<>();
    private final Map<String, Count> counts = new LinkedHashMap<>();
    private final List<Count> fresh = new ArrayList<>();
    private final List<Line> prints = new ArrayList<>();
    private long commands;

    /** Returns how many commands have begun. */
    public long commands() {
        return commands;
    }

    /** Returns the number by which probes know the command, until the next {@link #flush}. */
    public int begin(Origin origin) {
        Running command = new Running(this, SERIALS.incrementAndGet(), commands++, origin);
        running.add(command);
        RUNNING.put(command.serial, command);
        return command.serial;
    }

    /**
     * Counts a fault.
     *
     * @param invocation a key that orders the command's invocations when it is compared without a sign
     * @param text the finding's words, which are asked for during this call or never
     */
    public static void add(int command, FaultSite fault, long invocation, int times, Supplier<String> text) {
        add(command, fault, invocation, times, 0, text);
    }

    /** Counts a fault, whose line also names the resource at an address. */
    public static void add(
            int command, FaultSite fault, long invocation, int times, long resource, Supplier<String> text) {
        Running running = RUNNING.get(command);
        if (running != null && fault.category().isOn()) {
            running.findings.count(new Line(running, invocation, "", resource), fault, times, text);
        }
    }

    static @Nullable CommandShadow shadowOf(int command) {
        Running running = RUNNING.get(command);
        return running == null ? null : running.origin.shadow();
    }

    private synchronized void count(Line at, FaultSite fault, int times, Supplier<String> text) {
        Count count = counts.computeIfAbsent(fault.identity(), _ -> new Count(fault));
        if (count.times == 0) {
            fresh.add(count);
        }
        count.times += times;
        if (count.told == 0 && (count.first == null || ORDER.compare(at, count.first) < 0)) {
            String line = fault.category().prefix() + ": " + fault.place() + ": " + text.get();
            count.first = new Line(at.command, at.invocation, line, at.resource);
        }
    }

    static void print(int command, long invocation, String text) {
        Running running = RUNNING.get(command);
        if (running != null) {
            running.findings.print(new Line(running, invocation, text));
        }
    }

    private synchronized void print(Line line) {
        prints.add(line);
        if (prints.size() == MOST_WAITING_PRINTS) {
            sendPrints();
        }
    }

    private void sendPrints() {
        prints.sort(ORDER);
        for (Line line : prints) {
            Origin origin = line.command.origin;
            origin.send("printf: " + line.text + " of " + origin.name(), false);
        }
        prints.clear();
    }

    /** Sends the prints and the findings that are new. All commands that began must have ended. */
    public synchronized void flush() {
        sendPrints();
        List<Line> lines = new ArrayList<>();
        for (Count count : fresh) {
            Line first = Objects.requireNonNull(count.first);
            String repeats = count.times > 1 ? "; " + count.times + " times" : "";
            lines.add(new Line(
                    first.command,
                    first.invocation,
                    first.text + " of " + first.command.origin.name() + first.command.origin.debugNames(first.resource)
                            + repeats));
            count.told = count.times;
            count.first = null;
        }
        fresh.clear();
        lines.sort(ORDER.thenComparing(Line::text));
        for (Line line : lines) {
            line.command.origin.send(line.text, true);
        }
        for (Running command : running) {
            RUNNING.remove(command.serial);
        }
        running.clear();
    }

    /** Returns a line with the totals of the faults that happened again after their own lines, or null if none did. */
    public synchronized @Nullable String repeats() {
        List<String> totals = counts.values().stream()
                .filter(count -> count.told > 0 && count.times > count.told)
                .map(count -> count.fault.place() + " " + count.times + " times")
                .sorted()
                .toList();
        return totals.isEmpty() ? null : "repeats: in all, " + String.join(", ", totals);
    }
}
