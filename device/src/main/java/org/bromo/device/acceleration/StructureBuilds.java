package org.bromo.device.acceleration;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.queue.Command;
import org.bromo.device.queue.Execution;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.rasterizer.acceleration.BuiltStructure;
import org.bromo.rasterizer.acceleration.DeviceBytes;
import org.bromo.rasterizer.acceleration.Geometry;
import org.bromo.rasterizer.acceleration.StructureBuilder;
import org.bromo.rasterizer.workers.Workers;
import org.jspecify.annotations.Nullable;

/** The builds of one command. Vulkan orders none of them, so small ones share the workers as the parts of a large one do. */
public record StructureBuilds(List<StructureBuild> builds) implements Command {
    @Override
    public void execute(Execution execution) {
        List<Run> runs = new ArrayList<>();
        for (StructureBuild build : builds) {
            runs.add(new Run(build, execution));
        }
        Workers.forEach(runs.size(), new Batch(runs));
        for (int i = 0; i < runs.size(); i++) {
            runs.get(i).report(execution, i);
        }
    }

    private record Batch(List<Run> runs) implements Workers.Task {
        @Override
        public void run(RegisterFile registers, int index) {
            runs.get(index).run(registers);
        }
    }

    /** One build as it runs. Only the queue's thread may tell the observers, so faults wait here until it has ended. */
    private static final class Run {
        private final StructureBuild build;
        private final List<Geometry> geometries;
        private final DeviceBytes destination;

        /** The structure to refit. An update of garbage has none, and builds anew. */
        private final @Nullable BuiltStructure updated;

        private long bytes;
        private boolean matches = true;

        Run(StructureBuild build, Execution execution) {
            this.build = build;
            geometries = build.resolve(execution);
            destination = build.destination.bytes(execution);
            BuiltStructure source = build.source == null ? null : build.source.built(execution);
            updated = source == null ? null : build.destination.receive(execution, source);
            build.requireRoom(updated == null);
        }

        void run(RegisterFile registers) {
            if (updated == null) {
                bytes = StructureBuilder.build(build.kind, geometries, destination, registers.watchdog);
            } else {
                matches = StructureBuilder.update(updated, geometries);
            }
        }

        void report(Execution execution, int index) {
            build.destination.requireRoom(execution, bytes);
            if (!matches) {
                execution
                        .observer()
                        .structureFault("update " + index + " lacks primitives that its source was built with");
            }
            for (int i = 0; i < geometries.size(); i++) {
                String fault = geometries.get(i).fault();
                if (fault != null) {
                    execution.observer().structureFault(fault + ", in geometry " + i + " of build " + index);
                }
            }
        }
    }
}
