package org.bromo.pipeline.runtime;

import org.bromo.pipeline.ir.Callee;

/**
 * A callee whose first one or two inputs are the addresses of records, which hold its keys and differ between lanes. The
 * call's own keys are ignored: it sorts the lanes, and calls a member for each group of them.
 */
public interface RecordCallee extends Callee {
    int records();

    /** Reads the first or the second key from its record, whose address may be zero. */
    long key(int which, long record);

    /** Returns the same family for lanes that share their records. It has uniform ports for those. */
    Callee sharingRecords();

    /** Whether a lane reads the inputs of the other lanes in its quad. */
    boolean readsQuads();
}
