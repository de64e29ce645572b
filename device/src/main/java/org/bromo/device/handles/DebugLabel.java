package org.bromo.device.handles;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.structs.Struct;
import org.bromo.device.structs.VkDebugUtilsLabelEXT;
import org.jspecify.annotations.Nullable;

/**
 * The innermost of a queue's or a command buffer's debug labels. It never changes, so work can keep the one it began
 * under.
 *
 * @param color the bits of four floats
 * @param inserted whether it lasts only until the next label command, instead of opening a region
 */
public record DebugLabel(
        String text,
        int[] color,
        boolean inserted,
        @Nullable DebugLabel outer) {
    /** Reads a label that opens a region. */
    public static DebugLabel begun(VkDebugUtilsLabelEXT label) {
        return read(label, false);
    }

    /** Reads a label that lasts until the next label command. */
    public static DebugLabel single(VkDebugUtilsLabelEXT label) {
        return read(label, true);
    }

    private static DebugLabel read(VkDebugUtilsLabelEXT label, boolean inserted) {
        String text = label.pLabelName() == 0 ? "" : Struct.string(label.pLabelName());
        return new DebugLabel(text, Struct.ints(label.color(), 4), inserted, null);
    }

    public DebugLabel inside(@Nullable DebugLabel current) {
        return new DebugLabel(text, color, inserted, region(current));
    }

    /** Returns the labels that are left when the innermost region ends. An end without a beginning does no harm. */
    public static @Nullable DebugLabel afterEnd(@Nullable DebugLabel current) {
        DebugLabel ended = region(current);
        return ended == null ? null : ended.outer;
    }

    private static @Nullable DebugLabel region(@Nullable DebugLabel current) {
        return current != null && current.inserted ? current.outer : current;
    }

    public static List<DebugLabel> outermostFirst(@Nullable DebugLabel innermost) {
        List<DebugLabel> all = new ArrayList<>();
        for (DebugLabel label = innermost; label != null; label = label.outer) {
            all.add(label);
        }
        return all.reversed();
    }
}
