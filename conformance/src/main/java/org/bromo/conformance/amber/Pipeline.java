package org.bromo.conformance.amber;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.bromo.conformance.client.Pipelines;
import org.bromo.conformance.client.RenderTarget;
import org.bromo.conformance.client.Settings;
import org.bromo.conformance.shader.Stage;
import org.jspecify.annotations.Nullable;

/** A PIPELINE block. A later statement for the same stage, binding or location replaces an earlier one. */
public final class Pipeline {
    private static final int DEFAULT_SIDE = 250;

    /**
     * A shader as one stage uses it.
     *
     * @param flags {@code VkPipelineShaderStageCreateFlags}
     * @param subgroupSize zero for any, or else a size or one of the constants here
     */
    public record Attached(
            Shader shader,
            Stage stage,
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
            @Nullable Buffer buffer, @Nullable Settings sampler, int level, int dynamicOffset, int offset, int range) {}

    /** A BIND to a descriptor, of a {@code VkDescriptorType}. */
    public record Bound(int type, List<Element> elements, int line) {}

    public record Target(RenderTarget.Role role, int location, Buffer buffer, int level, int line) {}

    public record VertexData(Buffer buffer, Pipelines.Attribute attribute, int line) {}

    private final String name;
    private final int line;
    private final boolean graphics;
    private final Settings settings = new Settings();
    private final Map<Stage, Attached> stages = new EnumMap<>(Stage.class);
    private final Map<Slot, Bound> bindings = new LinkedHashMap<>();
    private final List<Target> targets = new ArrayList<>();
    private final Map<Integer, VertexData> vertexData = new LinkedHashMap<>();
    int width = DEFAULT_SIDE;
    int height = DEFAULT_SIDE;

    @Nullable
    Buffer indices;

    @Nullable
    Buffer pushConstants;

    Pipeline(String name, int line, boolean graphics) {
        this.name = name;
        this.line = line;
        this.graphics = graphics;
    }

    Pipeline derive(String newName, int newLine) {
        Pipeline child = new Pipeline(newName, newLine, graphics);
        child.settings.setAll(settings);
        child.stages.putAll(stages);
        child.bindings.putAll(bindings);
        child.targets.addAll(targets);
        child.vertexData.putAll(vertexData);
        child.width = width;
        child.height = height;
        child.indices = indices;
        child.pushConstants = pushConstants;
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

    public Settings settings() {
        return settings;
    }

    public Map<Stage, Attached> stages() {
        return stages;
    }

    public Map<Slot, Bound> bindings() {
        return bindings;
    }

    /** Colour attachments by location, then resolve targets, then depth and stencil. */
    public List<Target> targets() {
        return targets;
    }

    public List<Target> targets(RenderTarget.Role role) {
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

    public Optional<Buffer> indices() {
        return Optional.ofNullable(indices);
    }

    public Optional<Buffer> pushConstants() {
        return Optional.ofNullable(pushConstants);
    }
}
