package org.bromo.device.indirect;

import org.bromo.device.handles.VulkanObject;
import org.bromo.device.queue.Execution;
import org.bromo.device.recording.BoundState;
import org.bromo.device.recording.BufferRange;
import org.bromo.device.recording.GraphicsState;
import org.bromo.device.structs.Struct;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/**
 * Runs the sequences of one {@link GeneratedCommands} in order, and holds what their tokens bind. It makes ordinary draws
 * and dispatches, so queries, transform feedback and the observers need not know where those came from.
 */
final class Sequencer {
    private final GeneratedCommands commands;
    private final Execution execution;
    private final BoundState bound;
    private final long bindings;
    private long index;

    Sequencer(GeneratedCommands commands, Execution execution) {
        this.commands = commands;
        this.execution = execution;
        bound = commands.bound().copy(commands.layout().bindPoint());
        bindings = execution.bindingBlock(commands.layout().bindPoint());
    }

    void run() {
        execution.observer().beforeSequences(bindings, execution.labels());
        IndirectCommandsLayout layout = commands.layout();
        BufferRange stream = memoryAt(commands.streamAddress());
        long wanted = sequenceCount();
        long count = stream.elements(layout.bytes(), layout.stride(), wanted);
        byte[] constants = Struct.bytes(pushConstants(), BindingBlock.MAX_PUSH_CONSTANT_BYTES);
        for (index = 0; index < count; index++) {
            execution.poll(commands.shader());
            layout.run(this, stream.address() + index * layout.stride());
        }
        Native.write(constants, 0, pushConstants(), constants.length);

        // Sequences past indirectAddressSize are a mistake, but have run if they lie in the allocation.
        BufferRange declared = stream.first(commands.streamBytes());
        index = declared.elements(layout.bytes(), layout.stride(), wanted);
        if (index < wanted) {
            report(
                    "the stream",
                    "the " + declared.size() + " bytes at address 0x" + Long.toHexString(commands.streamAddress())
                            + " hold " + index + " of " + wanted + " sequences");
        }
    }

    private long sequenceCount() {
        if (commands.countAddress() == 0) {
            return commands.maxSequenceCount();
        }
        BufferRange count = memoryAt(commands.countAddress());
        if (count.size() < Integer.BYTES) {
            reportWild("the sequence count", commands.countAddress());
            return 0;
        }
        return Math.min(Integer.toUnsignedLong(Native.getInt(count.address())), commands.maxSequenceCount());
    }

    Execution execution() {
        return execution;
    }

    BoundState bound() {
        return bound;
    }

    GraphicsState graphics() {
        return bound.graphics();
    }

    /** The number of the sequence that is running. */
    long index() {
        return index;
    }

    long maxDrawCount() {
        return commands.maxDrawCount();
    }

    /** The host address of the bind point's push constants. */
    long pushConstants() {
        return bindings + BindingBlock.PUSH_CONSTANTS;
    }

    @Nullable
    VulkanObject member(int setIndex) {
        IndirectExecutionSet set = commands.set();
        return set == null ? null : set.member(setIndex);
    }

    /** Returns the bytes from a device address to the end of its allocation, which are none for a wild address. */
    BufferRange memoryAt(long deviceAddress) {
        return BufferRange.at(execution.heap(), deviceAddress);
    }

    /** Returns as much of a buffer as lies in its allocation. A wild address is reported, and gives a null buffer. */
    BufferRange buffer(String place, long deviceAddress, int bytes) {
        BufferRange rest = memoryAt(deviceAddress);
        if (rest.size() == 0 && deviceAddress != 0 && bytes != 0) {
            reportWild(place, deviceAddress);
        }
        return rest.first(Integer.toUnsignedLong(bytes));
    }

    private void reportWild(String place, long deviceAddress) {
        report(place, "address 0x" + Long.toHexString(deviceAddress) + " lies in no live allocation");
    }

    /** Tells the sanitizer, if there is one, of garbage in the current sequence. */
    void report(String place, String text) {
        execution.observer().sequenceStrayed(index, place, text);
    }
}
