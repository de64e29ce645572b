package org.bromo.device.queue;

import java.util.List;
import org.bromo.device.sparse.SparseSpace.Bind;

/** Carries out the binds of one batch of {@code vkQueueBindSparse}, in their order. */
public record SparseBinds(List<Bind> binds) implements Command {
    @Override
    public void execute(Execution execution) {
        for (int i = 0; i < binds.size() && !execution.isLost(); i++) {
            binds.get(i).apply();
        }
    }
}
