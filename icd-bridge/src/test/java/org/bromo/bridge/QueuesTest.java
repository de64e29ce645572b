package org.bromo.bridge;

import static org.bromo.bridge.Program.Outcome.SILENT_SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A device's queues take turns, in an order that the program's calls decide. */
class QueuesTest {
    private static final Program HOST = Program.compile("queues").withShaders();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "families_are_those_of_a_desktop",
                "waits_are_submitted_before_their_signals",
                "racing_queues_keep_their_order",
                "an_event_holds_up_only_its_queue",
                "freed_memory_stays_for_every_queue",
                "imports_pass_between_queues",
                "destroy_beside_waiting_queues"
            })
    void severalQueuesWorkTogether(String scenario) {
        assertEquals(SILENT_SUCCESS, HOST.run(scenario));
    }

    @Test
    void timeoutOnOneQueueEndsTheWaitsOfAll() {
        Outcome outcome = HOST.with("BROMO_TIMEOUT", "3").run("time_out_beside_waiting_queues");
        assertEquals(0, outcome.status(), outcome.toString());
        outcome.assertOneLine("device lost", "BROMO_TIMEOUT=3");
    }

    @Test
    void aFindingKeepsItsNumbersAcrossTheTurnOfAnotherQueue() {
        Outcome outcome = HOST.with("BROMO_CHECK", "1").run("fault_after_another_queue_ran");
        assertEquals(0, outcome.status(), outcome.toString());
        assertTrue(outcome.err().contains("of dispatch 2 of submission 1;"), outcome.toString());
    }
}
