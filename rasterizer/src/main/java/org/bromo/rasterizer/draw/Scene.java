package org.bromo.rasterizer.draw;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.fragment.BackEnd;
import org.bromo.rasterizer.fragment.PendingDraw;
import org.bromo.rasterizer.geometry.AmplifiedCursor;
import org.bromo.rasterizer.geometry.Chunk;
import org.bromo.rasterizer.geometry.DrawSlice;
import org.bromo.rasterizer.geometry.FrontEnd;
import org.bromo.rasterizer.geometry.PrimitiveSource;
import org.bromo.rasterizer.state.Rect;
import org.bromo.rasterizer.state.TileTask;
import org.bromo.rasterizer.workers.Arena;
import org.bromo.rasterizer.workers.Workers;
import org.jspecify.annotations.Nullable;

/**
 * The work that each tile does in one visit: first tasks such as clears, then the triangles of some chunks, and then
 * tasks such as resolves. A scene also keeps the copies of its draws' bindings.
 */
final class Scene {
    private final List<Chunk> chunks = new ArrayList<>();
    private final List<PendingDraw> draws = new ArrayList<>();
    private final List<AreaTask> before = new ArrayList<>();
    private final List<AreaTask> after = new ArrayList<>();
    private final Arena resources = new Arena();
    private final Arena constants = new Arena();
    private final BitSet touched = new BitSet();
    private int[] listed = {};
    private boolean captures;
    private int chunksUsed;
    private int columns;
    private int tiles;

    private record AreaTask(Rect area, TileTask task) {}

    /** Sizes the grid of tiles for a render area. The grid always starts at the framebuffer's origin. */
    void cover(Rect area) {
        columns = area.isEmpty() ? 0 : Math.ceilDiv(area.x() + area.width(), Chunk.TILE);
        tiles = columns * Math.ceilDiv(area.y() + area.height(), Chunk.TILE);
    }

    int chunks() {
        return chunksUsed;
    }

    /** Lists the tiles that have work, once the chunks have been through the front end. Returns their number. */
    int listTiles() {
        touched.clear();
        for (int i = 0; i < chunksUsed; i++) {
            touched.or(chunks.get(i).touched);
        }
        touch(before);
        touch(after);
        if (listed.length < tiles) {
            listed = new int[tiles];
        }
        int count = 0;
        for (int tile = touched.nextSetBit(0); tile >= 0; tile = touched.nextSetBit(tile + 1)) {
            listed[count++] = tile;
        }
        return count;
    }

    private void touch(List<AreaTask> tasks) {
        for (int i = 0; i < tasks.size(); i++) {
            Rect area = tasks.get(i).area;
            int left = area.x() / Chunk.TILE;
            int right = Math.ceilDiv(area.x() + area.width(), Chunk.TILE);
            int bottom = area.isEmpty() ? 0 : Math.ceilDiv(area.y() + area.height(), Chunk.TILE);
            for (int row = area.y() / Chunk.TILE; row < bottom; row++) {
                touched.set(row * columns + left, row * columns + right);
            }
        }
    }

    Chunk chunk(int index) {
        return chunks.get(index);
    }

    Chunk lastChunk() {
        return chunks.get(chunksUsed - 1);
    }

    Chunk addChunk() {
        if (chunksUsed == chunks.size()) {
            chunks.add(new Chunk());
        }
        return chunks.get(chunksUsed++);
    }

    void addBefore(Rect area, TileTask task) {
        before.add(new AreaTask(area, task));
    }

    void addAfter(Rect area, TileTask task) {
        after.add(new AreaTask(area, task));
    }

    /**
     * Keeps a draw and a copy of its bindings for the back end, and returns their index. A draw that the fragment stage
     * cannot tell from the previous one gets the same index.
     */
    @SuppressWarnings("ReferenceEquality")
    int keepForFragments(PendingDraw draw, @Nullable Shader shader, long bound) {
        long last = resources.address() + resources.used() - BindingBlock.BYTES;
        if (draws.isEmpty()
                || draws.getLast() != draw
                || (shader != null && !shader.bindingUsage().agree(bound, last))) {
            draws.add(draw);
            int offset = resources.take(BindingBlock.BYTES);
            int bytes = shader == null
                    ? BindingBlock.DYNAMIC_OFFSETS
                    : shader.bindingUsage().leadingBytes();
            Native.copy(bound, resources.address() + offset, bytes);
        }
        return draws.size() - 1;
    }

    /** Keeps a packed copy of what a source's shaders read from their bindings, and returns its offset. */
    int keepForVertices(PrimitiveSource source, long bound) {
        int offset = constants.take(source.constants().end());
        source.constants().pack(bound, constants.address() + offset);
        return offset;
    }

    /** Copies the bindings that another scene keeps for a slice's fragments, and returns their index here. */
    int keepForFragments(Scene from, DrawSlice slice) {
        long bound = from.resources.address() + (long) BindingBlock.BYTES * slice.pendingDraw();
        return keepForFragments(
                from.draws.get(slice.pendingDraw()),
                slice.draw().state().shaders().get(Stage.FRAGMENT),
                bound);
    }

    /** Copies another scene's packed constants for a slice, followed by the records of a cut. Returns their offset. */
    int keepRecords(Scene from, DrawSlice slice, AmplifiedCursor.Cut cut) {
        int bytes = slice.plan().source.constants().end();
        int offset = constants.take(bytes + cut.bytes());
        Native.copy(from.constants.address() + slice.constants(), constants.address() + offset, bytes);
        Native.copy(cut.records(), constants.address() + offset + bytes, cut.bytes());
        return offset;
    }

    /** Runs the first pass of a scene in which every draw has an amplifier. */
    void amplify() {
        Workers.forEach(chunksUsed, new Workers.Task() {
            @Override
            public void run(RegisterFile registers, int index) {
                FrontEnd.amplify(registers, chunks.get(index), constants);
            }
        });
    }

    void runChunk(RegisterFile registers, int chunk) {
        FrontEnd.run(registers, chunks.get(chunk), constants, columns, tiles);
    }

    void expectCaptures() {
        captures = true;
    }

    /** Does the transform feedback of chunks that have been through the front end. */
    void writeCaptures() {
        if (!captures) {
            return;
        }
        for (int i = 0; i < chunksUsed; i++) {
            chunks.get(i).captures().reserve();
        }
        Workers.forEach(chunksUsed, new Workers.Task() {
            @Override
            public void run(RegisterFile registers, int index) {
                chunks.get(index).captures().write();
            }
        });
    }

    /** Runs one of the tiles that {@link #listTiles} has listed. */
    void runTile(RegisterFile registers, int index) {
        int tile = listed[index];
        int x = tile % columns * Chunk.TILE;
        int y = tile / columns * Chunk.TILE;
        runTasks(before, registers, x, y);
        BackEnd backEnd = BackEnd.of(registers);
        for (int i = 0; i < chunksUsed; i++) {
            backEnd.run(chunks.get(i), draws, resources.address(), tile, x, y);
        }
        runTasks(after, registers, x, y);
    }

    private static void runTasks(List<AreaTask> tasks, RegisterFile registers, int x, int y) {
        for (int i = 0; i < tasks.size(); i++) {
            Rect part = tasks.get(i).area.intersect(new Rect(x, y, Chunk.TILE, Chunk.TILE));
            if (!part.isEmpty()) {
                tasks.get(i).task.run(registers, part);
            }
        }
    }

    void clear() {
        for (int i = 0; i < chunksUsed; i++) {
            chunks.get(i).clear();
        }
        chunksUsed = 0;
        captures = false;
        draws.clear();
        before.clear();
        after.clear();
        resources.reset();
        constants.reset();
    }

    /** Frees the scene's native memory. */
    void release() {
        resources.release();
        constants.release();
        for (Chunk chunk : chunks) {
            chunk.release();
        }
    }
}
