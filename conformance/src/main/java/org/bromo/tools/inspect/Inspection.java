package org.bromo.tools.inspect;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.bromo.pipeline.abi.Bindings;
import org.bromo.pipeline.abi.DescriptorRecord;
import org.bromo.pipeline.analysis.Analysis;
import org.bromo.pipeline.analysis.Divergence;
import org.bromo.pipeline.analysis.ShaderProperty;
import org.bromo.pipeline.analysis.ShaderResource;
import org.bromo.pipeline.analysis.TessellationModes;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.runtime.JitTarget;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.BasicBlock;
import org.bromo.pipeline.spirv.EntryPoint;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.Specialization;
import org.bromo.pipeline.spirv.SpirvModule;
import org.bromo.pipeline.stage.StageResult;
import org.jspecify.annotations.Nullable;

/** One entry point, compiled as for a pipeline that leaves all specialisation constants at their defaults. */
public record Inspection(Analysis analysis, Divergence divergence, List<ShaderResource> resources, Shader shader) {
    /** Without a pipeline's layout, an array of descriptors is taken to be this long. */
    private static final int ARRAY_LENGTH = 1024;

    /** Something in a valid shader that may surprise its author. */
    public record Warning(String place, String message) {}

    /** Compiles an entry point. It throws the compiler's exception if the module is malformed or unsupported. */
    public static Inspection of(SpirvModule module, EntryPoint entry) {
        Analysis analysis = Analysis.of(module, entry);
        List<ShaderResource> resources = analysis.variables().globals().stream()
                .filter(ShaderResource::is)
                .map(variable -> ShaderResource.of(module, variable))
                .sorted(Comparator.comparingInt(ShaderResource::set).thenComparingInt(ShaderResource::binding))
                .toList();
        List<Bindings.Binding> bindings = new ArrayList<>();
        int offset = 0;
        for (ShaderResource resource : resources) {
            int count = isArray(module, resource) ? ARRAY_LENGTH : 1;
            bindings.add(new Bindings.Binding(resource.set(), resource.binding(), offset, count, -1));
            offset += count * DescriptorRecord.BYTES;
        }
        Shader.Options options = new Shader.Options(Settings.subgroupSize(System.getenv()));
        Shader shader =
                Shader.compile(analysis, Specialization.NONE, new Bindings(bindings), options, JitTarget.current());
        return new Inspection(analysis, Divergence.of(analysis), resources, shader);
    }

    private static boolean isArray(SpirvModule module, ShaderResource resource) {
        Instruction variable = resource.variable();
        return module.elementType(variable).result
                != module.definition(variable.type).word(3);
    }

    boolean isArray(ShaderResource resource) {
        return isArray(analysis.module(), resource);
    }

    /** Returns every property by its name, in the order in which they are declared. */
    Map<String, Boolean> properties() {
        Map<String, Boolean> properties = new LinkedHashMap<>();
        for (ShaderProperty property : ShaderProperty.values()) {
            properties.put(property.label(), analysis.properties().has(property));
        }
        return properties;
    }

    /** Returns a resource's name. A block without an instance name goes by the name of its type. */
    String name(ShaderResource resource) {
        SpirvModule module = analysis.module();
        String own = module.name(resource.variable().result);
        return own.isEmpty() ? name(module.elementType(resource.variable()).result) : own;
    }

    private String name(int id) {
        String name = analysis.module().name(id);
        return name.isEmpty() ? "%" + id : name;
    }

    /** Returns the type of descriptor that a resource needs. */
    String kind(ShaderResource resource) {
        SpirvModule module = analysis.module();
        Instruction type = module.elementType(resource.variable());
        boolean storageBuffer = resource.variable().word(3) == SpvStorageClassStorageBuffer
                || module.decorations().has(type.result, SpvDecorationBufferBlock);
        return switch (type.opcode) {
            case SpvOpTypeAccelerationStructureKHR -> "acceleration structure";
            case SpvOpTypeSampler -> "sampler";
            case SpvOpTypeImage -> imageKind(type, "sampled image");
            case SpvOpTypeSampledImage -> imageKind(module.definition(type.word(2)), "combined image sampler");
            default -> storageBuffer ? "storage buffer" : "uniform buffer";
        };
    }

    private static String imageKind(Instruction image, String ifSampled) {
        boolean storage = image.word(7, 0) == 2;
        return switch (image.word(3, SpvDim2D)) {
            case SpvDimSubpassData -> "input attachment";
            case SpvDimBuffer -> storage ? "storage texel buffer" : "uniform texel buffer";
            default -> storage ? "storage image" : ifSampled;
        };
    }

    /** Names the primitives that a geometry shader emits. */
    String outputPrimitive() {
        return List.of("points", "line strips", "triangle strips")
                .get(shader.geometry().outputCorners() - 1);
    }

    /** Names the primitives that a mesh shader makes. */
    String meshPrimitive() {
        return List.of("points", "lines", "triangles").get(shader.mesh().corners() - 1);
    }

    /** Returns the size of a task or a mesh shader's payload, and else 0. */
    int payloadBytes() {
        return switch (shader.result()) {
            case StageResult.Task task -> task.payloadBytes;
            case StageResult.Mesh mesh -> mesh.layout.payloadBytes();
            default -> 0;
        };
    }

    /** Returns the tessellator's modes that the entry point declares, by their names. */
    Map<String, Object> tessellation() {
        TessellationModes modes = analysis.tessellation();
        Map<String, Object> declared = new LinkedHashMap<>();
        putMode(declared, "domain", modes.domain());
        putMode(declared, "spacing", modes.spacing());
        putMode(declared, "winding", modes.winding());
        if (modes.pointMode()) {
            declared.put("pointMode", true);
        }
        if (modes.outputVertices() != 0) {
            declared.put("outputVertices", modes.outputVertices());
        }
        return declared;
    }

    private static void putMode(Map<String, Object> declared, String name, @Nullable Enum<?> mode) {
        if (mode != null) {
            declared.put(name, mode.name().toLowerCase(Locale.ROOT));
        }
    }

    boolean usesPushConstants() {
        return analysis.variables().globals().stream().anyMatch(each -> each.word(3) == SpvStorageClassPushConstant);
    }

    /** Names the functions that take gradients, without the parameters' types that glslang appends. */
    List<String> gradientFunctions() {
        return divergence.gradientFunctions().stream()
                .map(function -> name(function.id()).replaceFirst("\\(.*", ""))
                .toList();
    }

    List<String> divergentLoops() {
        return divergence.divergentLoops().stream().map(Inspection::place).toList();
    }

    List<Warning> warnings() {
        return divergence.hazards().stream()
                .map(hazard -> new Warning(
                        hazard.gradient().place(),
                        "gradient inside the loop at " + place(hazard.loop())
                                + ", which the fragments of a quad may leave at different times; Vulkan leaves the"
                                + " result undefined, and docs/shaders.md says what Bromo gives"))
                .distinct()
                .toList();
    }

    private static String place(BasicBlock loop) {
        return Objects.requireNonNull(loop.merge).place();
    }
}
