package org.bromo.rasterizer.state;

import java.util.List;

/**
 * How colours reach their attachments. One that has no entry here is not written.
 *
 * @param logicOp a {@code VkLogicOp}, or {@link #NO_LOGIC_OP}
 */
public record Blend(List<Attachment> attachments, int logicOp, float red, float green, float blue, float alpha) {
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
}
