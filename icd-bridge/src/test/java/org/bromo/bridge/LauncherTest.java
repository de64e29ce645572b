package org.bromo.bridge;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the launcher in a checkout of its own, where a script stands in for Maven and counts its runs. */
class LauncherTest {
    private static final String MAVEN = """
            #!/bin/sh
            echo "output of the build"
            echo run >>builds
            printenv PATH >/dev/null || exit 1
            echo "$JAVA_TOOL_OPTIONS$JDK_JAVA_OPTIONS$_JAVA_OPTIONS|$MAVEN_OPTS" >java-options
            sleep 0.2
            test ! -e pipeline/src/main/broken || exit 1
            mkdir -p icd-bridge/target/driver conformance/target
            touch icd-bridge/target/driver/bromo_icd.json conformance/target/classpath
            """;

    private Path checkout;
    private Path source;
    private String manifest;
    private Program bromo;

    @BeforeEach
    void makeCheckout(@TempDir Path folder) throws IOException {
        checkout = folder.toRealPath().resolve("a checkout");
        for (String file : List.of(
                "bromo",
                "launcher/commands.sh",
                "launcher/environment.sh",
                ".ci/setup.sh",
                ".ci/clients.sh",
                ".mvn/jvm.config",
                "pom.xml",
                "pipeline/pom.xml",
                "icd-bridge/src/main/jvm.options")) {
            Files.createDirectories(checkout.resolve(file).getParent());
            Files.copy(Program.ROOT.resolve(file), checkout.resolve(file), COPY_ATTRIBUTES);
        }
        source = Files.createDirectories(checkout.resolve("pipeline/src/main")).resolve("Source.java");
        Files.writeString(source, "one");
        Path programs = Files.createDirectory(folder.resolve("bin"));
        assertTrue(Files.writeString(programs.resolve("mvn"), MAVEN).toFile().setExecutable(true));
        Path link = Files.createSymbolicLink(programs.resolve("bromo"), checkout.resolve("bromo"));
        manifest = checkout.resolve("icd-bridge/target/driver/bromo_icd.json").toString();
        bromo = Program.of(link.toString())
                .with("PATH", programs + ":" + System.getenv("PATH"))
                .with("JAVA_HOME", System.getProperty("java.home"));
    }

    private int builds() throws IOException {
        return Files.readAllLines(checkout.resolve("builds")).size();
    }

    @Test
    void manifestPrintsOnlyThePathAndIsSilentOnceBuilt() {
        Outcome first = bromo.run("manifest");
        assertEquals(manifest + "\n", first.out());
        assertTrue(first.err().contains("output of the build"));
        assertEquals(new Outcome(0, manifest + "\n", ""), bromo.run("manifest"));
    }

    @Test
    void changedOrDeletedSourceIsBuiltButAChangedTestIsNot() throws IOException {
        bromo.run("manifest");
        Files.writeString(
                Files.createDirectories(checkout.resolve("pipeline/src/test")).resolve("Test.java"), "");
        bromo.run("manifest");
        assertEquals(1, builds());
        Files.writeString(source, "two");
        bromo.run("manifest");
        assertEquals(2, builds());
        Files.delete(source);
        bromo.run("manifest");
        assertEquals(3, builds());
    }

    @Test
    void concurrentRunsShareOneBuild() throws IOException {
        CompletableFuture<Outcome> other =
                CompletableFuture.supplyAsync(() -> bromo.run("manifest"), task -> new Thread(task).start());
        assertEquals(manifest + "\n", bromo.run("manifest").out());
        assertEquals(manifest + "\n", other.join().out());
        assertEquals(1, builds());
    }

    @Test
    void failedBuildGivesNoStaleDriver() throws IOException {
        bromo.run("manifest");
        Files.createFile(source.resolveSibling("broken"));
        for (int attempt = 0; attempt < 2; attempt++) {
            Outcome outcome = bromo.run("manifest");
            assertEquals(2, outcome.status());
            assertEquals("", outcome.out());
        }
    }

    @Test
    void runPassesArgumentsVariablesAndTheExitStatus() {
        String script = "printf '%s\\n' \"$1\" \"$VK_DRIVER_FILES\" \"$VK_ICD_FILENAMES\"; exit 42";
        Outcome outcome = bromo.run("run", "--", "sh", "-c", script, "sh", "two  words *");
        assertEquals(42, outcome.status());
        assertEquals(
                List.of("two  words *", manifest, manifest),
                outcome.out().lines().toList());
    }

    @Test
    void runHandsOnEveryVariableAndFunctionWhateverItsName() throws IOException {
        Program user = bromo.with("SHELLOPTS", "noglob:xtrace")
                .with("PS1", "> ")
                .with("IFS", "x")
                .with("OLDPWD", "/nowhere")
                .with("LC_ALL", "C")
                .with("JAVA_TOOL_OPTIONS", "-Xnonsense")
                .with("not.a name", " two\nlines ${HOME} \\ ' \" ")
                .with("e1", "");
        for (String script : List.of("bromo", "launcher/commands.sh", "launcher/environment.sh", ".ci/setup.sh")) {
            for (String word : Files.readString(checkout.resolve(script)).split("\\W+")) {
                if (word.matches("[a-z_]+")) {
                    user = user.with(word, "mine").with("BASH_FUNC_" + word + "%%", "() { exit 9; }");
                }
            }
        }
        for (List<String> options : List.of(List.of("run"), List.of("run", "--check"))) {
            Outcome outcome = user.and(options.toArray(String[]::new)).run("env", "-0");
            Map<String, String> got = Stream.of(outcome.out().split("\0"))
                    .map(entry -> entry.split("=", 2))
                    .filter(entry -> !entry[0].matches("VK_DRIVER_FILES|BROMO_JOB|BROMO_CHECK.*"))
                    .collect(Collectors.toMap(entry -> entry[0], entry -> entry[1]));
            assertEquals(user.with("VK_ICD_FILENAMES", manifest).environment(), got, outcome.err());
        }
    }

    @Test
    void aScriptWithoutAnInterpreterLineRunsUnderBash() throws IOException {
        Path script = Files.writeString(checkout.resolve("bare"), "words=(\"$@\")\necho \"$0 ${words[1]}\"\n");
        assertTrue(script.toFile().setExecutable(true));
        for (String option : List.of("--", "--check")) {
            Outcome outcome = bromo.run("run", option, script.toString(), "a", "b c");
            assertEquals(script + " b c\n", outcome.out(), outcome.toString());
        }
    }

    @Test
    void runFindsAProgramWithAnyName() throws IOException {
        Path program = Files.writeString(checkout.resolve("os=linux"), "#!/bin/sh\necho \"$1\"");
        assertTrue(program.toFile().setExecutable(true));
        assertEquals("a=b\n", bromo.run("run", program.toString(), "a=b").out());
        assertEquals(127, bromo.run("run", "prepare").status());
    }

    @Test
    void ofJavasOptionsTheBuildGetsOnlyThoseForTheNetwork() throws IOException {
        bromo.with("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC -Dhttps.proxyPort=8")
                .with("JDK_JAVA_OPTIONS", "-Xa")
                .with("_JAVA_OPTIONS", "-Xb")
                .run("manifest");
        assertEquals("| -Dhttps.proxyPort=8\n", Files.readString(checkout.resolve("java-options")));
    }

    @Test
    void aJvmThatCannotStartIsNoFailedExpectation() {
        bromo.run("manifest");
        Outcome outcome = Program.of("bash", "-c", "ulimit -c 0 -v 500000; exec \"$0\" render")
                .with("JAVA_HOME", System.getProperty("java.home"))
                .run(checkout.resolve("bromo").toString());
        assertEquals(2, outcome.status(), outcome.toString());
        outcome.assertOneLine("the JVM did not start");
    }

    @Test
    void aToolStartsOneJvmUnlessTheUserGivesItFlags(@TempDir Path jdk) throws IOException {
        for (String file : List.of("bin/java", "bin/javac", "include/jni.h")) {
            Files.createDirectories(jdk.resolve(file).getParent());
            Files.writeString(jdk.resolve(file), "#!/bin/sh\necho >>\"$0.starts\"\n");
            assertTrue(jdk.resolve(file).toFile().setExecutable(true));
        }
        Files.writeString(jdk.resolve("release"), "JAVA_VERSION=\"25\"\n");
        Program user = bromo.with("BROMO_JAVA_HOME", jdk.toString());

        assertEquals(0, user.run("render").status());
        assertEquals(1, Files.readAllLines(jdk.resolve("bin/java.starts")).size());
        assertEquals(0, user.with("BROMO_JVM_OPTIONS", "-Xmx1g").run("render").status());
        assertEquals(3, Files.readAllLines(jdk.resolve("bin/java.starts")).size());
    }

    @Test
    void inAnEmptyEnvironmentTheBuildGetsAPath() {
        String script = "PATH=$1; export -n PATH; source \"$0\" manifest";
        String path = bromo.environment().get("PATH");
        Outcome outcome = Program.of("env", "-i", "JAVA_HOME=" + System.getProperty("java.home"), "/bin/bash", "-c")
                .run(script, checkout.resolve("bromo").toString(), path);
        assertEquals(manifest + "\n", outcome.out(), outcome.toString());
    }

    @Test
    void wrongUseGetsOneLine() {
        bromo.run("manifest");
        bromo.run("run", "--").assertOneLine("needs a program");
        bromo.run("run", "--", "no-such-program").assertOneLine("no-such-program");
        bromo.with("BROMO_JAVA_HOME", "/nowhere").run("manifest").assertOneLine("BROMO_JAVA_HOME", "/nowhere");
        bromo.with("BROMO_JVM_OPTIONS", "-XX:+NoSuchFlag").run("inspect").assertOneLine("NoSuchFlag");
    }
}
