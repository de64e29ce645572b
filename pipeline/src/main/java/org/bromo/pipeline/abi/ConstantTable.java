package org.bromo.pipeline.abi;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jdk.Native;

/** A table of constant words that generated code looks up. Its memory is never freed, so keep it in a static field. */
public final class ConstantTable {
    private final long address;
    private final int bytes;

    public ConstantTable(int... words) {
        bytes = words.length * 4;
        address = Native.allocate(bytes);
        Native.write(words, 0, address, words.length);
    }

    /** Builds the load of the word at {@code index + after}. */
    public Value get(Builder b, Value index, int after) {
        return b.load(Type.I32, memory(b), b.add(b.shl(index, 2), 4 * after));
    }

    private Memory memory(Builder b) {
        return new Memory(Space.CONSTANT, b.i64(address), b.i32(bytes));
    }
}
