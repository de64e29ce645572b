package org.bromo.device.transfer;

import static org.lwjgl.vulkan.VK12.VK_RESOLVE_MODE_AVERAGE_BIT;
import static org.lwjgl.vulkan.VK12.VK_RESOLVE_MODE_SAMPLE_ZERO_BIT;

import org.bromo.device.queue.Command;
import org.bromo.device.queue.Execution;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Surface;
import org.bromo.rasterizer.transfer.Blit;
import org.bromo.rasterizer.transfer.Clear;
import org.bromo.rasterizer.transfer.Copy;
import org.bromo.rasterizer.transfer.Resolve;

/** The queue's commands that transfer texels, between surfaces that are already cut to their regions. */
public final class ImageTransfers {
    private ImageTransfers() {}

    /**
     * Returns the mode by which colours resolve where the application cannot choose one. Integers have no average, so
     * they take sample zero.
     */
    public static int colorResolveMode(Format format) {
        return format.isInteger() ? VK_RESOLVE_MODE_SAMPLE_ZERO_BIT : VK_RESOLVE_MODE_AVERAGE_BIT;
    }

    public record CopyTexels(Surface from, Surface to) implements Command {
        @Override
        public void execute(Execution execution) {
            execution.observer().beforeWriting(to);
            Copy.copy(from, to);
        }
    }

    public record ClearTexels(Clear value, Surface surface) implements Command {
        @Override
        public void execute(Execution execution) {
            execution.observer().beforeWriting(surface);
            value.fill(surface);
        }
    }

    public record ResolveTexels(Surface from, Surface to) implements Command {
        @Override
        public void execute(Execution execution) {
            execution.observer().beforeWriting(to);
            Resolve.resolve(from, to, colorResolveMode(from.format()));
        }
    }

    /** Blits one box to another. A box is two corners, and may be mirrored. */
    public record BlitTexels(Surface from, int[] fromBox, Surface to, int[] toBox, boolean linear) implements Command {
        @Override
        public void execute(Execution execution) {
            execution.observer().beforeWriting(to);
            Blit.blit(from, fromBox, to, toBox, linear);
        }
    }
}
