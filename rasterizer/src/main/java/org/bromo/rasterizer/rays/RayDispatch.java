package org.bromo.rasterizer.rays;

import java.util.Objects;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.workers.Workers;
import org.jspecify.annotations.Nullable;

/**
 * One command that traces rays. Its launches are cut into boxes that are as square as they can be, since neighbouring rays
 * meet the same nodes and shaders. Each box is a batch, and its shape never depends on the number of workers.
 */
public final class RayDispatch implements Workers.Task {
    /** The most launches in one command. */
    public static final int MAX_LAUNCHES = 1 << 30;

    private static final int BOX_HEIGHT = 32;

    /** A small command takes smaller batches, down to this size, until it has {@link #FEW_BATCHES} for the workers. */
    private static final int FEW_LANES = 128;

    private static final int FEW_BATCHES = 64;

    final RayShaders shaders;
    final RayLaunch launch;
    final long resources;
    final CallFaults faults;
    final @Nullable RayWatch watch;

    private final int[] box = new int[3];
    private final int[] boxes = new int[3];
    private @Nullable RayShader generator;

    private RayDispatch(RayShaders shaders, RayLaunch launch, long resources, @Nullable RayWatch watch) {
        this.shaders = shaders;
        this.launch = launch;
        this.resources = resources;
        this.watch = watch;
        faults = new CallFaults(shaders, resources);
    }

    /** Returns the number of launches in a command of this size, or more than {@link #MAX_LAUNCHES}. */
    public static long launches(int[] size) {
        long product = 1;
        for (int length : size) {
            product = Math.min(product * Integer.toUnsignedLong(length), MAX_LAUNCHES + 1L);
        }
        return product;
    }

    /**
     * Runs at most {@link #MAX_LAUNCHES} launches, and returns when all have ended.
     *
     * @param resources the address of the bound {@link BindingBlock}
     */
    public static void run(RayShaders shaders, RayLaunch launch, long resources, @Nullable RayWatch watch) {
        if (launches(launch.size()) == 0) {
            return;
        }
        RayDispatch dispatch = new RayDispatch(shaders, launch, resources, watch);
        RayShader generator = dispatch.shaderAt("the ray generation record", new Call(), Stage.RAY_GENERATION, 0);
        if (generator != null) {
            dispatch.generator = generator;
            Workers.forEach(dispatch.cutIntoBoxes(generator), dispatch);
        }
    }

    private int cutIntoBoxes(RayShader first) {
        int[] size = launch.size();
        int lanes = first.shader.maxLanes();
        // A watched batch is logged whole, so the fewer its launches, the more fits of each.
        while (lanes > FEW_LANES && (watch != null || launches(size) < (long) lanes * FEW_BATCHES)) {
            lanes /= 2;
        }
        box[0] = Math.min(size[0], lanes / Math.min(size[1], Math.min(BOX_HEIGHT, lanes / 16)));
        box[1] = Math.min(size[1], lanes / box[0]);
        box[2] = Math.min(size[2], lanes / (box[0] * box[1]));
        for (int axis = 0; axis < 3; axis++) {
            boxes[axis] = Math.ceilDiv(size[axis], box[axis]);
        }
        return boxes[0] * boxes[1] * boxes[2];
    }

    @Override
    public void run(RegisterFile registers, int index) {
        CallStack stack = CallStack.begin(registers, this);
        CallLevel level = stack.level(0);
        int[] size = launch.size();
        int left = index % boxes[0] * box[0];
        int top = index / boxes[0] % boxes[1] * box[1];
        int front = index / boxes[0] / boxes[1] * box[2];
        int count = 0;
        for (int z = front; z < Math.min(front + box[2], size[2]); z++) {
            for (int y = top; y < Math.min(top + box[1], size[1]); y++) {
                for (int x = left; x < Math.min(left + box[0], size[0]); x++) {
                    Call call = CallLevel.reuse(level.served, count);
                    call.lane = count++;
                    call.x = x;
                    call.y = y;
                    call.z = z;
                    call.runaway = false;
                }
            }
        }
        try {
            level.run(Objects.requireNonNull(generator), count);
        } finally {
            stack.end();
        }
    }

    BindingTable table(Stage stage) {
        if (stage.hasHit()) {
            return launch.hit();
        }
        return stage == Stage.MISS ? launch.miss() : stage == Stage.CALLABLE ? launch.callable() : launch.generation();
    }

    /**
     * Returns a stage's shader in one record of its table, and notes the record in the call. A record that cannot be read
     * or holds garbage has no shaders.
     *
     * @param place what a finding names as the cause of the call
     */
    @Nullable
    RayShader shaderAt(String place, Call call, Stage stage, int index) {
        BindingTable table = table(stage);
        int record = table.offset(index);
        if (!table.declares(record)) {
            faults.strayRecord(place, call, table, index);
        }
        long id = record == BindingTable.NO_RECORD
                ? 0
                : Native.getLong(table.address() + record + RayShaders.placeInHandle(stage));
        if (id == 0) {
            return null;
        }
        RayShader found = shaders.find(id);
        if (found == null || found.shader.stage() != stage) {
            faults.wrongHandle(place, call, table, index, stage, found);
            return null;
        }
        call.record = record;
        return found;
    }
}
