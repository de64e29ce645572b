package org.bromo.device.recording;

import org.bromo.device.memory.Heap;
import org.bromo.device.queue.BindPoint;
import org.bromo.device.queue.Command;
import org.bromo.device.queue.Execution;
import org.bromo.device.structs.Struct;
import org.bromo.device.structs.VkTraceRaysIndirectCommand2KHR;
import org.bromo.device.structs.VkTraceRaysIndirectCommandKHR;
import org.bromo.rasterizer.rays.BindingTable;
import org.bromo.rasterizer.rays.RayDispatch;
import org.bromo.rasterizer.rays.RayLaunch;
import org.bromo.rasterizer.rays.RayShaders;
import org.jspecify.annotations.Nullable;

/**
 * The commands that trace rays, for the queue. They hold device addresses, which are looked up only when they run.
 * Conditional rendering does not apply to them.
 */
public final class RayTraces {
    private RayTraces() {}

    /** A shader binding table as a command gives it. */
    public record Region(long deviceAddress, long stride, long size) {
        BindingTable resolve(Heap heap, String name) {
            BufferRange memory = BufferRange.at(heap, deviceAddress);
            return new BindingTable(name, deviceAddress, stride, size, memory.address(), memory.size());
        }
    }

    public record Tables(Region generation, Region miss, Region hit, Region callable) {}

    public record Direct(RayShaders shaders, Tables tables, int[] size) implements Command {
        /** Reads a {@code VkTraceRaysIndirectCommand2KHR} at a host address. */
        public static Direct read(RayShaders shaders, long address) {
            var given = new VkTraceRaysIndirectCommand2KHR(address);
            Tables tables = new Tables(
                    new Region(given.raygenShaderRecordAddress(), 0, given.raygenShaderRecordSize()),
                    new Region(
                            given.missShaderBindingTableAddress(),
                            given.missShaderBindingTableStride(),
                            given.missShaderBindingTableSize()),
                    new Region(
                            given.hitShaderBindingTableAddress(),
                            given.hitShaderBindingTableStride(),
                            given.hitShaderBindingTableSize()),
                    new Region(
                            given.callableShaderBindingTableAddress(),
                            given.callableShaderBindingTableStride(),
                            given.callableShaderBindingTableSize()));
            return new Direct(shaders, tables, new int[] {given.width(), given.height(), given.depth()});
        }

        @Override
        public void execute(Execution execution) {
            long bindings = execution.beginTrace(shaders);
            if (RayDispatch.launches(size) > RayDispatch.MAX_LAUNCHES) {
                execution
                        .observer()
                        .traceStrayed(
                                "the size",
                                "it asks for " + Integer.toUnsignedString(size[0]) + "x"
                                        + Integer.toUnsignedString(size[1]) + "x"
                                        + Integer.toUnsignedString(size[2])
                                        + " launches, where maxRayDispatchInvocationCount is "
                                        + RayDispatch.MAX_LAUNCHES);
                return;
            }
            Heap heap = execution.heap();
            RayLaunch launch = new RayLaunch(
                    tables.generation.resolve(heap, "ray generation"),
                    tables.miss.resolve(heap, "miss"),
                    tables.hit.resolve(heap, "hit"),
                    tables.callable.resolve(heap, "callable"),
                    size);
            if (!execution.observer().interceptTrace(shaders, launch, bindings, execution.labels())) {
                RayDispatch.run(shaders, launch, bindings, null);
            }
        }
    }

    /** A trace whose size lies at a device address. If it has no tables, those lie there too. */
    public record Indirect(RayShaders shaders, @Nullable Tables tables, long deviceAddress) implements Command {
        @Override
        public void execute(Execution execution) {
            BufferRange parameters = BufferRange.at(execution.heap(), deviceAddress);
            int bytes = tables == null ? VkTraceRaysIndirectCommand2KHR.SIZE : VkTraceRaysIndirectCommandKHR.SIZE;
            if (parameters.size() < bytes) {
                execution.beginTrace(shaders);
                execution
                        .observer()
                        .traceStrayed(
                                "the indirect parameters",
                                "the " + bytes + " bytes at address 0x" + Long.toHexString(deviceAddress)
                                        + " lie in no live allocation");
                return;
            }
            // The longer parameters end in padding, which nothing need write.
            int read = tables == null ? bytes - Integer.BYTES : bytes;
            execution.observer().parametersRead(BindPoint.RAY_TRACING, parameters.address(), read, execution.labels());
            if (tables == null) {
                Direct.read(shaders, parameters.address()).execute(execution);
            } else {
                new Direct(shaders, tables, Struct.ints(parameters.address(), 3)).execute(execution);
            }
        }
    }
}
