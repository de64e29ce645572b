package org.bromo.device.resources;

import org.bromo.device.memory.RecordPool.Slot;

/** An object that a descriptor can point to. */
public interface Describable {
    /** The native record that generated code reads. */
    Slot record();
}
