package org.bromo.tools.replay;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.bromo.pipeline.host.Settings;

/**
 * Translates buffer device addresses. Nothing marks them in a program's data, but with
 * {@link Settings#highAddresses} Bromo's are numbers that other data hardly ever equal. So any eight bytes that point
 * into a buffer whose address the program took are an address.
 *
 * <p>Buffers hold the recorded addresses, so that their contents can be compared and copied between drivers. They hold
 * a driver's own only while an action runs.
 */
public final class Addresses {
    /** How an action reaches a buffer to which it has no descriptor. */
    public static final String USE = "device address";

    private final Resources resources;
    private final NavigableMap<Long, Range> byRecorded = new TreeMap<>();
    private final NavigableMap<Long, Range> byOwn = new TreeMap<>();

    /** A buffer, and what must be added to one kind of address within it to get the other. */
    private record Range(long buffer, long size, long change) {}

    private record Pointer(MemorySegment memory, long offset, long value, Range range) {
        long translated() {
            return value + range.change;
        }

        void translate() {
            memory.set(JAVA_LONG_UNALIGNED, offset, translated());
        }

        boolean isStillTranslated() {
            return memory.get(JAVA_LONG_UNALIGNED, offset) == translated();
        }

        void restore() {
            memory.set(JAVA_LONG_UNALIGNED, offset, value);
        }
    }

    Addresses(Resources resources) {
        this.resources = resources;
    }

    void add(long buffer, long recorded) {
        long own = resources.address(buffer);
        long size = resources.info(buffer).number("size");
        byRecorded.put(recorded, new Range(buffer, size, own - recorded));
        byOwn.put(own, new Range(buffer, size, recorded - own));
    }

    void forget(long buffer) {
        Stream.of(byRecorded, byOwn).forEach(each -> each.values().removeIf(range -> range.buffer == buffer));
    }

    private static List<Pointer> find(MemorySegment memory, NavigableMap<Long, Range> ranges) {
        List<Pointer> found = new ArrayList<>();
        long lowest = ranges.isEmpty() ? 0 : ranges.firstKey();
        long highest =
                ranges.isEmpty() ? -1 : ranges.lastKey() + ranges.lastEntry().getValue().size;
        for (long at = 0; at + Long.BYTES <= memory.byteSize(); at += Integer.BYTES) {
            long value = memory.get(JAVA_LONG_UNALIGNED, at);
            Map.Entry<Long, Range> range = value < lowest || value > highest ? null : ranges.floorEntry(value);
            if (range != null && value - range.getKey() <= range.getValue().size) {
                found.add(new Pointer(memory, at, value, range.getValue()));
            }
        }
        return found;
    }

    private Stream<MemorySegment> buffers(Stream<Operand> operands) {
        return operands.filter(each -> !each.isPicture()).map(each -> resources.mapping((Part.Bytes) each.part()));
    }

    /** Returns the buffers to which addresses lead from push constants and bound buffers, in any number of steps. */
    Set<Long> reached(byte[] pushConstants, List<Operand> bound) {
        Deque<MemorySegment> pending = new ArrayDeque<>(List.of(MemorySegment.ofArray(pushConstants)));
        buffers(bound.stream()).forEach(pending::add);
        Set<Long> reached = new LinkedHashSet<>();
        while (!pending.isEmpty()) {
            for (Pointer pointer : find(pending.remove(), byRecorded)) {
                if (reached.add(pointer.range.buffer)) {
                    pending.add(resources.mapping(resources.range(pointer.range.buffer, 0, -1)));
                }
            }
        }
        return reached;
    }

    /** Returns a call with the driver's addresses in its push constants. */
    Structure translated(Structure call) {
        if (!call.name().equals("vkCmdPushConstants")) {
            return call;
        }
        byte[] values = new byte[call.integer("size")];
        call.data("pValues").get(values);
        find(MemorySegment.ofArray(values), byRecorded).forEach(Pointer::translate);
        return call.with("pValues", values);
    }

    /**
     * Runs an action while its buffers hold the driver's addresses.
     *
     * @param isBromo whether the addresses that its shaders store can be recognised, and so translated back
     */
    void during(List<Operand> operands, boolean isBromo, Runnable action) {
        List<Pointer> given = buffers(operands.stream())
                .flatMap(memory -> find(memory, byRecorded).stream())
                .toList();
        given.forEach(Pointer::translate);
        action.run();
        List<Pointer> kept = given.stream().filter(Pointer::isStillTranslated).toList();
        buffers(operands.stream().filter(each -> isBromo && each.isWritten()))
                .flatMap(memory -> find(memory, byOwn).stream())
                .toList()
                .forEach(Pointer::translate);
        kept.forEach(Pointer::restore);
    }

    /** Copies the addresses among Bromo's results over the other driver's, where they cannot be equal. */
    public void copy(byte[] own, byte[] theirs) {
        find(MemorySegment.ofArray(own), byRecorded)
                .forEach(each -> System.arraycopy(own, (int) each.offset, theirs, (int) each.offset, Long.BYTES));
    }
}
