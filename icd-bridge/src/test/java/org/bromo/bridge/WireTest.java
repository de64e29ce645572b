package org.bromo.bridge;

import static org.bromo.bridge.Program.Outcome.SILENT_SUCCESS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;

import java.util.List;
import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Commands reach the renderer whole and in order, and its messages come back in time. */
class WireTest {
    private static final Program HOST = Program.compile("wire").withShaders();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "waits_hold_up_no_other_thread",
                "waits_need_no_free_descriptor",
                "threads_leave_the_host_its_descriptors",
                "commands_keep_their_order",
                "relayed_batches_do_not_pile_up",
                "signal_handler_exits_inside_a_command",
                "broken_stderr_raises_no_signal",
                "query_results_leave_their_gaps_alone",
                "ignored_pointers_may_dangle",
                "template_reaches_across_a_gap",
                "private_data_belongs_to_one_slot_and_one_object"
            })
    void validCallsWork(String scenario) {
        assertEquals(SILENT_SUCCESS, HOST.run(scenario));
    }

    @ParameterizedTest
    @CsvSource({
        "vast_data_is_refused_unread, 2 GiB",
        "file_size_is_limited, ulimit -f",
        "thread_that_ends_a_buffer_hears_of_its_mistake, vkCmdDispatch",
        "messenger_exits_on_the_calling_thread, vkGetFenceStatus",
        "messenger_exits_on_the_librarys_thread, device lost",
        "last_mistake_is_printed_at_exit, vkDestroySampler"
    })
    void refusalGetsOneLine(String scenario, String cause) {
        Outcome outcome = HOST.run(scenario);
        assertEquals(0, outcome.status(), outcome.toString());
        outcome.assertOneLine(cause);
    }

    @Test
    void commandsMessageReachesMessengersOnItsCallingThread() {
        Outcome outcome = HOST.run("commands_tell_their_own_thread");
        assertEquals(0, outcome.status(), outcome.toString());
        assertLinesMatch(
                List.of("bromo: vkGetFenceStatus: .*", "bromo: vkDestroySampler: .*", "bromo: vkCmdDispatch: .*"),
                outcome.err().lines().toList());
    }

    @Test
    void noMessageOfAFirstCommandIsLost() {
        assertEquals(
                200,
                HOST.run("every_refused_device_gets_its_line").err().lines().count());
    }

    @Test
    void findingIsPrintedLoggedAndDeliveredBeforeItsWaitReturns() {
        Outcome outcome = HOST.with("BROMO_CHECK", "1")
                .with("BROMO_CHECK_LOG", "findings")
                .run("findings_come_before_the_wait_ends");
        assertEquals(0, outcome.status(), outcome.toString());
        outcome.assertOneLine("out-of-bounds");
    }
}
