package org.bromo.device.pipelines;

import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;

import java.util.Arrays;
import org.bromo.device.handles.VulkanException;
import org.bromo.pipeline.host.Native;

/** A value for every {@link State}, in one flat array, so that it is cheap to copy and to compare. */
public final class StateWords {
    private static final State[] STATES = State.values();
    private static final int[] OFFSETS = new int[STATES.length + 1];

    static {
        for (State state : STATES) {
            OFFSETS[state.ordinal() + 1] = OFFSETS[state.ordinal()] + state.elements * state.elementWords;
        }
    }

    private final int[] words = new int[OFFSETS[STATES.length]];

    public void set(State state, int value) {
        words[OFFSETS[state.ordinal()]] = value;
    }

    void set(State state, boolean value) {
        set(state, value ? 1 : 0);
    }

    public void setFloats(State state, float... values) {
        for (int i = 0; i < values.length; i++) {
            words[OFFSETS[state.ordinal()] + i] = Float.floatToRawIntBits(values[i]);
        }
    }

    public void setElement(State state, int element, int... values) {
        System.arraycopy(values, 0, words, start(state, element, 1), state.elementWords);
    }

    /** Copies elements from the application's array. */
    public void read(State state, int first, int count, long address) {
        Native.read(address, words, start(state, first, count), count * state.elementWords);
    }

    private static int start(State state, int first, int count) {
        if (first < 0 || count < 0 || first > state.elements - count) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "the limit for " + state + " is " + state.elements);
        }
        return OFFSETS[state.ordinal()] + first * state.elementWords;
    }

    int get(State state) {
        return words[OFFSETS[state.ordinal()]];
    }

    boolean is(State state) {
        return get(state) != 0;
    }

    public int get(State state, int element, int word) {
        return words[OFFSETS[state.ordinal()] + element * state.elementWords + word];
    }

    float getFloat(State state, int element, int word) {
        return Float.intBitsToFloat(get(state, element, word));
    }

    /** Takes over every state but those whose bit, by ordinal, is set in {@code kept}. */
    void copyFrom(StateWords source, long kept) {
        for (int first = 0; first < STATES.length; ) {
            int end = Math.min(first + Long.numberOfTrailingZeros(kept >>> first), STATES.length);
            System.arraycopy(source.words, OFFSETS[first], words, OFFSETS[first], OFFSETS[end] - OFFSETS[first]);
            first = end + 1;
        }
    }

    boolean sameAs(StateWords other) {
        return Arrays.equals(words, other.words);
    }
}
