package org.bromo.device.pipelines;

import static org.bromo.device.pipelines.State.*;
import static org.lwjgl.vulkan.VK10.VK_ERROR_UNKNOWN;

import java.util.Arrays;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.structs.VkRenderingAttachmentLocationInfo;
import org.bromo.device.structs.VkSampleLocationsInfoEXT;
import org.bromo.pipeline.abi.SamplePattern;
import org.bromo.pipeline.analysis.TessellationModes;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/** A value for every {@link State}, in one flat array, so that it is cheap to copy and to compare. */
public final class StateWords {
    private static final int[] OFFSETS = new int[ALL.length + 1];

    static {
        for (State state : ALL) {
            OFFSETS[state.ordinal() + 1] = OFFSETS[state.ordinal()] + state.elements * state.elementWords;
        }
    }

    private final int[] words;

    /** Starts each state with the value that Vulkan gives it where a pipeline's description leaves it out. */
    public StateWords() {
        words = new int[OFFSETS[ALL.length]];
        set(SAMPLES, 1);
        set(SAMPLE_MASK, -1);
        setElement(BLEND_ADVANCED, 0, 1, 1, 0);
        fill(WRITE_ENABLE, 1);
        setLocations(null);
    }

    /** Copies {@code fixed}, except for a set of states, which come from {@code changing}. */
    StateWords(StateWords fixed, StateWords changing, long set) {
        words = fixed.words.clone();
        for (long rest = set; rest != 0; rest &= rest - 1) {
            int state = Long.numberOfTrailingZeros(rest);
            int start = OFFSETS[state];
            System.arraycopy(changing.words, start, words, start, OFFSETS[state + 1] - start);
        }
    }

    public StateWords copy() {
        return new StateWords(this, this, 0);
    }

    public void set(State state, int value) {
        words[OFFSETS[state.ordinal()]] = value;
    }

    public void setPatchControlPoints(int points) {
        if (Integer.compareUnsigned(points, TessellationModes.MAX_PATCH_SIZE) > 0) {
            throw new VulkanException(
                    VK_ERROR_UNKNOWN, "maxTessellationPatchSize is " + TessellationModes.MAX_PATCH_SIZE);
        }
        set(PATCH_CONTROL_POINTS, points);
    }

    /** Keeps the locations of the first pixel, which is the whole of the largest grid that the device offers. */
    public void setSampleLocations(VkSampleLocationsInfoEXT info) {
        int samples = info.pSampleLocations().isNull()
                ? 0
                : Math.min(info.sampleLocationsPerPixel(), info.sampleLocationsCount());
        int x = 0;
        int y = 0;
        for (int i = 0; i < Math.min(samples, SamplePattern.MAX_SAMPLES); i++) {
            x |= SamplePattern.digit(info.pSampleLocations(i).x()) << (SamplePattern.BITS * i);
            y |= SamplePattern.digit(info.pSampleLocations(i).y()) << (SamplePattern.BITS * i);
        }
        setElement(SAMPLE_LOCATIONS, 0, samples, x, y);
    }

    void set(State state, boolean value) {
        set(state, value ? 1 : 0);
    }

    void fill(State state, int value) {
        Arrays.fill(words, OFFSETS[state.ordinal()], OFFSETS[state.ordinal() + 1], value);
    }

    public void setFloats(State state, float... values) {
        for (int i = 0; i < values.length; i++) {
            words[OFFSETS[state.ordinal()] + i] = Float.floatToRawIntBits(values[i]);
        }
    }

    public void setElement(State state, int element, int... values) {
        System.arraycopy(values, 0, words, start(state, element, 1), state.elementWords);
    }

    /** Maps attachments to the fragment shader's outputs. Without a list, each takes the location of its own index. */
    public void setLocations(@Nullable VkRenderingAttachmentLocationInfo info) {
        for (int i = 0; i < COLOR_LOCATION.elements; i++) {
            words[start(COLOR_LOCATION, i, 1)] = i;
        }
        if (info != null && info.pColorAttachmentLocations() != 0) {
            read(COLOR_LOCATION, 0, info.colorAttachmentCount(), info.pColorAttachmentLocations());
        }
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

    int get(State state, int element, int word) {
        return words[OFFSETS[state.ordinal()] + element * state.elementWords + word];
    }

    float getFloat(State state, int element, int word) {
        return Float.intBitsToFloat(get(state, element, word));
    }

    /** Returns the states of a set in which the other's words differ from these. */
    long differences(StateWords other, long set) {
        long different = 0;
        for (long rest = set; rest != 0; rest &= rest - 1) {
            int state = Long.numberOfTrailingZeros(rest);
            int start = OFFSETS[state];
            int end = OFFSETS[state + 1];
            different |= Arrays.equals(words, start, end, other.words, start, end) ? 0 : 1L << state;
        }
        return different;
    }
}
