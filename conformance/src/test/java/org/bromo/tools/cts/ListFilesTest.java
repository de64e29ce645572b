package org.bromo.tools.cts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.bromo.tools.cli.Failure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

class ListFilesTest {
    @TempDir
    Path folder;

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    private List<String> cases(String text) throws IOException {
        List<String> cases = new ArrayList<>();
        ListFiles.cases(write("list.txt", text), cases::add);
        return cases;
    }

    private String refusal(Executable reading) {
        return assertThrows(Failure.class, reading).getMessage().replace(folder + "/", "");
    }

    @Test
    void aListReadsTheSameHoweverItWasSaved() throws IOException {
        for (String text : List.of(
                "dEQP-VK.a.x\ndEQP-VK.b.y",
                "\uFEFFdEQP-VK.a.x\r\n\r\n  dEQP-VK.b.y \r\n",
                "# a comment\ndEQP-VK.a.x # slow\n#dEQP-VK.c.z\ndEQP-VK.b.y\n",
                "Nightly run\ncase,status\ndEQP-VK.a.x,Pass,0.5\n,,\n\"dEQP-VK.b.y\";\"Fail\"\n",
                "GROUP: dEQP-VK.a\nTEST: dEQP-VK.a.x\nGROUP: dEQP-VK.b\nTEST: dEQP-VK.b.y\n")) {
            assertEquals(List.of("dEQP-VK.a.x", "dEQP-VK.b.y"), cases(text), text);
        }
    }

    @Test
    void aListOfListsIsFollowedFromItsOwnFolder() throws IOException {
        write("default/a.txt", "dEQP-VK.a.x\r\nb.txt\r\n");
        write("default/b.txt", "dEQP-VK.b.y\n");

        assertEquals(List.of("dEQP-VK.a.x", "dEQP-VK.b.y"), cases("default/a.txt\r\n"));
    }

    @Test
    void aMalformedListIsRefusedAtItsLine() {
        assertEquals("list.txt:2: cannot read none.txt: no such file", refusal(() -> cases("\nnone.txt")));
        assertEquals("list.txt:1: list.txt includes itself", refusal(() -> cases("list.txt")));
        assertTrue(refusal(() -> cases("EQP-VK.a.x\ndEQP-VK.b.y")).startsWith("list.txt:1: \"EQP-VK.a.x\" is neither"));
        assertTrue(refusal(() -> cases("dEQP-VK.a.*")).endsWith("give patterns on the command line"));
        assertTrue(refusal(() -> cases("case\n")).startsWith("list.txt holds no case"));
        assertTrue(refusal(() -> cases("d\0E\0")).contains("UTF-8"));
    }

    @Test
    void aBaselineReadsTheSameHoweverItWasSaved() throws IOException {
        for (String text : List.of(
                "dEQP-VK.a.x,Fail\ndEQP-VK.b.y,UnexpectedImprovement(Pass)",
                "\uFEFFcase;status\r\n\r\n# why\r\ndEQP-VK.a.x; fail;0,5\r\n\"dEQP-VK.b.y\",UnexpectedPass # old\r\n")) {
            assertEquals(
                    Map.of("dEQP-VK.a.x", Status.FAIL, "dEQP-VK.b.y", Status.NOW_PASS),
                    ListFiles.baseline(write("base", text)));
        }
    }

    @Test
    void aBaselineNeedsOneKnownStatusForEachCase() {
        for (String line : List.of("dEQP-VK.b.y", "dEQP-VK.b.y,Failed", "0.5,Fail,dEQP-VK.b.y", "dEQP-VK.a.x,Crash")) {
            assertTrue(refusal(() -> ListFiles.baseline(write("base", "dEQP-VK.a.x,Fail\n" + line)))
                    .startsWith("base:2: "));
        }
    }
}
