package org.bromo.tools.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.bromo.tools.amber.Script;
import org.bromo.tools.amber.runner.CompiledScript;
import org.bromo.tools.amber.runner.Runner;
import org.bromo.tools.bench.scenes.ScenePlan;
import org.bromo.tools.cli.BundledFiles;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.client.Manifests;
import org.bromo.tools.shaderc.TargetEnvironment;

/** The checks that run the driver. */
final class TestRuns {
    private static final int TIMEOUT_SECONDS = 60;
    private static final String PREFIX = "bromo: ";
    private static final String SCRIPT = "test.amber";

    private TestRuns() {}

    /** The driver joins this tool's JVM, so only a C program shows whether it can start its own. */
    static Diagnosis startUp(Path manifest) throws IOException, InterruptedException {
        Path folder;
        try {
            folder = Files.createTempDirectory("bromo-doctor");
        } catch (IOException e) {
            return Diagnosis.note("not checked: this check needs a temporary folder, though the driver does not", "");
        }
        try {
            new ScenePlan().write(folder);
            return openDevice(manifest, folder);
        } finally {
            Files.deleteIfExists(folder.resolve("plan"));
            Files.delete(folder);
        }
    }

    private static Diagnosis openDevice(Path manifest, Path plan) throws IOException, InterruptedException {
        ProcessBuilder builder =
                new ProcessBuilder(System.getProperty("bromo.player"), plan.toString(), "0").redirectErrorStream(true);
        Manifests.select(manifest, builder);
        Map<String, String> environment = builder.environment();
        environment.put("VK_LOADER_DEBUG", "error");
        environment.merge("BROMO_JVM_OPTIONS", " -Xlog:class+load:stdout:none", String::concat);
        Process process;
        try {
            process = builder.start();
        } catch (IOException e) {
            return Diagnosis.fault(String.valueOf(e.getMessage()), Installation.REINSTALL);
        }
        CompletableFuture.delayedExecutor(TIMEOUT_SECONDS, TimeUnit.SECONDS).execute(process::destroyForcibly);
        List<String> lines = new String(process.getInputStream().readAllBytes(), UTF_8)
                .lines()
                .toList();
        List<String> complaints = lines.stream()
                .filter(line -> line.startsWith(PREFIX))
                .map(line -> line.substring(PREFIX.length()))
                .toList();
        String said = String.join("; ", complaints);
        if (process.waitFor() != 0) {
            return Diagnosis.fault(
                    "a C program cannot open a device: " + (said.isEmpty() ? otherCause(lines, process) : said),
                    "see docs/settings.md for a BROMO_* variable, or else docs/install.md");
        }
        String fact =
                "a C program opens a device, on Java " + Runtime.version() + " in " + System.getProperty("java.home");
        if (!said.isEmpty()) {
            return Diagnosis.note(fact + "; " + said, "see docs/settings.md");
        }
        return lines.stream().anyMatch(line -> line.matches("org\\.bromo\\.\\S+ source: shared objects file"))
                ? Diagnosis.ok(fact + ", with the AOT cache")
                : Diagnosis.note(
                        fact + ", but slowly: the AOT cache is not in use",
                        "keep the files' times (tar, cp -a), and leave BROMO_JAVA_HOME and BROMO_JVM_OPTIONS unset");
    }

    /** Returns the loader's first error, or else the last line that the program printed. */
    private static String otherCause(List<String> lines, Process process) {
        return lines.stream()
                .filter(line -> !line.contains(" source: "))
                .reduce((first, next) -> first.contains("ERROR") ? first : next)
                .orElse("exit status " + process.exitValue());
    }

    static Diagnosis rendering(Path manifest) {
        CompiledScript program;
        try {
            Script script = Script.parse(BundledFiles.text(TestRuns.class, SCRIPT), SCRIPT);
            program = new CompiledScript(script, TargetEnvironment.named("spv1.0"));
        } catch (LinkageError e) {
            return Diagnosis.fault(
                    "the tools' shader compiler cannot be loaded; the driver does not need it",
                    "install libstdc++6 (Debian, Ubuntu) or libstdc++ (Fedora)");
        }
        try (Runner runner = Runner.open(program, manifest)) {
            Optional<String> wrong = program.script()
                    .steps()
                    .flatMap(command -> runner.step(command).stream())
                    .findFirst();
            return wrong.map(what -> Diagnosis.fault(what, "unset the BROMO_* variables, or report this as a bug"))
                    .orElse(Diagnosis.ok("a draw and a dispatch are right on " + runner.deviceName()));
        } catch (Failure e) {
            return Diagnosis.fault(String.valueOf(e.getMessage()), "see the driver's line above, if there is one");
        }
    }
}
