package org.bromo.device.renderpass;

import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.rasterizer.state.Rect;
import org.bromo.rasterizer.state.TileTask;
import org.bromo.rasterizer.transfer.Clear;
import org.bromo.rasterizer.transfer.Copy;
import org.bromo.rasterizer.transfer.Resolve;

/** Clears and resolves of attachments, which the rasterizer runs tile by tile. */
public final class TileTasks {
    private TileTasks() {}

    public record ClearTile(Clear value, Surface surface, Layers layers) implements TileTask {
        public boolean reaches(int layer) {
            return layer >= layers.first() && layer < layers.end(surface) && layers.has(layer);
        }

        @Override
        public void run(RegisterFile registers, Rect part) {
            for (int layer = layers.first(); layer < layers.end(surface); layer++) {
                if (layers.has(layer)) {
                    value.fill(surface, part.x(), part.y(), part.width(), part.height(), layer);
                }
            }
        }
    }

    /** Copies a surface with one sample to all samples of another. */
    record ReplicateTile(Surface from, Surface to, Layers layers) implements TileTask {
        @Override
        public void run(RegisterFile registers, Rect part) {
            for (int layer = layers.first(); layer < Math.min(layers.end(from), layers.end(to)); layer++) {
                if (layers.has(layer)) {
                    Copy.replicate(from, to, part.x(), part.y(), part.width(), part.height(), layer);
                }
            }
        }
    }

    public record ResolveTile(Surface from, Surface to, int mode, Layers layers) implements TileTask {
        @Override
        public void run(RegisterFile registers, Rect part) {
            for (int layer = layers.first(); layer < Math.min(layers.end(from), layers.end(to)); layer++) {
                if (layers.has(layer)) {
                    Resolve.resolve(registers, from, to, mode, part.x(), part.y(), part.width(), part.height(), layer);
                }
            }
        }
    }
}
