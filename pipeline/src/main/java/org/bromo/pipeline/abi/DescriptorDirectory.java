package org.bromo.pipeline.abi;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;

/**
 * The native tables in which shaders look up what a {@link BufferedDescriptor} names. The directory holds the address of
 * each table. A table begins with its own size in bytes, in the place of entry 0, so one store can replace it with a
 * larger one while shaders run.
 */
public final class DescriptorDirectory {
    /** Each table leads to records of one kind, whatever a shader asks of it. */
    public enum Table {
        /** The index and the key are the lower and the upper half of a handle. */
        VIEWS,
        /** The index and the key are those of {@link #VIEWS}. */
        SAMPLERS,
        /** The key is a {@code VkFormat}, and its remainder by {@link #FORMAT_PLACES} is the index. */
        FORMATS,
        /** The index and the key are both the upper half of a sparse buffer's device address. */
        SPARSE_BUFFERS;

        public int offset() {
            return Long.BYTES * ordinal();
        }
    }

    /** No two formats leave the same remainder by this number. */
    public static final int FORMAT_PLACES = 498;

    /** The zeros from this offset on serve as the record of an object that is gone. */
    public static final int BLANK_RECORD = 64;

    /** The offset, in an entry, of the record's address. */
    public static final int RECORD = 0;
    /** The offset of the address of the record that storage images use. */
    public static final int STORAGE_RECORD = 8;
    /** The offset of an int that the descriptor must match. */
    public static final int KEY = 16;

    public static final int ENTRY_BYTES = 24;

    /** No table has more entries, which keeps their offsets within 32 bits. */
    public static final int MOST_ENTRIES = 1 << 26;

    private final Builder b;
    private final Memory directory;

    public DescriptorDirectory(Builder b, Memory resources) {
        this.b = b;
        directory = Range.read(b, Space.CONSTANT, resources, b.i32(BindingBlock.DIRECTORY));
    }

    /** Builds the look-up of a record's address, which is zero unless the entry exists and has that key. */
    public Value find(Table table, Value index, Value key, int field) {
        Value start = b.load(Type.I64, directory, table.offset());
        Memory header = new Memory(Space.CONSTANT, start, b.select(b.eq(start, b.i64(0)), b.i32(0), b.i32(4)));
        Memory entries = new Memory(Space.CONSTANT, start, b.load(Type.I32, header, 0));
        // Subtracting first sends index 0, which is the header, past the end.
        Value entry = b.mul(b.add(b.umin(b.add(index, -1), b.i32(MOST_ENTRIES)), 1), ENTRY_BYTES);
        Value matches = b.eq(b.load(Type.I32, entries, b.add(entry, KEY)), key);
        return b.select(matches, b.load(Type.I64, entries, b.add(entry, field)), b.i64(0));
    }

    /**
     * Gives a descriptor that is not null but names nothing a blank record. That acts as a null descriptor, and the
     * sanitizer can tell the two apart.
     */
    public Value orBlank(Value record, Value name) {
        Value wild = b.and(b.eq(record, b.i64(0)), b.ne(name, b.i64(0)));
        Value exists = b.ne(directory.base(), b.i64(0));
        return b.select(b.and(wild, exists), b.add(directory.base(), b.i64(BLANK_RECORD)), record);
    }
}
