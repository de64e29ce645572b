package org.bromo.rasterizer.state;

import java.util.List;

/**
 * How colours reach their attachments. One that has no entry here is not written.
 *
 * @param locations for each attachment, the location of the shader output that it takes, or -1 for none
 * @param logicOp a {@code VkLogicOp}, or {@link #NO_LOGIC_OP}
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

    /** What an advanced {@code colorOp} also needs; {@code overlap} is a {@code VkBlendOverlapEXT}. */
    public record Advanced(boolean sourcePremultiplied, boolean destinationPremultiplied, int overlap) {
        public static final Advanced DEFAULT = new Advanced(true, true, 0);
    }
}
