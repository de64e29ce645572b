package org.bromo.tools.compare;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.bromo.pipeline.host.Settings;
import org.bromo.tools.amber.Script;
import org.bromo.tools.amber.runner.CompiledScript;
import org.bromo.tools.cli.Capture;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.cli.Programs;
import org.bromo.tools.cli.Terminal;
import org.bromo.tools.client.Driver;
import org.bromo.tools.client.Loader;
import org.bromo.tools.client.Manifests;
import org.bromo.tools.compare.ChildJvm.EndedException;
import org.bromo.tools.compare.ComparisonReport.Section;
import org.bromo.tools.compare.ComparisonReport.Verdict;
import org.bromo.tools.compare.Difference.Degree;
import org.bromo.tools.compare.ProgramLockstep.Divergence;
import org.bromo.tools.replay.Action;
import org.bromo.tools.replay.Action.Kind;
import org.bromo.tools.replay.Bindings;
import org.bromo.tools.replay.Catalogue;
import org.bromo.tools.replay.Operand;
import org.bromo.tools.replay.Operand.Role;
import org.bromo.tools.replay.Operands;
import org.bromo.tools.replay.Profile;
import org.bromo.tools.replay.Replayer;
import org.bromo.tools.shaderc.TargetEnvironment;
import org.jspecify.annotations.Nullable;

/** Records a program or a capture on Bromo, replays it on Bromo and on another driver, and judges the outcome. */
final class ProgramComparison {
    private static final String BROMO_CHECK = "BROMO_CHECK";
    private static final int LONGEST_SUBJECT = 120;
    private static final List<Integer> SUBGROUP_SIZES = List.of(4, 8, 16, 32, 64);

    private final Request request;
    private final ProgramRun run;
    private final FollowerProcess other;
    private final Driver bromo;
    private final Profile own;
    private final Set<String> shared;
    private final Tally tally = new Tally();
    private final List<String> facts = new ArrayList<>();
    private final List<Section> sections = new ArrayList<>();

    /**
     * What the user asks for.
     *
     * @param subject the program or the capture, as messages name it
     * @param against the other driver's manifest, or null for the machine's GPU
     */
    record Request(
            String subject,
            List<String> command,
            boolean isCapture,
            @Nullable Path against,
            FrameRange frames,
            Tolerance tolerance,
            Duration timeout,
            Path reproducer) {}

    private ProgramComparison(Request request, ProgramRun run, FollowerProcess other, Driver bromo) {
        this.request = request;
        this.run = run;
        this.other = other;
        this.bromo = bromo;
        own = Profile.of(bromo);
        shared = own.sharedWith(other.profile());
    }

    static ComparisonReport of(Request request) throws IOException {
        try (FollowerProcess other = new FollowerProcess(request.against, Map.of(BROMO_CHECK, ""), request.timeout);
                ProgramRun run = new ProgramRun(request.frames)) {
            String users = System.getenv().getOrDefault(ProgramRun.SUBGROUP_SIZE, "");
            int theirs = other.profile().subgroupSize();
            Map<String, String> settings = Map.of(
                    BROMO_CHECK,
                    "",
                    Settings.HIGH_ADDRESSES,
                    "1",
                    ProgramRun.SUBGROUP_SIZE,
                    users.isBlank() && SUBGROUP_SIZES.contains(theirs) ? Integer.toString(theirs) : users);
            try (Loader.Settings _ = Loader.override(settings);
                    Driver bromo = Follower.open(Manifests.choose(null))) {
                return new ProgramComparison(request, run, other, bromo).report();
            }
        }
    }

    private String otherName() {
        return other.profile().name();
    }

    private ComparisonReport report() throws IOException {
        run.run(request.command, own, other.profile(), request.timeout);
        List<String> printed = run.printed();
        Failure.require(
                !request.isCapture || run.status() == 0,
                "cannot replay " + request.subject + ", which may be damaged: the replayer ended with "
                        + Programs.ending(run.status()) + lastWords(printed));
        List<String> findings = new ArrayList<>(run.findings());
        List<String> doubtful = findings.stream()
                .filter(each -> request.isCapture && Capture.mayBeOfReplayer(each))
                .toList();
        findings.removeAll(doubtful);
        Optional<Verdict> apart = Optional.empty();
        List<Path> recordings = run.recordings();
        for (int i = 0; i < recordings.size() && apart.isEmpty(); i++) {
            String where = recordings.size() > 1 ? " of process " + (i + 1) : "";
            apart = replay(recordings.get(i), where, findings);
        }
        Verdict verdict = apart.orElseGet(() -> withoutDivergence(findings, printed));
        facts.addAll(tally.facts());
        if (run.status() != 0 || run.ending() == ProgramRun.Ending.TIMED_OUT) {
            facts.add(ending());
        }
        sections.add(new ComparisonReport.Text(
                "The sanitizer's findings in the whole run",
                findings.isEmpty() ? "none" : String.join("\n", findings)));
        if (!doubtful.isEmpty()) {
            sections.add(new ComparisonReport.Text("Findings that may be the replayer's", String.join("\n", doubtful)));
        }
        addOutput(request.command.getFirst(), printed);
        addOutput(otherName(), other.printed().others());
        return new ComparisonReport(title(), own.name(), otherName(), facts, sections, verdict);
    }

    private String title() {
        String subject = request.isCapture ? request.subject : String.join(" ", request.command);
        return (subject.length() > LONGEST_SUBJECT ? subject.substring(0, LONGEST_SUBJECT) + "..." : subject) + " on "
                + own.name() + " against " + otherName();
    }

    private void addOutput(String name, List<String> lines) {
        if (!lines.isEmpty()) {
            sections.add(new ComparisonReport.Text("What " + name + " printed", String.join("\n", lines)));
        }
    }

    /** A line of Bromo's names the cause more often than the program's last does. */
    private static String lastWords(List<String> printed) {
        return printed.stream()
                .filter(line -> line.startsWith("bromo: ") || line.contains("FATAL"))
                .findFirst()
                .or(() -> printed.reversed().stream().findFirst())
                .map(line -> Terminal.printable(line).strip())
                .map(line -> "; it said: " + line.substring(0, Math.min(line.length(), 300)))
                .orElse("");
    }

    private String ending() {
        return request.subject
                + switch (run.ending()) {
                    case TIMED_OUT ->
                        " was stopped after it had submitted nothing for the " + request.timeout.toMillis() / 1e3
                                + " s of --timeout";
                    case AFTER_THE_LAST_FRAME -> " was stopped after frame " + request.frames.last();
                    case BY_ITSELF ->
                        (Programs.isSignal(run.status()) ? " crashed with " : " ended with ")
                                + Programs.ending(run.status());
                };
    }

    private Verdict withoutDivergence(List<String> findings, List<String> printed) {
        Optional<Tally.Example> example = tally.example(Degree.ON_BOUNDARIES).or(() -> tally.example(Degree.TOLERATED));
        example.ifPresent(each -> sections.add(new ComparisonReport.Comparison(
                each.operand().name() + " after " + each.action().name(), each.difference())));
        if (Programs.isSignal(run.status())) {
            String before = tally.isEmpty() ? "" : "; up to there the drivers agree";
            return new Verdict(false, ending() + " on " + own.name() + before, findings, List.of());
        }
        Failure.require(
                tally.lastFrame() > 0,
                ending() + ", and submitted no draw, dispatch or transfer to Bromo" + lastWords(printed));
        Failure.require(
                !tally.isEmpty() || !tally.isComplete(),
                ending() + " in frame " + tally.lastFrame() + ", so it has no frame " + request.frames.first());
        Failure.require(!tally.isEmpty(), "nothing could be compared: " + String.join("; ", tally.facts()));
        return Blame.ofAgreement(
                example.map(each -> each.difference().degree()).orElse(Degree.IDENTICAL),
                request.tolerance,
                tally.isComplete() ? List.of() : List.of("some commands were left out"),
                findings);
    }

    private Optional<Verdict> replay(Path recording, String where, List<String> findings) throws IOException {
        try (Replayer replayer = new Replayer(recording, bromo, shared, true)) {
            other.ask(new Follower.Open(recording.toString(), shared));
            Operands operands = replayer.operands();
            ProgramLockstep lockstep = new ProgramLockstep(replayer, other, request.tolerance, tally);
            Optional<Divergence> found = lockstep.run(request.frames);
            if (found.isEmpty()) {
                return Optional.empty();
            }
            Divergence divergence = found.get();
            describe(divergence, where);
            List<String> causes = findings.isEmpty()
                    ? List.of()
                    : causes(recording, replayer.catalogue(), lockstep, divergence, findings);
            reproduce(replayer, divergence);
            sections.addAll(new ActionSections(replayer, operands, divergence.action()).all(divergence.operands()));
            String unfinished = divergence.ending().isEmpty() ? "" : otherName();
            List<String> unchecked = operands.usesAddresses(divergence.action())
                    ? List.of("device addresses that the program stores in parts, which the replay cannot translate")
                    : List.of();
            return Optional.of(Blame.ofDisagreement(causes, findings.size(), unfinished, request.tolerance, unchecked));
        } catch (EndedException e) {
            return Optional.of(new Verdict(false, otherName() + " " + e.how() + " while it created a device"));
        }
    }

    private void describe(Divergence divergence, String where) {
        Action action = divergence.action();
        String event = divergence.ending().isEmpty()
                ? "the drivers first differ after"
                : otherName() + " " + divergence.ending();
        facts.add(event + " " + action.name() + where + " (" + action.kind().word() + " " + action.ordinal()
                + " of the run" + (action.labels().isEmpty() ? "" : ", in " + String.join(" > ", action.labels()))
                + "): " + action.text());
        gravestFirst(divergence).limit(ComparisonReport.MOST_COMPARISONS).forEach(each -> {
            facts.add(each.getKey().name() + ": " + each.getValue().summary());
            sections.add(
                    new ComparisonReport.Comparison(each.getKey().name() + " after " + action.name(), each.getValue()));
        });
    }

    private static Stream<Map.Entry<Operand, Difference>> gravestFirst(Divergence divergence) {
        return divergence.differences().entrySet().stream()
                .sorted(Comparator.comparing(each -> each.getValue().degree(), Comparator.reverseOrder()));
    }

    /**
     * Runs the one action under the sanitizer, on a device that has reported nothing yet. Both drivers had the same
     * inputs, so no fault of an earlier action can be the cause.
     */
    private List<String> causes(
            Path recording, Catalogue catalogue, ProgramLockstep lockstep, Divergence divergence, List<String> findings)
            throws IOException {
        Optional<Map.Entry<Operand, Difference>> worst =
                gravestFirst(divergence).findFirst();
        Follower.Run only = worst.filter(each -> each.getKey().role() == Role.ATTACHMENT)
                .map(Map.Entry::getValue)
                .filter(_ -> divergence.action().kind() == Kind.DRAW
                        && !Objects.requireNonNull(divergence.action().pass()).isLayered())
                .map(each -> new Follower.Run(
                        each.worst() % each.first().width(),
                        each.worst() / each.first().width()))
                .orElse(new Follower.Run(-1, -1));
        Map<String, String> settings = Map.of(
                BROMO_CHECK,
                "1",
                "BROMO_CHECK_LOG",
                "",
                ProgramRun.SUBGROUP_SIZE,
                Integer.toString(own.subgroupSize()));
        try (FollowerProcess probe = new FollowerProcess(Manifests.choose(null), settings, request.timeout)) {
            probe.ask(new Follower.Open(recording.toString(), shared));
            lockstep.bringUp(probe);
            probe.ask(only);
            List<Slice.Result> results = divergence.differences().entrySet().stream()
                    .flatMap(each ->
                            Blame.results(each.getKey().use(), each.getKey().offset(), each.getValue()))
                    .toList();
            List<Slice> slices = new Bindings(divergence.action(), catalogue)
                    .shaders().stream()
                            .map(each -> new Slice(each.words(), each.stage(), each.entryPoint(), results))
                            .toList();
            return Blame.causes(
                    probe.printed().findings().stream()
                            .map(ReplayOutput.Finding::text)
                            .toList(),
                    findings,
                    results,
                    slices);
        } catch (EndedException e) {
            throw Failure.driver(own.name() + " " + e.how() + " while it checked "
                    + divergence.action().name());
        }
    }

    /** Writes the reproducer, and tries it on both drivers. */
    private void reproduce(Replayer replayer, Divergence divergence) throws IOException {
        Reproducer reproducer = new Reproducer(replayer, divergence.action());
        Optional<String> text = reproducer.write(
                divergence.action().name() + " of " + title(), divergence.operands(), divergence.differences());
        String lacks = "AmberScript lacks " + String.join("; ", reproducer.missing());
        if (text.isEmpty()) {
            facts.add("there is no reproducer, because " + lacks);
            return;
        }
        Path file = request.reproducer;
        try {
            Files.writeString(file, text.get());
        } catch (IOException e) {
            facts.add("cannot write " + file + ": " + e);
            return;
        }
        String outcome;
        try {
            CompiledScript program = new CompiledScript(Script.read(file), TargetEnvironment.named("spv1.0"));
            ScriptComparison trial = ScriptComparison.run(
                    program.script(), "spv1.0", request.against, request.tolerance, request.timeout);
            // What the script leaves out can make other pixels differ, so the expectations decide where there are any.
            boolean shows = text.get().contains("\nEXPECT ") ? !trial.isAsExpectedOnOther() : trial.differs();
            if (!trial.isAsExpectedOnBromo()) {
                outcome = "does not give the program's result on Bromo, and " + (trial.differs() ? "differs" : "agrees")
                        + " between the drivers";
            } else if (shows) {
                outcome = "shows the difference alone";
                trial.explanation().ifPresent(sections::add);
            } else {
                outcome = "does not show the difference alone";
            }
        } catch (Failure e) {
            outcome = "does not run: " + e.getMessage();
        }
        facts.add("wrote " + file + ", which " + outcome + (reproducer.missing().isEmpty() ? "" : " (" + lacks + ")"));
    }
}
