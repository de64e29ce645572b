package org.bromo.pipeline.compressed;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.format.Compression;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Texels;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Callee;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;

/**
 * The decoders of one compression. Each is a routine of its own, which all taps of all samplers share; its keys are
 * whether the format is signed, and for BC6H the block's mode.
 */
public final class BlockDecoder implements Callee {
    private static final Port TEXEL = Port.varying("texel", Type.I32, 1);
    private static final int FIRST_WORD = 2;
    private static final int FIRST_RESULT = 8;

    private final Compression compression;
    private final int words;

    private BlockDecoder(Format format) {
        compression = format.compression();
        words = format.words();
    }

    /**
     * Loads the words of a texel in any format, for {@link Texels#decode}.
     *
     * @param offset the offset of the block that holds the texel in column x and row y
     */
    public static Value[] load(Builder b, Format format, Memory memory, Value offset, Value x, Value y) {
        Value[] block = Texels.loadWords(b, format, memory, offset);
        if (!format.isCompressed()) {
            return block;
        }
        if (format.compression().isAstc()) {
            return Astc.texel(b, format, block, x, y);
        }
        List<Value> arguments = new ArrayList<>(List.of(block));
        arguments.addFirst(b.or(b.shl(b.and(y, 3), 2), b.and(x, 3)));
        Value signed = b.i64(format.numeric().isSigned() ? 1 : 0);
        Value mode = format.compression() == Compression.BC6H ? Bc6h.mode(b, block[0]) : b.i32(0);

        Builder.Distinct distinct = b.beginDistinct(List.of(mode));
        Value key = b.convert(Type.I64, distinct.values().getFirst());
        List<Value> results = b.call(new BlockDecoder(format), false, signed, key, arguments);
        Variable first = b.variable(results.getFirst());
        Variable last = b.variable(results.getLast());
        b.endDistinct(distinct);
        return new Value[] {b.get(first), b.get(last)};
    }

    @Override
    public List<Port> inputs() {
        List<Port> inputs = Port.varyings("word", Type.I32, FIRST_WORD, words);
        inputs.addFirst(TEXEL);
        return inputs;
    }

    @Override
    public List<Port> outputs() {
        return Port.varyings("word", Type.I32, FIRST_RESULT, compression == Compression.BC6H ? 2 : 1);
    }

    @Override
    public Space space() {
        return Space.CONSTANT;
    }

    @Override
    public boolean writes() {
        return false;
    }

    @Override
    public Program build(long signed, long mode) {
        Builder b = new Builder("decode_".concat(compression.name()));
        Value[] given = new Value[words];
        for (int i = 0; i < words; i++) {
            given[i] = b.input(inputs().get(1 + i));
        }
        CompressedBlock block = new CompressedBlock(b, given, b.input(TEXEL));
        Value[] texel = compression == Compression.BC6H
                ? Bc6h.decode(b, block, signed != 0, (int) mode)
                : new Value[] {word(b, block, signed != 0)};
        for (int i = 0; i < texel.length; i++) {
            b.output(outputs().get(i), texel[i]);
        }
        return b.finish();
    }

    private Value word(Builder b, CompressedBlock block, boolean signed) {
        return switch (compression) {
            case BC1 -> S3tc.color(b, block, true);
            case BC2 -> withAlpha(b, S3tc.color(b, block.half(1), false), S3tc.explicitAlpha(b, block.half(0)));
            case BC3 -> withAlpha(b, S3tc.color(b, block.half(1), false), S3tc.ramp(b, block.half(0), false, 8));
            case BC4 -> S3tc.ramp(b, block, signed, 16);
            case BC5 ->
                CompressedBlock.pack(
                        b, 16, S3tc.ramp(b, block.half(0), signed, 16), S3tc.ramp(b, block.half(1), signed, 16));
            case BC7 -> Bc7.decode(b, block);
            case ETC2, ETC2_A1 -> Etc2.color(b, block, compression == Compression.ETC2_A1);
            case ETC2_A8 -> withAlpha(b, Etc2.color(b, block.half(1), false), Eac.alpha(b, block.half(0)));
            case EAC_R -> Eac.channel(b, block, signed);
            case EAC_RG ->
                CompressedBlock.pack(
                        b, 16, Eac.channel(b, block.half(0), signed), Eac.channel(b, block.half(1), signed));
            default -> throw new IllegalStateException(compression + " has no texel of one word");
        };
    }

    private static Value withAlpha(Builder b, Value color, Value alpha) {
        return b.or(b.and(color, 0xffffff), b.shl(alpha, 24));
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof BlockDecoder that && compression == that.compression;
    }

    @Override
    public int hashCode() {
        return compression.ordinal();
    }

    @Override
    public String toString() {
        return compression.name();
    }
}
