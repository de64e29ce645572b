package org.bromo.tools.amber;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.bromo.tools.cli.ExitStatus;
import org.bromo.tools.cli.Failure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** However a script is damaged, it parses or is refused as bad input with a place. */
class MutationTest {
    private static final int MUTANTS_PER_SCRIPT = 250;
    private static final List<String> ODD_WORDS = List.of(
            "0",
            "-1",
            "1",
            "3",
            "255",
            "65536",
            "2147483647",
            "4294967296",
            "99999999999999999999",
            "1e999",
            "NaN",
            "0x",
            "0.5",
            "\"",
            "\\",
            "\\\n",
            "#",
            "%",
            "END",
            "\nEND\n",
            "\n",
            "\0",
            "\u00e9",
            "mat4x4<double>[]",
            "D24_UNORM_S8_UINT",
            "X8_D24_UNORM_PACK32",
            "B10G11R11_UFLOAT_PACK32",
            "SAMPLES 4",
            "MIP_LEVELS 9");

    @Test
    @Timeout(120)
    void everyMutantParsesOrIsRefusedWithItsPlace() throws Exception {
        List<String> originals = new ArrayList<>();
        try (Stream<Path> files =
                Files.list(Path.of(getClass().getResource("/scripts").toURI()))) {
            for (Path file : files.sorted().toList()) {
                // The parser does not look into shaders.
                originals.add(Files.readString(file)
                        .replaceAll("(?ms)^(SHADER [^\n]*(GLSL|HLSL|ASM)[^\n]*\n).*?^END", "$1END"));
            }
        }
        List<String> vocabulary = List.of(String.join(" ", originals).split("\\s+"));
        Random random = new Random(Long.getLong("bromo.seed", 1));
        int refused = 0;
        int total = originals.size() * MUTANTS_PER_SCRIPT;
        for (int i = 0; i < total; i++) {
            refused += isRefused(mutate(originals.get(i % originals.size()), vocabulary, random)) ? 1 : 0;
        }
        assertTrue(refused > total / 10 && refused < total * 9 / 10, refused + " of " + total + " were refused");
    }

    private static boolean isRefused(String text) {
        try {
            Script script = Script.parse(text, "m.amber");
            script.buffers().stream().filter(buffer -> buffer.size() < 100_000).forEach(ScriptBuffer::initialContents);
            return false;
        } catch (Failure e) {
            assertEquals(ExitStatus.BAD_INPUT, e.status(), text);
            assertTrue(e.getMessage().matches("(?s)m\\.amber(:\\d+)?: .+"), e.getMessage());
            return true;
        } catch (RuntimeException e) {
            throw new AssertionError(text, e);
        }
    }

    private static String mutate(String text, List<String> vocabulary, Random random) {
        boolean byLine = random.nextInt(4) == 0;
        List<String> parts = new ArrayList<>(List.of(text.split(byLine ? "(?<=\n)" : "(?<=\\s)")));
        for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
            int at = random.nextInt(parts.size());
            String part = parts.get(at);
            String space = part.isEmpty() ? "" : part.substring(part.length() - 1);
            switch (random.nextInt(6)) {
                case 0 -> parts.set(at, "");
                case 1 -> parts.add(random.nextInt(parts.size()), part);
                case 2 -> Collections.swap(parts, at, random.nextInt(parts.size()));
                case 3 -> parts.set(at, vocabulary.get(random.nextInt(vocabulary.size())) + space);
                case 4 -> parts.set(at, ODD_WORDS.get(random.nextInt(ODD_WORDS.size())) + space);
                default -> parts.set(at, part.substring(0, random.nextInt(part.length() + 1)));
            }
        }
        String mutant = String.join("", parts);
        return random.nextInt(10) == 0 ? mutant.substring(0, random.nextInt(mutant.length())) : mutant;
    }
}
