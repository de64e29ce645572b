package org.bromo.device;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.bromo.device.capabilities.Capabilities;
import org.bromo.device.capabilities.Capabilities.Extension;
import org.bromo.device.capabilities.StructValues;
import org.junit.jupiter.api.Test;

/** Tests the table of capabilities, and that the manual lists what it holds. */
class CapabilitiesTest {
    private static final String BEGIN = "<!-- Generated from Capabilities; see docs/development.md. -->\n";
    private static final String END = "<!-- End of the generated part. -->\n";

    @Test
    void manualListsExactlyWhatIsOffered() throws IOException {
        Path file = Path.of(System.getProperty("bromo.root"), "docs", "features.md");
        String page = Files.readString(file);
        String current =
                page.substring(0, page.indexOf(BEGIN) + BEGIN.length()) + lists() + page.substring(page.indexOf(END));
        if (Boolean.getBoolean("bromo.docs.rewrite")) {
            Files.writeString(file, current);
        }
        assertEquals(current, Files.readString(file), "-Dbromo.docs.rewrite=true brings the page up to date");
    }

    @Test
    void claimsNoConformanceAndBorrowsNoIdentity() {
        List<String> claims = Capabilities.properties().stream()
                .flatMap(struct -> struct.members().keySet().stream())
                .filter(name -> name.matches("vendorID|deviceID|driverID|conformanceVersion.*"))
                .toList();
        assertEquals(List.of(), claims);
    }

    private static String lists() {
        return """

                ## Extensions

                Of the instance:

                %s

                Of the device:

                %s

                ## Features

                | `VkPhysicalDevice…` | true |
                |---|---|
                %s
                ## Limits and properties

                Members that are not listed are zero.

                | member | value |
                |---|---|
                %s
                """.formatted(
                        paragraph(Capabilities.instanceExtensions()),
                        paragraph(Capabilities.extensions()),
                        Capabilities.features().stream()
                                .filter(struct -> !struct.members().isEmpty())
                                .map(CapabilitiesTest::featureRow)
                                .collect(joining()),
                        Capabilities.properties().stream()
                                .flatMap(struct -> struct.members().entrySet().stream())
                                .map(CapabilitiesTest::propertyRow)
                                .sorted()
                                .collect(joining()));
    }

    private static String names(Stream<String> names) {
        return names.sorted().collect(joining("`, `", "`", "`"));
    }

    private static String paragraph(List<Extension> extensions) {
        return (names(extensions.stream().map(Extension::name)) + ". ")
                .replaceAll("(.{1,120}) ", "$1\n")
                .strip();
    }

    private static String featureRow(StructValues struct) {
        return "| `%s` | %s |\n"
                .formatted(struct.struct().replace("VkPhysicalDevice", ""), names(struct.members().keySet().stream()));
    }

    private static String propertyRow(Map.Entry<String, Object> member) {
        return "| `%s` | %s |\n"
                .formatted(member.getKey().replace("limits.", ""), text(member.getKey(), member.getValue()));
    }

    private static String text(String member, Object value) {
        return switch (value) {
            case Integer version
            when member.matches("(api|driver)Version") ->
                (version >> 22) + "." + (version >> 12 & 0x3FF) + "." + (version & 0xFFF);
            case Integer bits
            when member.matches(".*([fF]lags|Counts|Stages|Modes|Operations).*") -> "0x%X".formatted(bits);
            case Integer number -> String.format(Locale.ROOT, "%,d", number);
            case Long number -> Long.toUnsignedString(number).replaceAll("\\B(?=(\\d{3})+$)", ",");
            case List<?> values -> values.stream().map(each -> text("", each)).collect(joining("; "));
            default -> value.toString();
        };
    }
}
