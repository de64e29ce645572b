package org.bromo.bridge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the sanitizer's findings about buffers and images, on the programs of {@code mistakes.c}. */
class ResourceChecksTest {
    private static final Program HOST =
            Program.compile("mistakes").withShaders().with("BROMO_CHECK", "1");
    private static final List<String> FOUND = HOST.run("faulty").err().lines().toList();

    /** A file's name and the comment that ends one of its lines, such as {@code tally.frag#tally}. */
    private static final Pattern MARK = Pattern.compile("([\\w.]+)#(\\w+)");

    private static String withLines(String text) {
        return MARK.matcher(text).replaceAll(mark -> mark.group(1) + ":" + line(mark.group(1), mark.group(2)));
    }

    private static long line(String file, String comment) {
        try {
            return 1
                    + Files.readAllLines(Program.MODULE.resolve("src/test/glsl/" + file)).stream()
                            .takeWhile(line -> !line.endsWith("// " + comment))
                            .count();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The columns are the case, the finding's start, the command at which it ends, and words between the two. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            no_barrier | hazard: mistakes.comp#read_a | dispatch 2 | mistakes.comp#write_a in dispatch 1 of submission 1, with pipeline 'jobs'; it needs srcStageMask COMPUTE_SHADER, srcAccessMask SHADER_WRITE, dstStageMask COMPUTE_SHADER, dstAccessMask SHADER_READ
            overlapping_parts | hazard: mistakes.comp#read_a | dispatch 2 | byte 252 of buffer 'a'
            wrong_access | hazard: mistakes.comp#read_uniform | dispatch 1 | dstAccessMask UNIFORM_READ
            wrong_stage | hazard: vkCmdCopyBuffer | transfer 1 (vkCmdCopyBuffer) | srcStageMask COMPUTE_SHADER
            short_range | hazard: mistakes.comp#read_a | dispatch 2 | byte 128 of buffer 'a'
            broken_chain | hazard: mistakes.comp#read_a | dispatch 1 | transfer 1 (vkCmdFillBuffer)
            write_after_read | hazard: vkCmdFillBuffer | transfer 1 (vkCmdFillBuffer) | srcAccessMask NONE, dstStageMask TRANSFER
            write_after_write | hazard: mistakes.comp#write_a | dispatch 1 | srcAccessMask TRANSFER_WRITE
            device_address | hazard: mistakes.comp#read_address | dispatch 2 | byte 0 of buffer 'a'
            early_vertices | hazard: fetched.vert#attribute | draw 1 | dstAccessMask VERTEX_ATTRIBUTE_READ
            early_indices | hazard: the index buffer | draw 1 | dstAccessMask INDEX_READ
            early_parameters | hazard: the indirect parameters | draw 1 | dstStageMask DRAW_INDIRECT
            early_texture | hazard: mistakes.frag#texture | draw 2 | of image 'first', and nothing orders it after a write to a colour attachment in draw 1
            shared_depth | hazard: a depth or stencil attachment | rendering 2 (a clear) | of image 'depth'
            no_subpass_dependency | hazard: mistakes.frag#input | draw 2 | dstAccessMask INPUT_ATTACHMENT_READ
            early_transition | hazard: a barrier | barrier 2 | mistakes.comp#sample in dispatch 1
            no_semaphore | hazard: mistakes.comp#read_a | dispatch 1 | on another queue
            late_semaphore | hazard: mistakes.comp#read_a | dispatch 1 | (vkCmdFillBuffer) ahead of submission 1
            no_fence | hazard: mistakes.comp#read_a | dispatch 1 | in dispatch 1 of submission 1
            early_event | hazard: mistakes.comp#read_a | dispatch 2 | mistakes.comp#write_a
            rewritten_parameters | hazard: tally.frag#maximum | draw 2 | a read of the indirect parameters in draw 1
            pass_after_transition | hazard: a colour attachment | rendering 1 (a clear) | a layout transition in barrier 1
            plain_counter | race: mistakes.comp#increment | dispatch 1 | workgroup (1, 0, 0)
            different_values | race: mistakes.comp#store_one | dispatch 1 | invocation (1, 0, 0)
            shift_in_place | race: mistakes.comp#shift | dispatch 1 | invocation (63, 0, 0) of workgroup (0, 0, 0) at mistakes.comp#neighbour
            one_buffer_twice | race: mistakes.comp#read_a | dispatch 1 | byte 4 of buffer 'a'
            one_texel | race: mistakes.comp#image_store | dispatch 1 | texel (0, 0) of image 'second'
            plain_peek | race: mistakes.comp#count | dispatch 1 | mistakes.comp#peek
            no_fences | race: mistakes.comp#publish | dispatch 1 | mistakes.comp#collect
            fragment_stores | race: tally.frag#tally | draw 1 | by pixel (
            untouched_mapping | uninitialised: mistakes.comp#read_a | dispatch 1 | byte 32768 of buffer 'a', which nothing has written
            touched_later | uninitialised: mistakes.comp#read_a | dispatch 1 | byte 0 of buffer 'a'
            short_copy | uninitialised: mistakes.comp#read_a | dispatch 1 | byte 128 of buffer 'a', which a transfer filled
            used_component | uninitialised: mistakes.comp#vector | dispatch 1 | byte 12 of buffer 'a'
            unset_counter | uninitialised: mistakes.comp#atomic | dispatch 1 | atomic operation
            unwritten_vertices | uninitialised: fetched.vert#attribute | draw 1 | vertex 0
            unwritten_indices | uninitialised: the index buffer | draw 1 | buffer 'a'
            unwritten_parameters | uninitialised: the indirect parameters | draw 1 | buffer 'a'
            undefined_layout | uninitialised: mistakes.frag#texture | draw 1 | VK_IMAGE_LAYOUT_UNDEFINED
            unstored | uninitialised: mistakes.frag#texture | draw 1 | DONT_CARE
            uncovered | uninitialised: mistakes.frag#texture | draw 1 | texel (10, 0) of image 'first'
            glass_over_nothing | uninitialised: mistakes.frag#color | draw 2 | blended with texel (10, 0)
            blit_of_nothing | uninitialised: mistakes.frag#texture | draw 1 | a transfer filled from bytes that a DONT_CARE
            alias | uninitialised: mistakes.frag#texture | draw 1 | its alias, image 'other'
            cube_corner | uninitialised: mistakes.comp#corners | dispatch 1 | , 5) of an unnamed image
            nan_from_host | not-finite: mistakes.vert#weight | draw 1 | bound to buffer 'a'
            infinity_from_compute | not-finite: mistakes.comp#exp | draw 1 | in dispatch 1 of submission 1, and a NaN from it reaches the position
            half_overflow | not-finite: mistakes.frag#color | draw 2 | 66000.0 overflows R16G16B16A16_SFLOAT
            infinite_varying | not-finite: mistakes.vert#varying | draw 1 | whose format is R8G8B8A8_UNORM
            nan_depth | not-finite: mistakes.frag#depth | draw 1 | reaches the depth
            """)
    void aMistakeGetsOneFindingAtItsLineAndCommand(String name, String start, String command, String words) {
        List<String> own = FOUND.stream()
                .filter(line -> line.endsWith("(in " + name + ")"))
                .toList();

        assertEquals(1, own.size(), own.toString());
        String finding = own.getFirst();
        assertTrue(finding.startsWith("bromo: " + withLines(start) + ": "), finding);
        assertTrue(finding.contains(withLines(words)), finding);
        assertTrue(finding.contains(" of " + command + " of submission"), finding);
    }

    @Test
    void theMendedProgramsGetNoFinding() {
        assertEquals(Outcome.SILENT_SUCCESS, HOST.run("mended"));
    }

    @Test
    void aSkippedKindIsNotReportedAndTheOthersStillAre() {
        Outcome outcome = HOST.with("BROMO_CHECK_SKIP", "Hazard, resource-race resource-uninitialised")
                .run("faulty");

        assertEquals(
                FOUND.stream()
                        .filter(line -> line.startsWith("bromo: not-finite"))
                        .toList(),
                outcome.err().lines().toList());
    }

    @Test
    void anUnknownKindIsRefusedWithTheKnownOnes() {
        HOST.with("BROMO_CHECK_SKIP", "hazards")
                .run("mended")
                .assertRefused("vkCreateDevice", -3, "hazards", "not-finite");
    }
}
