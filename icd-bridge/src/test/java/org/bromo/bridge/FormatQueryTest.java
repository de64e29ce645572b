package org.bromo.bridge;

import static org.bromo.bridge.Program.Outcome.SILENT_SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

/** Tests the queries about formats, external handles, clocks and tools, none of which may start a renderer. */
class FormatQueryTest {
    private static final Program HOST = Program.compile("formats");

    @Test
    void everyQueryIsAnsweredWithoutARenderer() {
        assertEquals(SILENT_SUCCESS, HOST.run("ask_everything"));
    }

    @Test
    void childOfAHostThatOnlyAskedCanOpenADevice() {
        assertEquals(SILENT_SUCCESS, HOST.run("ask_then_fork"));
    }
}
