package org.bromo.device.handles;

import static org.lwjgl.vulkan.EXTDebugUtils.VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
import static org.lwjgl.vulkan.EXTDebugUtils.VK_DEBUG_UTILS_MESSAGE_SEVERITY_INFO_BIT_EXT;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An error or a finding, for the host's stderr and for its messengers. Labels go from the outermost to the innermost.
 */
public record Message(
        String text,
        @Nullable DispatchableObject subject,
        List<DebugLabel> queueLabels,
        List<DebugLabel> commandLabels) {
    public void sendError() {
        Host.current().tell(this, VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT, false);
    }

    public void sendFinding() {
        Host.current().tell(this, VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT, true);
    }

    public void sendInformation() {
        Host.current().tell(this, VK_DEBUG_UTILS_MESSAGE_SEVERITY_INFO_BIT_EXT, false);
    }

    public VulkanObject.@Nullable Name subjectName() {
        return subject == null ? null : subject.name();
    }

    /** Returns the one line that is printed, which ends with the subject's name and the labels. */
    public String line() {
        List<String> path = new ArrayList<>();
        VulkanObject.Name name = subjectName();
        if (name != null) {
            path.add(name.text());
        }
        for (List<DebugLabel> labels : List.of(queueLabels, commandLabels)) {
            for (DebugLabel label : labels) {
                path.add(label.text());
            }
        }
        String context = path.isEmpty() ? "" : " (in " + String.join(" > ", path) + ")";
        return "bromo: " + (text + context).replace('\n', ' ');
    }
}
