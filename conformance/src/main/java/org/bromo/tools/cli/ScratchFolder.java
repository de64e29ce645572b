package org.bromo.tools.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A private, temporary folder, which is deleted with all that it holds when it is closed. */
public final class ScratchFolder implements AutoCloseable {
    private final Path path;

    public ScratchFolder(String tool) {
        try {
            path = Files.createTempDirectory("bromo-" + tool + "-");
        } catch (IOException e) {
            throw Failure.badInput("cannot make a temporary folder: " + e);
        }
    }

    public Path path() {
        return path;
    }

    /** Has a signal close the folder, for an owner whose work an {@link Interruption} could not stop. */
    public void closeOnExit() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** Returns the files whose names end so, in the order of their names. */
    public List<Path> files(String suffix) {
        try (Stream<Path> files = Files.list(path)) {
            return files.filter(file -> file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Deletes the folder, unless another thread has done so. */
    @Override
    public synchronized void close() {
        if (Files.notExists(path)) {
            return;
        }
        try (Stream<Path> files = Files.walk(path)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
