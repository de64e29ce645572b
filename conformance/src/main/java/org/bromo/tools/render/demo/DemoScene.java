package org.bromo.tools.render.demo;

import static org.bromo.tools.client.StateField.*;
import static org.lwjgl.vulkan.VK10.*;

import java.awt.image.BufferedImage;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.List;
import org.bromo.tools.client.DescriptorInfo;
import org.bromo.tools.client.DescriptorSets;
import org.bromo.tools.client.DeviceImage;
import org.bromo.tools.client.HostBuffer;
import org.bromo.tools.client.ImageShape;
import org.bromo.tools.client.LogicalDevice;
import org.bromo.tools.client.OffscreenTarget;
import org.bromo.tools.client.OffscreenTarget.Attachment;
import org.bromo.tools.client.OffscreenTarget.Role;
import org.bromo.tools.client.Pipelines;
import org.bromo.tools.client.Pipelines.Assembly;
import org.bromo.tools.client.Pipelines.Attribute;
import org.bromo.tools.client.ShaderStage;
import org.bromo.tools.client.StateValues;
import org.bromo.tools.shaderc.BundledShaders;
import org.bromo.tools.shaderc.SourceStage;

/** Draws the land, the sky behind it and two plumes of steam, with four samples a pixel. */
public final class DemoScene {
    private static final int WIDTH = 1280;
    private static final int HEIGHT = 720;
    private static final int SAMPLES = 4;
    private static final int PLUMES = 2;

    private final LogicalDevice device;
    private final DeviceImage picture;
    private final OffscreenTarget target;
    private final DescriptorSets bindings;

    private DemoScene(LogicalDevice device, Terrain terrain) {
        this.device = device;
        picture = attachment(VK_FORMAT_R8G8B8A8_SRGB, 1, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
        DeviceImage color = attachment(VK_FORMAT_R8G8B8A8_SRGB, SAMPLES, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
        DeviceImage depth = attachment(VK_FORMAT_D16_UNORM, SAMPLES, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
        target = new OffscreenTarget(
                device,
                List.of(
                        new Attachment(Role.COLOR, 0, color, 0),
                        new Attachment(Role.DEPTH_STENCIL, 0, depth, 0),
                        new Attachment(Role.RESOLVE, 0, picture, 0)));
        bindings = new DescriptorSets(
                device,
                List.of(
                        texture(0, Noise.TEXTURE_SIDE, Noise.TEXTURE_SIDE, Noise.texture()),
                        texture(1, Terrain.COLUMNS, Terrain.ROWS, terrain.relief())),
                0);
    }

    public static BufferedImage render(LogicalDevice device) {
        Terrain terrain = new Terrain();
        DemoScene scene = new DemoScene(device, terrain);
        scene.draw(terrain);
        IntBuffer texels =
                scene.picture.download(VK_IMAGE_ASPECT_COLOR_BIT, 0, 4).asIntBuffer();
        int[] pixels = new int[WIDTH * HEIGHT];
        texels.get(pixels);
        BufferedImage result = new BufferedImage(WIDTH, HEIGHT, BufferedImage.TYPE_INT_BGR);
        result.getRaster().setDataElements(0, 0, WIDTH, HEIGHT, pixels);
        return result;
    }

    private DeviceImage attachment(int format, int samples, int usage) {
        return new DeviceImage(device, ImageShape.flat(format, WIDTH, HEIGHT, samples), usage);
    }

    private DescriptorSets.Binding texture(int binding, int width, int height, ByteBuffer texels) {
        int levels = Integer.numberOfTrailingZeros(Math.min(width, height)) + 1;
        ImageShape shape = new ImageShape(VK_FORMAT_R8G8B8A8_UNORM, 2, width, height, 1, levels, 1);
        DeviceImage image = new DeviceImage(device, shape, VK_IMAGE_USAGE_SAMPLED_BIT);
        image.upload(VK_IMAGE_ASPECT_COLOR_BIT, 0, texels);
        image.generateLevels();
        StateValues trilinear = new StateValues()
                .set(MAG_FILTER, VK_FILTER_LINEAR)
                .set(MIN_FILTER, VK_FILTER_LINEAR)
                .set(MIPMAP_MODE, VK_SAMPLER_MIPMAP_MODE_LINEAR)
                .set(MAX_LOD, levels);
        DescriptorInfo descriptor =
                new DescriptorInfo.Texture(image.shaderView(0), DescriptorInfo.sampler(device, trilinear));
        return new DescriptorSets.Binding(0, binding, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, List.of(descriptor));
    }

    private void draw(Terrain terrain) {
        HostBuffer vertices = HostBuffer.create(device, Terrain.MESH_BYTES, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
        HostBuffer indices = HostBuffer.create(device, 4 * Terrain.INDICES, VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
        terrain.writeMesh(vertices.bytes().asFloatBuffer(), indices.bytes().asIntBuffer());
        Assembly mesh = new Assembly(
                VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
                List.of(
                        new Attribute(0, VK_FORMAT_R32G32B32_SFLOAT, 0, Terrain.VERTEX_BYTES, false),
                        new Attribute(1, VK_FORMAT_R32G32_SFLOAT, 12, Terrain.VERTEX_BYTES, false)));
        Assembly quads = new Assembly(VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP, List.of());
        StateValues blended = depthTested()
                .set(BLEND, 1)
                .set(SRC_COLOR_FACTOR, VK_BLEND_FACTOR_SRC_ALPHA)
                .set(DST_COLOR_FACTOR, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA);
        long land = pipeline("land", mesh, depthTested().set(DEPTH_WRITE, 1).set(CULL_MODE, VK_CULL_MODE_BACK_BIT));
        long sky = pipeline("sky", quads, depthTested());
        long steam = pipeline("steam", quads, blended);
        device.run(commands -> target.render(commands, () -> {
            target.clear(commands, new float[4], 1, 0);
            bindings.bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS);
            vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, land);
            vkCmdBindVertexBuffers(commands, 0, new long[] {vertices.handle(), vertices.handle()}, new long[2]);
            vkCmdBindIndexBuffer(commands, indices.handle(), 0, VK_INDEX_TYPE_UINT32);
            vkCmdDrawIndexed(commands, Terrain.INDICES, 1, 0, 0, 0);
            vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, sky);
            vkCmdDraw(commands, 4, 1, 0, 0);
            vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, steam);
            vkCmdDraw(commands, 4, PLUMES, 0, 0);
        }));
    }

    private static StateValues depthTested() {
        return new StateValues().set(DEPTH_TEST, 1).set(DEPTH_COMPARE_OP, VK_COMPARE_OP_LESS_OR_EQUAL);
    }

    private long pipeline(String name, Assembly assembly, StateValues settings) {
        List<ShaderStage> stages =
                List.of(stage(name + ".vert", SourceStage.VERTEX), stage(name + ".frag", SourceStage.FRAGMENT));
        return Pipelines.graphics(device, stages, bindings, target, assembly, settings);
    }

    private ShaderStage stage(String file, SourceStage stage) {
        return ShaderStage.plain(device, stage, BundledShaders.compile(DemoScene.class, file, stage, "world.glsl"));
    }
}
