package org.bromo.device.acceleration;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.lwjgl.vulkan.KHRAccelerationStructure.VK_QUERY_TYPE_ACCELERATION_STRUCTURE_SERIALIZATION_SIZE_KHR;
import static org.lwjgl.vulkan.KHRRayTracingMaintenance1.VK_QUERY_TYPE_ACCELERATION_STRUCTURE_SERIALIZATION_BOTTOM_LEVEL_POINTERS_KHR;

import org.bromo.device.capabilities.Identity;
import org.bromo.device.query.QueryPool;
import org.bromo.device.queue.Command;
import org.bromo.device.queue.Execution;
import org.bromo.device.queue.Note;
import org.bromo.rasterizer.acceleration.BuiltStructure;
import org.bromo.rasterizer.acceleration.DeviceBytes;
import org.bromo.rasterizer.acceleration.Serialization;

/** The queue's commands that copy a structure, or measure it for a copy (Vulkan, "Copying Acceleration Structures"). */
public final class StructureCopies {
    private static final byte[] VERSION =
            Identity.DRIVER_UUID.concat(Identity.STRUCTURE_UUID).getBytes(US_ASCII);

    private StructureCopies() {}

    /** Whether the UUIDs at a host address are those that this build writes. */
    public static boolean isCompatible(long version) {
        return version != 0 && Serialization.hasVersion(new DeviceBytes(version, VERSION.length), VERSION);
    }

    /** A build leaves no gaps, so a compacted structure is the same as a clone. */
    public record Copy(StructurePlace from, StructurePlace to) implements Command {
        @Override
        public void execute(Execution execution) {
            to.receive(execution, from.built(execution));
        }
    }

    public record Serialize(StructurePlace from, long to) implements Command {
        @Override
        public void execute(Execution execution) {
            BuiltStructure structure = from.built(execution);
            if (structure == null) {
                return;
            }
            DeviceBytes data = StructurePlace.bytesAt(execution, to);
            long size = Serialization.write(structure, VERSION, data);
            if (size <= data.size()) {
                new Note.Written(data.address(), size).execute(execution);
            } else {
                execution
                        .observer()
                        .structureFault("the " + size + " bytes of the destination lie in no live allocation");
            }
        }
    }

    public record Deserialize(long from, StructurePlace to) implements Command {
        @Override
        public void execute(Execution execution) {
            DeviceBytes data = StructurePlace.bytesAt(execution, from);
            boolean compatible = Serialization.hasVersion(data, VERSION);
            BuiltStructure body = compatible ? BuiltStructure.at(Serialization.body(data)) : null;
            BuiltStructure copy = to.receive(execution, body);
            if (body != null && copy != null) {
                Serialization.relink(copy, data, body);
            } else if (data.size() == 0) {
                execution.observer().structureFault("the data lies in no live allocation");
            } else {
                execution
                        .observer()
                        .structureFault(
                                compatible ? "the data is damaged" : "the data is not from this build of Bromo");
            }
        }
    }

    public record Measure(StructurePlace place, QueryPool.Range query) implements Command {
        @Override
        public void execute(Execution execution) {
            BuiltStructure structure = place.built(execution);
            query.complete(structure == null ? 0 : measure(structure));
        }

        private long measure(BuiltStructure structure) {
            return switch (query.pool().type()) {
                case VK_QUERY_TYPE_ACCELERATION_STRUCTURE_SERIALIZATION_SIZE_KHR -> Serialization.size(structure);
                case VK_QUERY_TYPE_ACCELERATION_STRUCTURE_SERIALIZATION_BOTTOM_LEVEL_POINTERS_KHR ->
                    structure.referenceCount();
                default -> structure.size();
            };
        }
    }
}
