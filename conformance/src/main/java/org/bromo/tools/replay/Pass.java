package org.bromo.tools.replay;

import java.util.List;

/**
 * A subpass or a dynamic rendering. A replay begins and ends it around each command, so that the attachments can be
 * read in between. It then loads and stores every attachment, and clears and resolves in phases of their own.
 */
public interface Pass {
    enum Phase {
        CLEAR,
        DRAW,
        RESOLVE
    }

    /**
     * A colour, depth or stencil attachment.
     *
     * @param resolved the view that it is resolved to, or zero
     */
    record Attachment(int aspect, int location, long view, boolean isCleared, long resolved) {}

    List<Attachment> attachments();

    /** The {@code VkRect2D} of the render area. */
    Structure area();

    /** Whether it renders to several layers or views. */
    boolean isLayered();

    Structure begin(Phase phase, Structure area);

    Structure end();
}
