package org.bromo.tools.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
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

    /** A check that runs the player on a plan that only opens a device. */
    interface PlayerCheck {
        Diagnosis run(Path manifest, Path plan) throws IOException, InterruptedException;
    }

    /** How a process of the player ended, and what it printed. */
    record Output(int status, List<String> lines) {
        /** Joins the driver's own lines. */
        String complaints() {
            return lines.stream()
                    .filter(line -> line.startsWith(PREFIX))
                    .map(line -> line.substring(PREFIX.length()))
                    .collect(Collectors.joining("; "));
        }

        Diagnosis fault() {
            return Diagnosis.fault(
                    "a C program cannot open a device: " + (complaints().isEmpty() ? otherCause() : complaints()),
                    "see docs/settings.md for a BROMO_* variable, or else docs/install.md");
        }

        /** Returns the loader's first error, or else the last line that the program printed. */
        private String otherCause() {
            return lines.stream()
                    .filter(line -> !line.contains(" source: "))
                    .reduce((first, next) -> first.contains("ERROR") ? first : next)
                    .orElse("exit status " + status);
        }
    }

    static Diagnosis withPlayer(Path manifest, PlayerCheck check) throws IOException, InterruptedException {
        Path folder;
        try {
            folder = Files.createTempDirectory("bromo-doctor");
        } catch (IOException e) {
            return Diagnosis.note("not checked: this check needs a temporary folder, though the driver does not", "");
        }
        try {
            new ScenePlan().write(folder);
            return check.run(manifest, folder);
        } catch (IOException e) {
            return Diagnosis.fault(String.valueOf(e.getMessage()), Installation.REINSTALL);
        } finally {
            Files.deleteIfExists(folder.resolve("plan"));
            Files.delete(folder);
        }
    }

    static ProcessBuilder player(Path manifest, Path plan) {
        ProcessBuilder builder =
                new ProcessBuilder(System.getProperty("bromo.player"), plan.toString(), "0").redirectErrorStream(true);
        Manifests.select(manifest, builder);
        builder.environment().put("VK_LOADER_DEBUG", "error");
        return builder;
    }

    static Output run(ProcessBuilder player) throws IOException, InterruptedException {
        Process process = player.start();
        CompletableFuture.delayedExecutor(TIMEOUT_SECONDS, TimeUnit.SECONDS).execute(process::destroyForcibly);
        String text = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Output(process.waitFor(), text.lines().toList());
    }

    /** The flag makes the renderer private, so this is a cold start, and its log shows where its classes come from. */
    static Diagnosis startUp(Path manifest, Path plan) throws IOException, InterruptedException {
        ProcessBuilder player = player(manifest, plan);
        player.environment().merge("BROMO_JVM_OPTIONS", " -Xlog:class+load:stdout:none", String::concat);
        Output output = run(player);
        if (output.status != 0) {
            return output.fault();
        }
        String fact =
                "a C program opens a device, on Java " + Runtime.version() + " in " + System.getProperty("java.home");
        if (!output.complaints().isEmpty()) {
            return Diagnosis.note(fact + "; " + output.complaints(), "see docs/settings.md");
        }
        // A renderer that finds its cache damaged starts again, so only the last start counts.
        String source = output.lines.stream()
                .filter(line -> line.startsWith("org.bromo.bridge.Bridge source: "))
                .reduce("", (_, last) -> last);
        return source.endsWith("shared objects file")
                ? Diagnosis.ok(fact + ", with the AOT cache")
                : Diagnosis.note(
                        fact + ", but slowly: the AOT cache is not in use",
                        "unset BROMO_JAVA_HOME and BROMO_JVM_OPTIONS, or else " + Installation.REINSTALL);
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
