package org.bromo.rasterizer.explain;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Numeric;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.format.Texels;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.jit.RoutineCache;
import org.bromo.pipeline.jit.StateKey;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.trace.PixelContent;
import org.bromo.pipeline.trace.Subject;
import org.bromo.pipeline.trace.TraceRecorder;
import org.bromo.pipeline.trace.TracedAttachment;

/** The watched pixel of one attachment. */
public record WatchedTexel(TracedAttachment attachment, Surface surface, Subject.Pixel pixel) {
    private static final ThreadLocal<RegisterFile> REGISTERS = ThreadLocal.withInitial(RegisterFile::new);

    private static final int WORDS = 1;
    private static final int CHANNELS = 5;
    private static final int FIELDS = 9;

    public PixelContent read() {
        boolean inside = surface.holds(pixel.x(), pixel.y(), pixel.layer());
        return new PixelContent(
                attachment,
                IntStream.range(0, inside ? surface.samples() : 0)
                        .mapToObj(sample -> decode(surface.format(), words(sample)))
                        .toList());
    }

    /** Reads the bytes of one sample as little-endian words. */
    private int[] words(int sample) {
        long address = surface.address(pixel.x(), pixel.y(), pixel.layer()) + sample * surface.samplePitch();
        int[] words = new int[surface.format().words()];
        for (int i = 0; i < surface.format().bytes(); i++) {
            words[i / 4] |= (Native.getByte(address + i) & 0xff) << (8 * (i % 4));
        }
        return words;
    }

    /** Decodes a texel with the code that shaders use. */
    static PixelContent.Texel decode(Format format, int... words) {
        RegisterFile registers = REGISTERS.get();
        registers.activate(1);
        for (int i = 0; i < words.length; i++) {
            registers.ints(port(WORDS + i))[0] = words[i];
        }
        RoutineCache.get(new Decoder(format)).run(registers);
        Numeric numeric = format.numeric();
        boolean normalised = numeric == Numeric.UNORM || numeric == Numeric.SNORM || numeric == Numeric.SRGB;
        List<Object> value = new ArrayList<>();
        List<Object> stored = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            if (format.has(i)) {
                value.add(TraceRecorder.scalar(
                        format.type(), registers.ints(port(CHANNELS + i))[0], 32, numeric.isSigned()));
                if (normalised) {
                    stored.add(registers.ints(port(FIELDS + i))[0]);
                }
            }
        }
        return new PixelContent.Texel(value, stored);
    }

    private static Port port(int number) {
        return Port.varying("word", Type.I32, number);
    }

    /** The routine that turns a texel's words into its channels, and into the raw fields that they came from. */
    private static final class Decoder extends StateKey {
        private final Format format;

        @SuppressWarnings("EnumOrdinal")
        Decoder(Format format) {
            super(format.ordinal());
            this.format = format;
        }

        @Override
        public Program build() {
            Builder b = new Builder("decode");
            Value[] words = IntStream.range(0, format.words())
                    .mapToObj(i -> b.input(port(WORDS + i)))
                    .toArray(Value[]::new);
            Value[] channels = Texels.decodeBits(b, format, words);
            for (int i = 0; i < 4; i++) {
                if (format.has(i)) {
                    b.output(port(CHANNELS + i), channels[i]);
                    b.output(port(FIELDS + i), Texels.field(b, format, words, i));
                }
            }
            return b.finish();
        }
    }
}
