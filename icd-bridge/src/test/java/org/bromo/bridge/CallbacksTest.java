package org.bromo.bridge;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.Test;

/** Tests the functions that a program gives the driver to call: allocation callbacks and debug messengers. */
class CallbacksTest {
    private static final Program HOST = Program.compile("callbacks");

    @Test
    void allocationCallbacksSeeEachObjectAndCanRefuseIt() {
        Outcome outcome = HOST.run("count_and_fail_allocations");
        assertEquals(0, outcome.status(), outcome.toString());
        outcome.assertOneLine("vkAllocateMemory");
    }

    @Test
    void errorReachesTheMessengersThatWantItWithNamesAndOpenLabels() {
        Outcome outcome = HOST.run("lose_the_device_under_labels");
        assertEquals("errors: object main queue frame commands shadows 0.5 commands blur 0.5\n", outcome.out());
        outcome.assertOneLine("device lost", "(in main > frame > shadows > blur)");
    }
}
