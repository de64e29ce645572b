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

    public static final int MOST_UNDEFINED_IMAGES = 4;

    /** The first address and the end of each attachment whose contents are undefined, as pairs of longs. */
    public static final int UNDEFINED_IMAGES = BindingBlock.CHECK_FACTS;

    /** A bit for each location that has no vertex attribute. */
    public static final int MISSING_ATTRIBUTES = UNDEFINED_IMAGES + 16 * MOST_UNDEFINED_IMAGES;

    /** A bit for each word of the {@link VertexRecord} that the stage before the fragment shader never writes. */
    public static final int MISSING_VARYINGS = MISSING_ATTRIBUTES + 4;

    /** Four bits for each location, for the components of a fragment shader's colour that reach an attachment. */
    public static final int USED_COLORS = MISSING_VARYINGS + VARYING_BYTES;

    /** A bit for each location whose colour is blended with undefined contents. */
    public static final int BLENDED_WITH_UNDEFINED = USED_COLORS + 4;

    /** A bit for each location whose colour is blended with undefined contents that an alpha of one would hide. */
    public static final int OVER_UNDEFINED = BLENDED_WITH_UNDEFINED + 4;

    /** The first of the fields of {@link #usedOutputs}, which follow in the order of the stage table. */
    private static final int USED_OUTPUTS = OVER_UNDEFINED + 4;

    /** The offset in the {@link BindingBlock} at which these fields end. */
    static final int END = usedOutputsAfter(Stage.ALL.size());

    private final Builder b;
    private final Memory resources;

    public DrawFacts(Builder b, Memory resources) {
        this.b = b;
        this.resources = resources;
    }

    /** Returns the field with a bit for each word of a vertex that a stage writes and that something reads. */
    public static int usedOutputs(Stage stage) {
        if (!stage.feedsRasterizer()) {
            throw new IllegalArgumentException("a " + stage + " shader has no field for its used outputs");
        }
        return usedOutputsAfter(stage.index());
    }

    /** Returns the end of the fields that the first so many stages of the table have. */
    private static int usedOutputsAfter(int stages) {
        int offset = USED_OUTPUTS;
        for (int i = 0; i < stages; i++) {
            offset += Stage.ALL.get(i).feedsRasterizer() ? VARYING_BYTES : 0;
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

    /** Whether all of an image's texels lie in one undefined attachment. */
    public Value isUndefined(Memory texels) {
        Value end = b.add(texels.base(), b.convertUnsigned(Type.I64, texels.limit()));
        Value any = b.bool(false);
        for (int at = UNDEFINED_IMAGES; at < MISSING_ATTRIBUTES; at += 16) {
            Value first = b.load(Type.I64, resources, at);
            any = b.or(any, b.and(b.ule(first, texels.base()), b.ule(end, b.load(Type.I64, resources, at + 8))));
        }
        return b.and(any, b.ne(texels.base(), b.i64(0)));
    }
}
