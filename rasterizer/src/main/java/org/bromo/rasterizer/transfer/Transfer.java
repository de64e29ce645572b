package org.bromo.rasterizer.transfer;

import org.bromo.pipeline.format.Surface;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.rasterizer.workers.Workers;

/** Writes a whole surface, in bands of rows that the workers share. */
abstract class Transfer implements Workers.Task {
    /** A band has about this many bytes, since fewer are written sooner than another thread wakes. */
    private static final int BAND_BYTES = 128 << 10;

    private final Surface target;
    private final int rowsPerBand;
    private final int layersPerBand;
    private final int bandsPerLayer;

    /** The target must not be compressed. */
    Transfer(Surface target) {
        this.target = target;
        long rowBytes = Math.max((long) target.width() * target.format().bytes() * target.samples(), 1);
        rowsPerBand = (int) Math.max(BAND_BYTES / rowBytes, 1);
        layersPerBand = Math.max(rowsPerBand / Math.max(target.height(), 1), 1);
        bandsPerLayer = Math.ceilDiv(target.height(), rowsPerBand);
    }

    abstract void rows(RegisterFile registers, int y, int count, int layer);

    final void runAll() {
        if (target.bytes() > 0) {
            Workers.forEach(bandsPerLayer * Math.ceilDiv(target.layers(), layersPerBand), this);
        }
    }

    @Override
    public final void run(RegisterFile registers, int band) {
        int y = band % bandsPerLayer * rowsPerBand;
        int first = band / bandsPerLayer * layersPerBand;
        for (int layer = first; layer < Math.min(first + layersPerBand, target.layers()); layer++) {
            rows(registers, y, Math.min(rowsPerBand, target.height() - y), layer);
        }
    }

    /** Returns the part of a surface, from its origin, that another surface has too. */
    static Surface overlap(Surface surface, Surface other) {
        return surface.region(0, 0, 0, other.width(), other.height(), other.layers());
    }
}
