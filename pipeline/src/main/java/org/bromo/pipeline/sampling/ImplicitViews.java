package org.bromo.pipeline.sampling;

import java.util.List;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.Range;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jdk.Native;

/**
 * The native table of the multisampled images that stand in for a rendering's single-sampled attachments (Vulkan,
 * "Multisampled Render To Single Sampled"). An input attachment's descriptor names the attachment, and the shader looks
 * here for the samples that the rendering draws to.
 *
 * <p>Each entry holds the address of an attachment's texels, and that of the {@link ViewRecord} of its image. Those
 * records follow the entries.
 */
public final class ImplicitViews {
    /** A rendering has at most eight colour attachments, one for depth and one for stencil. */
    private static final int ENTRIES = 10;

    private static final int ENTRY_BYTES = 2 * Long.BYTES;
    private static final int RECORDS = ENTRIES * ENTRY_BYTES;

    public static final int BYTES = RECORDS + ENTRIES * ViewRecord.BYTES;

    private ImplicitViews() {}

    /** Writes the table for some attachments and their images. */
    public static void write(long table, List<Surface> attachments, List<Surface> images) {
        Native.fill(table, BYTES, (byte) 0);
        for (int i = 0; i < Math.min(images.size(), ENTRIES); i++) {
            long record = table + RECORDS + (long) i * ViewRecord.BYTES;
            ViewRecord.writeImage(record, List.of(images.get(i)));
            Native.putLong(table + (long) i * ENTRY_BYTES, attachments.get(i).address());
            Native.putLong(table + (long) i * ENTRY_BYTES + Long.BYTES, record);
        }
    }

    /** Enters a table in a binding block. The address 0 stands for none. */
    public static void bind(long bindings, long table) {
        Range.write(bindings + BindingBlock.IMPLICIT_VIEWS, table, table == 0 ? 0 : RECORDS);
    }

    /** Builds the view through which a shader reads an input attachment, given the one in its descriptor. */
    public static Value find(Builder b, Memory bindings, Value view) {
        Memory table = Range.read(b, Space.CONSTANT, bindings, b.i32(BindingBlock.IMPLICIT_VIEWS));
        Value texels = new View(b, view, Space.CONSTANT).texels().base();
        Value entry = b.i32(RECORDS);
        for (int offset = 0; offset < RECORDS; offset += ENTRY_BYTES) {
            entry = b.select(b.eq(b.load(Type.I64, table, offset), texels), b.i32(offset + Long.BYTES), entry);
        }
        Value record = b.load(Type.I64, table, entry);
        return b.select(b.eq(record, b.i64(0)), view, record);
    }
}
