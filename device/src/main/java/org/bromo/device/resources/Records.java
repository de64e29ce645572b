package org.bromo.device.resources;

import org.bromo.device.memory.RecordPool;
import org.bromo.pipeline.records.Range;
import org.bromo.pipeline.sampling.SamplerRecord;
import org.bromo.pipeline.sampling.ViewRecord;

/** A device's pools of the records that descriptors point to, one for each kind. */
public final class Records {
    final RecordPool buffers = new RecordPool(Range.BYTES);
    final RecordPool views = new RecordPool(ViewRecord.BYTES);
    final RecordPool samplers = new RecordPool(SamplerRecord.BYTES);

    public void free() {
        buffers.free();
        views.free();
        samplers.free();
    }
}
