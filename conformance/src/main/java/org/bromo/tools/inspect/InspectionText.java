package org.bromo.tools.inspect;

import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import org.bromo.pipeline.abi.FeedbackLayout;
import org.bromo.pipeline.abi.GeometryLayout;
import org.bromo.pipeline.analysis.ShaderResource;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.stage.StageResult;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.util.TraceClassVisitor;

/** Writes an inspection as text for people. */
public final class InspectionText {
    private final PrintWriter out;

    public InspectionText(PrintWriter out) {
        this.out = out;
    }

    public void summary(Inspection inspection) {
        Shader shader = inspection.shader();
        out.println(shader.stage() + " entry point '"
                + inspection.analysis().entry().name() + "'");
        List<String> properties = inspection.properties().entrySet().stream()
                .filter(Map.Entry::getValue)
                .map(Map.Entry::getKey)
                .toList();
        row("properties", properties.isEmpty() ? List.of("none") : properties);
        if (shader.stage().hasWorkgroups()) {
            row(
                    "workgroup",
                    shader.workgroupSize(0) + " x " + shader.workgroupSize(1) + " x " + shader.workgroupSize(2));
        }
        row(
                "tessellation",
                inspection.tessellation().entrySet().stream()
                        .map(mode -> mode.getKey() + " " + mode.getValue())
                        .toList());
        int lanes = shader.maxLanes();
        if (shader.result() instanceof StageResult.Geometry geometry) {
            GeometryLayout layout = geometry.layout;
            lanes = layout.lanes();
            row("input", "vertices " + layout.inputVertices() + ", invocations " + layout.invocations());
            row("output", inspection.outputPrimitive() + ", vertices up to " + layout.maxVertices());
        }
        if (shader.result() instanceof StageResult.Mesh mesh) {
            row(
                    "output",
                    inspection.meshPrimitive() + " up to " + mesh.layout.maxPrimitives() + ", vertices up to "
                            + mesh.layout.maxVertices());
        }
        if (inspection.payloadBytes() > 0) {
            row("payload", inspection.payloadBytes() + " bytes");
        }
        if (shader.result() instanceof StageResult.RayTracing sizes) {
            row("payloads", sizes.incomingBytes + " bytes incoming, " + sizes.frameBytes + " outgoing");
            if (shader.stage().hasHit()) {
                row("hit attributes", sizes.attributeBytes + " bytes");
            }
        }
        for (FeedbackLayout layout : shader.feedback()) {
            row(
                    "feedback",
                    "buffer " + layout.buffer() + ": stream " + layout.stream() + ", stride " + layout.stride());
        }
        if (shader.sharedBytes() > 0) {
            row(
                    "shared memory",
                    shader.sharedBytes()
                            + (shader.stage().shadesPatches() ? " bytes of outputs a patch" : " bytes a workgroup"));
        }
        if (shader.privateBytes() > 0) {
            row("private arrays", shader.privateBytes() / shader.maxLanes() + " bytes an invocation");
        }
        row("batch", "up to " + lanes + " lanes, in subgroups of " + shader.subgroupSize());
        if (inspection.usesPushConstants()) {
            row("resource", "push constants");
        }
        for (ShaderResource resource : inspection.resources()) {
            row(
                    "resource",
                    "set " + resource.set() + ", binding " + resource.binding() + ": " + inspection.kind(resource) + " "
                            + inspection.name(resource) + (inspection.isArray(resource) ? "[]" : ""));
        }
        row("gradients in", inspection.gradientFunctions());
        row("divergent loops", inspection.divergentLoops());
        for (Inspection.Warning warning : inspection.warnings()) {
            out.println(warning.place() + ": warning: " + warning.message());
        }
    }

    public void ir(Inspection inspection) {
        out.println();
        out.print(inspection.shader().routine().program());
    }

    /** Without line numbers, the text does not depend on the shader's debug information. */
    public void bytecode(Inspection inspection, boolean lineNumbers) {
        for (byte[] classFile : inspection.shader().routine().classFiles()) {
            out.println();
            int skipped = ClassReader.SKIP_FRAMES | (lineNumbers ? 0 : ClassReader.SKIP_DEBUG);
            new ClassReader(classFile).accept(new TraceClassVisitor(out), skipped);
        }
    }

    private void row(String label, List<String> items) {
        if (!items.isEmpty()) {
            row(label, String.join(", ", items));
        }
    }

    private void row(String label, String text) {
        out.printf("  %-16s %s%n", label, text);
    }
}
