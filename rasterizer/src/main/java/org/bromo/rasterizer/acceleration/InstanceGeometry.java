package org.bromo.rasterizer.acceleration;

import static org.bromo.pipeline.rays.StructureLayout.*;

import org.bromo.pipeline.jdk.Native;

/** The instances of a {@code VkAccelerationStructureGeometryInstancesDataKHR}. */
public final class InstanceGeometry extends Geometry {
    public static final int INSTANCE_BYTES = INVERSE - TRANSFORM;

    /** An instance's box must also cover the rounding of its transform and of the inverse. */
    private static final float PADDING = 8;

    private final DeviceBytes instances;
    private final boolean ofPointers;
    private final long bindings;

    /** The last argument is that of {@link DeviceBytes#at}. */
    public InstanceGeometry(int count, DeviceBytes instances, boolean ofPointers, long bindings) {
        super(count, false);
        this.instances = instances;
        this.ofPointers = ofPointers;
        this.bindings = bindings;
    }

    @Override
    int kind() {
        return INSTANCES;
    }

    @Override
    void fetch(int index, Box box, long column, long pitch) {
        long instance = find(index);
        if (instance == 0) {
            complain(index, "instance %d lies in no live allocation");
            return;
        }
        float[] matrix = Transforms.read(instance);
        if (column != 0) {
            Native.copy(instance, column - ROWS + TRANSFORM, INSTANCE_BYTES);
            Transforms.storeInverse(matrix, column - ROWS + INVERSE);
        }
        long reference = Native.getLong(instance + REFERENCE - TRANSFORM);
        if (reference == 0) {
            return;
        }
        DeviceBytes bottom = DeviceBytes.at(bindings, reference);
        if (sizeAt(bottom.address(), bottom.size()) == 0 || Native.getInt(bottom.address() + KIND) == INSTANCES) {
            complain(index, "instance %d refers to no bottom-level structure that has been built");
        } else {
            for (int slot = 0; slot < WIDTH; slot++) {
                addSlot(matrix, bottom.address() + ROOT + BOUNDS + 4L * slot, box);
            }
        }
        // An instance without primitives is a point, since an update may give it some.
        if (box.isEmpty()) {
            box.add(matrix[3], matrix[7], matrix[11]);
        }
        box.pad(PADDING);
    }

    private long find(int index) {
        if (!ofPointers) {
            return instances.element(index, INSTANCE_BYTES, INSTANCE_BYTES);
        }
        long pointer = instances.element(index, Long.BYTES, Long.BYTES);
        return pointer == 0
                ? 0
                : DeviceBytes.at(bindings, Native.getLong(pointer)).element(0, 0, INSTANCE_BYTES);
    }

    /** Adds the transformed box of one of the root's slots. The eight of them bound a turned instance better than one. */
    private static void addSlot(float[] matrix, long slot, Box box) {
        if (Native.getFloat(slot) <= Native.getFloat(slot + ROW_BYTES)) {
            box.add(extreme(matrix, 0, slot, false), extreme(matrix, 1, slot, false), extreme(matrix, 2, slot, false));
            box.add(extreme(matrix, 0, slot, true), extreme(matrix, 1, slot, true), extreme(matrix, 2, slot, true));
        }
    }

    private static float extreme(float[] matrix, int row, long slot, boolean highest) {
        double sum = matrix[4 * row + 3];
        for (int axis = 0; axis < 3; axis++) {
            double factor = matrix[4 * row + axis];
            sum += factor * Native.getFloat(slot + (2L * axis + ((factor > 0) == highest ? 1 : 0)) * ROW_BYTES);
        }
        return Double.isNaN(sum) ? 0 : (float) sum;
    }
}
