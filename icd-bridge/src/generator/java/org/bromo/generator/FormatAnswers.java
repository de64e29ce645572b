package org.bromo.generator;

import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** Turns the device's {@code FormatTable} into the C tables in which formats.c looks up its answers. */
final class FormatAnswers {
    private FormatAnswers() {}

    static void defineIn(Answers answers) throws ReflectiveOperationException {
        Class<?> table = Class.forName("org.bromo.device.capabilities.FormatTable");
        answers.defineConstant(
                "REFUSED_IMAGE_FLAGS", table.getField("REFUSED_FLAGS").get(null));
        answers.defineConstant(
                "DECIDING_IMAGE_FLAGS", table.getField("DECIDING_FLAGS").get(null));
        answers.defineConstant(
                "USUAL_SAMPLE_COUNTS", table.getMethod("usualSampleCounts").invoke(null));
        answers.defineConstant(
                "MAX_IMAGE_BYTES",
                Class.forName("org.bromo.device.capabilities.DeviceLimits")
                        .getField("ALLOCATION_BYTES")
                        .get(null));

        List<String> samples = new ArrayList<>();
        ((Map<?, ?>) table.getMethod("sampleCountsByUsage").invoke(null))
                .forEach((usage, counts) -> samples.add(Answers.literal(List.of(usage, counts))));
        defineArray(answers, "UsageSamples usage_samples", samples);

        List<String> kinds = new ArrayList<>();
        for (Object kind : (List<?>) table.getMethod("imageKinds").invoke(null)) {
            kinds.add(initialiser(kind));
        }
        defineArray(answers, "ImageKind image_kinds", kinds);
        defineFormats(answers, (List<?>) table.getMethod("rows").invoke(null));
    }

    /** Few of the answers about images differ, so each is written once and the formats hold their indices. */
    private static void defineFormats(Answers answers, List<?> rows) throws ReflectiveOperationException {
        Map<String, Integer> supports = new LinkedHashMap<>();
        List<String> formats = new ArrayList<>();
        for (Object row : rows) {
            List<Integer> indices = new ArrayList<>();
            for (Object support : (List<?>) Answers.get(row, "images")) {
                String text = initialiser(support);
                supports.putIfAbsent(text, supports.size());
                indices.add(supports.get(text));
            }
            formats.add("{%s, %s, %s, (const uint8_t[])%s, %s, %s}"
                    .formatted(
                            Answers.literal(Answers.get(row, "format")),
                            Answers.literal(Answers.get(row, "imageFeatures")),
                            Answers.literal(Answers.get(row, "bufferFeatures")),
                            Answers.literal(indices),
                            Answers.literal(Answers.get(row, "aspects")),
                            Answers.literal(Answers.get(row, "sparseBlocks"))));
        }
        defineArray(answers, "ImageSupport image_supports", List.copyOf(supports.keySet()));
        defineArray(answers, "FormatAnswer format_answers", formats);
    }

    private static void defineArray(Answers answers, String declarator, List<String> elements) {
        answers.define(declarator + "[" + elements.size() + "]", elements);
    }

    /** Writes a record as the initialiser of a C structure whose members have the same names, in snake case. */
    private static String initialiser(Object record) throws ReflectiveOperationException {
        StringJoiner members = new StringJoiner(", ", "{", "}");
        for (RecordComponent component : record.getClass().getRecordComponents()) {
            String name = component.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
            members.add(
                    "." + name + " = " + Answers.literal(component.getAccessor().invoke(record)));
        }
        return members.toString();
    }
}
