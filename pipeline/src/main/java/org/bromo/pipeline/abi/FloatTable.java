package org.bromo.pipeline.abi;

import java.util.Objects;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jdk.Native;

/** A table with a constant float for each value of a byte. Its memory is never freed, so keep it in a static field. */
public final class FloatTable {
    public static final int ENTRIES = 256;

    /** The offset of a second copy for vector code: the first byte of each entry, then the second ones, and so on. */
    public static final int PLANES = 4 * ENTRIES;

    private static final int LINE = 64;

    public final long address = (Native.allocate(2 * PLANES + LINE) + LINE - 1) & -LINE;

    public FloatTable(int[] bits) {
        Native.write(bits, 0, address, ENTRIES);
        for (int i = 0; i < PLANES; i++) {
            Native.putByte(address + PLANES + i, (byte) (bits[i % ENTRIES] >> (i / ENTRIES * 8)));
        }
    }

    /** Builds the look-up of the byte at a bit position in a word. It must be one of the word's lower three bytes. */
    public Value get(Builder b, Value word, int position) {
        return b.emit(Op.LOOK_UP, Type.F32, address + Objects.checkIndex(position / 8, 3), null, word);
    }
}
