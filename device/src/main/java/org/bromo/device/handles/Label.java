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
public record Label(
        String text,
        int[] color,
        boolean inserted,
        @Nullable Label outer) {
    public static Label of(VkDebugUtilsLabelEXT label, boolean inserted) {
        String text = label.pLabelName() == 0 ? "" : Struct.string(label.pLabelName());
        return new Label(text, Struct.ints(label.color(), 4), inserted, null);
    }

    public Label inside(@Nullable Label current) {
        return new Label(text, color, inserted, region(current));
    }

    /** What is left when the innermost region ends. An end without a beginning does no harm. */
    public static @Nullable Label afterEnd(@Nullable Label current) {
        Label ended = region(current);
        return ended == null ? null : ended.outer;
    }

    private static @Nullable Label region(@Nullable Label current) {
        return current != null && current.inserted ? current.outer : current;
    }

    public static List<Label> outermostFirst(@Nullable Label innermost) {
        List<Label> all = new ArrayList<>();
        for (Label label = innermost; label != null; label = label.outer) {
            all.add(label);
        }
        return all.reversed();
    }
}
