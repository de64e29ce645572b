package org.bromo.rasterizer.acceleration;

import java.util.List;
import org.bromo.pipeline.rays.StructureLayout;
import org.bromo.pipeline.runtime.Watchdog;

/** Builds and updates acceleration structures on all workers. The bytes depend on the geometries alone. */
public final class StructureBuilder {
    private StructureBuilder() {}

    private static int leafSize(int kind) {
        return kind == StructureLayout.TRIANGLES ? StructureLayout.WIDTH : 1;
    }

    /** Returns the room that is enough for any build of so many primitives, of a {@link StructureLayout#KIND}. */
    public static long mostBytes(int kind, long primitives) {
        return WideTree.mostBytes(kind, primitives, leafSize(kind));
    }

    /** Builds a structure, and returns its size. It writes nothing if the destination is smaller. */
    public static long build(int kind, List<Geometry> geometries, DeviceBytes to, Watchdog watchdog) {
        Primitives primitives = Primitives.of(geometries);
        WideTree tree = new WideTree(new BinaryTree(primitives, leafSize(kind), watchdog), primitives, kind);
        if (tree.bytes() <= to.size()) {
            tree.write(to.address());
            Refit.run(new BuiltStructure(to.address(), (int) tree.bytes(), kind, tree.nodes()), geometries);
        }
        return tree.bytes();
    }

    /** Writes a structure that no ray hits, if there is room for it. */
    public static void clear(int kind, DeviceBytes to) {
        build(kind, List.of(), to, Watchdog.NONE);
    }

    /** Moves the primitives of a structure and keeps its tree. Returns whether the geometries had all of them. */
    public static boolean update(BuiltStructure structure, List<Geometry> geometries) {
        return Refit.run(structure, geometries);
    }
}
