package org.bromo.tools.replay;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.lwjgl.vulkan.VK10.*;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.bromo.tools.replay.Schema.Member;

/**
 * Lays {@link Structure}s out in native memory for a driver, with that driver's handles. Every image layout becomes
 * {@code GENERAL}, in which a replay keeps its images.
 */
record Encoder(Arena arena, LongUnaryOperator handles) {
    MemorySegment of(Structure structure) {
        return all(List.of(structure));
    }

    private MemorySegment all(List<Structure> list) {
        int size = list.getFirst().layout.size();
        MemorySegment memory = arena.allocate((long) size * list.size(), Long.BYTES);
        for (int i = 0; i < list.size(); i++) {
            write(list.get(i), memory.asSlice((long) i * size));
        }
        return memory;
    }

    private void write(Structure structure, MemorySegment memory) {
        for (Member member : structure.layout.members().values()) {
            String name = member.name();
            int at = member.offset();
            switch (member.form()) {
                case NUMBER -> {
                    MemorySegment value = MemorySegment.ofArray(new long[] {number(structure, member)});
                    MemorySegment.copy(value, 0, memory, at, member.bytes());
                }
                case FLOAT -> memory.set(JAVA_FLOAT, at, structure.real(name));
                case HANDLE -> memory.set(JAVA_LONG, at, handles.applyAsLong(structure.number(name)));
                case ARRAY -> memory.asSlice(at).copyFrom(MemorySegment.ofBuffer(structure.data(name)));
                case STRUCTURE -> write(structure.get(name), memory.asSlice(at));
                default -> memory.set(ADDRESS, at, target(structure, name));
            }
        }
    }

    private static long number(Structure structure, Member member) {
        if (member.name().equals("sType")) {
            return Long.parseLong(structure.layout.tag());
        }
        boolean isNew = structure.name().equals("VkImageCreateInfo");
        return member.type().equals("VkImageLayout") && !isNew
                ? VK_IMAGE_LAYOUT_GENERAL
                : structure.number(member.name());
    }

    private MemorySegment target(Structure structure, String member) {
        return switch (structure.value(member)) {
            case null -> MemorySegment.NULL;
            case String text -> arena.allocateFrom(text);
            case byte[] bytes -> arena.allocate(bytes.length, Long.BYTES).copyFrom(MemorySegment.ofArray(bytes));
            case long[] recorded ->
                arena.allocateFrom(
                        JAVA_LONG, Arrays.stream(recorded).map(handles).toArray());
            default -> structure.list(member).isEmpty() ? MemorySegment.NULL : all(structure.list(member));
        };
    }
}
