package org.bromo.bridge;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.Set;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.Host;
import org.bromo.device.logical.Device;
import org.bromo.device.structs.Struct;
import org.bromo.device.structs.VkBufferDeviceAddressInfo;
import org.bromo.device.structs.VkSubmitInfo;
import org.bromo.device.structs.VkSubmitInfo2;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.trace.RecordRequest;
import org.bromo.pipeline.trace.RecordRequest.Entry;
import org.jspecify.annotations.Nullable;

/** Writes a program's calls, as the wire has copied them, to a recording for {@code bromo compare}. */
final class Recorder {
    /** A program that only computes has no frames of its own, so this many of its submissions count as one. */
    private static final int SUBMISSIONS_IN_A_FRAME = 1000;

    private static final String[] NAMES = Dispatch.NAMES.split(" ", -1);

    private static @Nullable Recorder current;

    private final RecordRequest request;
    private final MappedMemory mapped = new MappedMemory();

    /** The command buffers that render. */
    private final Set<Long> rendering = new HashSet<>();

    private DataOutputStream out;
    private boolean presents;
    private boolean hasRendered;
    private int frame = 1;
    private int submissions;

    private Recorder(RecordRequest request) throws IOException {
        this.request = request;
        // The names sort by the time at which the programs began.
        String prefix = "%020d-".formatted(System.nanoTime());
        out = new DataOutputStream(new BufferedOutputStream(
                Files.newOutputStream(Files.createTempFile(request.folder(), prefix, RecordRequest.SUFFIX))));
    }

    static synchronized Recorder of(String request) throws IOException {
        if (current == null) {
            current = new Recorder(RecordRequest.parse(request));
        }
        return current;
    }

    /** Ends the program's recording, so that the next program gets its own. */
    static synchronized void endProgram() {
        try {
            if (current != null) {
                current.out.close();
            }
        } catch (IOException _) {
            // All that the tool needs was flushed with the last submission.
        }
        current = null;
    }

    /** Runs a command and records it, unless it fails. Its data ends at the second address. */
    long run(int command, long slots, long end) throws IOException {
        String name = NAMES[command];
        if (name.startsWith("vkQueueSubmit")) {
            return submit(command, slots, end);
        }
        if (name.equals("vkFreeMemory")) {
            mapped.forget(argument(slots, 1));
        }
        long result = Dispatch.run(command, slots);
        if (name.equals("vkGetBufferDeviceAddress")) {
            recordAddress(new VkBufferDeviceAddressInfo(argument(slots, 1)).buffer(), result);
        } else if ((int) result >= 0 || name.equals("vkQueuePresentKHR")) {
            record(name, slots, end);
        }
        return result;
    }

    private static long argument(long slots, int index) {
        return Native.getLong(slots + (long) Long.BYTES * index);
    }

    /**
     * Mapped memory is read before a submission for what the host wrote, and after it for what the device wrote.
     * Without the second reading, a host that then puts the old value back would seem to have written nothing.
     */
    private synchronized long submit(int command, long slots, long end) throws IOException {
        if (frame > request.lastFrame()) {
            return Dispatch.run(command, slots);
        }
        awaitRest();
        mapped.writeChanges(out);
        record(NAMES[command], slots, end);
        out.flush();
        long result = Dispatch.run(command, slots);
        awaitRest();
        mapped.writeChanges(out);
        boolean renders = renders(NAMES[command], (int) argument(slots, 1), argument(slots, 2));
        hasRendered |= renders;
        if (!presents && (renders || (!hasRendered && ++submissions % SUBMISSIONS_IN_A_FRAME == 0))) {
            endFrame();
        }
        return result;
    }

    private static void awaitRest() {
        for (Device device : Handles.all(Device.class)) {
            device.queues().awaitRest();
        }
    }

    private boolean renders(String name, int count, long infos) {
        boolean found = false;
        for (int i = 0; i < count; i++) {
            if (name.endsWith("2")) {
                VkSubmitInfo2 info = new VkSubmitInfo2(infos).at(i);
                for (int j = 0; j < info.commandBufferInfoCount(); j++) {
                    found |= rendering.contains(info.pCommandBufferInfos(j).commandBuffer());
                }
            } else {
                VkSubmitInfo info = new VkSubmitInfo(infos).at(i);
                for (int j = 0; j < info.commandBufferCount(); j++) {
                    found |= rendering.contains(info.pCommandBuffers(j));
                }
            }
        }
        return found;
    }

    private synchronized void recordAddress(long buffer, long address) throws IOException {
        out.writeByte(Entry.ADDRESS.ordinal());
        out.writeLong(buffer);
        out.writeLong(address);
    }

    private synchronized void record(String name, long slots, long end) throws IOException {
        out.writeByte(Entry.CALL.ordinal());
        out.writeUTF(name);
        out.writeLong(slots);
        out.writeInt((int) (end - slots));
        out.write(Struct.bytes(slots, (int) (end - slots)));
        switch (name) {
            case "vkMapMemory" -> mapped.add(argument(slots, 1));
            case "vkCreateImage" -> mapped.addImage(argument(slots, 1), Native.getLong(argument(slots, 3)));
            case "vkBeginCommandBuffer" -> rendering.remove(argument(slots, 0));
            case "vkCmdBeginRenderPass", "vkCmdBeginRenderPass2", "vkCmdBeginRendering" ->
                rendering.add(argument(slots, 0));
            case "vkCreateSwapchainKHR" -> presents = !request.offscreen();
            case "vkQueuePresentKHR" -> {
                if (presents) {
                    endFrame();
                }
            }
            default -> {}
        }
    }

    private void endFrame() throws IOException {
        out.writeByte(Entry.END_OF_FRAME.ordinal());
        out.flush();
        if (frame++ == request.lastFrame()) {
            out.close();
            out = new DataOutputStream(OutputStream.nullOutputStream());
            Files.writeString(request.endMark(), Host.current().processId() + "\n");
        }
    }
}
