package org.bromo.tools.cts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Extracts single cases, and their pictures, from deqp-vk's log. A crash may cut the log off anywhere, so it cannot be
 * parsed as XML.
 */
final class QpaLog {
    private static final String BEGIN = "#beginTestCaseResult ";
    private static final Pattern PICTURE =
            Pattern.compile("<Image Name=\"([^\"]*)\"[^>]*CompressionMode=\"PNG\"[^>]*>([^<]*)</Image>");
    private static final int LONGEST_CASE = 190;
    private static final int LONGEST_PICTURE = 40;

    private QpaLog() {}

    /** Writes CASE.qpa and CASE.N.PICTURE.png for each of the cases. */
    static void extract(Path log, Set<String> cases, Path folder) throws IOException {
        if (cases.isEmpty() || !Files.exists(log)) {
            return;
        }
        StringBuilder session = new StringBuilder();
        Map<String, StringBuilder> sections = new HashMap<>();
        try (BufferedReader in = new BufferedReader(new InputStreamReader(Files.newInputStream(log), UTF_8))) {
            StringBuilder section = session;
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                if (line.startsWith(BEGIN)) {
                    String name = line.substring(BEGIN.length());
                    section = cases.contains(name)
                            ? sections.computeIfAbsent(name, _ -> new StringBuilder(session))
                            : null;
                }
                if (section != null) {
                    section.append(line).append('\n');
                }
            }
        }
        for (Map.Entry<String, StringBuilder> section : sections.entrySet()) {
            Files.writeString(file(folder, section.getKey()), section.getValue());
            Matcher picture = PICTURE.matcher(section.getValue());
            for (int number = 1; picture.find(); number++) {
                String name = fileName(section.getKey(), LONGEST_CASE) + "." + number + "."
                        + fileName(picture.group(1), LONGEST_PICTURE) + ".png";
                Files.write(folder.resolve(name), Base64.getMimeDecoder().decode(picture.group(2)));
            }
        }
    }

    static Path file(Path folder, String name) {
        return folder.resolve(fileName(name, LONGEST_CASE) + ".qpa");
    }

    /** A file's name has at most 255 bytes, and some cases' names have more. */
    private static String fileName(String text, int longest) {
        String name = URLEncoder.encode(text, UTF_8);
        return name.length() <= longest
                ? name
                : name.substring(0, longest - 9) + "-" + HexFormat.of().toHexDigits(text.hashCode());
    }
}
