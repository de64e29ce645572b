package org.bromo.pipeline.sampling;

import java.util.List;
import org.bromo.pipeline.ir.Callee;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.RecordCallee;

/** An image instruction whose lanes have different descriptors. Its operation has a varying view and sampler. */
record DivergentImageOperation(ImageOperation operation) implements RecordCallee {
    @Override
    public int records() {
        return operation.has(Argument.SAMPLER) ? 2 : 1;
    }

    @Override
    public long key(int which, long record) {
        if (record == 0 || which >= records()) {
            return 0;
        }
        return which == 0
                ? Native.getLong(record + ViewRecord.KEY) & operation.viewKeyMask()
                : Native.getLong(record + SamplerRecord.KEY);
    }

    @Override
    public Callee sharingRecords() {
        return operation.withRecords(true);
    }

    @Override
    public boolean readsQuads() {
        boolean explicit = operation.has(Argument.LOD) || operation.has(Argument.DS_DX);
        return operation.has(Argument.SAMPLER) && operation.kind() != ImageOperation.Kind.GATHER && !explicit;
    }

    @Override
    public List<Port> inputs() {
        return operation.inputs();
    }

    @Override
    public List<Port> outputs() {
        return operation.outputs();
    }

    @Override
    public Space space() {
        return operation.space();
    }

    @Override
    public boolean writes() {
        return operation.writes();
    }

    @Override
    public Program build(long viewKey, long samplerKey) {
        return operation.build(viewKey, samplerKey);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof DivergentImageOperation that && operation.equals(that.operation);
    }

    @Override
    public int hashCode() {
        return ~operation.hashCode();
    }

    @Override
    public String toString() {
        return operation.toString().concat("_by_lane");
    }
}
