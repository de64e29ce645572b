package org.bromo.device.capabilities;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Everything that Bromo supports, as plain data. The build turns it into the answers that the shared library gives
 * before a JVM has started, so the running driver never loads this class.
 */
public final class Capabilities {
    public static final int API_VERSION = 1 << 22 | 4 << 12;

    private Capabilities() {}

    public record Extension(String name, int revision) {}

    public static List<Extension> instanceExtensions() {
        return sortedExtensions(ApiFeatures.ofInstance().stream());
    }

    public static List<Extension> extensions() {
        return sortedExtensions(rows());
    }

    /** Returns every feature structure that Bromo knows, with the members that are true. */
    public static List<StructValues> features() {
        return merged(FeatureSet::features);
    }

    /** Maps each feature that an extension brings to all the names of that extension. */
    public static Map<String, List<String>> extensionsOfFeatures() {
        Map<String, List<String>> extensions = new TreeMap<>();
        rows().filter(row -> !row.extensions().isEmpty()).forEach(row -> {
            List<String> names = row.extensions().stream().map(Extension::name).toList();
            row.features().forEach(struct -> struct.members().keySet().forEach(name -> extensions.put(name, names)));
        });
        return extensions;
    }

    public static List<StructValues> properties() {
        return merged(FeatureSet::properties);
    }

    public static List<StructValues> queueFamilies() {
        return Stream.of(QueueFamily.values()).map(QueueFamily::properties).toList();
    }

    private static Stream<FeatureSet> rows() {
        return Stream.of(
                        ApiFeatures.rows(),
                        DescriptorFeatures.rows(),
                        ShaderFeatures.rows(),
                        DrawingFeatures.rows(),
                        FragmentFeatures.rows(),
                        ImageFeatures.rows(),
                        RayFeatures.rows())
                .flatMap(List::stream);
    }

    private static List<Extension> sortedExtensions(Stream<FeatureSet> rows) {
        return rows.flatMap(row -> row.extensions().stream())
                .sorted(Comparator.comparing(Extension::name))
                .toList();
    }

    private static List<StructValues> merged(Function<FeatureSet, List<StructValues>> parts) {
        Map<String, StructValues> structs = new TreeMap<>();
        rows().flatMap(row -> parts.apply(row).stream())
                .forEach(
                        part -> part.members().forEach(structs.computeIfAbsent(part.struct(), StructValues::of)::with));
        return List.copyOf(structs.values());
    }
}
