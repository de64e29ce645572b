package org.bromo.rasterizer.explain;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Numeric;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.format.Texels;
import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.run.Frame;
import org.bromo.pipeline.run.Routines;
import org.bromo.pipeline.run.StateRecipe;
import org.bromo.pipeline.trace.Attachment;
import org.bromo.pipeline.trace.Content;
import org.bromo.pipeline.trace.Recorder;
import org.bromo.pipeline.trace.TraceRequest;

/** The watched pixel of one attachment. */
public record Spot(Attachment attachment, Surface surface, TraceRequest pixel) {
    private static final ThreadLocal<Frame> FRAMES = ThreadLocal.withInitial(Frame::new);

    private static final int WORDS = 1;
    private static final int CHANNELS = 5;
    private static final int FIELDS = 9;

    public Content read() {
        boolean inside =
                pixel.x() < surface.width() && pixel.y() < surface.height() && pixel.layer() < surface.layers();
        return new Content(
                attachment,
                IntStream.range(0, inside ? surface.samples() : 0)
                        .mapToObj(sample -> decode(surface.format(), address(sample)))
                        .toList());
    }

    long address(int sample) {
        return surface.address(pixel.x(), pixel.y(), pixel.layer()) + sample * surface.samplePitch();
    }

    static Content.Texel decode(Format format, long address) {
        Frame frame = FRAMES.get();
        frame.activate(1);
        for (int i = 0; i < format.bytes(); i++) {
            int[] word = frame.ints(port(WORDS + i / 4));
            word[0] = (i % 4 == 0 ? 0 : word[0]) | (Native.getByte(address + i) & 0xff) << (8 * (i % 4));
        }
        Routines.get(new Decoder(format)).run(frame);
        Numeric numeric = format.numeric();
        boolean normalised = numeric == Numeric.UNORM || numeric == Numeric.SNORM || numeric == Numeric.SRGB;
        List<Object> value = new ArrayList<>();
        List<Object> stored = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            if (format.has(i)) {
                value.add(Recorder.scalar(format.type(), frame.ints(port(CHANNELS + i))[0], 32, numeric.isSigned()));
                if (normalised) {
                    stored.add(frame.ints(port(FIELDS + i))[0]);
                }
            }
        }
        return new Content.Texel(value, stored);
    }

    private static Port port(int number) {
        return Port.varying("word", Type.I32, number);
    }

    private static final class Decoder extends StateRecipe {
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
