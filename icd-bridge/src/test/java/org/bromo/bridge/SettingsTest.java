package org.bromo.bridge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.Test;

/** Tests the {@code BROMO_*} variables, and that the sources and the manual agree on their names. */
class SettingsTest {
    private static final String NAME = "\\b(BROMO_[A-Z][A-Z0-9_]*)";
    private static final Path LIST = Program.MODULE.resolve("src/main/c/library/names.c");

    private static Set<String> names(Path file, String pattern) throws IOException {
        Set<String> names = new TreeSet<>();
        Pattern.compile(pattern)
                .matcher(Files.readString(file, StandardCharsets.ISO_8859_1))
                .results()
                .forEach(match -> names.add(match.group(1)));
        return names;
    }

    @Test
    void theManualAndTheHintsKnowExactlyTheVariablesOfTheSources() throws IOException {
        Set<String> read = new TreeSet<>();
        for (String part : List.of("pipeline", "rasterizer", "device", "icd-bridge", "conformance")) {
            try (Stream<Path> files = Files.walk(Program.ROOT.resolve(part + "/src/main"))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    read.addAll(file.equals(LIST) ? Set.of() : names(file, "\"" + NAME + "\""));
                }
            }
        }
        read.addAll(names(Program.ROOT.resolve("launcher/commands.sh"), NAME));
        assertEquals(read, names(Program.ROOT.resolve("docs/settings.md"), "(?m)^\\| `" + NAME + "` \\|"));
        assertEquals(read, names(LIST, NAME));
    }

    @Test
    void eachInstanceReportsAndRunsTheSubgroupSizeThatItWasCreatedWith() {
        assertEquals(
                Outcome.SILENT_SUCCESS,
                Program.compile("settings").withShaders().run());
    }

    @Test
    void anUnknownVariableGetsTheNearestNameAndTheProgramGoesOn() {
        Map<String, String> nearest = Map.of(
                "BROMO_THREAD",
                "BROMO_THREADS",
                "BROMO_NUM_THREADS",
                "BROMO_THREADS",
                "BROMO_jit",
                "BROMO_JIT",
                "BROMO_SUBGROUP",
                "BROMO_SUBGROUP_SIZE",
                "BROMO_JVM_OPTS",
                "BROMO_JVM_OPTIONS",
                "BROMO_VECTOR_BITS" + "S".repeat(100),
                "BROMO_VECTOR_BITS");
        Program host = Program.compile("queries").with("BROMO_EMPTY", "").with("BROMO_THREADS", "1");
        for (String name : nearest.keySet()) {
            host = host.with(name, "1");
        }
        Outcome outcome = host.run("work");
        assertEquals(0, outcome.status());
        assertEquals(nearest.size(), outcome.err().lines().count(), outcome.err());
        nearest.forEach((given, name) -> assertTrue(
                outcome.err().lines().anyMatch(line -> line.startsWith("bromo: " + given + " ") && line.endsWith(name)),
                outcome.err()));
        assertEquals("", host.run("look_without_choosing").err());
    }
}
