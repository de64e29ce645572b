package org.bromo.device;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.bromo.device.capabilities.Capabilities;
import org.junit.jupiter.api.Test;

class CapabilitiesTest {
    private static List<MatchResult> documented(String heading, String pattern) throws IOException {
        String page = Files.readString(Path.of(System.getProperty("bromo.root"), "docs", "device.md"));
        int start = page.indexOf("\n## " + heading);
        return Pattern.compile(pattern)
                .matcher(page.substring(start, page.indexOf("\n## ", start + 1)))
                .results()
                .toList();
    }

    private static List<String> documentedNames(String heading) throws IOException {
        return documented(heading, "`(\\w+)`").stream()
                .map(match -> match.group(1))
                .sorted()
                .toList();
    }

    private static Map<String, Object> properties() {
        Map<String, Object> all = new HashMap<>();
        Capabilities.properties()
                .forEach(struct ->
                        struct.members().forEach((name, value) -> all.put(name.replace("limits.", ""), value)));
        return all;
    }

    @Test
    void manualListsExactlyTheExtensions() throws IOException {
        assertEquals(
                Capabilities.extensions().stream()
                        .map(Capabilities.Extension::name)
                        .sorted()
                        .toList(),
                documentedNames("Extensions"));
    }

    @Test
    void manualListsExactlyTheFeatures() throws IOException {
        assertEquals(
                Capabilities.features().stream()
                        .flatMap(struct -> struct.members().keySet().stream())
                        .sorted()
                        .toList(),
                documentedNames("Features"));
    }

    @Test
    void manualGivesTheRealLimits() throws IOException {
        List<MatchResult> rows = documented("Limits", "\\| `([\\w.]+)` \\| ([\\d,]+) \\|");
        assertFalse(rows.isEmpty());
        for (MatchResult row : rows) {
            assertEquals(
                    String.valueOf(properties().get(row.group(1))), row.group(2).replace(",", ""), row.group(1));
        }
    }

    @Test
    void claimsNoConformanceAndBorrowsNoIdentity() {
        List<String> claims = properties().keySet().stream()
                .filter(name -> name.matches("vendorID|deviceID|driverID|conformanceVersion.*"))
                .toList();
        assertEquals(List.of(), claims);
    }
}
