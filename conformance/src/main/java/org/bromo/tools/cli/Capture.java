package org.bromo.tools.cli;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** A capture of GFXReconstruct's, which is compared or explained by running its replayer as the program. */
public record Capture(Path file) {
    private static final String REPLAYER = "gfxrecon-replay";
    private static final int MAGIC = 0x52584647;
    private static final int HEADER_BYTES = 16;
    private static final int OPTION_BYTES = 8;
    private static final int BLOCK_HEADER_BYTES = 12;

    /** Before each present the replayer copies the image in a submission of its own, and not always with barriers. */
    public static boolean mayBeOfReplayer(String finding) {
        return finding.matches("hazard: .* of an unnamed image, .*; in the whole of [^;]* ahead of submission .*");
    }

    public static boolean isNamedSo(Path file) {
        return InputFiles.hasExtension(file.toString(), ".gfxr");
    }

    /** Returns the command that replays the capture without a window, whichever driver it was made on. */
    public List<String> command() {
        try (FileChannel channel = FileChannel.open(file)) {
            checkBlocks(channel);
        } catch (IOException e) {
            throw Failure.badInput("cannot read " + file + ": " + e.getMessage());
        }
        String path = System.getenv().getOrDefault("PATH", "");
        Failure.require(
                Arrays.stream(path.split(":", -1)).anyMatch(folder -> Files.isExecutable(Path.of(folder, REPLAYER))),
                "a capture needs " + REPLAYER + " on the PATH; Debian has it in the package gfxreconstruct");
        return List.of(
                REPLAYER,
                "--wsi",
                "headless",
                "--memory-translation",
                "rebind",
                "--remove-unsupported",
                "--omit-pipeline-cache-data",
                file.toAbsolutePath().toString());
    }

    /** The replayer takes the end of a file that was cut off for the end of the program. */
    private void checkBlocks(FileChannel channel) throws IOException {
        ByteBuffer header = read(channel, 0, HEADER_BYTES);
        Failure.require(
                !header.hasRemaining() && header.getInt(0) == MAGIC, file + " is not a capture of GFXReconstruct's");
        long at = HEADER_BYTES + OPTION_BYTES * Integer.toUnsignedLong(header.getInt(HEADER_BYTES - Integer.BYTES));
        long size = channel.size();
        do {
            long bytes = read(channel, at, Long.BYTES).getLong(0);
            Failure.require(
                    bytes > 0 && bytes <= size - at - BLOCK_HEADER_BYTES,
                    "the capture " + file + " is damaged or cut off at byte " + Math.min(at, size));
            at += BLOCK_HEADER_BYTES + bytes;
        } while (at < size);
    }

    private static ByteBuffer read(FileChannel channel, long position, int count) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(count).order(ByteOrder.LITTLE_ENDIAN);
        channel.read(bytes, position);
        return bytes;
    }
}
