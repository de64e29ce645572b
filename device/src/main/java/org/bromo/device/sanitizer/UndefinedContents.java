package org.bromo.device.sanitizer;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.abi.DrawFacts;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.jdk.Native;
import org.jspecify.annotations.Nullable;

/**
 * The attachments that a {@code DONT_CARE} load or store has left wholly undefined in this submission. Any write that
 * may reach one ends that, so that nothing is reported in error.
 */
final class UndefinedContents {
    /** The undefined surfaces, with the newest first. */
    private final List<Surface> surfaces = new ArrayList<>();

    void discard(Surface surface) {
        write(surface);
        surfaces.addFirst(surface);
    }

    void write(Surface written) {
        surfaces.removeIf(surface -> surface.address() < end(written) && written.address() < end(surface));
    }

    void writeAll() {
        surfaces.clear();
    }

    boolean holds(@Nullable Surface read) {
        for (int i = 0; read != null && i < surfaces.size(); i++) {
            if (surfaces.get(i).address() <= read.address() && end(read) <= end(surfaces.get(i))) {
                return true;
            }
        }
        return false;
    }

    /**
     * Writes the address ranges of the newest undefined surfaces to a binding block, for shaders to check their reads
     * against.
     */
    void describe(long bindings) {
        for (int i = 0; i < Math.min(surfaces.size(), DrawFacts.MOST_UNDEFINED_IMAGES); i++) {
            long pair = bindings + DrawFacts.UNDEFINED_IMAGES + 2L * Long.BYTES * i;
            Native.putLong(pair, surfaces.get(i).address());
            Native.putLong(pair + Long.BYTES, end(surfaces.get(i)));
        }
    }

    private static long end(Surface surface) {
        return surface.address() + surface.bytes();
    }
}
