package org.bromo.generator;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bromo.generator.StructLayout.Kind;
import org.bromo.generator.StructLayout.Member;
import org.bromo.generator.StructLayout.Shape;

/** Turns the device's table of capabilities into the C data from which the shared library answers queries. */
final class Answers {
    private final StringBuilder declarations = new StringBuilder();
    private final StringBuilder definitions = new StringBuilder();
    private final Map<String, Integer> instanceExtensions;
    private final Map<String, Integer> deviceExtensions;
    private final int minorVersion;

    /** Reads the device's table by reflection, since the generator also runs before the device is compiled. */
    Answers(Registry registry) throws ReflectiveOperationException {
        Class<?> table = Class.forName("org.bromo.device.capabilities.Capabilities");
        minorVersion = table.getField("API_VERSION").getInt(null) >> 12 & 0x3FF;
        instanceExtensions = revisions(table.getMethod("instanceExtensions").invoke(null));
        deviceExtensions = revisions(table.getMethod("extensions").invoke(null));
        defineExtensions("instance_extensions", instanceExtensions);
        defineExtensions("device_extensions", deviceExtensions);
        List<StructLayout> features = defineAll(table.getMethod("features").invoke(null), "Features");
        defineFeatures(features);
        defineExtensionFeatures(
                features, (Map<?, ?>) table.getMethod("extensionsOfFeatures").invoke(null));
        define("char vulkan_names[]", List.of('"' + String.join(" ", registry.extensionsAndFeatures()) + '"'));
        defineProperties(defineAll(table.getMethod("properties").invoke(null), "Properties"));
        defineQueueFamilies((List<?>) table.getMethod("queueFamilies").invoke(null));
        FormatAnswers.defineIn(this);
        defineInterop();
    }

    String declarations() {
        return declarations.toString();
    }

    String definitions() {
        return definitions.toString();
    }

    String apiVersion() {
        return "1." + minorVersion + ".0";
    }

    /** Whether Bromo supports a provider of commands, which is a version such as {@code VK11} or an extension. */
    boolean supports(String provider) {
        return provider.matches("VK1[0-" + minorVersion + "]")
                || instanceExtensions.containsKey(provider)
                || deviceExtensions.containsKey(provider);
    }

    /** Returns the x of a provider that is Vulkan 1.x, or 0 for an extension. */
    static int minorVersionOf(String provider) {
        return provider.startsWith("VK_") ? 0 : Integer.parseInt(provider.substring("VK1".length()));
    }

    /** Returns a provider's position in the C table of device extensions, or -1 if it is not one of them. */
    int deviceExtensionIndex(String provider) {
        return deviceExtensions.keySet().stream().sorted().toList().indexOf(provider);
    }

    static Object get(Object record, String component) throws ReflectiveOperationException {
        return record.getClass().getMethod(component).invoke(record);
    }

    private static Map<String, Integer> revisions(Object extensions) throws ReflectiveOperationException {
        Map<String, Integer> revisions = new LinkedHashMap<>();
        for (Object extension : (List<?>) extensions) {
            revisions.put((String) get(extension, "name"), (Integer) get(extension, "revision"));
        }
        return revisions;
    }

    void define(String declarator, List<String> initialisers) {
        declarations.append("extern const ").append(declarator).append(";\n");
        String body = initialisers.isEmpty() ? "0" : String.join(",\n    ", initialisers);
        definitions.append("const %s = {\n    %s};\n".formatted(declarator, body));
    }

    void defineConstant(String name, Object value) {
        declarations.append("#define %s %s\n".formatted(name, literal(value)));
    }

    private void defineInterop() throws ReflectiveOperationException {
        Class<?> interop = Class.forName("org.bromo.device.capabilities.Interop");
        List<?> domains = (List<?>) interop.getField("TIME_DOMAINS").get(null);
        define(
                "uint32_t time_domains[" + domains.size() + "]",
                domains.stream().map(Answers::literal).toList());
    }

    private void defineExtensions(String name, Map<String, Integer> revisions) {
        define(
                "VkExtensionProperties " + name + "[" + revisions.size() + "]",
                revisions.keySet().stream()
                        .sorted()
                        .map(extension -> "{\"" + extension + "\", " + revisions.get(extension) + "}")
                        .toList());
    }

    private List<StructLayout> defineAll(Object table, String kind) throws ReflectiveOperationException {
        Map<String, Map<String, Object>> structs = new LinkedHashMap<>();
        for (Object values : (List<?>) table) {
            Map<String, Object> members = new LinkedHashMap<>();
            ((Map<?, ?>) get(values, "members")).forEach((name, value) -> members.put((String) name, value));
            structs.put((String) get(values, "struct"), members);
        }
        Summaries.addTo(structs, kind, minorVersion);
        List<StructLayout> layouts = new ArrayList<>();
        structs.forEach((struct, members) -> {
            StructLayout layout = StructLayout.of(struct);
            define(struct + " answer_" + struct, initialisers(layout, members));
            layouts.add(layout);
        });
        return layouts;
    }

    private void defineQueueFamilies(List<?> families) throws ReflectiveOperationException {
        StructLayout layout = StructLayout.of("VkQueueFamilyProperties");
        List<String> elements = new ArrayList<>();
        for (Object family : families) {
            elements.add("{" + String.join(", ", initialisers(layout, (Map<?, ?>) get(family, "members"))) + "}");
        }
        define(layout.name() + " queue_families[" + elements.size() + "]", elements);
    }

    private static List<String> initialisers(StructLayout layout, Map<?, ?> members) {
        return members.entrySet().stream()
                .map(entry -> designator(layout, (String) entry.getKey()) + " = " + literal(entry.getValue()))
                .toList();
    }

    private static String designator(StructLayout layout, String path) {
        String[] parts = path.split("\\.", 2);
        Member member = layout.member(parts[0]);
        if (member.kind() != Kind.STRUCT) {
            return "." + member.name();
        }
        return "." + member.name() + (member.shape() == Shape.ARRAY ? "[0]" : "")
                + designator(StructLayout.of(member.struct()), parts[1]);
    }

    static String literal(Object value) {
        return switch (value) {
            case Boolean flag -> flag ? "1" : "0";
            case Integer number -> Integer.toUnsignedString(number) + "u";
            case Long number -> Long.toUnsignedString(number) + "ull";
            // The characters are listed one by one, because a UUID fills its array and leaves no room for a terminator.
            case String text -> literal(text.chars().boxed().toList());
            case List<?> values -> values.stream().map(Answers::literal).collect(Collectors.joining(", ", "{", "}"));
            default -> value.toString();
        };
    }

    private void defineFeatures(List<StructLayout> layouts) {
        List<String> chained = new ArrayList<>();
        for (StructLayout layout : layouts) {
            String answer = answer(layout, strings(flags(layout)));
            if (layout.type().isPresent()) {
                chained.add("{" + answer + "}");
            } else {
                define("Answer core_features", List.of(answer));
            }
        }
        defineList("Answer feature_answers[]", chained);
    }

    private static Stream<String> flags(StructLayout layout) {
        return layout.members().stream()
                .filter(member -> member.kind() == Kind.BOOLEAN)
                .map(Member::name);
    }

    private static String strings(Stream<?> texts) {
        return texts.map(text -> "\"" + text + "\", ")
                .collect(Collectors.joining("", "(const char *const[]){", "NULL}"));
    }

    private void defineExtensionFeatures(List<StructLayout> layouts, Map<?, ?> extensionsOfFeatures) {
        Set<String> core = layouts.stream()
                .filter(layout -> layout.name().matches("VkPhysicalDevice(Vulkan1\\d)?Features"))
                .flatMap(Answers::flags)
                .collect(Collectors.toSet());
        defineList(
                "ExtensionFeature extension_features[]",
                extensionsOfFeatures.entrySet().stream()
                        .filter(entry -> !core.contains(entry.getKey()))
                        .map(entry ->
                                "{\"" + entry.getKey() + "\", " + strings(((List<?>) entry.getValue()).stream()) + "}")
                        .toList());
    }

    private void defineProperties(List<StructLayout> layouts) {
        List<StructLayout> chained =
                layouts.stream().filter(layout -> layout.type().isPresent()).toList();
        defineList(
                "Answer property_answers[]",
                chained.stream()
                        .map(layout -> "{" + answer(layout, "NULL") + "}")
                        .toList());
        defineMemberOffsets(
                "subgroup_size_members", chained, Set.of("subgroupSize", "minSubgroupSize", "maxSubgroupSize"));
        defineMemberOffsets("conformance_version_members", chained, Set.of("conformanceVersion"));
    }

    /** Defines the C list of the structure members that a setting replaces. */
    private void defineMemberOffsets(String name, List<StructLayout> layouts, Set<String> members) {
        defineList(
                "MemberOffset " + name + "[]",
                layouts.stream()
                        .flatMap(layout -> layout.members().stream()
                                .filter(member -> members.contains(member.name()))
                                .map(member -> "{" + layout.type().orElseThrow() + ", " + member.offset() + "}"))
                        .toList());
    }

    private void defineList(String declarator, List<String> elements) {
        define(declarator, Stream.concat(elements.stream(), Stream.of("{0}")).toList());
    }

    private static String answer(StructLayout layout, String members) {
        return "%d, offsetof(%s, %s) + sizeof answer_%2$s.%3$s, &answer_%2$s, %s"
                .formatted(
                        layout.type().orElse(0),
                        layout.name(),
                        layout.members().getLast().name(),
                        members);
    }
}
