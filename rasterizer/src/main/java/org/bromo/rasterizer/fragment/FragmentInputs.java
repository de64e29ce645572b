package org.bromo.rasterizer.fragment;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.abi.PrimitiveRecord;
import org.bromo.pipeline.abi.Varying;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.shader.Shader;
import org.bromo.rasterizer.spans.SimdVaryings;

/** The input ports that a fragment shader reads, sorted by how they are filled. */
final class FragmentInputs {
    /** The built-ins that come from a pixel's position or its primitive, with their words in its record. */
    enum BuiltIn {
        X(Ports.FRAG_COORD.get(0), -1),
        Y(Ports.FRAG_COORD.get(1), -1),
        DEPTH(Ports.FRAG_COORD.get(2), PrimitiveRecord.DEPTH),
        INVERSE_W(Ports.FRAG_COORD.get(3), PrimitiveRecord.INVERSE_W),
        POINT_S(Ports.POINT_COORD.get(0), PrimitiveRecord.WEIGHTS),
        POINT_T(Ports.POINT_COORD.get(1), PrimitiveRecord.WEIGHTS + 3),
        FRONT_FACING(Ports.FRONT_FACING, PrimitiveRecord.FRONT_FACING),
        PRIMITIVE_ID(Ports.PRIMITIVE_ID, PrimitiveRecord.ID),
        LAYER(Ports.LAYER, PrimitiveRecord.LAYER),
        PRIMITIVE(Ports.PRIMITIVE, -1),
        SAMPLE_ID(Ports.SAMPLE_ID, -1);

        private static final BuiltIn[] ALL = values();

        @SuppressWarnings("ImmutableEnumChecker")
        final Port port;

        final int word;

        BuiltIn(Port port, int word) {
            this.word = word;
            this.port = port;
        }

        boolean needsPosition() {
            return compareTo(POINT_T) <= 0;
        }
    }

    /** Words of the vertex records that are interpolated alike. */
    static final class Group {
        final Varying.Mode mode;
        final boolean centroid;
        final int size;

        /**
         * The words and their ports. Both arrays repeat their last element up to a multiple of {@link
         * SimdVaryings#WORDS}.
         */
        final int[] words;

        final Port[] ports;

        Group(List<Varying> varyings, boolean centroid) {
            mode = varyings.getFirst().mode();
            this.centroid = centroid;
            size = varyings.size();
            words = new int[Math.ceilDiv(size, SimdVaryings.WORDS) * SimdVaryings.WORDS];
            ports = new Port[words.length];
            for (int i = 0; i < words.length; i++) {
                words[i] = varyings.get(Math.min(i, size - 1)).word();
                ports[i] = varyings.get(Math.min(i, size - 1)).port();
            }
        }
    }

    final Group[] groups;
    final BuiltIn[] builtIns;
    final boolean needsPosition;

    /**
     * Sorts a shader's inputs.
     *
     * @param hasCentroid whether a centroid can differ from the place where the other inputs are taken
     */
    FragmentInputs(Shader shader, boolean hasCentroid) {
        List<Group> found = new ArrayList<>();
        for (List<Varying> left = shader.varyings(); !left.isEmpty(); ) {
            Varying.Mode mode = left.getFirst().mode();
            boolean centroid = hasCentroid && left.getFirst().place() == Varying.Place.CENTROID;
            List<Varying> alike = new ArrayList<>();
            List<Varying> others = new ArrayList<>();
            for (Varying varying : left) {
                boolean same = centroid == (hasCentroid && varying.place() == Varying.Place.CENTROID);
                (same && varying.mode() == mode ? alike : others).add(varying);
            }
            found.add(new Group(alike, centroid));
            left = others;
        }
        groups = found.toArray(new Group[0]);
        List<BuiltIn> read = new ArrayList<>();
        for (BuiltIn builtIn : BuiltIn.ALL) {
            if (shader.routine().inputs().contains(builtIn.port)) {
                read.add(builtIn);
            }
        }
        builtIns = read.toArray(new BuiltIn[0]);
        needsPosition = builtIns.length > 0 && builtIns[0].needsPosition();
    }
}
