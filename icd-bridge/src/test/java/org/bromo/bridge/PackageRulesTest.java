package org.bromo.bridge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Checkstyle holds imports to {@code .ci/packages.xml}. This test keeps a circle out of that file itself. */
class PackageRulesTest {
    /** The last name in a rule's list is the rule's own package. */
    private static final Pattern RULE = Pattern.compile("<allow class=\"(org[.\\w]+)\\(([.|\\w]+)\\)");

    @Test
    void theRulesAllowNoCircle() throws IOException {
        String rules = Files.readString(Path.of(System.getProperty("bromo.root"), ".ci", "packages.xml"));
        Map<String, List<String>> uses = new HashMap<>();
        for (Matcher rule = RULE.matcher(rules); rule.find(); ) {
            List<String> names = new ArrayList<>();
            for (String name : rule.group(2).split("\\|")) {
                names.add(rule.group(1) + name);
            }
            uses.put(names.removeLast(), names);
        }
        assertEquals(rules.split("<allow class=").length - 1, uses.size(), "each rule ends with its own package");
        // A package that uses none of the remaining ones is in no circle.
        for (int before = -1; before != uses.size(); ) {
            before = uses.size();
            List<String> remaining = List.copyOf(uses.keySet());
            uses.values().removeIf(used -> used.stream().noneMatch(remaining::contains));
        }
        assertTrue(uses.isEmpty(), "These packages are in a circle, or use one: " + uses.keySet());
    }
}
