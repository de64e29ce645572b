package org.bromo.bridge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.lwjgl.vulkan.VK10.VK_ERROR_INCOMPATIBLE_DRIVER;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.Test;

/** Runs another Maven project, whose JUnit test draws a triangle and finds Bromo's threads in its own JVM. */
class LwjglClientIT {
    private static final Program MAVEN = Program.of("mvn", "--batch-mode", "--offline", "test", "--file")
            .and(Clients.INSTALLED.resolve("lwjgl/pom.xml").toString())
            .with("JAVA_HOME", System.getProperty("java.home"))
            .with("LC_ALL", "C.UTF-8");

    @Test
    void testRendersInSurefiresJvm() {
        String log = Clients.succeed(MAVEN);
        assertTrue(log.contains("Tests run: 1, Failures: 0, Errors: 0, Skipped: 0"), log);
    }

    @Test
    void olderJvmIsRefusedInOneLine() throws IOException {
        Optional<Path> older;
        try (Stream<Path> homes = Files.list(Path.of("/usr/lib/jvm"))) {
            older = homes.filter(home -> home.getFileName().toString().matches("java-(1[7-9]|2[0-4])-.*"))
                    .findFirst();
        }
        assumeTrue(older.isPresent(), "the system has no Java from 17 to 24");
        Outcome outcome = MAVEN.run("-Djvm=" + older.get().resolve("bin/java"));
        String refusal = "vkCreateInstance ==> expected: <0> but was: <" + VK_ERROR_INCOMPATIBLE_DRIVER + ">";
        assertTrue(outcome.out().contains(refusal), outcome.toString());
        assertEquals(
                1,
                outcome.err()
                        .lines()
                        .filter(line -> line.matches(".*bromo: .*older than Java 25.*"))
                        .count(),
                outcome.err());
    }
}
