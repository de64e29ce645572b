package org.bromo.generator;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.bromo.generator.StructLayout.Member;

/** Fills {@code VkPhysicalDeviceVulkan11Features} and its like, which repeat the members of other structures. */
final class Summaries {
    /** The only members whose names differ in a summary. */
    private static final Map<String, String> RENAMED = Map.of(
            "VkPhysicalDeviceSubgroupProperties.supportedStages", "subgroupSupportedStages",
            "VkPhysicalDeviceSubgroupProperties.supportedOperations", "subgroupSupportedOperations",
            "VkPhysicalDeviceSubgroupProperties.quadOperationsInAllStages", "subgroupQuadOperationsInAllStages");

    private Summaries() {}

    /** Adds the summaries of one kind, {@code Features} or {@code Properties}, to the members of each structure. */
    static void addTo(Map<String, Map<String, Object>> structs, String kind, int minorVersion) {
        Map<String, String> summaryOf = new HashMap<>();
        Map<String, Map<String, Object>> summaries = new LinkedHashMap<>();
        for (int minor = 1; minor <= minorVersion; minor++) {
            String summary = "VkPhysicalDeviceVulkan1" + minor + kind;
            summaries.put(summary, new LinkedHashMap<>());
            for (Member member : StructLayout.of(summary).members()) {
                summaryOf.put(member.name(), summary);
            }
        }
        structs.forEach((struct, members) -> members.forEach((own, value) -> {
            String member = RENAMED.getOrDefault(struct + "." + own, own);
            String summary = summaries.containsKey(struct) ? struct : summaryOf.get(member);
            Object earlier = summary == null ? null : summaries.get(summary).put(member, value);
            if (earlier != null && !earlier.equals(value)) {
                throw new IllegalStateException(member + " has two values");
            }
        }));
        structs.putAll(summaries);
    }
}
