package org.bromo.generator;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the data behind one pointer, which is an argument or a member of a structure.
 *
 * @param cType the pointer's type as LWJGL writes it, such as {@code VkBufferCopy const *}
 * @param elementBytes the size of one element, or 0 if LWJGL does not know it
 * @param count C's expression for the number of elements, or null if LWJGL does not know it
 */
record Pointer(String cType, int elementBytes, @Nullable String count) {
    private static final Set<String> DISPATCHABLE = Set.of("VkDevice", "VkQueue", "VkCommandBuffer");

    static boolean isDispatchable(String type) {
        return DISPATCHABLE.contains(type);
    }

    String elementType() {
        return cType.split("[ *]", 2)[0];
    }

    boolean isOutput() {
        return !cType.contains("const");
    }

    boolean isString() {
        return cType.equals("char const *");
    }

    boolean holdsStrings() {
        return cType.equals("char const * const *");
    }
}
