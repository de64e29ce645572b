package org.bromo.device;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.lwjgl.vulkan.EXTShaderObject.*;
import static org.lwjgl.vulkan.VK14.*;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.vulkan.VkCommandBufferBeginInfo;
import org.lwjgl.vulkan.VkCommandBufferInheritanceInfo;
import org.lwjgl.vulkan.VkDescriptorBufferInfo;
import org.lwjgl.vulkan.VkDescriptorSetLayoutBinding;
import org.lwjgl.vulkan.VkDescriptorSetLayoutCreateInfo;
import org.lwjgl.vulkan.VkPipelineRenderingCreateInfo;
import org.lwjgl.vulkan.VkRenderingAttachmentInfo;
import org.lwjgl.vulkan.VkRenderingAttachmentLocationInfo;
import org.lwjgl.vulkan.VkRenderingInfo;
import org.lwjgl.vulkan.VkShaderCreateInfoEXT;
import org.lwjgl.vulkan.VkSpecializationInfo;
import org.lwjgl.vulkan.VkSpecializationMapEntry;
import org.lwjgl.vulkan.VkViewport;
import org.lwjgl.vulkan.VkWriteDescriptorSet;

/** Tests drawing with shader objects, and their binaries. */
class ShaderObjectTest extends DrawingFixture {
    private static final int VERTICES = VK_SHADER_STAGE_VERTEX_BIT;
    private static final int FRAGMENTS = VK_SHADER_STAGE_FRAGMENT_BIT;
    private static final String SCALING =
            "layout(constant_id = 7) const uint scale = 1;\n" + FRAGMENT.replace("= value", "= scale * value");

    private VkShaderCreateInfoEXT source(int stage, String glsl) {
        return VkShaderCreateInfoEXT.calloc(stack)
                .stage(stage)
                .codeType(VK_SHADER_CODE_TYPE_SPIRV_EXT)
                .pCode(spirv(stage, glsl))
                .pName(stack.UTF8("main"));
    }

    private VkShaderCreateInfoEXT fromBinary(int stage, ByteBuffer binary) {
        return VkShaderCreateInfoEXT.calloc(stack)
                .stage(stage)
                .codeType(VK_SHADER_CODE_TYPE_BINARY_EXT)
                .pCode(binary);
    }

    private long shader(VkShaderCreateInfoEXT info) {
        return output("vkCreateShadersEXT", device, 1, info, 0);
    }

    private long scaling(int scale) {
        var constants = VkSpecializationInfo.calloc(stack)
                .pMapEntries(
                        VkSpecializationMapEntry.calloc(1, stack).constantID(7).size(4))
                .pData(MemoryUtil.memByteBuffer(stack.ints(scale)));
        return shader(source(FRAGMENTS, SCALING).pSpecializationInfo(constants));
    }

    private ByteBuffer binaryOf(long shader) {
        LongBuffer size = stack.longs(0);
        call("vkGetShaderBinaryDataEXT", device, shader, size, 0);
        ByteBuffer binary = stack.malloc(16, (int) size.get(0));
        assertEquals(VK_SUCCESS, call("vkGetShaderBinaryDataEXT", device, shader, size, binary));
        return binary;
    }

    private void bind(int stage, long shader) {
        record("vkCmdBindShadersEXT", 1, stack.ints(stage), stack.longs(shader));
    }

    private void prepareToDraw() {
        bind(VERTICES, shader(source(VERTICES, VERTEX)));
        int lacking = 0x80;
        record("vkCmdBindShadersEXT", 2, stack.ints(VK_SHADER_STAGE_GEOMETRY_BIT, lacking), 0);
        record(
                "vkCmdSetViewportWithCount",
                1,
                VkViewport.calloc(stack).width(WIDTH).height(1));
        record("vkCmdSetPrimitiveTopology", VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
        record("vkCmdSetColorWriteMaskEXT", 0, 1, stack.ints(VK_COLOR_COMPONENT_R_BIT));
    }

    private void drawAt(int x, int value) {
        record("vkCmdSetScissorWithCount", 1, pixels(x, 1));
        draw(value);
    }

    private void beginRendering() {
        var attachment = VkRenderingAttachmentInfo.calloc(1, stack).imageView(view(target));
        record(
                "vkCmdBeginRendering",
                VkRenderingInfo.calloc(stack)
                        .renderArea(pixels(0, WIDTH).get(0))
                        .layerCount(1)
                        .pColorAttachments(attachment));
    }

    private void begin() {
        begin(1, 0);
        record("vkCmdEndRenderPass");
        beginRendering();
        prepareToDraw();
    }

    private int[] end() {
        record("vkCmdEndRendering");
        return read(target, region(COLOR, WIDTH, 1, 1), WIDTH);
    }

    @Test
    void oneStageChangesAndTheOthersStay() {
        begin();
        long doubling = scaling(2);
        bind(FRAGMENTS, doubling);
        drawAt(0, 1);
        bind(FRAGMENTS, scaling(3));
        drawAt(1, 1);
        bind(FRAGMENTS, 0);
        drawAt(2, 1);
        bind(FRAGMENTS, doubling);
        bind(VERTICES, shader(source(VERTICES, VERTEX.replace("100 * gl_DrawID", "10"))));
        drawAt(3, 1);
        assertArrayEquals(new int[] {2, 3, CLEARED, 22}, end());
    }

    @Test
    void tessellationTakesItsPatchSizeFromTheCommandBufferAndNeedsBothShaders() {
        int control = VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT;
        int evaluation = VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT;
        begin();
        bind(FRAGMENTS, scaling(1));
        bind(control, shader(source(control, """
                layout(vertices = 1) out;
                layout(location = 0) patch out uint points;
                void main() {
                    points = gl_PatchVerticesIn;
                    gl_TessLevelOuter = float[](1, 1, 1, 1);
                    gl_TessLevelInner = float[](1, 1);
                }
                """)));
        record("vkCmdSetPrimitiveTopology", VK_PRIMITIVE_TOPOLOGY_PATCH_LIST);
        assertRefused(VK_ERROR_UNKNOWN, "only one of the two tessellation", () -> draw(0));
        bind(evaluation, shader(source(evaluation, """
                layout(quads) in;
                layout(location = 0) patch in uint points;
                layout(location = 0) flat out uint value;
                void main() { gl_Position = vec4(2 * gl_TessCoord.xy - 1, 0, 1); value = 10 * points; }
                """)));
        for (int points = 2; points <= 3; points++) {
            record("vkCmdSetPatchControlPointsEXT", points);
            drawAt(points, 0);
        }
        record("vkCmdBindShadersEXT", 2, stack.ints(control, evaluation), 0);
        record("vkCmdSetPrimitiveTopology", VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
        drawAt(0, 4);
        assertArrayEquals(new int[] {4, CLEARED, 20, 30}, end());
    }

    @Test
    void pipelinesAndShaderObjectsUnbindEachOther() {
        begin();
        bind(FRAGMENTS, scaling(2));
        drawAt(0, 1);
        var formats =
                VkPipelineRenderingCreateInfo.calloc(stack).sType$Default().pColorAttachmentFormats(stack.ints(FORMAT));
        bind(pipelineInfo(pixels(1, 1)).renderPass(0).pNext(formats));
        draw(5);
        bind(FRAGMENTS, scaling(3));
        assertRefused(VK_ERROR_UNKNOWN, "no graphics pipeline or vertex shader", () -> draw(1));
        prepareToDraw();
        drawAt(2, 1);
        assertArrayEquals(new int[] {2, 5, 3, CLEARED}, end());
    }

    @Test
    void locationsAreSetInheritedAndResetByTheNextRendering() {
        long two = shader(source(FRAGMENTS, """
                layout(location = 0) out uint first;
                layout(location = 3) out uint fourth;
                void main() { first = 1; fourth = 4; }
                """));
        var mapping = VkRenderingAttachmentLocationInfo.calloc(stack)
                .sType$Default()
                .colorAttachmentCount(1)
                .pColorAttachmentLocations(stack.ints(3));
        begin();
        bind(FRAGMENTS, two);
        drawAt(0, 0);
        record("vkCmdSetRenderingAttachmentLocations", mapping);
        drawAt(1, 0);

        long primary = commands;
        long secondary = commandBuffer(VK_COMMAND_BUFFER_LEVEL_SECONDARY);
        var inherited = VkCommandBufferInheritanceInfo.calloc(stack).pNext(mapping);
        commands = secondary;
        record("vkBeginCommandBuffer", VkCommandBufferBeginInfo.calloc(stack).pInheritanceInfo(inherited));
        prepareToDraw();
        bind(FRAGMENTS, two);
        drawAt(2, 0);
        commands = primary;
        record("vkCmdExecuteCommands", 1, stack.pointers(secondary));

        record("vkCmdEndRendering");
        beginRendering();
        prepareToDraw();
        bind(FRAGMENTS, two);
        drawAt(3, 0);
        assertArrayEquals(new int[] {1, 4, 4, 1}, end());
    }

    @Test
    void computeShaderRunsWithItsOwnSetLayouts() {
        var binding = VkDescriptorSetLayoutBinding.calloc(1, stack)
                .binding(3)
                .descriptorType(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER)
                .descriptorCount(1);
        long set = create(
                "vkCreateDescriptorSetLayout",
                VkDescriptorSetLayoutCreateInfo.calloc(stack).pBindings(binding));
        var info = source(VK_SHADER_STAGE_COMPUTE_BIT, """
                layout(binding = 3) buffer Data { uint data[]; };
                void main() { data[gl_WorkGroupID.x] *= 3; }
                """);
        bind(VK_SHADER_STAGE_COMPUTE_BIT, shader(info.pSetLayouts(stack.longs(set))));
        Mapped data = buffer(1, 2, 3);
        var write = VkWriteDescriptorSet.calloc(stack)
                .dstBinding(3)
                .descriptorType(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER)
                .descriptorCount(1)
                .pBufferInfo(VkDescriptorBufferInfo.calloc(1, stack)
                        .buffer(data.buffer())
                        .range(12));
        record("vkCmdPushDescriptorSet", VK_PIPELINE_BIND_POINT_COMPUTE, pipelineLayout(set), 0, 1, write);
        record("vkCmdDispatch", 2, 1, 1);
        run();
        assertArrayEquals(new int[] {3, 6, 3}, data.contents());
    }

    @Test
    void shaderReadsADescriptorBufferAtEachDrawsOffset() {
        long set = bufferedSetLayout();
        String glsl =
                "layout(binding = 0) uniform U { uint given; };\n" + FRAGMENT.replace("= value", "= value + given");
        begin();
        bind(FRAGMENTS, shader(source(FRAGMENTS, glsl).pSetLayouts(stack.longs(set))));
        bindDescriptorBuffer(10, 20, 30);
        for (int x = 0; x < 4; x++) {
            setDescriptorOffset(pipelineLayout(set), 0, 4 * x);
            drawAt(x, 1);
        }
        // The last offset is the end of the buffer.
        assertArrayEquals(new int[] {11, 21, 31, 1}, end());
    }

    @Test
    void shaderCannotBeBoundToAnotherStage() {
        assertRefused(VK_ERROR_UNKNOWN, "a fragment shader cannot be bound", () -> bind(VERTICES, scaling(1)));
    }

    @Test
    void featureThatBromoLacksCanBeTurnedOffButNotOn() {
        record("vkCmdSetConservativeRasterizationModeEXT", 0);
        record("vkCmdSetViewportSwizzleNV", 0, 1, stack.ints(0, 2, 4, 6));
        assertRefused(
                VK_ERROR_FEATURE_NOT_PRESENT,
                "conservative",
                () -> record("vkCmdSetConservativeRasterizationModeEXT", 1));
        assertRefused(
                VK_ERROR_FEATURE_NOT_PRESENT,
                "swizzle",
                () -> record("vkCmdSetViewportSwizzleNV", 0, 1, stack.ints(0, 3, 4, 6)));
    }

    @Test
    void binaryKeepsTheEntryPointAndTheConstants() {
        ByteBuffer binary = binaryOf(scaling(6));
        long restored = shader(fromBinary(FRAGMENTS, binary));
        begin();
        bind(FRAGMENTS, restored);
        drawAt(1, 7);
        assertArrayEquals(new int[] {CLEARED, 42, CLEARED, CLEARED}, end());
        assertEquals(binary, binaryOf(restored));
    }

    @Test
    void bufferThatIsTooSmallGetsNothing() {
        long shader = scaling(1);
        ByteBuffer small = stack.calloc(binaryOf(shader).remaining() - 1);
        LongBuffer size = stack.longs(small.remaining());
        assertEquals(VK_INCOMPLETE, call("vkGetShaderBinaryDataEXT", device, shader, size, small));
        assertEquals(0, size.get(0));
        assertEquals(ByteBuffer.allocate(small.remaining()), small);
    }

    private void assertIncompatible(int stage, ByteBuffer binary) {
        stack.push();
        LongBuffer handle = stack.longs(-1);
        assertEquals(
                VK_INCOMPATIBLE_SHADER_BINARY_EXT,
                call("vkCreateShadersEXT", device, 1, fromBinary(stage, binary), 0, handle));
        assertEquals(VK_NULL_HANDLE, handle.get(0));
        stack.pop();
    }

    @Test
    void binaryWithAnyByteChangedOrMissingIsIncompatible() {
        ByteBuffer binary = binaryOf(scaling(2));
        for (int i = 0; i < binary.limit(); i++) {
            assertIncompatible(FRAGMENTS, binary.slice(0, i));
            binary.put(i, (byte) (binary.get(i) ^ 2));
            assertIncompatible(FRAGMENTS, binary);
            binary.put(i, (byte) (binary.get(i) ^ 2));
        }
        assertIncompatible(VERTICES, binary);
        assertIncompatible(FRAGMENTS, spirv(FRAGMENTS, FRAGMENT));
    }

    @Test
    void binaryWithARightChecksumAndAWrongLengthIsIncompatible() {
        ByteBuffer binary = binaryOf(scaling(2));
        for (int words : new int[] {-1, Integer.MAX_VALUE, 3}) {
            CRC32C sum = new CRC32C();
            sum.update(binary.putInt(28, words).slice(24, binary.limit() - 24));
            assertIncompatible(FRAGMENTS, binary.putInt(20, (int) sum.getValue()));
        }
    }

    @Test
    void firstNullHandleIsThatOfTheIncompatibleBinary() {
        var infos = VkShaderCreateInfoEXT.calloc(3, stack)
                .put(0, source(VERTICES, VERTEX))
                .put(1, fromBinary(FRAGMENTS, stack.calloc(64)))
                .put(2, source(FRAGMENTS, FRAGMENT));
        LongBuffer handles = stack.longs(0, -1, -1);
        assertEquals(VK_INCOMPATIBLE_SHADER_BINARY_EXT, call("vkCreateShadersEXT", device, 3, infos, 0, handles));
        assertNotEquals(VK_NULL_HANDLE, handles.get(0));
        assertEquals(stack.longs(0, 0), handles.position(1));
    }
}
