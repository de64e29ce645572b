package org.bromo.tools.compare;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bromo.tools.amber.Script;
import org.bromo.tools.amber.ScriptBuffer;
import org.bromo.tools.amber.ScriptCommand;
import org.bromo.tools.amber.ScriptPipeline;
import org.bromo.tools.amber.runner.CompiledScript;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.cli.InputFiles;
import org.bromo.tools.client.Manifests;
import org.bromo.tools.compare.ComparisonReport.Section;
import org.bromo.tools.compare.ComparisonReport.Verdict;
import org.bromo.tools.compare.Difference.Degree;
import org.bromo.tools.compare.Lockstep.DriverFailure;
import org.bromo.tools.compare.Lockstep.Mismatch;
import org.bromo.tools.compare.Lockstep.Step;
import org.bromo.tools.compare.ReplayOutput.Finding;
import org.bromo.tools.explain.ExplanationText;
import org.bromo.tools.explain.ScriptExplainer;
import org.bromo.tools.shaderc.TargetEnvironment;
import org.jspecify.annotations.Nullable;

/** Runs a script on Bromo and on another driver, and judges the outcome. */
final class ScriptComparison {
    private final Script script;
    private final String target;
    private final List<String> lines;
    private final ReplayProcess bromo;
    private final ReplayProcess other;
    private final Lockstep lockstep;
    private final Tolerance tolerance;
    private final Duration timeout;
    private final List<Finding> findings;
    private final List<String> facts = new ArrayList<>();
    private final List<Section> sections = new ArrayList<>();
    private final Set<Integer> marks = new TreeSet<>();

    private ScriptComparison(
            Script script,
            String target,
            ReplayProcess bromo,
            ReplayProcess other,
            Lockstep lockstep,
            Tolerance tolerance,
            Duration timeout) {
        this.timeout = timeout;
        this.script = script;
        this.target = target;
        this.bromo = bromo;
        this.other = other;
        this.lockstep = lockstep;
        this.tolerance = tolerance;
        lines = InputFiles.text(Path.of(script.file())).lines().toList();
        findings = bromo.printed().findings();
    }

    /** Without a manifest, the other driver is that of the machine's GPU. */
    static ScriptComparison run(
            Script script, String target, @Nullable Path against, Tolerance tolerance, Duration timeout)
            throws IOException {
        try (ReplayProcess bromo = new ReplayProcess(script, target, Manifests.choose(null), true);
                ReplayProcess other = new ReplayProcess(script, target, against, false);
                ShiftedRuns shifted = new ShiftedRuns(script, target)) {
            Lockstep lockstep = new Lockstep(script, bromo, other, tolerance, timeout, shifted);
            lockstep.run();
            return new ScriptComparison(script, target, bromo, other, lockstep, tolerance, timeout);
        }
    }

    /** Whether the drivers differ by more than is allowed, or one of them did not finish. */
    boolean differs() {
        return lockstep.first(Degree.DIFFERENT).isPresent()
                || lockstep.failure().isPresent();
    }

    boolean isAsExpectedOnBromo() {
        return bromo.end().isEmpty() && bromo.unmet().isEmpty();
    }

    boolean isAsExpectedOnOther() {
        return other.end().isEmpty() && other.unmet().isEmpty();
    }

    /** Explains the worst pixel of the first difference that is not allowed. */
    Optional<Section> explanation() {
        return lockstep.first(Degree.DIFFERENT).flatMap(this::explain);
    }

    private Optional<Mismatch> gravest() {
        return Stream.of(Degree.DIFFERENT, Degree.ON_BOUNDARIES, Degree.TOLERATED)
                .flatMap(degree -> lockstep.first(degree).stream())
                .findFirst();
    }

    ComparisonReport report() throws IOException {
        Optional<Mismatch> mismatch = gravest();
        mismatch.ifPresent(this::describe);
        lockstep.failure().ifPresent(this::describe);
        describeEnd(mismatch);
        describeFindings();
        describeExpectations();
        for (ReplayProcess replay : List.of(bromo, other)) {
            List<String> said = replay.printed().others();
            if (!said.isEmpty()) {
                sections.add(new ComparisonReport.Text("What " + replay.name() + " printed", String.join("\n", said)));
            }
        }
        sections.add(new ComparisonReport.Listing("The script", lines, marks));
        String title = script.file() + " on " + bromo.name() + " against " + other.name();
        return new ComparisonReport(title, bromo.name(), other.name(), facts, sections, verdict());
    }

    private String name(Step step) {
        if (step.line() == 0) {
            return step.index() == 0 ? "the creation of the device, buffers and pipelines" : "the clean-up";
        }
        marks.add(step.line());
        return "line " + step.line() + " (" + lines.get(step.line() - 1).strip()
                + (lockstep.repeats(step.line()) ? "; turn " + step.turn() + " of its REPEAT)" : ")");
    }

    private void describe(Mismatch mismatch) {
        Optional<Mismatch> slight = lockstep.first(Degree.TOLERATED)
                .filter(earlier -> earlier.step().index() < mismatch.step().index());
        slight.ifPresent(earlier -> facts.add("the drivers differ within the tolerance after " + name(earlier.step())));
        facts.add("the drivers first differ" + (slight.isPresent() ? " beyond it" : "") + " after "
                + name(mismatch.step()));
        mismatch.differences().entrySet().stream()
                .limit(ComparisonReport.MOST_COMPARISONS)
                .forEach(each -> {
                    String buffer = each.getKey().name();
                    facts.add(buffer + ": " + each.getValue().summary());
                    sections.add(new ComparisonReport.Comparison(
                            buffer + " after line " + mismatch.step().line(), each.getValue()));
                });
        explain(mismatch).ifPresent(sections::add);
    }

    private Optional<Section> explain(Mismatch mismatch) {
        return mismatch.differences().entrySet().stream()
                .filter(each -> each.getValue().first().isPicture())
                .max(Comparator.comparingDouble(
                        each -> each.getValue().excess(each.getValue().worst())))
                .map(each -> explain(mismatch.step(), each.getKey(), each.getValue()));
    }

    /** Runs the script again as far as the step, and explains the worst pixel. */
    private Section explain(Step step, ScriptBuffer buffer, Difference difference) {
        Grid grid = difference.first();
        String text;
        try {
            CompiledScript start = new CompiledScript(script.firstSteps(step.index()), TargetEnvironment.named(target));
            int worst = difference.worst();
            text = ExplanationText.of(
                    ScriptExplainer.explain(start, worst % grid.width(), worst / grid.width(), buffer));
        } catch (Failure e) {
            text = "There is no explanation: " + e.getMessage();
        }
        return new ComparisonReport.Text(
                "How Bromo came to " + grid.place(difference.worst()) + " of " + buffer.name(), text);
    }

    private void describe(DriverFailure failure) {
        facts.add(failure.replay().name() + " " + failure.replay().end().orElseThrow() + " during "
                + name(failure.step()));
        if (failure.replay().equals(other)) {
            facts.add(bromo.name() + " " + bromo.end().orElse("ran the whole script"));
        }
    }

    /**
     * Shows the final state of the first colour attachment and of each buffer that differs, unless it has been shown.
     */
    private void describeEnd(Optional<Mismatch> shown) {
        Optional<ScriptBuffer> frame = script.firstColorAttachment();
        if (lockstep.failure().isPresent()) {
            frame.filter(_ -> bromo.end().isEmpty())
                    .ifPresent(buffer -> sections.add(new ComparisonReport.Picture(
                            buffer.name() + " at the end, on Bromo", lockstep.grid(bromo, buffer))));
            return;
        }
        Map<ScriptBuffer, Difference> last = lockstep.latest();
        last.entrySet().stream()
                .filter(each ->
                        each.getValue().degree() != Degree.IDENTICAL || frame.equals(Optional.of(each.getKey())))
                .filter(each -> shown.isEmpty() || !shown.get().differences().containsValue(each.getValue()))
                .limit(ComparisonReport.MOST_COMPARISONS)
                .forEach(each -> sections.add(
                        new ComparisonReport.Comparison(each.getKey().name() + " at the end", each.getValue())));
        sections.add(new ComparisonReport.Table(
                "Every buffer that was written, at the end",
                List.of("buffer", "result"),
                last.entrySet().stream()
                        .map(each ->
                                List.of(each.getKey().name(), each.getValue().summary()))
                        .toList()));
        if (last.isEmpty()) {
            facts.add("the script writes nothing that could be compared");
        }
        script.buffers().stream()
                .filter(buffer -> !Replay.isReadable(buffer))
                .forEach(buffer -> facts.add(buffer.name() + " was not compared: it is multisampled depth or stencil"));
        script.buffers().stream()
                .filter(buffer -> last.containsKey(buffer) && buffer.shape().levels() > 1)
                .forEach(buffer -> facts.add("of " + buffer.name() + ", only the first mip level was compared"));
    }

    private void describeFindings() {
        Pattern place = Pattern.compile(Pattern.quote(script.file()) + ":(\\d{1,9})");
        findings.forEach(finding ->
                place.matcher(finding.text()).results().forEach(at -> marks.add(Integer.valueOf(at.group(1)))));
        String all = findings.stream().map(Finding::text).collect(Collectors.joining("\n"));
        sections.add(new ComparisonReport.Text("The sanitizer's findings", findings.isEmpty() ? "none" : all));
    }

    private Set<Integer> unmetLines() {
        Set<Integer> all = new TreeSet<>(bromo.unmet().keySet());
        all.addAll(other.unmet().keySet());
        return all;
    }

    private void describeExpectations() {
        List<List<String>> rows = Stream.of(bromo, other)
                .flatMap(replay -> replay.unmet().entrySet().stream()
                        .map(each -> List.of(each.getKey().toString(), replay.name(), each.getValue())))
                .toList();
        for (int line :
                unmetLines().stream().limit(ComparisonReport.MOST_COMPARISONS).toList()) {
            List<ReplayProcess> where = Stream.of(bromo, other)
                    .filter(replay -> replay.unmet().containsKey(line))
                    .toList();
            marks.add(line);
            facts.add("the EXPECT on line " + line + " fails on "
                    + (where.size() > 1 ? "both drivers" : where.getFirst().name()) + ": "
                    + where.getFirst().unmet().get(line));
        }
        if (!rows.isEmpty()) {
            sections.add(new ComparisonReport.Table(
                    "Expectations that failed", List.of("line", "on", "what is wrong"), rows));
        }
    }

    private Verdict verdict() throws IOException {
        if (!differs()) {
            int unmet = unmetLines().size();
            return Blame.ofAgreement(
                    gravest()
                            .map(each -> each.differences()
                                    .values()
                                    .iterator()
                                    .next()
                                    .degree())
                            .orElse(Degree.IDENTICAL),
                    tolerance,
                    unmet == 0 ? List.of() : List.of(unmet == 1 ? "an EXPECT fails" : unmet + " EXPECTs fail"),
                    findings.stream().map(Finding::text).toList());
        }
        Optional<Mismatch> mismatch = lockstep.first(Degree.DIFFERENT);
        List<String> causes = mismatch.isPresent()
                ? causes(mismatch.get())
                : causes(lockstep.failure().orElseThrow());
        if (causes.isEmpty()
                && mismatch.isEmpty()
                && bromo.end().isPresent()
                && other.end().isPresent()) {
            throw Failure.badInput("neither driver finished the script: " + String.join("; ", facts));
        }
        return Blame.ofDisagreement(
                causes,
                findings.size(),
                mismatch.isEmpty() ? lockstep.failure().orElseThrow().replay().name() : "",
                tolerance,
                bromo.end().stream()
                        .map(_ -> "the command that Bromo did not finish, and all after it")
                        .toList());
    }

    private ScriptCommand command(long step) {
        return script.steps().skip(step - 1).findFirst().orElseThrow();
    }

    /** A stray store may have damaged anything of the driver's, so it can be the cause of a later crash. */
    private List<String> causes(DriverFailure failure) {
        long step = failure.step().index();
        return findings.stream()
                .filter(each -> each.step() == step || (each.step() < step && Blame.isStrayStore(each.text())))
                .map(Finding::text)
                .toList();
    }

    /** A fault of an earlier command counts only if it wrote an input that was not identical on both drivers. */
    private List<String> causes(Mismatch mismatch) throws IOException {
        long step = mismatch.step().index();
        List<String> causes = new ArrayList<>(findings.stream()
                .filter(each -> each.step() > 0 && each.step() < step)
                .filter(each -> mismatch.sources().contains(command(each.step()).line()))
                .map(Finding::text)
                .toList());
        if (findings.isEmpty() || !(command(step) instanceof ScriptCommand.OfPipeline run)) {
            return causes;
        }
        Map.Entry<ScriptBuffer, Difference> worst =
                mismatch.differences().entrySet().iterator().next();
        Difference difference = worst.getValue();
        boolean isPixel = run.pipeline().targets().stream()
                .anyMatch(each -> each.buffer().equals(worst.getKey()) && each.level() == 0);
        int width = difference.first().width();
        List<String> own = ScriptProbe.findings(
                script, target, step, isPixel ? difference.worst() % width : -1, difference.worst() / width, timeout);
        List<Slice.Result> results = mismatch.differences().entrySet().stream()
                .flatMap(each -> results(run.pipeline(), each.getKey(), each.getValue()))
                .toList();
        CompiledScript program = new CompiledScript(script, TargetEnvironment.named(target));
        List<Slice> slices = run.pipeline().stages().values().stream()
                .map(each -> new Slice(program.module(each), each.stage(), each.entryPoint(), results))
                .toList();
        causes.addAll(Blame.causes(own, findings.stream().map(Finding::text).toList(), results, slices));
        return causes;
    }

    /** Returns the differing bytes of a buffer, for each way in which a pipeline reaches it. */
    private static Stream<Slice.Result> results(ScriptPipeline pipeline, ScriptBuffer buffer, Difference difference) {
        Stream<Slice.Result> bound = pipeline.bindings().entrySet().stream()
                .flatMap(slot -> slot.getValue().elements().stream()
                        .filter(element -> buffer.equals(element.buffer()))
                        .flatMap(element -> Blame.results(
                                "set " + slot.getKey().set() + ", binding "
                                        + slot.getKey().binding(),
                                -element.offset() - element.dynamicOffset(),
                                difference)));
        Stream<Slice.Result> attached = pipeline.targets().stream()
                .filter(each -> each.buffer().equals(buffer))
                .flatMap(each -> Blame.results(
                        buffer.type().isDepthOrStencil() ? "depth" : "location " + each.location(), 0, difference));
        return Stream.concat(bound, attached);
    }
}
