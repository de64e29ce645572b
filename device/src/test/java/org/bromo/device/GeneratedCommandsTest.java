package org.bromo.device;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.vulkan.EXTDeviceGeneratedCommands.*;
import static org.lwjgl.vulkan.EXTShaderObject.*;
import static org.lwjgl.vulkan.VK13.*;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.lwjgl.vulkan.VkBufferDeviceAddressInfo;
import org.lwjgl.vulkan.VkConditionalRenderingBeginInfoEXT;
import org.lwjgl.vulkan.VkGeneratedCommandsInfoEXT;
import org.lwjgl.vulkan.VkIndirectCommandsExecutionSetTokenEXT;
import org.lwjgl.vulkan.VkIndirectCommandsIndexBufferTokenEXT;
import org.lwjgl.vulkan.VkIndirectCommandsLayoutCreateInfoEXT;
import org.lwjgl.vulkan.VkIndirectCommandsLayoutTokenEXT;
import org.lwjgl.vulkan.VkIndirectCommandsPushConstantTokenEXT;
import org.lwjgl.vulkan.VkIndirectCommandsVertexBufferTokenEXT;
import org.lwjgl.vulkan.VkIndirectExecutionSetCreateInfoEXT;
import org.lwjgl.vulkan.VkIndirectExecutionSetPipelineInfoEXT;
import org.lwjgl.vulkan.VkIndirectExecutionSetShaderInfoEXT;
import org.lwjgl.vulkan.VkPipelineVertexInputStateCreateInfo;
import org.lwjgl.vulkan.VkQueryPoolCreateInfo;
import org.lwjgl.vulkan.VkShaderCreateInfoEXT;
import org.lwjgl.vulkan.VkVertexInputAttributeDescription;
import org.lwjgl.vulkan.VkVertexInputAttributeDescription2EXT;
import org.lwjgl.vulkan.VkVertexInputBindingDescription;
import org.lwjgl.vulkan.VkVertexInputBindingDescription2EXT;
import org.lwjgl.vulkan.VkViewport;
import org.lwjgl.vulkan.VkWriteIndirectExecutionSetPipelineEXT;
import org.lwjgl.vulkan.VkWriteIndirectExecutionSetShaderEXT;

/** Tests draws from a stream of tokens. Each draw is of points, and a point's attribute holds its pixel and its value. */
class GeneratedCommandsTest extends DrawingFixture {
    private static final int SET = VK_INDIRECT_COMMANDS_TOKEN_TYPE_EXECUTION_SET_EXT;
    private static final int PUSH = VK_INDIRECT_COMMANDS_TOKEN_TYPE_PUSH_CONSTANT_EXT;
    private static final int NUMBER = VK_INDIRECT_COMMANDS_TOKEN_TYPE_SEQUENCE_INDEX_EXT;
    private static final int INDICES = VK_INDIRECT_COMMANDS_TOKEN_TYPE_INDEX_BUFFER_EXT;
    private static final int VERTICES = VK_INDIRECT_COMMANDS_TOKEN_TYPE_VERTEX_BUFFER_EXT;
    private static final int DRAW = VK_INDIRECT_COMMANDS_TOKEN_TYPE_DRAW_EXT;
    private static final int DRAW_INDEXED = VK_INDIRECT_COMMANDS_TOKEN_TYPE_DRAW_INDEXED_EXT;
    private static final int DRAW_COUNT = VK_INDIRECT_COMMANDS_TOKEN_TYPE_DRAW_COUNT_EXT;
    private static final int DRAW_INDEXED_COUNT = VK_INDIRECT_COMMANDS_TOKEN_TYPE_DRAW_INDEXED_COUNT_EXT;
    private static final int PIPELINES = VK_INDIRECT_EXECUTION_SET_INFO_TYPE_PIPELINES_EXT;
    private static final int SHADERS = VK_INDIRECT_EXECUTION_SET_INFO_TYPE_SHADER_OBJECTS_EXT;
    private static final int BOTH_STAGES = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
    private static final int WILD = 0xDEADBEEF;
    private static final String POINT = """
            layout(push_constant) uniform Push { uint added; uint sequence; };
            layout(location = 0) in uint point;
            layout(location = 0) flat out uint value;
            void main() {
                gl_Position = vec4(point % 10 * 0.5 - 0.75, 0, 0, 1);
                gl_PointSize = 1;
                value = point + added + 100 * sequence + 1000 * gl_DrawID;
            }
            """;

    private int setType = PIPELINES;
    private int indexMode = VK_INDIRECT_COMMANDS_INPUT_MODE_VULKAN_INDEX_BUFFER_EXT;
    private long pipeline;

    @BeforeEach
    void beginWithFourPoints() {
        vertexShader = POINT;
        begin(1, 0);
        pipeline = pipeline(1);
        record("vkCmdBindPipeline", VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
        long points = buffer(10, 11, 12, 13).buffer();
        record("vkCmdBindVertexBuffers2", 0, 1, stack.longs(points), stack.longs(0), 0, stack.longs(4));
    }

    private static String scaling(int scale) {
        return FRAGMENT.replace("= value", "= value * " + scale);
    }

    private long pipeline(int scale) {
        fragmentShader = scaling(scale);
        var info = pipelineInfo(pixels(0, WIDTH), VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE);
        info.pInputAssemblyState().topology(VK_PRIMITIVE_TOPOLOGY_POINT_LIST).primitiveRestartEnable(true);
        info.pVertexInputState(VkPipelineVertexInputStateCreateInfo.calloc(stack)
                .pVertexBindingDescriptions(VkVertexInputBindingDescription.calloc(1, stack))
                .pVertexAttributeDescriptions(
                        VkVertexInputAttributeDescription.calloc(1, stack).format(FORMAT)));
        return output("vkCreateGraphicsPipelines", device, 0, 1, info, 0);
    }

    private long shader(int stage, String glsl) {
        var info = VkShaderCreateInfoEXT.calloc(stack)
                .stage(stage)
                .codeType(VK_SHADER_CODE_TYPE_SPIRV_EXT)
                .pCode(spirv(stage, glsl))
                .pName(stack.UTF8("main"));
        return output("vkCreateShadersEXT", device, 1, info, 0);
    }

    private int words(int type) {
        return switch (type) {
            case SET -> setType == PIPELINES ? 1 : 2;
            case PUSH, NUMBER -> 1;
            case DRAW_INDEXED -> 5;
            default -> 4;
        };
    }

    /** The tokens' data follow each other without gaps. */
    private VkIndirectCommandsLayoutCreateInfoEXT layoutInfo(int... types) {
        var tokens = VkIndirectCommandsLayoutTokenEXT.calloc(types.length, stack);
        int offset = 0;
        for (int i = 0; i < types.length; i++) {
            var data = tokens.get(i).type(types[i]).offset(offset).data();
            int place = types[i] == PUSH ? 0 : 4;
            switch (types[i]) {
                case SET ->
                    data.pExecutionSet(
                            VkIndirectCommandsExecutionSetTokenEXT.calloc(stack).set(setType, BOTH_STAGES));
                case PUSH, NUMBER ->
                    data.pPushConstant(VkIndirectCommandsPushConstantTokenEXT.calloc(stack)
                            .updateRange(range -> range.offset(place).size(4)));
                case INDICES ->
                    data.pIndexBuffer(
                            VkIndirectCommandsIndexBufferTokenEXT.calloc(stack).mode(indexMode));
                case VERTICES -> data.pVertexBuffer(VkIndirectCommandsVertexBufferTokenEXT.calloc(stack));
                default -> {}
            }
            offset += 4 * words(types[i]);
        }
        return VkIndirectCommandsLayoutCreateInfoEXT.calloc(stack)
                .indirectStride(offset)
                .pTokens(tokens);
    }

    private long address(Mapped buffer) {
        return call(
                "vkGetBufferDeviceAddress",
                device,
                VkBufferDeviceAddressInfo.calloc(stack).buffer(buffer.buffer()));
    }

    /** Returns the upper half of the address of new memory. The lower half is zero. */
    private int place(int... contents) {
        return (int) (address(buffer(contents)) >>> 32);
    }

    private VkGeneratedCommandsInfoEXT stream(int[] types, int[]... sequences) {
        int[] words = Arrays.stream(sequences).flatMapToInt(Arrays::stream).toArray();
        return VkGeneratedCommandsInfoEXT.calloc(stack)
                .indirectCommandsLayout(create("vkCreateIndirectCommandsLayoutEXT", layoutInfo(types)))
                .indirectAddress(address(buffer(words)))
                .indirectAddressSize(4L * words.length)
                .maxSequenceCount(sequences.length);
    }

    private static int[] of(int... words) {
        return words;
    }

    private VkGeneratedCommandsInfoEXT threeDraws() {
        return stream(of(DRAW), of(1, 1, 0, 0), of(1, 1, 1, 0), of(1, 1, 2, 0));
    }

    private void execute(VkGeneratedCommandsInfoEXT info) {
        record("vkCmdExecuteGeneratedCommandsEXT", 0, info);
    }

    private long pipelineSet(int size) {
        var info = VkIndirectExecutionSetCreateInfoEXT.calloc(stack).type(PIPELINES);
        info.info()
                .pPipelineInfo(VkIndirectExecutionSetPipelineInfoEXT.calloc(stack)
                        .initialPipeline(pipeline)
                        .maxPipelineCount(size));
        return create("vkCreateIndirectExecutionSetEXT", info);
    }

    private void write(long set, int index, long member) {
        var write = VkWriteIndirectExecutionSetPipelineEXT.calloc(stack).index(index);
        call("vkUpdateIndirectExecutionSetPipelineEXT", device, set, 1, write.pipeline(member));
    }

    @Test
    void tokensHoldForTheirSequencesAndLeaveLaterDrawsAlone() {
        record("vkCmdPushConstants", 0, BOTH_STAGES, 0, 4, stack.ints(7));
        int points = place(20, 21, 22);
        execute(stream(
                of(PUSH, NUMBER, VERTICES, DRAW),
                of(30, WILD, 4, points, 8, 4, 1, 1, 0, 0),
                of(50, WILD, 0, points, 12, 8, 2, 1, 0, 0)));
        record("vkCmdDraw", 1, 1, 3, 0);
        assertArrayEquals(of(170, 51, 172, 20), end(1));
    }

    @ParameterizedTest
    @CsvSource({"1, 0, 0x30001, 0", "1, 1, 1, 3", "1, 1000265000, 0x301, 0", "2, 57, 0x30001, 0", "2, 42, 1, 3"})
    void indexTypesHaveVulkansOrDirect3dsNames(int mode, int type, int first, int second) {
        indexMode = mode;
        execute(stream(of(INDICES, DRAW_INDEXED), of(0, place(first, second), 8, type, 2, 1, 0, 0, 0)));
        assertArrayEquals(of(CLEARED, 11, CLEARED, 13), end(1));
    }

    @ParameterizedTest
    @CsvSource({"0, 3, 0", "2, 3, 2", "-1, 1, 1", "-1, -1, 3"})
    void sequencesEndAtTheCountTheMaximumOrTheEndOfMemory(int count, int max, int drawn) {
        Mapped counter = buffer(WILD);
        execute(threeDraws().sequenceCountAddress(address(counter)).maxSequenceCount(max));
        counter.ints().put(0, count);
        assertArrayEquals(firstPoints(drawn, 0), end(1));
    }

    private static int[] firstPoints(int count, int step) {
        return IntStream.range(0, WIDTH)
                .map(x -> x < count ? 10 + x + step * x : CLEARED)
                .toArray();
    }

    @ParameterizedTest
    @CsvSource({"2, 3, 2", "3, 1, 1", "-1, -1, 3"})
    void multipleDrawsEndAtTheCountTheMaximumOrTheEndOfMemory(int count, int max, int drawn) {
        int draws = place(1, 1, 0, 0, WILD, 1, 1, 1, 0, WILD, 1, 1, 2, 0, WILD, 1, 1, 3);
        execute(stream(of(DRAW_COUNT), of(0, draws, 20, count)).maxDrawCount(max));
        assertArrayEquals(firstPoints(drawn, 1000), end(1));
    }

    @Test
    void aSequenceTakesItsPipelineFromTheSetAsItIsAtSubmission() {
        long set = pipelineSet(4);
        execute(stream(
                        of(SET, DRAW),
                        of(3, 1, 1, 0, 0),
                        of(0, 1, 1, 1, 0),
                        of(2, 1, 1, 2, 0),
                        of(4, 1, 1, 2, 0),
                        of(WILD, 1, 1, 2, 0),
                        of(3, 1, 1, 3, 0))
                .indirectExecutionSet(set));
        write(set, 3, pipeline(5));
        assertArrayEquals(of(50, 11, CLEARED, 65), end(1));
    }

    @Test
    void aSequenceTakesOneShaderForEachStageOrIsDropped() {
        setType = SHADERS;
        long fragments = shader(VK_SHADER_STAGE_FRAGMENT_BIT, scaling(2));
        var info = VkIndirectExecutionSetCreateInfoEXT.calloc(stack).type(SHADERS);
        info.info()
                .pShaderInfo(VkIndirectExecutionSetShaderInfoEXT.calloc(stack)
                        .shaderCount(2)
                        .pInitialShaders(stack.longs(fragments, shader(VK_SHADER_STAGE_VERTEX_BIT, POINT)))
                        .maxShaderCount(3));
        long set = create("vkCreateIndirectExecutionSetEXT", info);
        var write = VkWriteIndirectExecutionSetShaderEXT.calloc(stack)
                .index(2)
                .shader(shader(VK_SHADER_STAGE_FRAGMENT_BIT, scaling(3)));
        call("vkUpdateIndirectExecutionSetShaderEXT", device, set, 1, write);
        record(
                "vkCmdSetViewportWithCount",
                1,
                VkViewport.calloc(stack).width(WIDTH).height(1));
        record("vkCmdSetScissorWithCount", 1, pixels(0, WIDTH));
        record("vkCmdSetColorWriteMaskEXT", 0, 1, stack.ints(VK_COLOR_COMPONENT_R_BIT));
        record(
                "vkCmdSetVertexInputEXT",
                1,
                VkVertexInputBindingDescription2EXT.calloc(stack).stride(4),
                1,
                VkVertexInputAttributeDescription2EXT.calloc(stack).format(FORMAT));
        execute(stream(
                        of(SET, DRAW),
                        of(1, 2, 1, 1, 0, 0),
                        of(0, 1, 1, 1, 1, 0),
                        of(1, WILD, 1, 1, 2, 0),
                        of(1, 0, 1, 1, 3, 0))
                .indirectExecutionSet(set));
        assertArrayEquals(of(30, CLEARED, CLEARED, 26), end(1));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void conditionsAndQueriesCoverASecondaryBuffersSequences(int condition) {
        long primary = commands;
        commands = commandBuffer(VK_COMMAND_BUFFER_LEVEL_SECONDARY);
        record("vkCmdBindPipeline", VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
        execute(stream(of(VERTICES, DRAW), of(0, place(10, 11, 12), 12, 4, 3, 1, 0, 0)));
        long secondary = commands;
        commands = primary;
        long queries =
                create("vkCreateQueryPool", VkQueryPoolCreateInfo.calloc(stack).queryCount(1));
        record(
                "vkCmdBeginConditionalRenderingEXT",
                VkConditionalRenderingBeginInfoEXT.calloc(stack)
                        .buffer(buffer(condition).buffer()));
        record("vkCmdBeginQuery", queries, 0, VK_QUERY_CONTROL_PRECISE_BIT);
        record("vkCmdExecuteCommands", 1, stack.longs(secondary));
        record("vkCmdEndQuery", queries, 0);
        record("vkCmdEndConditionalRenderingEXT");
        assertArrayEquals(firstPoints(3 * condition, 0), end(1));
        var samples = stack.ints(WILD);
        call("vkGetQueryPoolResults", device, queries, 0, 1, 4, samples, 4, 0);
        assertEquals(3 * condition, samples.get(0));
    }

    @Test
    void aWildStreamOrCountDrawsNothing() {
        Mapped freed = buffer(1, 1, 0, 0);
        long stale = address(freed);
        call("vkFreeMemory", device, freed.memory(), 0);
        long end = address(buffer(1, 1, 0, 0)) + 14;
        for (long wild : new long[] {8, -1, stale, end, end + (1L << 31), (long) WILD << 32}) {
            execute(threeDraws().indirectAddress(wild));
            execute(threeDraws().sequenceCountAddress(wild));
            execute(stream(of(DRAW_COUNT), of((int) wild, (int) (wild >>> 32), 16, 1))
                    .maxDrawCount(1));
        }
        assertArrayEquals(firstPoints(0, 0), end(1));
    }

    /** A null vertex buffer gives the point 0, and a null index buffer the first vertex. */
    @ParameterizedTest
    @CsvSource({"true, false, 1, 10", "false, false, 77, 10", "false, true, 1, 0"})
    void aWildBufferIsANullOne(boolean wildIndices, boolean wildVertices, int type, int value) {
        int indices = wildIndices ? WILD : place(1);
        int points = wildVertices ? WILD : place(10, 11);
        execute(stream(of(INDICES, VERTICES, DRAW_INDEXED), of(0, indices, -1, type, 0, points, -1, 4, 1, 1, 0, 0, 0)));
        assertArrayEquals(of(value, CLEARED, CLEARED, CLEARED), end(1));
    }

    /** Only the numbers of vertices and instances stay small, since large ones are real work. */
    @Test
    void randomStreamsLeaveTheDeviceWorking() {
        Random random = new Random(1);
        int small = place(random.ints(64, 0, 4).toArray());
        int[] likely = {0, 1, 2, 4, 20, 252, 255, 256, -1, -4, Integer.MIN_VALUE, Integer.MAX_VALUE, small, small};
        int[][] sequences = new int[5000][14];
        for (int[] words : sequences) {
            Arrays.setAll(words, _ -> random.nextInt(8) == 0 ? random.nextInt() : likely[random.nextInt(14)]);
            words[0] = random.nextBoolean() ? 0 : words[0];
            words[3] = random.nextBoolean() ? small : words[3];
            words[7] = random.nextBoolean() ? small : words[7];
            words[10] &= ~3;
            words[11] = random.nextBoolean() ? small : WILD;
            words[12] &= ~3;
        }
        execute(stream(of(SET, PUSH, INDICES, VERTICES, DRAW_INDEXED_COUNT), sequences)
                .indirectExecutionSet(pipelineSet(2))
                .maxDrawCount(3));
        record("vkCmdDraw", 4, 1, 0, 0);
        assertArrayEquals(firstPoints(4, 0), end(1));
    }

    @Test
    void descriptionsThatReachOutsideAreRefused() {
        String creation = "vkCreateIndirectCommandsLayoutEXT";
        var pushesTooFar = layoutInfo(PUSH, DRAW);
        pushesTooFar.pTokens().get(0).data().pPushConstant().updateRange().offset(256);
        assertRefused(VK_ERROR_UNKNOWN, "maxPushConstantsSize", () -> create(creation, pushesTooFar));
        assertRefused(VK_ERROR_UNKNOWN, "the last token", () -> create(creation, layoutInfo(DRAW, PUSH)));
        assertRefused(VK_ERROR_FEATURE_NOT_PRESENT, "token type 99", () -> create(creation, layoutInfo(99)));
        assertRefused(VK_ERROR_UNKNOWN, "at most 1048576", () -> pipelineSet(Integer.MAX_VALUE));
        assertRefused(VK_ERROR_UNKNOWN, "outside a set of 2", () -> write(pipelineSet(2), 2, pipeline));
    }
}
