package org.bromo.pipeline.stage;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.Numbers;
import org.bromo.pipeline.spirv.SpirvException;

/**
 * The words that a shader loads from the records of the stage before it. A record holds only these, in the order of their
 * first use.
 */
final class LoadedWords {
    private final Builder b;
    private final List<Integer> words = new ArrayList<>();

    LoadedWords(Builder b) {
        this.b = b;
    }

    List<Integer> list() {
        return List.copyOf(words);
    }

    static Memory inputs(Builder b) {
        return new Memory(Space.CONSTANT, b.input(Ports.INPUTS), b.input(Ports.INPUT_BYTES));
    }

    /** Loads the word at an offset in {@link Ports#INPUTS}. */
    static Value at(Builder b, Value offset) {
        return b.load(Type.I32, inputs(b), offset);
    }

    /** Returns the offset of a vertex of the lane's primitive, from its list of {@link Ports#CORNERS}. */
    static Value corner(Builder b, Value index) {
        return at(b, b.add(b.input(Ports.CORNERS), b.shl(index, 2)));
    }

    /** Loads a scalar that begins with a word, from the record at an offset. */
    Value load(Value record, InterfaceSlot slot, int word) {
        if (word < 0 || (slot.isWide() && slot.builtIn() >= 0)) {
            throw SpirvException.unsupported("built-in " + slot.builtIn() + " as an input of each vertex or patch");
        }
        Value low = bits(record, word);
        return slot.fromBits(b, slot.isWide() ? Numbers.join(b, low, bits(record, word + 1)) : low);
    }

    private Value bits(Value record, int word) {
        if (!words.contains(word)) {
            words.add(word);
        }
        return at(b, b.add(record, Integer.BYTES * words.indexOf(word)));
    }
}
