package org.bromo.device.renderpass;

import static org.lwjgl.vulkan.VK10.*;

import org.bromo.device.queue.Command;
import org.bromo.device.queue.Execution;
import org.bromo.device.structs.Struct;
import org.bromo.device.structs.VkClearAttachment;
import org.bromo.device.structs.VkClearRect;
import org.bromo.device.transfer.ClearValues;
import org.bromo.pipeline.format.Surface;
import org.bromo.rasterizer.state.Rect;
import org.bromo.rasterizer.state.RenderTarget;
import org.jspecify.annotations.Nullable;

/**
 * Clears one rectangle of an attachment. It finds the attachment when it runs, because a secondary command buffer need
 * not know the framebuffer.
 */
public record ClearAttachment(int aspects, int location, int[] value, Rect area, int firstLayer, int layerCount)
        implements Command {
    public ClearAttachment(VkClearAttachment attachment, VkClearRect rect) {
        this(
                attachment.aspectMask(),
                attachment.colorAttachment(),
                Struct.ints(attachment.clearValue().address(), ClearValues.WORDS),
                Rendering.rect(rect.rect()),
                rect.baseArrayLayer(),
                rect.layerCount());
    }

    @Override
    public void execute(Execution execution) {
        RenderTarget target = execution.target();
        if ((aspects & VK_IMAGE_ASPECT_COLOR_BIT) != 0
                && location >= 0
                && location < target.colors().size()) {
            clear(execution, target.colors().get(location));
        }
        if ((aspects & VK_IMAGE_ASPECT_DEPTH_BIT) != 0) {
            clear(execution, target.depth());
        }
        if ((aspects & VK_IMAGE_ASPECT_STENCIL_BIT) != 0) {
            clear(execution, target.stencil());
        }
    }

    private void clear(Execution execution, @Nullable Surface surface) {
        if (surface != null && !execution.isSkipping()) {
            execution.observer().beforeWriting(surface);
            RenderTarget target = execution.target();
            Layers layers = Layers.of(firstLayer, layerCount, target.viewMask());
            execution.clear(
                    area.intersect(target.area()),
                    new TileTasks.ClearTile(ClearValues.of(surface.format(), value), surface, layers));
        }
    }
}
