package org.bromo.bridge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * HotSpot silently ignores a method pattern that matches nothing, so a rename could cost speed unnoticed. This test asks
 * the driver's JVM for its flags, has HotSpot parse their patterns, and looks for a method that each one matches.
 */
class JitPatternsTest {
    private static final Pattern JIT_FLAG = Pattern.compile("VM option '(Compile(?:Command|rDirectivesFile).*)'");

    /** HotSpot prints each pattern that it has parsed as {@code package/Class.method(signature)}. */
    private static final Pattern PARSED = Pattern.compile(
            "(?m)^(?:CompileCommand: \\w+ (?=\\S+\\.)| matching: |  inline: (?=\\S\\S))((?:\\S+, )*\\S+)");

    private static CompilableMethods methods;

    @BeforeAll
    static void findMethods() throws IOException {
        methods = new CompilableMethods();
    }

    @Test
    void everyCompileCommandOfTheDriverMatchesAMethod() {
        assertAllMatch("jvm.options or options.c", driverFlags("CompileCommand"));
    }

    @Test
    void everyDirectiveOfTheDriverMatchesAMethod() {
        assertAllMatch("jit_directives.json", driverFlags("CompilerDirectivesFile"));
    }

    @ParameterizedTest
    @CsvSource({
        "java.lang.String::length, true",
        "java/lang/String.length()I, true",
        "java.lang.Str*::*engt*, true",
        "*.String::*ength, true",
        "java.lang.Strin::length, false",
        "java.lang.String::lengt, false",
        "lang.String::length, false",
        "java.lang.String::length()J, false",
        "java.lang.String::wait, false",
        "java.lang.Runnable::run, false"
    })
    void aPatternMustMatchAMethodWithCodeInTheClassThatDeclaresIt(String pattern, boolean matches) {
        List<String> parsed = parse(List.of("-XX:CompileCommand=inline," + pattern));
        assertEquals(matches, methods.anyMatches(parsed.getFirst()));
    }

    @Test
    void aPatternThatHotSpotRejectsFails() {
        AssertionError error =
                assertThrows(AssertionError.class, () -> parse(List.of("-XX:CompileCommand=inline,java.*.String::*")));
        assertTrue(error.getMessage().contains("Embedded * not allowed"), error.getMessage());
    }

    @Test
    void theInliningRulesOfADirectiveAreCheckedToo(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("json"), "[{match: \"a/B.c\", inline: [\"+d/E.f\", \"-g/H.*\"]}]");
        assertEquals(List.of("a/B.c", "d/E.f", "g/H.*"), parse(List.of("-XX:CompilerDirectivesFile=" + file)));
    }

    private static void assertAllMatch(String source, List<String> flags) {
        List<String> patterns = parse(flags);
        assertFalse(patterns.isEmpty(), "The driver's JVM has no patterns from " + source);
        List<String> unmatched = patterns.stream()
                .filter(pattern -> !methods.anyMatches(pattern))
                .toList();
        assertTrue(unmatched.isEmpty(), "These patterns in " + source + " match no method: " + unmatched);
    }

    /** Returns the flags of one kind that the driver gives its JVM, except the one that would silence HotSpot. */
    private static List<String> driverFlags(String kind) {
        Outcome outcome = Program.compile("queries")
                .with("BROMO_JVM_OPTIONS", "-XX:+PrintVMOptions")
                .run("work");
        assertEquals(0, outcome.status(), outcome.toString());
        return JIT_FLAG.matcher(outcome.out() + outcome.err())
                .results()
                .map(flag -> "-XX:" + flag.group(1))
                .filter(flag -> flag.startsWith("-XX:" + kind) && !flag.equals("-XX:CompileCommand=quiet"))
                .toList();
    }

    /** Returns the patterns of the flags as HotSpot understands them, or fails with HotSpot's complaint. */
    private static List<String> parse(List<String> flags) {
        Outcome outcome = Program.of(System.getProperty("java.home") + "/bin/java")
                .with("LC_ALL", "C.UTF-8")
                .and("-XX:+UnlockDiagnosticVMOptions", "-XX:+CompilerDirectivesPrint")
                .and(flags.toArray(String[]::new))
                .run("--version");
        assertEquals(0, outcome.status(), "HotSpot rejects a flag: " + outcome.out() + outcome.err());
        return PARSED.matcher(outcome.out())
                .results()
                .flatMap(line -> Stream.of(line.group(1).split(", ")))
                .map(pattern -> pattern.replaceFirst("^[+-]", ""))
                // HotSpot adds a default directive for all methods.
                .filter(pattern -> !pattern.equals("*.*"))
                .distinct()
                .toList();
    }
}
