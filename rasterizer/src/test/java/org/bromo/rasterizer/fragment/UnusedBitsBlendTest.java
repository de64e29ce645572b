package org.bromo.rasterizer.fragment;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.vulkan.VK10.VK_BLEND_FACTOR_ONE;
import static org.lwjgl.vulkan.VK10.VK_LOGIC_OP_COPY;
import static org.lwjgl.vulkan.VK10.VK_LOGIC_OP_INVERT;

import java.util.List;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.jit.RoutineCache;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.rasterizer.state.Blend;
import org.junit.jupiter.api.Test;

/** An R10X6G10X6 attachment has red in the low half of its word, and each level is 64. */
class UnusedBitsBlendTest {
    private static final Port SOURCE = Port.varying("source", Type.F32, 1);

    /** The shader gives both channels the same value, counted in 64ths of a level. */
    private static int written(int old, int source, boolean adds, int logicOp, int writeMask) {
        int one = VK_BLEND_FACTOR_ONE;
        var state = new Blend.Attachment(adds, one, one, 0, one, one, 0, writeMask);
        Blend blend = new Blend(List.of(state), List.of(0), logicOp, 0, 0, 0, 0, Blend.Advanced.DEFAULT);
        Port[] sources = {SOURCE, SOURCE, null, null, null, null, null, null};
        RegisterFile registers = new RegisterFile();
        registers.activate(1);
        registers.floats(SOURCE)[0] = source / 65472f;
        registers.ints(ColorBlend.OLD_WORDS.getFirst())[0] = old;
        RoutineCache.get(new ColorBlend(Format.R10X6G10X6_UNORM_2PACK16, blend, 0, false, sources, 0))
                .run(registers);
        return registers.ints(ColorBlend.NEW_WORDS.getFirst())[0];
    }

    @Test
    void aSmallSumKeepsItsFractionAndALargeOneIsRounded() {
        assertEquals(0x8040_0135, written(0x8000_0105, 0x30, true, Blend.NO_LOGIC_OP, 3));
    }

    @Test
    void aChannelThatIsNotWrittenKeepsItsUnusedBits() {
        assertEquals(0x0123_0031, written(0x0123_0456, 0x31, false, Blend.NO_LOGIC_OP, 1));
    }

    @Test
    void logicOperationsWorkOnWholeLevels() {
        assertEquals(0x7fc0_ff80, written(0x8000_0040, 0, false, VK_LOGIC_OP_INVERT, 3));
        assertEquals(0x0040_0040, written(0, 0x31, false, VK_LOGIC_OP_COPY, 3));
    }
}
