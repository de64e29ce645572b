package org.bromo.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.lwjgl.vulkan.VK10.VK_ERROR_OUT_OF_HOST_MEMORY;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.handles.DebugLabel;
import org.bromo.device.handles.DispatchableObject;
import org.bromo.device.handles.Host;
import org.bromo.device.handles.Message;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.handles.VulkanObject;
import org.bromo.pipeline.jdk.Native;

/** Sends requests to the library in the host. Their kinds and words are those of {@code Request} in {@code wire.h}. */
final class RemoteHost extends Host {
    private static final int TELL = 0;
    private static final int WINDOW_SIZE = 1;
    private static final int SHOW = 2;
    private static final int COPY_ROWS = 3;
    private static final int PULL = 4;
    private static final int PUSH = 5;
    private static final int GIVE_FILE = 6;
    private static final int TAKE_FILE = 7;
    private static final int TOUCHED = 8;

    private static final int COLOR_WORDS = 4;

    @Override
    public native long processId();

    /** Returns the library's answer, which is -1 if the request failed or the program has gone. */
    private native long ask(int kind, long text, int textBytes, long... words);

    private void require(int kind, long... words) {
        if (ask(kind, 0, 0, words) < 0) {
            throw new VulkanException(VK_ERROR_OUT_OF_HOST_MEMORY, "the program has no room to map device memory");
        }
    }

    @Override
    public void tell(Message message, int severity, boolean isFinding) {
        List<DebugLabel> labels = new ArrayList<>(message.queueLabels());
        labels.addAll(message.commandLabels());
        VulkanObject.Name name = message.subjectName();
        StringBuilder strings = new StringBuilder(message.line()).append('\0');
        strings.append(name == null ? "" : name.text()).append('\0');
        for (DebugLabel label : labels) {
            strings.append(label.text()).append('\0');
        }
        byte[] bytes = strings.toString().getBytes(UTF_8);
        int colorBytes = labels.size() * COLOR_WORDS * Integer.BYTES;
        long text = Native.allocate(colorBytes + (long) bytes.length);
        try {
            for (int i = 0; i < labels.size(); i++) {
                Native.write(labels.get(i).color(), 0, text + (long) i * COLOR_WORDS * Integer.BYTES, COLOR_WORDS);
            }
            Native.write(bytes, 0, text + colorBytes, bytes.length);
            DispatchableObject subject = message.subject();
            var _ = ask(
                    TELL,
                    text,
                    colorBytes + bytes.length,
                    severity,
                    isFinding ? 1 : 0,
                    subject == null ? 0 : subject.physicalDevice(),
                    name == null ? 0 : name.type(),
                    name == null ? 0 : name.handle(),
                    message.queueLabels().size(),
                    message.commandLabels().size());
        } finally {
            Native.free(text);
        }
    }

    @Override
    public long windowSize(long surface) {
        return ask(WINDOW_SIZE, 0, 0, surface);
    }

    @Override
    public void show(long surface, Rows pixels, int width, int height, boolean isOpaque) {
        require(SHOW, surface, pixels.start(), pixels.rowPitch(), width, height, isOpaque ? 1 : 0);
    }

    @Override
    public int giveFile(int descriptor) {
        return (int) ask(GIVE_FILE, 0, 0, descriptor);
    }

    @Override
    public int takeFile(int hostDescriptor) {
        return (int) ask(TAKE_FILE, 0, 0, hostDescriptor);
    }

    @Override
    public void copyRows(Rows from, Rows to, long rowBytes, int rows, int layers) {
        require(
                COPY_ROWS,
                from.isShared() ? 1 : 0,
                from.start(),
                from.rowPitch(),
                from.layerPitch(),
                to.isShared() ? 1 : 0,
                to.start(),
                to.rowPitch(),
                to.layerPitch(),
                rowBytes,
                rows,
                layers);
    }

    @Override
    public long touchedPages(long position) {
        return ask(TOUCHED, 0, 0, position, TOUCHED_PAGES);
    }

    @Override
    public void pull(long hostAddress, long bytes) {
        require(PULL, hostAddress, bytes);
    }

    @Override
    public void push(long hostAddress, long bytes) {
        require(PUSH, hostAddress, bytes);
    }
}
