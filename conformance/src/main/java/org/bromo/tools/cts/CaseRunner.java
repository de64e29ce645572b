package org.bromo.tools.cts;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** Gives every case a result: in batches, several at once, and once more alone if the result is unexpected. */
final class CaseRunner {
    private final Deqp deqp;
    private final Rules rules;
    private final ScheduleOptions schedule;
    private final Journal journal;
    private final Reports reports;
    private final Progress progress;
    private final LogOptions logs;
    private final AtomicInteger failures = new AtomicInteger();
    private final Set<String> concluded = ConcurrentHashMap.newKeySet();
    private volatile boolean starts;

    CaseRunner(Deqp deqp, Rules rules, ScheduleOptions schedule, Journal journal, Reports reports, Progress progress) {
        this.deqp = deqp;
        this.rules = rules;
        this.schedule = schedule;
        this.journal = journal;
        this.reports = reports;
        this.progress = progress;
        this.logs = reports.options();
    }

    /** Returns the final results, in the order of the cases. After too many failures some cases have none. */
    List<Result> complete(List<String> cases) throws IOException, InterruptedException {
        List<String> open = new ArrayList<>();
        Set<String> skipped = new HashSet<>();
        for (String name : cases) {
            if (rules.skips().test(name)) {
                skipped.add(name);
            } else if (journal.get(Journal.Attempt.FIRST, name) == null || awaitsRepeat(name)) {
                open.add(name);
            } else {
                conclude(name);
            }
        }
        progress.begin(cases.size(), open.size());
        try {
            Map<Boolean, List<String>> alone = open.stream().collect(Collectors.partitioningBy(schedule::runsAlone));
            runInParallel(alone.getOrDefault(false, List.of()), schedule.processes());
            runInParallel(alone.getOrDefault(true, List.of()), 1);
        } finally {
            progress.end();
        }
        return cases.stream()
                .filter(name -> skipped.contains(name) || concluded.contains(name))
                .map(name -> skipped.contains(name)
                        ? new Result(name, Status.SKIP, 0, "", "named by --skips")
                        : verdict(name))
                .toList();
    }

    private void runInParallel(List<String> cases, int jobs) throws IOException, InterruptedException {
        List<List<String>> batches = schedule.batches(cases, jobs);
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
        }
    }

    private void runBatch(List<String> batch) throws IOException, InterruptedException {
        if (schedule.stopsAfter(failures.get())) {
            return;
        }
        if (logs.verbose.length > 0) {
            progress.print("Batch of " + batch.size() + " from " + batch.getFirst());
        }
        runFirst(batch);
        for (String name : batch) {
            if (awaitsRepeat(name)) {
                if (schedule.stopsAfter(failures.get())) {
                    continue;
                }
                Transcript alone = deqp.run(List.of(name), 2, _ -> {}, this::keepsLogs);
                journal.add(Journal.Attempt.REPEAT, alone.results().getOrDefault(name, missing(name, alone)));
                progress.advance();
            }
            conclude(name);
        }
    }

    private void runFirst(List<String> cases) throws IOException, InterruptedException {
        for (List<String> left = notRun(cases); !left.isEmpty(); left = notRun(left)) {
            Transcript transcript = deqp.run(left, 1, this::recordFirst, this::keepsLogs);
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

    private boolean keepsLogs(Result result) {
        return logs.keepsLogsOf(rules.judge(result));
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

    /** Counts the final result of a case, and tells the user of it. */
    private void conclude(String name) throws InterruptedException {
        Result verdict = verdict(name);
        concluded.add(name);
        if (!verdict.status().succeeds()) {
            failures.incrementAndGet();
        }
        if (verdict.status().isNotable()) {
            progress.print(verdict.status() + " " + name + ": " + reports.details(verdict));
        } else if (logs.verbose.length > 1) {
            progress.print(verdict.status() + " " + name + ": " + verdict.message());
        }
        if (logs.converter != null && logs.keepsLogsOf(verdict.status())) {
            convert(logs.converter, QpaLog.file(reports.folder(), name));
        }
    }

    /** As in deqp-runner, a converter that fails does not change the run's results. */
    private void convert(Path converter, Path qpa) throws InterruptedException {
        if (Files.exists(qpa)) {
            XmlConverter.convert(converter, qpa)
                    .ifPresent(why -> progress.print("bromo: --testlog-to-xml cannot convert " + qpa + ": " + why));
        }
    }
}
