package org.bromo.pipeline.abi;

/**
 * The place of one word of an output in shared memory. The output is an array with an element for each vertex or primitive,
 * or else has one element.
 */
public record OutputPlace(int first, int stride, int elements) {
    /** Returns the word's offset in an element. An index past the array gets the last. */
    public int offset(int element) {
        return first + stride * Math.min(element, elements - 1);
    }
}
