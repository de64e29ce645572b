package org.bromo.bridge;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A copy of the built driver, which a test may damage or give to another user. */
record DriverCopy(Path folder) {
    /** Like a plain {@code cp}, this keeps the files' permissions and not their times. */
    static DriverCopy in(Path parent) throws IOException {
        Path folder = Files.createDirectory(parent.resolve("with spaces"));
        try (DirectoryStream<Path> files = Files.newDirectoryStream(Program.MANIFEST.getParent())) {
            for (Path file : files) {
                Files.copy(file, folder.resolve(file.getFileName()));
            }
        }
        return new DriverCopy(folder);
    }

    Program serving(Program host) {
        return host.with(
                "VK_ICD_FILENAMES",
                folder.resolve(Program.MANIFEST.getFileName()).toString());
    }

    /** Returns the one file whose name fits the pattern. */
    Path file(String pattern) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, pattern)) {
            return files.iterator().next();
        }
    }
}
