package org.bromo.tools.endtoend;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.bromo.pipeline.host.RenderingVersion;
import org.bromo.tools.Main;
import org.bromo.tools.client.Manifests;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The archive as a user meets it: moved without its files' times, read-only, in a path with spaces, without root and
 * without variables.
 */
class PackageTest {
    private static final Path ROOT = Path.of(System.getProperty("bromo.root"));

    @TempDir
    private static Path folder;

    private static Path installed;
    private static Path work;
    private static String bromo;

    private record Outcome(int status, String out, String err) {
        void assertHolds(int expectedStatus, String... patterns) {
            assertEquals(expectedStatus, status, toString());
            for (String pattern : patterns) {
                assertTrue(Pattern.compile(pattern).matcher(out).find(), pattern + " in " + this);
            }
        }
    }

    private static Outcome run(String... command) throws IOException, InterruptedException {
        Path out = folder.resolve("out");
        Path err = folder.resolve("err");
        Process process = new ProcessBuilder(command)
                .directory(work.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        boolean ended = process.waitFor(10, TimeUnit.MINUTES);
        process.destroyForcibly();
        assertTrue(ended, () -> List.of(command) + " hangs");
        return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
    }

    /** The command may begin with variables. */
    private static Outcome asUser(String... command) throws IOException, InterruptedException {
        List<String> words = new ArrayList<>();
        if (Files.getAttribute(folder, "unix:uid").equals(0)) {
            words.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
        }
        words.addAll(List.of("env", "-i"));
        words.addAll(List.of(command));
        return run(words.toArray(String[]::new));
    }

    @BeforeAll
    static void install() throws IOException, InterruptedException {
        work = Files.createDirectory(folder.resolve("work"));
        Outcome packed = run(ROOT.resolve("bromo").toString(), "package");
        packed.assertHolds(0, "\\A/.*\\.tar\\.gz\n\\z");
        Path archive = Path.of(packed.out().strip());
        assertTrue(Files.size(archive) <= 60_000_000, Files.size(archive) + " bytes");
        Path place = Files.createDirectory(folder.toRealPath().resolve("a b's $place"));
        run("tar", "--touch", "-xzf", archive.toString(), "-C", place.toString())
                .assertHolds(0);
        try (Stream<Path> entries = Files.list(place)) {
            List<Path> all = entries.toList();
            assertEquals(1, all.size());
            installed = all.getFirst();
        }
        bromo = installed.resolve("bin/bromo").toString();
        run("chmod", "-R", "a-w", installed.toString()).assertHolds(0);
        run("chmod", "a+rwx", folder.toString(), place.toString(), work.toString())
                .assertHolds(0);
    }

    @Test
    void renderDrawsAScriptWithoutATemporaryFolder() throws Exception {
        Files.copy(Host.resource("scripts/top_left_edges_own_their_pixels.amber"), work.resolve("a.amber"));
        run("chmod", "a+r", "a.amber");
        Outcome outcome = asUser("BROMO_JVM_OPTIONS=-Djava.io.tmpdir=/proc", bromo, "render", "a.amber", "-o", "a.png");
        assertEquals(new Outcome(0, "a.amber: 5 of 5 expectations hold on Bromo (CPU)\n", ""), outcome);
        assertEquals(-1, ImageIO.read(work.resolve("a.png").toFile()).getRGB(2, 3));
    }

    @Test
    void vulkaninfoRunsOnTheArchivesRuntimeAndCache() throws Exception {
        Path log = work.resolve("classes");
        asUser("BROMO_JVM_OPTIONS=-Xlog:class+load,library:file=classes", bromo, "run", "vulkaninfo", "--summary")
                .assertHolds(0, "driverInfo += " + Pattern.quote(RenderingVersion.DESCRIPTION));
        assertTrue(Files.readString(log).contains("org.bromo.bridge.Dispatch source: shared objects file"));
        assertFalse(Files.readString(log).contains(System.getProperty("java.home")));
    }

    @Test
    void ofAToolAndItsRendererOnlyTheRendererWritesTheUsersLog() throws Exception {
        Path logs = Files.createDirectory(work.resolve("logs"));
        Files.copy(Host.resource("scripts/near_and_far_planes_clip.amber"), work.resolve("b.amber"));
        run("chmod", "a+rwx", "logs", "b.amber");
        asUser("BROMO_JVM_OPTIONS=-Xlog:class+load:file=logs/%p", bromo, "render", "b.amber")
                .assertHolds(0);
        try (Stream<Path> files = Files.list(logs)) {
            List<Path> all = files.toList();
            assertEquals(1, all.size(), all.toString());
            assertTrue(Files.readString(all.getFirst()).contains("org.bromo.bridge.Dispatch "));
        }
    }

    /** Java's options would stop any JVM that read them, and the filters would hide Bromo. */
    private static Outcome amongLeftovers(String... arguments) throws Exception {
        List<String> words = new ArrayList<>(
                List.of("root=a", "jdk=b", "JAVA_TOOL_OPTIONS=-Xc", "JDK_JAVA_OPTIONS=-Xd", "_JAVA_OPTIONS=-Xe"));
        Manifests.FILTERS.forEach(name -> words.add(name + (name.endsWith("DISABLE") ? "=*" : "=1")));
        words.add(bromo);
        words.addAll(List.of(arguments));
        return asUser(words.toArray(String[]::new));
    }

    @Test
    void leftoverVariablesStopNoTool() throws Exception {
        Outcome outcome = amongLeftovers("doctor");
        outcome.assertHolds(0, "ok +runtime", "ok +rendering");
        assertEquals("", outcome.err());
    }

    @Test
    void programsGetTheUsersVariablesWithoutTheFilters() throws Exception {
        String ours = "(VK_DRIVER_FILES|VK_ICD_FILENAMES|BROMO_JOB|BROMO_EXPLAIN)=.*|bromo: .*";
        for (String listed : List.of(
                amongLeftovers("run", "env").out(),
                amongLeftovers("explain", "--pixel", "0,0", "--", "env").err())) {
            assertEquals(
                    List.of("JAVA_TOOL_OPTIONS=-Xc", "JDK_JAVA_OPTIONS=-Xd", "_JAVA_OPTIONS=-Xe", "jdk=b", "root=a"),
                    listed.lines().filter(line -> !line.matches(ours)).sorted().toList());
        }
    }

    @Test
    void theVersionIsThatOfTheFolderAndTheLicencesAreThere() throws Exception {
        String release = installed.getFileName().toString().substring("bromo-".length());
        asUser(bromo, "--version").assertHolds(0, "^Bromo " + Pattern.quote(release) + ", rendering version \\d+\n$");
        for (String file : List.of("NOTICES.md", "Apache-2.0", "runtime/java.base/LICENSE")) {
            assertTrue(Files.size(installed.resolve("licences").resolve(file)) > 0);
        }
    }

    @Test
    void helpListsEveryToolAndEachCommandHasItsOwn() throws Exception {
        Outcome help = asUser(bromo, "--help");
        for (String name : Main.commandLine().getSubcommands().keySet()) {
            help.assertHolds(0, "\n  " + name + " ");
            assertTrue(Main.commandLine().parseArgs(name, "--help").subcommand().isUsageHelpRequested());
        }
        for (String command : List.of("run", "manifest")) {
            asUser(bromo, command, "--help").assertHolds(0, "^Usage: bromo " + command);
        }
        for (String command : List.of("package", "test")) {
            run(ROOT.resolve("bromo").toString(), command, "--help").assertHolds(0, "^Usage: bromo " + command);
        }
    }

    @Test
    void doctorPassesAndPointsAtAMisspeltSetting() throws Exception {
        asUser("BROMO_TREADS=1", "VK_DRIVER_FILES=" + installed.resolve("bromo_icd.json"), bromo, "doctor")
                .assertHolds(
                        0,
                        "ok +loader",
                        "ok +manifest",
                        "vectors +\\d+ bits",
                        "note +runtime .*lib/runtime.*BROMO_TREADS.*BROMO_THREADS",
                        "ok +renderer .*finds it warm",
                        "ok +rendering",
                        "ok +selection",
                        "BROMO_CONFORMANCE_VERSION=");
    }

    @Test
    void doctorSaysWhichSettingKeepsProgramsFromSharingARenderer() throws Exception {
        asUser("BROMO_LINGER=0", bromo, "doctor")
                .assertHolds(0, "ok +runtime .*with the AOT cache", "note +renderer +BROMO_LINGER=0 makes .*private");
        asUser("BROMO_LINGER=0.0001", bromo, "doctor").assertHolds(0, "note +renderer .*not find.*\n.*BROMO_LINGER");
    }

    @Test
    void doctorNamesAMissingLoaderAndAWrongSetting() throws Exception {
        Path libraries = Files.createDirectory(work.resolve("libraries"));
        Files.createFile(libraries.resolve("libvulkan.so.1"));
        run("chmod", "-R", "a+rX", libraries.toString());
        asUser("LD_LIBRARY_PATH=" + libraries, "BROMO_JIT=fast", bromo, "doctor")
                .assertHolds(1, "FAULT +loader.*\n.*libvulkan1", "FAULT +settings +BROMO_JIT", "- +rendering");
        Outcome render = asUser("LD_LIBRARY_PATH=" + libraries, bromo, "render");
        assertEquals(2, render.status());
        assertTrue(render.err().matches("bromo: .*libvulkan.*bromo doctor.*\n"), render.err());
    }
}
