package org.bromo.bridge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A process that runs on the assembled driver, in an empty folder and an almost empty environment. */
record Program(List<String> command, Map<String, String> environment) {
    static final Path ROOT = Path.of(System.getProperty("bromo.root"));
    static final Path MANIFEST = Path.of(System.getProperty("bromo.manifest"));
    static final Path MODULE = ROOT.resolve("icd-bridge");

    /** Whether the tests of load run at their full length. */
    static final boolean FULL_LOAD = Boolean.getBoolean("bromo.load.full");

    /** How a program ended. */
    record Outcome(int status, String out, String err) {
        static final Outcome SILENT_SUCCESS = new Outcome(0, "", "");

        /** Asserts that the driver printed exactly one line, which holds all the fragments. */
        void assertOneLine(String... fragments) {
            assertTrue(err.startsWith("bromo: ") && err.lines().count() == 1, toString());
            for (String fragment : fragments) {
                assertTrue(err.contains(fragment), toString());
            }
        }

        /** Asserts that the host got that result from that command, and lived to say so. */
        void assertRefused(String command, int result, String... fragments) {
            assertEquals(command + " " + result + "\n", out, toString());
            assertOneLine(fragments);
        }
    }

    static Program of(String... command) {
        return new Program(List.of(command), Map.of("PATH", System.getenv("PATH")))
                .with("VK_ICD_FILENAMES", MANIFEST.toString())
                .with("VK_LOADER_LAYERS_DISABLE", "~implicit~")
                .with("NODEVICE_SELECT", "1");
    }

    /** Returns the program under {@code bromo run} with these options, on the driver that is already built. */
    Program underRun(String... options) {
        String script =
                "set -euo pipefail; manifest=$0; driver=${0%/*}; prepare() { :; }; source \"$1\"; run \"${@:2}\"";
        List<String> launcher = new ArrayList<>(List.of("bash", "-c", script, MANIFEST.toString()));
        launcher.add(ROOT.resolve("launcher/commands.sh").toString());
        launcher.addAll(List.of(options));
        return under(new Program(launcher, environment));
    }

    /** Returns the program as the last arguments of another, such as a debugger, in this program's environment. */
    Program under(Program wrapper) {
        return new Program(wrapper.command, environment).and(command.toArray(String[]::new));
    }

    /** Tells the program where the shaders of src/test/glsl are, compiled. */
    Program withShaders() {
        return with("SHADERS", Shaders.FOLDER.toString());
    }

    private static final class Shaders {
        static final Path FOLDER = MODULE.resolve("target/test-shaders");

        static {
            String script = "mkdir -p \"$1\" && cd \"$0\" && for f in *; do"
                    + " case $f in *.mesh|*.rgen) target=spirv1.4;; *) target=vulkan1.1;; esac;"
                    + " glslangValidator -V -g --target-env $target -o \"$1/$f.spv\" $f || exit; done";
            Outcome outcome =
                    of("sh", "-c", script).run(MODULE.resolve("src/test/glsl").toString(), FOLDER.toString());
            assertEquals(0, outcome.status(), outcome.toString());
        }
    }

    /** Compiles a file of src/test/c. */
    static Program compile(String name, String... options) {
        Path output = MODULE.resolve("target/test-" + name);
        Program compiler = of("gcc", "-std=gnu11", "-D_GNU_SOURCE", "-Wall", "-Wextra", "-Werror", "-pthread")
                .and(
                        "-I" + MODULE.resolve("src/training"),
                        MODULE.resolve("src/test/c/" + name + ".c").toString())
                .and("-o", output.toString(), "-lvulkan", "-ldl");
        assertEquals(Outcome.SILENT_SUCCESS, compiler.run(options));
        return of(output.toString());
    }

    Program with(String variable, String value) {
        Map<String, String> changed = new HashMap<>(environment);
        changed.put(variable, value);
        return new Program(command, changed);
    }

    Program without(String variable) {
        Map<String, String> changed = new HashMap<>(environment);
        changed.remove(variable);
        return new Program(command, changed);
    }

    Program and(String... arguments) {
        List<String> longer = new ArrayList<>(command);
        longer.addAll(List.of(arguments));
        return new Program(longer, environment);
    }

    ProcessBuilder builder() {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().clear();
        builder.environment().putAll(environment);
        return builder;
    }

    Outcome run(String... arguments) {
        try {
            Path scratch = Files.createTempDirectory(Files.createDirectories(MODULE.resolve("target/runs")), "");
            Path out = scratch.resolve("out");
            Path err = scratch.resolve("err");
            Process process = and(arguments)
                    .builder()
                    .directory(Files.createDirectory(scratch.resolve("folder")).toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            boolean ended = process.waitFor(FULL_LOAD ? 30 : 2, TimeUnit.MINUTES);
            process.destroyForcibly();
            assertTrue(ended, () -> command + " hangs");
            return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
