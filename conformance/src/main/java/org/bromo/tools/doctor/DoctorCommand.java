package org.bromo.tools.doctor;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.bromo.pipeline.host.RenderingVersion;
import org.bromo.tools.cli.ExitStatus;
import org.bromo.tools.client.Manifests;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Parses the options of {@code bromo doctor}, and runs it. */
@Command(
        name = "doctor",
        description = "Checks that Bromo works on this machine, and says how to fix what is wrong.",
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {"0:Bromo works", "1:something is wrong"})
public final class DoctorCommand implements Callable<Integer> {
    private interface Examination {
        Diagnosis run() throws IOException, InterruptedException;
    }

    /** One check. If it uses the driver, it is skipped after a fault, which it would only show again. */
    private record Check(String name, boolean usesDriver, Examination examination) {}

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path manifest = Manifests.choose(null);
        List<Check> checks = List.of(
                new Check("loader", false, Installation::loader),
                new Check("manifest", false, () -> Installation.manifest(manifest)),
                new Check("settings", false, Installation::settings),
                new Check("vectors", true, Installation::vectors),
                new Check("runtime", true, () -> TestRuns.withPlayer(manifest, TestRuns::startUp)),
                new Check("renderer", true, () -> TestRuns.withPlayer(manifest, Reuse::check)),
                new Check("rendering", true, () -> TestRuns.rendering(manifest)),
                new Check("selection", false, () -> Installation.selection(manifest)),
                new Check("wgpu", false, Installation::conformance));
        PrintWriter out = spec.commandLine().getOut();
        out.println(RenderingVersion.DESCRIPTION);
        boolean faulty = false;
        for (Check check : checks) {
            if (faulty && check.usesDriver) {
                out.printf("%-6s %-10s %s%n", "-", check.name, "not checked, because of the fault above");
                continue;
            }
            Diagnosis diagnosis = check.examination.run();
            faulty |= diagnosis.grade() == Diagnosis.Grade.FAULT;
            out.printf("%-6s %-10s %s%n", diagnosis.grade().label, check.name, diagnosis.fact());
            if (!diagnosis.remedy().isEmpty()) {
                out.printf("%-17s -> %s%n", "", diagnosis.remedy());
            }
        }
        out.println(faulty ? "Bromo does not work here yet." : "Bromo works here.");
        return (faulty ? ExitStatus.EXPECTATION_FAILED : ExitStatus.PASSED).code();
    }
}
