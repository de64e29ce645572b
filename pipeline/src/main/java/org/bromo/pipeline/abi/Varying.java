package org.bromo.pipeline.abi;

import org.bromo.pipeline.ir.Port;

/**
 * A word of the {@link VertexRecord} that a fragment shader reads, and how it is interpolated. A flat one arrives as
 * bits in {@link Ports#flat}, and any other in {@link Ports#interpolated}.
 */
public record Varying(int word, Mode mode, Place place) {
    /** How a varying changes across a primitive (Vulkan, "Interpolation Decorations"). */
    public enum Mode {
        FLAT,
        PERSPECTIVE,
        LINEAR
    }

    /** Where in the pixel a varying is evaluated. */
    public enum Place {
        CENTRE,
        CENTROID,
        SAMPLE
    }

    public Port port() {
        return mode == Mode.FLAT ? Ports.flat(word) : Ports.interpolated(word);
    }
}
