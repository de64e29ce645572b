package org.bromo.tools.client;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManifestsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"ICD": {"library_path": "./a.so"}}        | ./a.so
            {"ICD": {"library_path": ".\\/a\\"b.so"}}  | ./a"b.so
            {"layer": {"library_path": "./a.so"}}      |
            {"ICD": {"library_path": ["./a.so"]}}      |
            {"ICD": {"library_path": "./a.so"          |
            ''                                         |
            """)
    void onlyAWholeIcdManifestNamesALibrary(String text, String library, @TempDir Path folder) throws IOException {
        Path manifest = Files.writeString(folder.resolve("icd.json"), text);
        assertEquals(Optional.ofNullable(library), Manifests.libraryPath(manifest));
    }
}
