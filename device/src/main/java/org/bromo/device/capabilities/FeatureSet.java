package org.bromo.device.capabilities;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.capabilities.Capabilities.Extension;

/**
 * One row of the table: an extension under all its names, or a part of core Vulkan, with the features and properties
 * that it brings. Structures are named without {@code VkPhysicalDevice}, and several rows may add to one.
 *
 * <p>The build fills {@code Vulkan11Features} and its like from the members of the same names, so a row names one of
 * those only for a member that no other structure has.
 */
record FeatureSet(List<Extension> extensions, List<StructValues> features, List<StructValues> properties) {
    private static final String PREFIX = "VkPhysicalDevice";

    static FeatureSet core() {
        return new FeatureSet(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }

    /** Starts the row of an extension, whose name is given without {@code VK_}. */
    static FeatureSet extension(String name, int revision) {
        return core().alias(name, revision);
    }

    FeatureSet alias(String name, int revision) {
        extensions.add(new Extension("VK_" + name, revision));
        return this;
    }

    /**
     * Adds the members of a feature structure that are true, separated by blanks. An empty list still makes the
     * structure known.
     */
    FeatureSet features(String struct, String members) {
        features.add(StructValues.of(PREFIX + struct).withAll(members, true));
        return this;
    }

    /** Starts a structure, which the following calls of {@link #with} fill. */
    FeatureSet properties(String struct) {
        return properties(StructValues.of(PREFIX + struct));
    }

    FeatureSet properties(StructValues values) {
        properties.add(values);
        return this;
    }

    /** Sets every member in a list that blanks separate. */
    FeatureSet with(String members, Object value) {
        properties.getLast().withAll(members, value);
        return this;
    }
}
