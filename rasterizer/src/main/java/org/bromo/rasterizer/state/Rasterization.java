package org.bromo.rasterizer.state;

import static org.lwjgl.vulkan.KHRLineRasterization.VK_LINE_RASTERIZATION_MODE_DEFAULT_KHR;
import static org.lwjgl.vulkan.VK10.VK_CULL_MODE_NONE;
import static org.lwjgl.vulkan.VK10.VK_POLYGON_MODE_FILL;
import static org.lwjgl.vulkan.VK10.VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;

import org.jspecify.annotations.Nullable;

/**
 * The state that says how vertices become primitives, and how primitives become fragments.
 *
 * @param stream the vertex stream that is drawn
 * @param discard whether all primitives are discarded before rasterization
 */
public record Rasterization(
        InputAssembly inputAssembly,
        Polygons polygons,
        Lines lines,
        DepthClipping depthClipping,
        ProvokingVertex provokingVertex,
        int stream,
        boolean discard) {
    /** A list of filled triangles, none of which is culled. */
    public static final Rasterization DEFAULT = new Rasterization(
            new InputAssembly(VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, /* primitiveRestart= */ false),
            Polygons.DEFAULT,
            Lines.DEFAULT,
            DepthClipping.DEFAULT,
            ProvokingVertex.FIRST,
            /* stream= */ 0,
            /* discard= */ false);

    /** The vertex of a primitive that gives flat inputs their values (Vulkan, "Flat Shading"). */
    public enum ProvokingVertex {
        FIRST,
        LAST
    }

    /** The winding of a front-facing polygon in the framebuffer. */
    public enum FrontFace {
        COUNTER_CLOCKWISE,
        CLOCKWISE
    }

    /**
     * How a draw's vertices are joined into primitives.
     *
     * @param topology a {@code VkPrimitiveTopology}
     * @param patchSize the number of control points in each patch of a list of patches, which is at least 1
     * @param lowerLeftDomain whether the origin of the tessellator's domain is its lower left corner
     * @param robust whether the program may read past its index and vertex buffers. Only the sanitizer asks.
     */
    public record InputAssembly(
            int topology, boolean primitiveRestart, int patchSize, boolean lowerLeftDomain, boolean robust) {
        public InputAssembly(int topology, boolean primitiveRestart) {
            this(topology, primitiveRestart, 1, false, false);
        }
    }

    /**
     * The state that applies to polygons alone.
     *
     * @param mode a {@code VkPolygonMode}
     * @param cullMode {@code VkCullModeFlags}
     * @param depthBias null if depth bias is off
     */
    public record Polygons(
            int mode,
            int cullMode,
            FrontFace frontFace,
            @Nullable Bias depthBias) {
        public static final Polygons DEFAULT =
                new Polygons(VK_POLYGON_MODE_FILL, VK_CULL_MODE_NONE, FrontFace.COUNTER_CLOCKWISE, null);

        public boolean frontIsClockwise() {
            return frontFace == FrontFace.CLOCKWISE;
        }

        public Polygons withCulling(int changedMode, FrontFace changedFace) {
            return new Polygons(mode, changedMode, changedFace, depthBias);
        }

        public Polygons withoutDepthBias() {
            return new Polygons(mode, cullMode, frontFace, null);
        }
    }

    /**
     * The factors of Vulkan's "Depth Bias".
     *
     * @param representation a {@code VkDepthBiasRepresentationEXT}, which gives the unit of {@code constant}
     * @param exact whether that unit must be the least that Vulkan allows
     */
    public record Bias(float constant, float clamp, float slope, int representation, boolean exact) {}

    /**
     * The state that applies to lines, and to the edges of polygons that are drawn as lines.
     *
     * @param mode a {@code VkLineRasterizationMode}
     * @param stipple null for solid lines
     */
    public record Lines(int mode, float width, @Nullable Stipple stipple) {
        public static final Lines DEFAULT = new Lines(VK_LINE_RASTERIZATION_MODE_DEFAULT_KHR, 1, null);
    }

    /** A line's 16-bit pattern, each bit of which lasts for {@code factor} pixels, from 1 to 256. */
    public record Stipple(int factor, int pattern) {}

    /**
     * What happens at the near and far planes.
     *
     * @param clip whether primitives are cut at the two planes, which is usually the opposite of {@code clamp}
     * @param clamp whether depths are clamped to the viewport's range
     * @param negativeOneToOne whether the near plane is at z = -w, as in OpenGL
     */
    public record DepthClipping(boolean clip, boolean clamp, boolean negativeOneToOne) {
        public static final DepthClipping DEFAULT =
                new DepthClipping(/* clip= */ true, /* clamp= */ false, /* negativeOneToOne= */ false);

        public DepthClipping withClip(boolean changed) {
            return new DepthClipping(changed, clamp, negativeOneToOne);
        }

        public DepthClipping withNegativeOneToOne(boolean changed) {
            return new DepthClipping(clip, clamp, changed);
        }
    }

    public boolean provokingLast() {
        return provokingVertex == ProvokingVertex.LAST;
    }

    public Rasterization withInputAssembly(InputAssembly changed) {
        return new Rasterization(changed, polygons, lines, depthClipping, provokingVertex, stream, discard);
    }

    public Rasterization withPolygons(Polygons changed) {
        return new Rasterization(inputAssembly, changed, lines, depthClipping, provokingVertex, stream, discard);
    }

    public Rasterization withDepthClipping(DepthClipping changed) {
        return new Rasterization(inputAssembly, polygons, lines, changed, provokingVertex, stream, discard);
    }
}
