package org.bromo.pipeline.stage;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.bromo.pipeline.abi.OutputPlace;
import org.bromo.pipeline.lower.DataType;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.spirv.Instruction;

/** One word of an output that lies in shared memory, as the scalar that it is part of, and its place. */
record SharedOutput(InterfaceSlot slot, int half, OutputPlace place) {
    /**
     * Lists the words of a variable, apart from those of members that no code names.
     *
     * @param arrayed whether the variable has an element for each vertex or primitive
     */
    static List<SharedOutput> of(Lowering l, Instruction variable, boolean arrayed) {
        DataType type = l.pointee(l.type(variable.type));
        DataType element = arrayed ? type.require(DataType.Kind.ARRAY).part(0) : type;
        List<InterfaceSlot> slots = InterfaceSlot.of(l, variable, element);
        List<Integer> offsets = new ArrayList<>();
        addOffsets(element, l.storage().offset(variable), offsets);
        List<SharedOutput> words = new ArrayList<>();
        BitSet named = InterfaceSlot.named(l, variable, element, arrayed);
        for (int i = named.nextSetBit(0); i >= 0; i = named.nextSetBit(i + 1)) {
            InterfaceSlot slot = slots.get(i);
            for (int half = 0; half < (slot.isWide() && slot.builtIn() < 0 ? 2 : 1); half++) {
                words.add(new SharedOutput(
                        slot,
                        half,
                        new OutputPlace(offsets.get(i) + 4 * half, (int) element.bytes, arrayed ? type.length : 1)));
            }
        }
        return words;
    }

    /** Lists the offset of each scalar of a value in shared memory. */
    private static void addOffsets(DataType type, int start, List<Integer> offsets) {
        if (!type.isComposite()) {
            offsets.add(start);
        }
        for (int i = 0; i < type.length && type.scalarCount > 0; i++) {
            addOffsets(type.part(i), start + (int) type.offset(i), offsets);
        }
    }

    /** Notes the place under the scalar's first word, unless that is -1 because no later stage can take the scalar. */
    void put(Map<Integer, OutputPlace> places, int word) {
        if (word >= 0) {
            places.put(word + half, place);
        }
    }
}
