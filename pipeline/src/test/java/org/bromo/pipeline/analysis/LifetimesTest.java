package org.bromo.pipeline.analysis;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.bromo.pipeline.shader.Shaders;
import org.bromo.pipeline.spirv.Sources;
import org.junit.jupiter.api.Test;

class LifetimesTest {
    private static int valuesOfSwitch(int cases) {
        StringBuilder body = new StringBuilder("uint x = words[id]; for (uint i = 0; i < words[4]; i++) switch (x) {");
        for (int i = 0; i < cases; i++) {
            body.append("case %d: { uint y = f(x, %<d); x = y + 1; break; }".formatted(i));
        }
        String function = "uint f(uint a, uint b) { uint t = a * b; if (t > 7) return t ^ a; return t + b; }";
        int[] words = Sources.glsl("a.comp", Shaders.compute(function, body + "} words[id] = x;"));
        return Shaders.lower(Shaders.analyse(words)).program().valueCount();
    }

    @Test
    void theIrOfASwitchGrowsInProportionToItsCases() {
        assertTrue(valuesOfSwitch(200) < 2.1 * valuesOfSwitch(100));
    }

    @Test
    void aVariableThatOnlyALoopUsesMayStillBeCarriedByIt() {
        int[] words = Sources.glsl("a.comp", Shaders.compute("", """
                uint stored, read;
                for (uint i = 0; i < 3; i++) {
                    if (i == 0) stored = 5 + id; else words[id] += stored;
                    if (i > 0) words[id] += read;
                    read = 100 * (i + 1);
                    uint fresh = i;
                    for (uint j = 0; j < 2; j++) { words[id] += 1000 * fresh++; if (words[id] == 1) break; }
                    if (words[id] == 1) break;
                }
                """));
        assertArrayEquals(new int[] {9310, 9312}, Shaders.run(words, 0, 0));
    }
}
