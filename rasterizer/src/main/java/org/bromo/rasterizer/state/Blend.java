package org.bromo.rasterizer.state;

import java.util.List;

/**
 * The state of Vulkan's "Blending" and "Logical Operations". An attachment that has no entry here is not written.
 *
 * @param locations for each attachment, the location of the shader output that it takes, or -1 for none
 * @param logicOp a {@code VkLogicOp}, or {@link #NO_LOGIC_OP}
 * @param red the first of the four blend constants
 * @param orderedAccess whether a shader that reads a colour attachment sees what earlier primitives wrote there
 */
public record Blend(
        List<Attachment> attachments,
        List<Integer> locations,
        int logicOp,
        float red,
        float green,
        float blue,
        float alpha,
        Advanced advanced,
        boolean orderedAccess) {
    public static final int NO_LOGIC_OP = -1;

    public Blend(
            List<Attachment> attachments,
            List<Integer> locations,
            int logicOp,
            float red,
            float green,
            float blue,
            float alpha,
            Advanced advanced) {
        this(attachments, locations, logicOp, red, green, blue, alpha, advanced, /* orderedAccess= */ false);
    }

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
