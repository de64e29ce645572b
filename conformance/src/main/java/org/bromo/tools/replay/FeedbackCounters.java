package org.bromo.tools.replay;

import static org.lwjgl.vulkan.EXTTransformFeedback.*;
import static org.lwjgl.vulkan.VK10.*;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Pauses transform feedback after each draw and resumes it before the next, with counters in a buffer of its own. */
final class FeedbackCounters {
    private static final int MOST_BUFFERS = 4;

    private final Resources resources;
    private final long counters;
    private boolean isActive;

    FeedbackCounters(Resources resources, long handle) {
        this.resources = resources;
        counters = handle;
    }

    void begin(Structure call) {
        resources.destroy(counters);
        resources.createBuffer(
                counters,
                Structure.of("VkBufferCreateInfo")
                        .with("size", MOST_BUFFERS * Integer.BYTES)
                        .with("usage", VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_COUNTER_BUFFER_BIT_EXT));
        exchange(call, (own, programs) -> resources.write(own, resources.read(programs)));
        isActive = true;
    }

    void end(Structure call) {
        exchange(call, (own, programs) -> resources.write(programs, resources.read(own)));
        isActive = false;
    }

    private void exchange(Structure call, BiConsumer<Part, Part> copier) {
        long[] buffers = call.handles("pCounterBuffers");
        ByteBuffer offsets = call.data("pCounterBufferOffsets");
        for (int i = 0; i < buffers.length; i++) {
            if (buffers[i] != 0) {
                long own = (long) Integer.BYTES * (call.integer("firstCounterBuffer") + i);
                long offset = offsets.hasRemaining() ? offsets.getLong(Long.BYTES * i) : 0;
                copier.accept(
                        new Part.Bytes(counters, own, Integer.BYTES),
                        new Part.Bytes(buffers[i], offset, Integer.BYTES));
            }
        }
    }

    /** Adds the calls that a draw needs before and after it, if feedback is active. */
    void enclose(List<Structure> before, List<Structure> after) {
        if (!isActive) {
            return;
        }
        int count = before.stream()
                .filter(call -> call.name().equals("vkCmdBindTransformFeedbackBuffersEXT"))
                .mapToInt(call -> call.integer("firstBinding") + call.integer("bindingCount"))
                .max()
                .orElse(0);
        long[] buffers = new long[count];
        Arrays.fill(buffers, counters);
        ByteBuffer offsets = ByteBuffer.allocate(Long.BYTES * count).order(ByteOrder.LITTLE_ENDIAN);
        IntStream.range(0, count).forEach(i -> offsets.putLong((long) Integer.BYTES * i));
        Structure begin = Structure.of("vkCmdBeginTransformFeedbackEXT")
                .with("pCounterBuffers", buffers)
                .with("pCounterBufferOffsets", offsets.array());
        before.add(begin);
        after.addFirst(begin.as("vkCmdEndTransformFeedbackEXT"));
    }
}
