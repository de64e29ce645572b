package org.bromo.tools.cts;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.bromo.tools.Main;

/** A folder with a stand-in for deqp-vk, on which the command runs. Names are given without their common prefix. */
record FakeSuite(Path folder) {
    static final String PREFIX = "dEQP-VK.";

    record Outcome(int status, String out, String err) {}

    static FakeSuite of(Path parent, String... cases) throws IOException {
        FakeSuite suite = new FakeSuite(Files.createDirectory(parent.resolve("it's a suite")));
        try (InputStream script = FakeSuite.class.getResourceAsStream("/cts/deqp-vk")) {
            Files.copy(script, suite.file("deqp-vk"));
        }
        Files.setPosixFilePermissions(suite.file("deqp-vk"), PosixFilePermissions.fromString("rwx------"));
        Files.write(
                suite.file("cases"),
                Arrays.stream(cases).map(name -> PREFIX + name).toList());
        return suite;
    }

    Path file(String name) {
        return folder.resolve(name);
    }

    String write(String name, String text) throws IOException {
        Files.createDirectories(file(name).getParent());
        return Files.writeString(file(name), text).toString();
    }

    List<String> arguments(String... more) {
        List<String> arguments =
                new ArrayList<>(List.of("cts", "--output", file("out").toString()));
        if (!List.of(more).contains("--deqp")) {
            arguments.addAll(List.of("--deqp", file("deqp-vk").toString()));
        }
        if (!List.of(more).contains("--jobs")) {
            arguments.add("--jobs=1");
        }
        arguments.addAll(List.of(more));
        return arguments;
    }

    Outcome run(String... more) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments(more).toArray(String[]::new));
        return new Outcome(status, out.toString(), err.toString().replace(folder + "/", ""));
    }

    List<String> lines(String name) throws IOException {
        return Files.readAllLines(file(name)).stream()
                .map(line -> line.replace(PREFIX, ""))
                .toList();
    }

    /** The lines of results.csv, without their durations. */
    List<String> results() throws IOException {
        List<String> lines = lines("out/results.csv");
        lines.forEach(line -> assertTrue(line.matches("[^,]+,[^,]+,\\d+(\\.\\d+)?"), line));
        return lines.stream()
                .map(line -> line.substring(0, line.lastIndexOf(',')))
                .toList();
    }
}
