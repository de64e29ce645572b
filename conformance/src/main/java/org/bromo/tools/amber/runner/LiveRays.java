package org.bromo.tools.amber.runner;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.bromo.tools.amber.ScriptCommand;
import org.bromo.tools.amber.ScriptPipeline;
import org.bromo.tools.amber.ScriptRays;
import org.bromo.tools.amber.ScriptStructure;
import org.bromo.tools.client.DescriptorSets;
import org.bromo.tools.client.DeviceStructure;
import org.bromo.tools.client.Features;
import org.bromo.tools.client.LogicalDevice;
import org.bromo.tools.client.RayPipeline;
import org.bromo.tools.client.ShaderStage;

/** A script's acceleration structures, ray tracing pipelines and shader binding tables on a device. Each is made once. */
final class LiveRays {
    private record TableName(ScriptPipeline pipeline, String name) {}

    private final LogicalDevice device;
    private final Features features;
    private final IdentityHashMap<ScriptStructure, DeviceStructure> structures = new IdentityHashMap<>();
    private final Map<ScriptPipeline, RayPipeline> pipelines = new HashMap<>();
    private final Map<TableName, RayPipeline.Table> tables = new HashMap<>();

    LiveRays(LogicalDevice device, Features features) {
        this.device = device;
        this.features = features;
    }

    DeviceStructure structure(ScriptStructure declared) {
        DeviceStructure built = structures.get(declared);
        if (built == null) {
            List<DeviceStructure.Instance> instances = declared.instances().stream()
                    .map(each -> new DeviceStructure.Instance(structure(each.bottom()), each.placement()))
                    .toList();
            built = declared.isTop()
                    ? DeviceStructure.top(device, instances)
                    : DeviceStructure.bottom(device, declared.geometries());
            structures.put(declared, built);
        }
        return built;
    }

    /** Creates a pipeline whose libraries have been created, and returns its handle. */
    long create(ScriptPipeline declared, List<ShaderStage> stages, DescriptorSets bindings) {
        ScriptRays rays = declared.rays().orElseThrow();
        List<RayPipeline> libraries =
                rays.libraries().stream().map(this::pipeline).toList();
        RayPipeline pipeline = new RayPipeline(
                device, features.rayTracing(), stages, rays.groupMembers(), libraries, bindings, rays.options());
        pipelines.put(declared, pipeline);
        return pipeline.handle();
    }

    private RayPipeline pipeline(ScriptPipeline declared) {
        return Objects.requireNonNull(pipelines.get(declared));
    }

    List<RayPipeline.Table> tables(ScriptCommand.TraceRays trace) {
        return trace.tables().stream()
                .map(name -> name.isEmpty()
                        ? RayPipeline.Table.NONE
                        : tables.computeIfAbsent(new TableName(trace.pipeline(), name), this::table))
                .toList();
    }

    private RayPipeline.Table table(TableName table) {
        return pipeline(table.pipeline)
                .table(table.pipeline.rays().orElseThrow().table(table.name));
    }
}
