package org.bromo.tools.explain;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bromo.pipeline.trace.InvocationTrace.Place;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.cli.InputFiles;

/** Finds the text of source lines: in the module if it holds the text, or else in the file that the module names. */
final class SourceFiles {
    private final Map<String, List<String>> files = new HashMap<>();

    /** Returns the line's text, or the empty string if neither the module nor a file has it. */
    String text(Place place) {
        if (!place.text().isEmpty() || place.line() < 1) {
            return place.text();
        }
        List<String> lines = files.computeIfAbsent(place.file(), SourceFiles::read);
        return place.line() <= lines.size() ? lines.get(place.line() - 1).strip() : "";
    }

    private static List<String> read(String name) {
        try {
            Path file = Path.of(name);
            return Files.isRegularFile(file) ? InputFiles.text(file).lines().toList() : List.of();
        } catch (Failure | InvalidPathException e) {
            return List.of();
        }
    }
}
