package org.bromo.rasterizer.state;

import java.util.List;

/**
 * The state of Vulkan's "Blending" and "Logical Operations". An attachment that has no entry here is not written.
 *
 * @param locations for each attachment, the location of the shader output that it takes, or -1 for none
 * @param logicOp a {@code VkLogicOp}, or {@link #NO_LOGIC_OP}
 * @param red the first of the four blend constants
 */
public record Blend(
        List<Attachment> attachments,
        List<Integer> locations,
        int logicOp,
        float red,
        float green,
        float blue,
        float alpha,
        Advanced advanced) {
    public static final int NO_LOGIC_OP = -1;

    /** The fields of {@code VkPipelineColorBlendAttachmentState}. */
    public record Attachment(
            boolean enabled,
            int sourceColor,
            int destinationColor,
            int colorOp,
            int sourceAlpha,
            int destinationAlpha,
            int alphaOp,
            int writeMask) {}

    /** The further state of an advanced {@code colorOp}. The {@code overlap} is a {@code VkBlendOverlapEXT}. */
    public record Advanced(boolean sourcePremultiplied, boolean destinationPremultiplied, int overlap) {
        public static final Advanced DEFAULT = new Advanced(true, true, 0);
    }
}
