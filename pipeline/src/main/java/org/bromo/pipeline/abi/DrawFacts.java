package org.bromo.pipeline.abi;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.spirv.Stage;

/**
 * What a checked shader must know of the draw around it: fields of {@link BindingBlock}, which the queue fills for each
 * command. A set of bits is a row of ints.
 */
public final class DrawFacts {
    private static final int VARYING_BYTES = 4 * Math.ceilDiv(VertexRecord.WORDS, Integer.SIZE);

    public static final int MOST_UNDEFINED_IMAGES = 4;

    /** Pairs of a first address and an end, of attachments whose contents are undefined. */
    public static final int UNDEFINED_IMAGES = BindingBlock.CHECK_FACTS;

    /** A bit for each location that has no vertex attribute. */
    public static final int MISSING_ATTRIBUTES = UNDEFINED_IMAGES + 16 * MOST_UNDEFINED_IMAGES;

    /** A bit for each word of the {@link VertexRecord} that the stage before the fragment shader never writes. */
    public static final int MISSING_VARYINGS = MISSING_ATTRIBUTES + 4;

    private static final int USED_VERTEX_OUTPUTS = MISSING_VARYINGS + VARYING_BYTES;

    private static final int USED_GEOMETRY_OUTPUTS = USED_VERTEX_OUTPUTS + VARYING_BYTES;

    /** Four bits for each location, for the components of a fragment shader's colour that reach an attachment. */
    public static final int USED_COLORS = USED_GEOMETRY_OUTPUTS + VARYING_BYTES;

    /** A bit for each location whose colour is blended with undefined contents. */
    public static final int BLENDED_WITH_UNDEFINED = USED_COLORS + 4;

    /** The same, where an alpha of one hides those contents. */
    public static final int OVER_UNDEFINED = BLENDED_WITH_UNDEFINED + 4;

    private final Builder b;
    private final Memory resources;

    public DrawFacts(Builder b, Memory resources) {
        this.b = b;
        this.resources = resources;
    }

    /** The field with a bit for each word that a vertex or geometry shader writes, and that something reads. */
    public static int usedOutputs(Stage stage) {
        return stage == Stage.VERTEX ? USED_VERTEX_OUTPUTS : USED_GEOMETRY_OUTPUTS;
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
