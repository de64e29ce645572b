package org.bromo.bridge;

import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.zip.CRC32C;
import org.bromo.device.handles.Handles;
import org.bromo.device.memory.DeviceMemory;
import org.bromo.device.resources.Buffer;
import org.bromo.device.resources.Image;
import org.bromo.device.resources.Resource;
import org.bromo.device.structs.VkImageCreateInfo;
import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.trace.RecordRequest.Entry;

/**
 * Finds what has changed in the buffers and linear images that the host can write. It keeps a checksum of each page, and
 * so needs no second copy of the memory.
 */
final class MappedMemory {
    private static final int PAGE_BYTES = 4096;
    private static final int TILING_LINEAR = 1;

    private final Set<DeviceMemory> mapped = new HashSet<>();
    private final Set<Long> linearImages = new HashSet<>();
    private final Map<Resource, int[]> checksums = new WeakHashMap<>();
    private final byte[] page = new byte[PAGE_BYTES];
    private final CRC32C checksum = new CRC32C();

    synchronized void add(long memory) {
        mapped.add(Handles.get(memory, DeviceMemory.class));
    }

    synchronized void forget(long memory) {
        mapped.remove(Handles.find(memory, DeviceMemory.class));
    }

    synchronized void addImage(long info, long image) {
        if (new VkImageCreateInfo(info).tiling() == TILING_LINEAR) {
            linearImages.add(image);
        }
    }

    synchronized void writeChanges(DataOutputStream out) throws IOException {
        for (Resource resource : Handles.all(Resource.class)) {
            if (!resource.isBound() || !mapped.contains(resource.memory())) {
                continue;
            }
            if (resource instanceof Buffer) {
                for (long offset = 0; offset < resource.size(); offset += PAGE_BYTES) {
                    if (hasChanged(resource, offset)) {
                        begin(out, Entry.BUFFER, resource, offset, bytesAt(resource, offset));
                        out.write(page, 0, bytesAt(resource, offset));
                    }
                }
            } else if (resource instanceof Image image && linearImages.contains(image.handle())) {
                writeIfChanged(out, image);
            }
        }
    }

    private void writeIfChanged(DataOutputStream out, Image image) throws IOException {
        boolean changed = false;
        for (long offset = 0; offset < image.size(); offset += PAGE_BYTES) {
            changed |= hasChanged(image, offset);
        }
        if (changed && image.format().isColor()) {
            Surface texels = image.surface(image.format().aspects(), 0);
            byte[] row = new byte
                    [texels.format().columns(texels.width()) * texels.format().bytes()];
            int rows = texels.format().rows(texels.height());
            begin(out, Entry.IMAGE, image, 0, row.length * rows * texels.layers());
            for (int layer = 0; layer < texels.layers(); layer++) {
                for (int y = 0; y < rows; y++) {
                    Native.read(texels.address(0, y * texels.format().blockHeight(), layer), row, 0, row.length);
                    out.write(row);
                }
            }
        }
    }

    private static void begin(DataOutputStream out, Entry kind, Resource resource, long offset, int bytes)
            throws IOException {
        out.writeByte(kind.ordinal());
        out.writeLong(resource.handle());
        out.writeLong(offset);
        out.writeInt(bytes);
    }

    private static int bytesAt(Resource resource, long offset) {
        return (int) Math.min(PAGE_BYTES, resource.size() - offset);
    }

    /** Reads a page into {@link #page}, and says whether it differs from the last reading. */
    private boolean hasChanged(Resource resource, long offset) {
        int[] known = checksums.computeIfAbsent(resource, this::checksumsOfZeros);
        int bytes = bytesAt(resource, offset);
        Native.read(resource.address() + offset, page, 0, bytes);
        int index = (int) (offset / PAGE_BYTES);
        int before = known[index];
        known[index] = checksumOfPage(bytes);
        return known[index] != before;
    }

    /** A replay starts every resource with zeros. */
    private int[] checksumsOfZeros(Resource resource) {
        int[] all = new int[(int) Math.ceilDiv(resource.size(), PAGE_BYTES)];
        Arrays.fill(page, (byte) 0);
        Arrays.fill(all, checksumOfPage(PAGE_BYTES));
        all[all.length - 1] = checksumOfPage(bytesAt(resource, (all.length - 1L) * PAGE_BYTES));
        return all;
    }

    private int checksumOfPage(int bytes) {
        checksum.reset();
        checksum.update(page, 0, bytes);
        return (int) checksum.getValue();
    }
}
