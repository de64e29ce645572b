package org.bromo.pipeline.abi;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.spirv.Stage;

/**
 * What a checked shader must know of the draw around it. These are the last fields of the {@link BindingBlock}, and the
 * queue fills them for each command. A set of bits is a row of ints.
 */
public final class DrawFacts {
    private static final int VARYING_BYTES = 4 * Math.ceilDiv(VertexRecord.WORDS, Integer.SIZE);

    /** A bit for each location that has no vertex attribute. */
    public static final int MISSING_ATTRIBUTES = BindingBlock.CHECK_FACTS;

    /** Four bits for each location, for the components of a fragment shader's colour that reach an attachment. */
    public static final int USED_COLORS = MISSING_ATTRIBUTES + 4;

    /** A bit for each word of the {@link PatchRecord} that the tessellator or the evaluation shader reads. */
    public static final int USED_PATCH_OUTPUTS = USED_COLORS + 4;

    /** A bit for each word of the {@link PatchRecord} that the control shader does not have. */
    public static final int MISSING_PATCH_INPUTS = USED_PATCH_OUTPUTS + VARYING_BYTES;

    /** The start of each stage's {@link #usedOutputs} and {@link #missingInputs}, in the order of the stage table. */
    private static final int OF_STAGES = MISSING_PATCH_INPUTS + VARYING_BYTES;

    /** The offset in the {@link BindingBlock} at which these fields end. */
    static final int END = endOfStages(Stage.ALL.size());

    private final Builder b;
    private final Memory resources;

    public DrawFacts(Builder b, Memory resources) {
        this.b = b;
        this.resources = resources;
    }

    /** Returns the field with a bit for each word of a vertex that a stage writes and that something reads. */
    public static int usedOutputs(Stage stage) {
        if (!writesVertices(stage)) {
            throw new IllegalArgumentException("a " + stage + " shader has no field for its used outputs");
        }
        return endOfStages(stage.index());
    }

    /** Returns the field with a bit for each word of a vertex that the stage before this one never writes. */
    public static int missingInputs(Stage stage) {
        if (!readsVertices(stage)) {
            throw new IllegalArgumentException("a " + stage + " shader has no field for its missing inputs");
        }
        return endOfStages(stage.index() + 1) - VARYING_BYTES;
    }

    private static boolean writesVertices(Stage stage) {
        return stage.feedsRasterizer() || stage.shadesPatches();
    }

    private static boolean readsVertices(Stage stage) {
        return stage.hasArrayedInputs() || stage.shadesFragments();
    }

    /** Returns the end of the fields that the first so many stages of the table have. */
    private static int endOfStages(int stages) {
        int offset = OF_STAGES;
        for (int i = 0; i < stages; i++) {
            offset += writesVertices(Stage.ALL.get(i)) ? VARYING_BYTES : 0;
            offset += readsVertices(Stage.ALL.get(i)) ? VARYING_BYTES : 0;
        }
        return offset;
    }

    public static void set(long resources, int field, int bit) {
        long address = resources + field + 4L * (bit / Integer.SIZE);
        Native.putInt(address, Native.getInt(address) | 1 << bit);
    }

    public Value has(int field, int bit) {
        return b.ne(b.and(b.load(Type.I32, resources, field + 4 * (bit / Integer.SIZE)), 1 << bit), b.i32(0));
    }

    public Value word(int field) {
        return b.load(Type.I32, resources, field);
    }
}
