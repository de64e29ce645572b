package org.bromo.tools.replay;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.bromo.pipeline.trace.RecordRequest;
import org.bromo.pipeline.trace.RecordRequest.Entry;
import org.jspecify.annotations.Nullable;

/** Reads the file that a renderer wrote for a {@link RecordRequest}. */
final class Recording implements AutoCloseable {
    private final DataInputStream in;

    sealed interface Event {}

    record Call(Structure call) implements Event {}

    /** New contents of mapped memory. */
    @SuppressWarnings("ArrayRecordComponent")
    record Write(boolean isImage, long resource, long offset, byte[] bytes) implements Event {}

    record Address(long buffer, long address) implements Event {}

    record EndOfFrame() implements Event {}

    Recording(Path file) throws IOException {
        in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file)));
    }

    /** Returns null at the end, which is in the middle of an entry if the program was stopped there. */
    @Nullable
    Event next() throws IOException {
        try {
            Entry kind = Entry.values()[in.readByte()];
            return switch (kind) {
                case CALL -> {
                    Schema.Layout layout = Schema.layout(in.readUTF());
                    long address = in.readLong();
                    yield new Call(new Decoder(ByteBuffer.wrap(bytes()), address).read(layout, 0));
                }
                case BUFFER, IMAGE -> new Write(kind == Entry.IMAGE, in.readLong(), in.readLong(), bytes());
                case ADDRESS -> new Address(in.readLong(), in.readLong());
                case END_OF_FRAME -> new EndOfFrame();
            };
        } catch (EOFException _) {
            return null;
        }
    }

    private byte[] bytes() throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
