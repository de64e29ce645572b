package org.bromo.tools.cts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.bromo.tools.cli.Failure;
import org.jspecify.annotations.Nullable;

/**
 * Every result of a run, appended as it arrives, so that even a killed run can be resumed. The journal holds what
 * deqp-vk said, before any baseline is applied. A later line about the same attempt replaces an earlier one.
 */
final class Journal implements Closeable {
    static final String NAME = "journal.tsv";
    private static final String FORMAT = "bromo cts journal, version 1";

    /** A case runs first in a batch, and is repeated alone if it ended unexpectedly. */
    enum Attempt {
        FIRST,
        REPEAT
    }

    private final Map<String, Result> firsts = new ConcurrentHashMap<>();
    private final Map<String, Result> repeats = new ConcurrentHashMap<>();
    private final Path path;
    // Unlike a channel, this file stays open when a thread that writes to it is interrupted.
    private final RandomAccessFile file;

    Journal(Path folder) throws IOException {
        path = folder.resolve(NAME);
        file = new RandomAccessFile(path.toFile(), "rw");
    }

    /** {@code identity} tells this run from one with other cases or another driver. */
    void begin(String identity, boolean resume) throws IOException {
        if (file.getChannel().tryLock() == null) {
            throw Failure.badInput("another run is using " + path.getParent() + "; give another --output");
        }
        dropUnfinishedLine();
        if (resume && file.length() > 0) {
            read(identity);
        } else {
            file.setLength(0);
            file.write((FORMAT + "\t" + identity + "\n").getBytes(UTF_8));
        }
    }

    private void dropUnfinishedLine() throws IOException {
        long length = file.length();
        for (; length > 0; length--) {
            file.seek(length - 1);
            if (file.read() == '\n') {
                break;
            }
        }
        file.setLength(length);
    }

    private void read(String identity) throws IOException {
        file.seek(0);
        // Closing this reader, or any other on the file, would release the lock.
        BufferedReader in =
                new BufferedReader(new InputStreamReader(Channels.newInputStream(file.getChannel()), UTF_8));
        String header = in.readLine();
        if (!header.startsWith(FORMAT + "\t")) {
            throw Failure.badInput("cannot resume: " + path + " is not a " + FORMAT);
        }
        if (!header.equals(FORMAT + "\t" + identity)) {
            throw Failure.badInput(
                    "cannot resume: the run in " + path.getParent()
                            + " had other cases, or another deqp-vk, driver, --env or DEQP-ARGS; repeat its command with --resume");
        }
        int number = 1;
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            number++;
            String[] fields = line.split("\t", 6);
            try {
                Result result = new Result(
                        fields[1],
                        Status.named(fields[2]).orElseThrow(IllegalArgumentException::new),
                        Long.parseLong(fields[3]),
                        fields[4].intern(),
                        fields[5].intern());
                results(Attempt.valueOf(fields[0])).put(result.name(), result);
            } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
                throw Failure.badInput("cannot resume: this line is damaged; delete it to run its case again")
                        .at(path.toString(), number);
            }
        }
    }

    synchronized void add(Attempt attempt, Result result) {
        String line = String.join(
                "\t",
                attempt.name(),
                result.name(),
                result.status().toString(),
                Long.toString(result.millis()),
                result.log(),
                result.message());
        try {
            file.write((line + "\n").getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        results(attempt).put(result.name(), result);
    }

    @Nullable
    Result get(Attempt attempt, String name) {
        return results(attempt).get(name);
    }

    /** How many cases have run at least once. */
    int size() {
        return firsts.size();
    }

    private Map<String, Result> results(Attempt attempt) {
        return attempt == Attempt.FIRST ? firsts : repeats;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
