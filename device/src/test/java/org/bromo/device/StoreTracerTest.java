package org.bromo.device;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.vulkan.VK10.*;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import org.bromo.pipeline.trace.Content;
import org.bromo.pipeline.trace.Subject;
import org.bromo.pipeline.trace.TraceEvent;
import org.junit.jupiter.api.Test;
import org.lwjgl.vulkan.VkBufferCopy;
import org.lwjgl.vulkan.VkBufferDeviceAddressInfo;
import org.lwjgl.vulkan.VkComputePipelineCreateInfo;

/** Tests the history of a buffer's bytes, with the writers that AmberScript does not have. */
class StoreTracerTest extends TracingFixture {
    @Override
    Subject subject() {
        return new Subject.Bytes("@1", 4, 4);
    }

    private List<String> stores() throws Exception {
        return traced(TraceEvent.Store.class).stream()
                .map(store -> store.command().kind() + " " + store.command().call() + ": "
                        + ((Content.Bytes) store.after()).bytes().getFirst() + " from " + store.source())
                .toList();
    }

    @Test
    void transfersThatReachTheBytesAreListedEvenIfTheyChangeNothing() throws Exception {
        Mapped watched = buffer(0, 3, 0);
        Mapped other = buffer(5, 6, 7);
        record("vkCmdFillBuffer", watched.buffer(), 0, 8, 3);
        record("vkCmdFillBuffer", watched.buffer(), 8, 4, 9);
        record(
                "vkCmdCopyBuffer",
                other.buffer(),
                watched.buffer(),
                1,
                VkBufferCopy.calloc(stack).set(4, 0, 8));
        long image = image(imageInfo(FORMAT, 3, 1));
        record("vkCmdCopyBufferToImage", other.buffer(), image, 0, 1, region(COLOR, 3, 1, 1));
        record("vkCmdCopyImageToBuffer", image, 0, watched.buffer(), 1, region(COLOR, 3, 1, 1));
        run();
        watched.ints().put(1, 1);
        run();
        assertEquals(
                List.of(
                        "TRANSFER vkCmdFillBuffer: 3 from null",
                        "TRANSFER vkCmdCopyBuffer: 7 from byte 8 of buffer @2",
                        "TRANSFER vkCmdCopyImageToBuffer: 6 from texel 1,0 of image @3",
                        "HOST : 1 from null"),
                stores());
    }

    @Test
    void aStoreThroughADeviceAddressNamesItsInvocationAndAShaderWithoutLinesItsHash() throws Exception {
        Mapped watched = buffer(0, 0, 0, 0);
        long address = call(
                "vkGetBufferDeviceAddress",
                device,
                VkBufferDeviceAddressInfo.calloc(stack).buffer(watched.buffer()));
        ByteBuffer code = spirv(VK_SHADER_STAGE_COMPUTE_BIT, """
                #extension GL_EXT_buffer_reference : require
                layout(local_size_x = 4) in;
                layout(buffer_reference) buffer Far { uint words[]; };
                layout(push_constant) uniform Push { Far far; };
                void main() { far.words[3 - gl_LocalInvocationIndex] = 10 * gl_LocalInvocationIndex; }
                """);
        long layout = pipelineLayout();
        var info = VkComputePipelineCreateInfo.calloc(stack)
                .stage(stage(VK_SHADER_STAGE_COMPUTE_BIT, code))
                .layout(layout);
        long pipeline = output("vkCreateComputePipelines", device, 0, 1, info, 0);
        record("vkCmdBindPipeline", VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
        record("vkCmdPushConstants", layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, Long.BYTES, stack.longs(address));
        record("vkCmdDispatch", 1, 1, 1);
        run();
        assertEquals(List.of("DISPATCH vkCmdDispatch(1, 1, 1): 20 from null"), stores());
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        digest.update(code);
        assertEquals(
                List.of("invocation (2, 0, 0) of workgroup (0, 0, 0) in "
                        + HexFormat.of().formatHex(digest.digest(), 0, 8)),
                traced(TraceEvent.Store.class).getFirst().writers().stream()
                        .map(writer -> writer.invocation().name() + " in "
                                + writer.invocation().shader())
                        .toList());
    }
}
