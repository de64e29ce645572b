package org.bromo.tools.inspect;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.bromo.pipeline.abi.FeedbackLayout;
import org.bromo.pipeline.abi.GeometryLayout;
import org.bromo.pipeline.analysis.ShaderResource;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.stage.StageResult;
import org.bromo.tools.cli.Json;

/** Writes inspections as JSON. */
public final class InspectionJson {
    /** The format's version grows when a field goes or changes its meaning, and not when one is added. */
    private static final int FORMAT_VERSION = 1;

    private InspectionJson() {}

    public static String of(String file, String spirvVersion, List<Inspection> inspections) {
        Map<String, Object> report = new LinkedHashMap<>();
        report.put("formatVersion", FORMAT_VERSION);
        report.put("file", file);
        report.put("spirvVersion", spirvVersion);
        report.put(
                "entryPoints",
                inspections.stream().map(InspectionJson::entryPoint).toList());
        return Json.of(report);
    }

    private static Map<String, Object> entryPoint(Inspection inspection) {
        Shader shader = inspection.shader();
        Map<String, Object> entry = new LinkedHashMap<>();
        entry.put("name", inspection.analysis().entry().name());
        entry.put("stage", shader.stage().toString());
        entry.put("properties", inspection.properties());
        entry.put("workgroupSize", List.of(shader.workgroupSize(0), shader.workgroupSize(1), shader.workgroupSize(2)));
        if (shader.result() instanceof StageResult.Geometry geometry) {
            entry.put("geometry", geometry(inspection, geometry.layout));
        }
        if (shader.result() instanceof StageResult.Mesh mesh) {
            Map<String, Object> fields = new LinkedHashMap<>();
            fields.put("output", inspection.meshPrimitive());
            fields.put("maxVertices", mesh.layout.maxVertices());
            fields.put("maxPrimitives", mesh.layout.maxPrimitives());
            entry.put("mesh", fields);
        }
        if (inspection.payloadBytes() > 0) {
            entry.put("payloadBytes", inspection.payloadBytes());
        }
        if (shader.result() instanceof StageResult.RayTracing sizes) {
            Map<String, Object> fields = new LinkedHashMap<>();
            fields.put("incomingBytes", sizes.incomingBytes);
            fields.put("outgoingBytes", sizes.frameBytes);
            fields.put("attributeBytes", sizes.attributeBytes);
            entry.put("rayTracing", fields);
        }
        if (shader.stage().shadesPatches()) {
            entry.put("tessellation", inspection.tessellation());
        }
        entry.put(
                "feedback",
                shader.feedback().stream().map(InspectionJson::feedback).toList());
        entry.put("sharedBytes", shader.sharedBytes());
        entry.put("privateBytes", shader.privateBytes() / shader.maxLanes());
        entry.put("pushConstants", inspection.usesPushConstants());
        entry.put(
                "resources",
                inspection.resources().stream()
                        .map(each -> resource(inspection, each))
                        .toList());
        entry.put("gradientFunctions", inspection.gradientFunctions());
        entry.put("divergentLoops", inspection.divergentLoops());
        entry.put(
                "warnings",
                inspection.warnings().stream().map(InspectionJson::warning).toList());
        return entry;
    }

    private static Map<String, Object> geometry(Inspection inspection, GeometryLayout layout) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("inputVertices", layout.inputVertices());
        fields.put("invocations", layout.invocations());
        fields.put("output", inspection.outputPrimitive());
        fields.put("maxVertices", layout.maxVertices());
        return fields;
    }

    private static Map<String, Object> feedback(FeedbackLayout layout) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("buffer", layout.buffer());
        fields.put("stream", layout.stream());
        fields.put("stride", layout.stride());
        return fields;
    }

    private static Map<String, Object> resource(Inspection inspection, ShaderResource resource) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("set", resource.set());
        fields.put("binding", resource.binding());
        fields.put("kind", inspection.kind(resource));
        fields.put("name", inspection.name(resource));
        fields.put("array", inspection.isArray(resource));
        return fields;
    }

    private static Map<String, Object> warning(Inspection.Warning warning) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("place", warning.place());
        fields.put("message", warning.message());
        return fields;
    }
}
