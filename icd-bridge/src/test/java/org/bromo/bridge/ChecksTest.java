package org.bromo.bridge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;

import java.util.List;
import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.Test;

/** Tests the sanitizer's findings about draws and descriptors, and the ways in which they reach a user. */
class ChecksTest {
    private static final Program HOST = Program.compile("checks").withShaders().underRun("--check", "--");

    @Test
    void findingsReachStderrAndMessengersAndFailTheRun() {
        Outcome outcome = HOST.run("make_mistakes");
        assertLinesMatch(
                List.of(
                        "bromo: uninitialised: tint.frag:6: output 'colour' .* is blended .*pixel \\(0, 0\\).*\\(in blend\\)",
                        "bromo: uninitialised: the depth test: .* draw 1 of submission 2 \\(in depth\\)",
                        "bromo: uninitialised: attribute.vert:5: input 'shift' .* no vertex attribute .*\\(in attribute\\)",
                        "bromo: uninitialised: fetch.comp:8: image 'picture' .* DONT_CARE .*\\(in store\\)",
                        "bromo: out-of-bounds: the attribute at location 0: element 16 .* 256 bytes.*\\(in vertices\\)",
                        "bromo: out-of-bounds: fetch.comp:8: .* texel \\(96, 0\\).*\\(in texel\\)",
                        "bromo: out-of-bounds: count.comp:6: .* null .*\\(in null\\)",
                        "bromo: out-of-bounds: fetch.comp:8: .* stale descriptor.*\\(in stale\\)"),
                outcome.out().lines().toList(),
                outcome.toString());
        assertEquals(new Outcome(1, outcome.out(), outcome.out() + "bromo: findings: 8\n"), outcome);
    }

    @Test
    void whatRobustnessDefinesOrAnOpaqueDrawCoversIsNoFinding() {
        assertEquals(Outcome.SILENT_SUCCESS, HOST.run("stay_within_the_rules"));
    }

    @Test
    void aProgramsOwnFailureKeepsItsStatus() {
        assertEquals(
                new Outcome(7, "", ""),
                Program.of("sh", "-c", "exit 7").underRun("--check").run());
    }
}
