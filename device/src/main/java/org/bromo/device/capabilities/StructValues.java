package org.bromo.device.capabilities;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringTokenizer;

/**
 * The contents of one Vulkan structure, by member name. Members that are not listed are zero.
 *
 * @param members a nested member is a dotted path, and an array of structures is set through its first element; a value
 *     is a {@link Boolean}, a {@link Number}, a {@link String} (also for a UUID), or a list of numbers
 */
public record StructValues(String struct, Map<String, Object> members) {
    static StructValues of(String struct) {
        return new StructValues(struct, new LinkedHashMap<>());
    }

    StructValues with(String member, Object value) {
        if (members.put(member, value) != null) {
            throw new IllegalStateException(struct + "." + member + " is declared twice");
        }
        return this;
    }

    /** Sets every member in a list that blanks separate. */
    StructValues withAll(String names, Object value) {
        for (StringTokenizer words = new StringTokenizer(names); words.hasMoreTokens(); ) {
            with(words.nextToken(), value);
        }
        return this;
    }

    StructValues withNested(String member, StructValues nested) {
        nested.members.forEach((name, value) -> with(member + "." + name, value));
        return this;
    }
}
