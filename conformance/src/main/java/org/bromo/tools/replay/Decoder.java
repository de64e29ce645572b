package org.bromo.tools.replay;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.bromo.tools.replay.Schema.Layout;
import org.bromo.tools.replay.Schema.Member;
import org.jspecify.annotations.Nullable;

/** Reads {@link Structure}s from bytes that once lay at an address. A pointer that leads outside them is null. */
final class Decoder {
    private final ByteBuffer bytes;
    private final long address;

    Decoder(ByteBuffer bytes, long address) {
        this.bytes = bytes.order(ByteOrder.LITTLE_ENDIAN);
        this.address = address;
    }

    Structure read(Layout layout, int at) {
        Map<String, Object> values = new HashMap<>();
        for (Member member : layout.members().values()) {
            int place = at + member.offset();
            Object value =
                    switch (member.form()) {
                        case NUMBER, HANDLE -> Long.valueOf(number(member, place));
                        case FLOAT -> Float.valueOf(bytes.getFloat(place));
                        case ARRAY -> slice(place, member.bytes());
                        case STRUCTURE -> read(Schema.layout(member.type()), place);
                        default -> follow(layout, at, member);
                    };
            if (value != null) {
                values.put(member.name(), value);
            }
        }
        return new Structure(layout, values);
    }

    private long number(Member member, int place) {
        return switch (member.bytes()) {
            case Byte.BYTES -> bytes.get(place);
            case Short.BYTES -> bytes.getShort(place);
            case Integer.BYTES -> bytes.getInt(place);
            default -> bytes.getLong(place);
        };
    }

    private byte[] slice(int start, int length) {
        byte[] part = new byte[length];
        bytes.get(start, part);
        return part;
    }

    private @Nullable Object follow(Layout layout, int at, Member member) {
        long target = bytes.getLong(at + member.offset()) - address;
        if (target <= 0 || target >= bytes.limit()) {
            return null;
        }
        int start = (int) target;
        int size = Math.max(1, member.bytes());
        int count = (int) Math.min(count(layout, at, member), (bytes.limit() - start) / size);
        return switch (member.form()) {
            case CHAIN -> {
                Layout link = Schema.chained(bytes.getInt(start));
                yield link == null ? null : read(link, start);
            }
            case STRING -> MemorySegment.ofBuffer(bytes).getString(start);
            case STRUCTURES ->
                IntStream.range(0, count)
                        .mapToObj(i -> read(Schema.layout(member.type()), start + i * size))
                        .toList();
            case HANDLES, CREATED ->
                IntStream.range(0, count)
                        .mapToLong(i -> bytes.getLong(start + i * size))
                        .toArray();
            default -> slice(start, count * size);
        };
    }

    /** An array of unknown length takes all the bytes that follow it. */
    private long count(Layout layout, int at, Member pointer) {
        Member length = layout.members().get(pointer.count());
        if (length != null) {
            return Integer.toUnsignedLong((int) number(length, at + length.offset()));
        }
        return pointer.count().equals("-") ? Long.MAX_VALUE : Long.parseLong(pointer.count());
    }
}
