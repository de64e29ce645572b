package org.bromo.rasterizer.state;

import org.bromo.pipeline.runtime.RegisterFile;

/** Work on a rectangle of the attachments, such as a clear or a resolve, done while its tile is in the cache. */
public interface TileTask {
    /** Runs on a worker, for the part of the task's area that lies in one tile. */
    void run(RegisterFile registers, Rect part);
}
