package org.bromo.conformance.cts;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Gives every case a result: in batches, several at once, and once more alone if the result is unexpected. */
final class Run {
    private static final int LARGEST_BATCH = 500;
    private static final int SMALLEST_BATCH = 50;

    private final Deqp deqp;
    private final Rules rules;
    private final Journal journal;
    private final Reports reports;
    private final Progress progress;
    private volatile boolean starts;

    Run(Deqp deqp, Rules rules, Journal journal, Reports reports, Progress progress) {
        this.deqp = deqp;
        this.rules = rules;
        this.journal = journal;
        this.reports = reports;
        this.progress = progress;
    }

    /** Returns the final results, in the order of the cases. */
    List<Result> complete(List<String> cases, int jobs) throws IOException, InterruptedException {
        List<String> open = new ArrayList<>();
        Set<String> skipped = new HashSet<>();
        for (String name : cases) {
            if (rules.skips().test(name)) {
                skipped.add(name);
            } else if (journal.get(Journal.Attempt.FIRST, name) == null || awaitsRepeat(name)) {
                open.add(name);
            } else {
                announce(name);
            }
        }
        progress.begin(cases.size(), open.size());
        runInParallel(batches(open, jobs), jobs);
        return cases.stream()
                .map(name -> skipped.contains(name)
                        ? new Result(name, Status.SKIP, 0, "", "named by --skips")
                        : verdict(name))
                .toList();
    }

    /** Neighbours share a process, which then builds few groups. Batches shrink so that all jobs end together. */
    private static List<List<String>> batches(List<String> cases, int jobs) {
        int smallest = jobs == 1 ? LARGEST_BATCH : Math.min(SMALLEST_BATCH, Math.ceilDiv(cases.size(), jobs));
        List<List<String>> batches = new ArrayList<>();
        int from = 0;
        while (from < cases.size()) {
            int left = cases.size() - from;
            int size = Math.min(left, Math.clamp(left / 2 / jobs, smallest, LARGEST_BATCH));
            batches.add(cases.subList(from, from + size));
            from += size;
        }
        return batches;
    }

    private void runInParallel(List<List<String>> batches, int jobs) throws IOException, InterruptedException {
        try (ExecutorService pool = Executors.newFixedThreadPool(jobs)) {
            ExecutorCompletionService<Boolean> finished = new ExecutorCompletionService<>(pool);
            try {
                for (List<String> batch : batches) {
                    Future<Boolean> _ = finished.submit(() -> {
                        runBatch(batch);
                        return true;
                    });
                }
                int left = batches.size();
                while (left > 0) {
                    Future<Boolean> batch = finished.poll(200, TimeUnit.MILLISECONDS);
                    if (batch != null) {
                        batch.get();
                        left--;
                    }
                    progress.draw();
                }
            } finally {
                pool.shutdownNow();
            }
        } catch (ExecutionException e) {
            switch (e.getCause()) {
                case IOException cause -> throw cause;
                case RuntimeException cause -> throw cause;
                case null, default -> throw new IllegalStateException(e);
            }
        } finally {
            progress.end();
        }
    }

    private void runBatch(List<String> batch) throws IOException, InterruptedException {
        runFirst(batch);
        for (String name : batch) {
            if (awaitsRepeat(name)) {
                Transcript alone = deqp.run(List.of(name), 2, _ -> {}, this::isNotable);
                journal.add(Journal.Attempt.REPEAT, alone.results().getOrDefault(name, missing(name, alone)));
                progress.advance();
            }
            announce(name);
        }
    }

    private void runFirst(List<String> cases) throws IOException, InterruptedException {
        for (List<String> left = notRun(cases); !left.isEmpty(); left = notRun(left)) {
            Transcript transcript = deqp.run(left, 1, this::recordFirst, this::isNotable);
            if (!transcript.results().isEmpty()) {
                starts = true;
                continue;
            }
            if (!transcript.isDone() && !starts) {
                deqp.checkStart();
                starts = true;
            }
            if (transcript.isDone() || left.size() == 1) {
                left.forEach(name -> recordFirst(missing(name, transcript)));
            } else {
                // A name that deqp-vk refuses, or a group that it cannot build, must not cost the other cases.
                runFirst(left.subList(0, left.size() / 2));
            }
        }
    }

    private List<String> notRun(List<String> cases) {
        return cases.stream()
                .filter(name -> journal.get(Journal.Attempt.FIRST, name) == null)
                .toList();
    }

    private static Result missing(String name, Transcript transcript) {
        String why = transcript.isDone()
                ? "this deqp-vk has no such case"
                : "deqp-vk did not reach it: " + transcript.lastWords();
        return new Result(name, Status.MISSING, 0, transcript.log(), why);
    }

    private void recordFirst(Result result) {
        journal.add(Journal.Attempt.FIRST, result);
        if (!rules.needsRepeat(result)) {
            progress.advance();
        }
    }

    private boolean isNotable(Result result) {
        return rules.judge(result).isNotable();
    }

    private boolean awaitsRepeat(String name) {
        Result first = journal.get(Journal.Attempt.FIRST, name);
        return first != null && rules.needsRepeat(first) && journal.get(Journal.Attempt.REPEAT, name) == null;
    }

    private Result verdict(String name) {
        return rules.verdict(
                Objects.requireNonNull(journal.get(Journal.Attempt.FIRST, name)),
                journal.get(Journal.Attempt.REPEAT, name));
    }

    private void announce(String name) {
        Result verdict = verdict(name);
        if (verdict.status().isNotable()) {
            progress.print(verdict.status() + " " + name + ": " + reports.details(verdict));
        }
    }
}
