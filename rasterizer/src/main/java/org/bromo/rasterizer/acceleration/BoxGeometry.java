package org.bromo.rasterizer.acceleration;

import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.rays.StructureLayout;

/** The boxes of a {@code VkAccelerationStructureGeometryAabbsDataKHR}. A leaf's slot is all that holds its box. */
public final class BoxGeometry extends Geometry {
    public static final int BOX_BYTES = 6 * Float.BYTES;

    private final DeviceBytes boxes;
    private final long stride;

    public BoxGeometry(int count, boolean opaque, DeviceBytes boxes, long stride) {
        super(count, opaque);
        this.boxes = boxes;
        this.stride = stride;
    }

    @Override
    int kind() {
        return StructureLayout.BOXES;
    }

    @Override
    void fetch(int index, Box box, long column, long pitch) {
        long at = boxes.element(index, stride, BOX_BYTES);
        if (at == 0) {
            complain(index, "box %d lies in no live allocation");
            return;
        }
        float minX = Native.getFloat(at);
        float minY = Native.getFloat(at + 4);
        float minZ = Native.getFloat(at + 8);
        float maxX = Native.getFloat(at + 12);
        float maxY = Native.getFloat(at + 16);
        float maxZ = Native.getFloat(at + 20);
        if (minX <= maxX && minY <= maxY && minZ <= maxZ) {
            box.add(minX, minY, minZ);
            box.add(maxX, maxY, maxZ);
        } else if (!Float.isNaN(minX)) {
            complain(index, "box %d has a minimum above its maximum, or a NaN");
        }
    }
}
