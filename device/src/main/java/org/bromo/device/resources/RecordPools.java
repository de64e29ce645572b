package org.bromo.device.resources;

import org.bromo.device.memory.RecordPool;
import org.bromo.pipeline.abi.Range;
import org.bromo.pipeline.sampling.SamplerRecord;
import org.bromo.pipeline.sampling.ViewRecord;

/** A device's pools of the records that descriptors point to, one for each kind. */
public final class RecordPools {
    final RecordPool buffers = new RecordPool(Range.BYTES);

    /**
     * These records are padded, because a descriptor may point to the first inner record, and shaders may read a whole
     * record's bytes from there.
     */
    final RecordPool views = new RecordPool(ViewRecord.INNER_BYTES + ViewRecord.BYTES);

    final RecordPool samplers = new RecordPool(SamplerRecord.BYTES);

    public void free() {
        buffers.free();
        views.free();
        samplers.free();
    }
}
