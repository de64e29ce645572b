package org.bromo.tools.amber;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.bromo.tools.client.OffscreenTarget;
import org.bromo.tools.client.Pipelines;
import org.bromo.tools.client.StateValues;
import org.bromo.tools.shaderc.SourceStage;
import org.jspecify.annotations.Nullable;

/** A PIPELINE block. A later statement for the same stage, binding or location replaces an earlier one. */
public final class ScriptPipeline {
    private static final int DEFAULT_SIDE = 250;

    /**
     * A shader as one stage uses it.
     *
     * @param flags {@code VkPipelineShaderStageCreateFlags}
     * @param subgroupSize zero for any, or else a size or one of the constants here
     */
    public record Attached(
            ScriptShader shader,
            SourceStage stage,
            String entryPoint,
            Map<Integer, Integer> constants,
            List<String> optimizations,
            int flags,
            int subgroupSize,
            int line) {
        public static final int SMALLEST_SUBGROUP = -1;
        public static final int LARGEST_SUBGROUP = -2;

        Attached with(List<String> newOptimizations, int newFlags, int newSubgroupSize) {
            return new Attached(
                    shader, stage, entryPoint, constants, newOptimizations, newFlags, newSubgroupSize, line);
        }
    }

    public record Slot(int set, int binding) {
        @Override
        public String toString() {
            return "DESCRIPTOR_SET " + set + " BINDING " + binding;
        }
    }

    /** One descriptor. A range of -1 reaches the buffer's end. */
    public record Element(
            @Nullable ScriptBuffer buffer,
            @Nullable StateValues sampler,
            int level,
            int dynamicOffset,
            int offset,
            int range,
            @Nullable ScriptStructure structure) {
        public Element(
                @Nullable ScriptBuffer buffer,
                @Nullable StateValues sampler,
                int level,
                int dynamicOffset,
                int offset,
                int range) {
            this(buffer, sampler, level, dynamicOffset, offset, range, null);
        }
    }

    /** A BIND statement for descriptors. The type is a {@code VkDescriptorType}. */
    public record Bound(int type, List<Element> elements, int line) {}

    public record Target(OffscreenTarget.Role role, int location, ScriptBuffer buffer, int level, int line) {}

    public record VertexData(ScriptBuffer buffer, Pipelines.Attribute attribute, int line) {}

    private final String name;
    private final int line;
    private final boolean graphics;
    private final StateValues settings = new StateValues();
    private final Map<SourceStage, Attached> stages = new EnumMap<>(SourceStage.class);
    private final Map<Slot, Bound> bindings = new LinkedHashMap<>();
    private final List<Target> targets = new ArrayList<>();
    private final Map<Integer, VertexData> vertexData = new LinkedHashMap<>();
    int width = DEFAULT_SIDE;
    int height = DEFAULT_SIDE;

    @Nullable
    ScriptBuffer indices;

    @Nullable
    ScriptBuffer pushConstants;

    @Nullable
    ScriptRays rays;

    ScriptPipeline(String name, int line, boolean graphics) {
        this.name = name;
        this.line = line;
        this.graphics = graphics;
    }

    ScriptPipeline derive(String newName, int newLine) {
        ScriptPipeline child = new ScriptPipeline(newName, newLine, graphics);
        child.settings.setAll(settings);
        child.stages.putAll(stages);
        child.bindings.putAll(bindings);
        child.targets.addAll(targets);
        child.vertexData.putAll(vertexData);
        child.width = width;
        child.height = height;
        child.indices = indices;
        child.pushConstants = pushConstants;
        child.rays = rays == null ? null : rays.copy();
        return child;
    }

    public String name() {
        return name;
    }

    public int line() {
        return line;
    }

    public boolean isGraphics() {
        return graphics;
    }

    public StateValues settings() {
        return settings;
    }

    /** The shaders of a graphics or a compute pipeline. */
    public Map<SourceStage, Attached> stages() {
        return stages;
    }

    /** Returns the shaders of any kind of pipeline, without those of its libraries. */
    public List<Attached> attached() {
        return List.copyOf(rays == null ? stages.values() : rays.shaders.values());
    }

    void attach(Attached use) {
        if (rays == null) {
            stages.put(use.stage(), use);
        } else {
            rays.shaders.put(use.shader().name(), use);
        }
    }

    /** What is particular to a ray tracing pipeline, if this is one. */
    public Optional<ScriptRays> rays() {
        return Optional.ofNullable(rays);
    }

    /** Returns the word for the pipeline's kind in its PIPELINE statement. */
    String kind() {
        return graphics ? "graphics" : rays == null ? "compute" : "raytracing";
    }

    public Map<Slot, Bound> bindings() {
        return bindings;
    }

    /** Returns the colour attachments by location, then the resolve targets, and then depth and stencil. */
    public List<Target> targets() {
        return targets;
    }

    public List<Target> targets(OffscreenTarget.Role role) {
        return targets.stream().filter(target -> target.role == role).toList();
    }

    public Map<Integer, VertexData> vertexData() {
        return vertexData;
    }

    public int width() {
        return width;
    }

    public int height() {
        return height;
    }

    public Optional<ScriptBuffer> indices() {
        return Optional.ofNullable(indices);
    }

    public Optional<ScriptBuffer> pushConstants() {
        return Optional.ofNullable(pushConstants);
    }
}
