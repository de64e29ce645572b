package org.bromo.tools.cts;

import static org.bromo.tools.cli.Failure.require;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that deal the cases out to processes. */
final class ScheduleOptions {
    private static final int MOST_JOBS = 4096;
    private static final int LARGEST_BATCH = 500;
    private static final int SMALLEST_BATCH = 50;

    @Option(
            names = {"-j", "--jobs"},
            paramLabel = "N",
            description = "Processes at once; by default, or with 0, one for each CPU.")
    int jobs;

    @Option(names = "--tests-per-group", paramLabel = "N", description = "The most cases in a process; by default 500.")
    @Nullable
    Integer largestBatch;

    @Option(
            names = "--min-tests-per-group",
            paramLabel = "N",
            description = "What that shrinks to near the end of the run; with 0 it does not shrink.")
    @Nullable
    Integer smallestBatch;

    @Option(
            names = "--single-thread",
            paramLabel = "FILE",
            parameterConsumer = CtsCommand.SeveralFiles.class,
            description = "Regular expressions for cases to run last, with no other process beside them.")
    List<Path> singleThread = new ArrayList<>();

    @Option(
            names = "--max-fails",
            paramLabel = "N",
            description = "Stop after N failures; by default, or with 0, never.")
    int maxFails;

    private Predicate<String> runsAlone = _ -> false;

    /** Checks and parses the options. It must run before the other methods. */
    void check() {
        require(jobs >= 0 && jobs <= MOST_JOBS, "--jobs must be from 0 to " + MOST_JOBS);
        require(largestBatch == null || largestBatch > 0, "--tests-per-group must be at least 1");
        require(smallestBatch == null || smallestBatch >= 0, "--min-tests-per-group must not be negative");
        require(maxFails >= 0, "--max-fails must not be negative");
        runsAlone = ListFiles.expressions(singleThread);
    }

    int processes() {
        return jobs == 0 ? Runtime.getRuntime().availableProcessors() : jobs;
    }

    boolean runsAlone(String name) {
        return runsAlone.test(name);
    }

    boolean stopsAfter(int failures) {
        return maxFails > 0 && failures >= maxFails;
    }

    /**
     * Cuts the cases into batches. Neighbouring cases share a process, which then builds few groups. The batches shrink
     * so that all processes end together.
     */
    List<List<String>> batches(List<String> cases, int processes) {
        int largest = largestBatch == null ? LARGEST_BATCH : largestBatch;
        int wanted = smallestBatch != null ? smallestBatch : largestBatch == null ? SMALLEST_BATCH : 0;
        int floor = wanted == 0 || processes == 1 ? largest : Math.min(wanted, largest);
        int smallest = Math.min(floor, Math.ceilDiv(cases.size(), processes));
        List<List<String>> batches = new ArrayList<>();
        int from = 0;
        while (from < cases.size()) {
            int left = cases.size() - from;
            int size = Math.min(left, Math.clamp(left / 2 / processes, smallest, largest));
            batches.add(cases.subList(from, from + size));
            from += size;
        }
        return batches;
    }
}
