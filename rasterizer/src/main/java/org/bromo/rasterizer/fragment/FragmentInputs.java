package org.bromo.rasterizer.fragment;

import java.util.List;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.records.Interpolation;
import org.bromo.pipeline.records.Ports;
import org.bromo.pipeline.records.PrimitiveRecord;
import org.bromo.pipeline.records.Varying;
import org.bromo.pipeline.run.Routine;
import org.bromo.pipeline.run.Routines;
import org.bromo.pipeline.run.StateRecipe;
import org.bromo.pipeline.shader.Shader;
import org.jspecify.annotations.Nullable;

/** The routine that fills the input ports of a fragment shader. Shaders that read the same ports share it. */
final class FragmentInputs extends StateRecipe {
    /** Stands in for {@link Ports#PRIMITIVE} for the lanes of one primitive, whose record is then read as scalars. */
    static final Port ONLY_PRIMITIVE = Port.uniform("onlyPrimitive", Type.I32, Ports.FIRST_FREE_UNIFORM);

    private static final List<Port> BUILT_INS = List.of(
            Ports.FRAG_COORD.get(0),
            Ports.FRAG_COORD.get(1),
            Ports.FRAG_COORD.get(2),
            Ports.FRAG_COORD.get(3),
            Ports.POINT_COORD.get(0),
            Ports.POINT_COORD.get(1),
            Ports.FRONT_FACING,
            Ports.PRIMITIVE_ID,
            Ports.LAYER);

    private final List<Varying> varyings;
    private final int builtIns;
    private final boolean multisampled;
    private final boolean perSample;
    private final boolean onePrimitive;

    private FragmentInputs(
            List<Varying> varyings, int builtIns, boolean multisampled, boolean perSample, boolean onePrimitive) {
        super(state(varyings, builtIns << 3 | (multisampled ? 4 : 0) | (perSample ? 2 : 0) | (onePrimitive ? 1 : 0)));
        this.varyings = varyings;
        this.builtIns = builtIns;
        this.multisampled = multisampled;
        this.perSample = perSample;
        this.onePrimitive = onePrimitive;
    }

    /** Returns null if the shader reads nothing that this would write. */
    static @Nullable Routine routine(Shader shader, int samples, boolean perSample, boolean onePrimitive) {
        int builtIns = 0;
        for (Port port : shader.routine().inputs()) {
            int index = BUILT_INS.indexOf(port);
            builtIns |= index < 0 ? 0 : 1 << index;
        }
        if (builtIns == 0 && shader.varyings().isEmpty()) {
            return null;
        }
        boolean hasCentroid = samples > 1 && shader.properties().usesCentroid();
        return Routines.get(new FragmentInputs(shader.varyings(), builtIns, hasCentroid, perSample, onePrimitive));
    }

    private static int[] state(List<Varying> varyings, int flags) {
        int[] state = new int[varyings.size() + 1];
        for (int i = 0; i < varyings.size(); i++) {
            Varying varying = varyings.get(i);
            state[i] = varying.word() << 4
                    | varying.mode().ordinal() << 2
                    | varying.place().ordinal();
        }
        state[varyings.size()] = flags;
        return state;
    }

    @Override
    public Program build() {
        Builder b = new Builder(onePrimitive ? "interpolation of one primitive" : "interpolation");
        Value primitive = b.input(onePrimitive ? ONLY_PRIMITIVE : Ports.PRIMITIVE);
        Interpolation usual = perSample
                ? Interpolation.atSample(b, primitive, b.input(Ports.SAMPLE_ID))
                : Interpolation.atCentre(b, primitive);
        for (int i = 0; i < BUILT_INS.size(); i++) {
            if ((builtIns >> i & 1) != 0) {
                b.output(BUILT_INS.get(i), builtIn(b, usual, i));
            }
        }
        for (Varying varying : varyings) {
            boolean centroid = varying.place() == Varying.Place.CENTROID && multisampled && !perSample;
            Interpolation at = centroid ? Interpolation.atCentroid(b, primitive) : usual;
            boolean perspective = varying.mode() == Varying.Mode.PERSPECTIVE;
            b.output(
                    varying.port(),
                    varying.mode() == Varying.Mode.FLAT
                            ? at.flat(varying.word())
                            : at.varying(varying.word(), perspective));
        }
        return b.finish();
    }

    private static Value builtIn(Builder b, Interpolation at, int index) {
        return switch (index) {
            case 0, 1 -> at.position(index);
            case 2 -> at.depth();
            case 3 -> at.plane(PrimitiveRecord.INVERSE_W);
            case 4, 5 -> at.plane(PrimitiveRecord.WEIGHTS + 3 * (index - 4));
            case 6 -> b.ne(at.field(Type.I32, PrimitiveRecord.FRONT_FACING), b.i32(0));
            case 7 -> at.field(Type.I32, PrimitiveRecord.ID);
            default -> at.field(Type.I32, PrimitiveRecord.LAYER);
        };
    }
}
