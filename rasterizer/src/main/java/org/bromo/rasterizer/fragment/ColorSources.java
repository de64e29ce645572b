package org.bromo.rasterizer.fragment;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.ir.Node;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.runtime.RegisterFile;
import org.jspecify.annotations.Nullable;

/**
 * The ports in which blending finds a fragment shader's colours. A shader that only passes on inputs and constants, as
 * for vertex colours and solid fills, need not run: blending reads those itself.
 */
final class ColorSources {
    /** The components of all locations, and of the second source. */
    static final int WORDS = 4 * Ports.MAX_COLORS + 4;

    /** Whether the ports are the shader's inputs, and not its outputs. */
    final boolean bypassed;

    /** The port of each colour word, indexed by {@link Ports#colorWord}. */
    private final @Nullable Port[] ports = new Port[WORDS];

    private final List<Constant> constants = new ArrayList<>();

    /** A bit for each word that the shader casts from bits, as it does a fetched texel. A NaN there keeps its bits. */
    private long cast;

    private record Constant(Port port, long bits) {}

    /**
     * Finds the ports of a shader's colours.
     *
     * @param mayBypass false if anything but blending reads the outputs
     */
    ColorSources(Routine shader, boolean mayBypass) {
        bypassed = mayBypass && onlyPassesOn(shader.program().body);
        for (Port output : shader.outputs()) {
            if (Ports.colorWord(output) >= 0) {
                ports[Ports.colorWord(output)] = output;
            }
        }
        for (Node node : shader.program().body) {
            if (node instanceof Value value && value.op == Op.OUTPUT && Ports.colorWord(value.port()) >= 0) {
                int word = Ports.colorWord(value.port());
                cast |= value.operand(0).op == Op.BITCAST
                                && value.operand(0).type.isFloat()
                        ? 1L << word
                        : 0;
                if (bypassed) {
                    bypass(word, origin(value));
                }
            }
        }
    }

    private static Value origin(Value move) {
        return move.operand(0).op == Op.BITCAST ? move.operand(0).operand(0) : move.operand(0);
    }

    private static boolean onlyPassesOn(List<Node> body) {
        for (Node node : body) {
            if (!(node instanceof Value value)
                    || !(value.op == Op.BITCAST || (value.op == Op.OUTPUT && Ports.colorWord(value.port()) >= 0))
                    || !(origin(value).isConstant() || origin(value).op == Op.INPUT)) {
                return false;
            }
        }
        return true;
    }

    private void bypass(int word, Value origin) {
        Port port = origin.isConstant()
                ? Port.uniform("given", origin.type, ColorBlend.FIRST_GIVEN_WORD + word)
                : origin.port();
        ports[word] = port;
        if (origin.isConstant()) {
            constants.add(new Constant(port, origin.immediate));
        }
    }

    /**
     * Returns the ports of a location's four components and then those of the second source, with null for each that is
     * not written.
     */
    @Nullable
    Port[] of(int location) {
        @Nullable Port[] sources = new Port[8];
        System.arraycopy(ports, 4 * location, sources, 0, 4);
        System.arraycopy(ports, 4 * Ports.MAX_COLORS, sources, 4, 4);
        return sources;
    }

    /** Returns a bit for each of a location's components whose bits are reproducible, even if it is a NaN. */
    int exact(int location) {
        return (int) (cast >> (4 * location)) & 15;
    }

    boolean writes(int location) {
        boolean any = false;
        for (int i = 0; location >= 0 && location < Ports.MAX_COLORS && i < 4; i++) {
            any |= ports[4 * location + i] != null;
        }
        return any;
    }

    void setConstants(RegisterFile registers) {
        for (int i = 0; i < constants.size(); i++) {
            registers.set(constants.get(i).port, constants.get(i).bits);
        }
    }
}
