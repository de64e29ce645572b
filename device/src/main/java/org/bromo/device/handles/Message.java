package org.bromo.device.handles;

import static org.lwjgl.vulkan.EXTDebugUtils.VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
import static org.lwjgl.vulkan.EXTDebugUtils.VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.bromo.device.structs.VkDebugUtilsLabelEXT;
import org.bromo.device.structs.VkDebugUtilsMessengerCallbackDataEXT;
import org.bromo.device.structs.VkDebugUtilsObjectNameInfoEXT;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/**
 * An error or a finding, for stderr and for the application's messengers. Labels go from the outermost to the
 * innermost.
 */
public record Message(
        String text,
        @Nullable DispatchableObject subject,
        List<DebugLabel> queueLabels,
        List<DebugLabel> commandLabels) {
    private static volatile @Nullable Messengers installed;

    static void deliverTo(Messengers messengers) {
        installed = messengers;
    }

    public void send() {
        send(VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT);
    }

    /**
     * Sends the message with a {@code VkDebugUtilsMessageSeverityFlagBitsEXT}, and returns the line that it printed.
     */
    public String send(int severity) {
        VulkanObject.Name name = subject == null ? null : subject.name();
        String line = "bromo: " + (text + context(name)).replace('\n', ' ');
        System.err.println(line);
        Messengers messengers = installed;
        if (messengers == null || subject == null) {
            return line;
        }
        try (Scratch scratch = new Scratch()) {
            var data =
                    new VkDebugUtilsMessengerCallbackDataEXT(scratch.take(VkDebugUtilsMessengerCallbackDataEXT.SIZE));
            data.sType(VkDebugUtilsMessengerCallbackDataEXT.TYPE);
            data.pMessageIdNameAt(scratch.string("Bromo"));
            data.pMessageAt(scratch.string(line));
            data.queueLabelCount(queueLabels.size());
            data.pQueueLabelsAt(scratch.labels(queueLabels));
            data.cmdBufLabelCount(commandLabels.size());
            data.pCmdBufLabelsAt(scratch.labels(commandLabels));
            if (name != null) {
                data.objectCount(1);
                data.pObjectsAt(scratch.object(name));
            }
            messengers.deliver(
                    subject.physicalDevice(), severity, VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT, data.address());
        }
        return line;
    }

    private String context(VulkanObject.@Nullable Name name) {
        List<String> path = new ArrayList<>();
        if (name != null) {
            path.add(name.text());
        }
        for (List<DebugLabel> labels : List.of(queueLabels, commandLabels)) {
            for (DebugLabel label : labels) {
                path.add(label.text());
            }
        }
        return path.isEmpty() ? "" : " (in " + String.join(" > ", path) + ")";
    }

    /** Native memory for the parts of a message, which lasts while the messengers are called. */
    private static final class Scratch implements AutoCloseable {
        private final List<Long> blocks = new ArrayList<>();

        long take(int bytes) {
            blocks.add(Native.allocate(bytes));
            return blocks.getLast();
        }

        long string(String text) {
            byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
            long address = take(bytes.length + 1);
            Native.write(bytes, 0, address, bytes.length);
            return address;
        }

        long labels(List<DebugLabel> labels) {
            var array =
                    new VkDebugUtilsLabelEXT(labels.isEmpty() ? 0 : take(labels.size() * VkDebugUtilsLabelEXT.SIZE));
            for (int i = 0; i < labels.size(); i++) {
                array.at(i).sType(VkDebugUtilsLabelEXT.TYPE);
                array.at(i).pLabelNameAt(string(labels.get(i).text()));
                Native.write(labels.get(i).color(), 0, array.at(i).color(), 4);
            }
            return array.address();
        }

        long object(VulkanObject.Name name) {
            var info = new VkDebugUtilsObjectNameInfoEXT(take(VkDebugUtilsObjectNameInfoEXT.SIZE));
            info.sType(VkDebugUtilsObjectNameInfoEXT.TYPE);
            info.objectType(name.type());
            info.objectHandle(name.handle());
            info.pObjectNameAt(string(name.text()));
            return info.address();
        }

        @Override
        public void close() {
            for (long block : blocks) {
                Native.free(block);
            }
        }
    }
}
