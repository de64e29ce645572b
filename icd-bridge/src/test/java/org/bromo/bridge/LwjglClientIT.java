package org.bromo.bridge;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Runs another Maven project, whose JUnit test draws a triangle and checks its pixels. */
class LwjglClientIT {
    private static final Program MAVEN = Program.of("mvn", "--batch-mode", "--offline", "test", "--file")
            .and(Clients.INSTALLED.resolve("lwjgl/pom.xml").toString())
            .with("JAVA_HOME", System.getProperty("java.home"))
            .with("LC_ALL", "C.UTF-8");

    @Test
    void testRendersInSurefiresJvm() {
        assertDrawn(MAVEN, Integer.toString(Runtime.version().feature()));
    }

    @Test
    void testRendersOnAnOlderJava() throws IOException {
        Optional<Path> older;
        try (Stream<Path> homes = Files.list(Path.of("/usr/lib/jvm"))) {
            older = homes.filter(home -> home.getFileName().toString().matches("java-(1[7-9]|2[0-4])-.*"))
                    .sorted()
                    .findFirst();
        }
        assumeTrue(older.isPresent(), "the system has no Java from 17 to 24");
        String version = older.get().getFileName().toString().replaceAll("java-(\\d+)-.*", "$1");
        assertDrawn(MAVEN.and("-Djvm=" + older.get().resolve("bin/java")), version);
    }

    private static void assertDrawn(Program maven, String javaVersion) {
        String log = Clients.succeed(maven);
        assertTrue(log.contains("Tests run: 1, Failures: 0, Errors: 0, Skipped: 0"), log);
        assertTrue(log.contains("drawn on Java " + javaVersion + "\n"), log);
    }
}
