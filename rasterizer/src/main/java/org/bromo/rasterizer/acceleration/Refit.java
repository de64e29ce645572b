package org.bromo.rasterizer.acceleration;

import static org.bromo.pipeline.rays.StructureLayout.*;

import java.util.List;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.rasterizer.workers.Workers;

/** Gives a tree its primitives' positions and all its boxes. This is the last step of a build, and all of an update. */
final class Refit implements Workers.Task {
    private static final int SLOTS_A_TASK = 64 * WIDTH;

    private final BuiltStructure structure;
    private final List<Geometry> geometries;
    private volatile boolean mismatched;

    private Refit(BuiltStructure structure, List<Geometry> geometries) {
        this.structure = structure;
        this.geometries = geometries;
    }

    /** Returns whether the geometries had every primitive that the leaves name. */
    static boolean run(BuiltStructure structure, List<Geometry> geometries) {
        Refit refit = new Refit(structure, geometries);
        Workers.forEach(Math.ceilDiv(structure.nodes() * WIDTH, SLOTS_A_TASK), refit);
        Box box = new Box();
        // Each node lies behind its parent.
        for (int node = ROOT + (structure.nodes() - 1) * NODE_BYTES; node > ROOT; node -= NODE_BYTES) {
            int link = Native.getInt(structure.address() + node);
            if (link >= ROOT && link < node) {
                box.clear();
                box.addSlots(structure.address() + node);
                box.store(structure.address(), link);
            }
        }
        return !refit.mismatched;
    }

    @Override
    public void run(RegisterFile registers, int task) {
        Box box = new Box();
        int end = Math.min((task + 1) * SLOTS_A_TASK, structure.nodes() * WIDTH);
        for (int slot = task * SLOTS_A_TASK; slot < end; slot++) {
            fit(BuiltStructure.link(slot), box);
        }
    }

    private void fit(int link, Box box) {
        int leaf = structure.leaf(link);
        box.clear();
        for (int i = 0; leaf != 0 && i < count(leaf); i++) {
            long column = structure.address() + row(leaf, INDEX_ROW) + 4L * i;
            long pitch = 4L * count(leaf);
            int index = Native.getInt(column);
            int number = Native.getInt(column + GEOMETRY_ROW * pitch) & Integer.MAX_VALUE;
            Geometry geometry = number < geometries.size() ? geometries.get(number) : null;
            if (geometry == null || geometry.kind() != structure.kind() || index < 0 || index >= geometry.count) {
                mismatched = true;
            } else {
                Native.putInt(column + GEOMETRY_ROW * pitch, geometry.opaque ? number | Integer.MIN_VALUE : number);
                geometry.fetch(index, box, column, pitch);
            }
        }
        box.pad(1);
        box.store(structure.address(), link);
    }
}
