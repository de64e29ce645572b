package org.bromo.tools.endtoend;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.vulkan.VK10.*;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.client.DescriptorSets;
import org.bromo.tools.client.LogicalDevice;
import org.bromo.tools.client.Pipelines;
import org.bromo.tools.client.ShaderStage;
import org.bromo.tools.client.VulkanResults;
import org.bromo.tools.shaderc.Language;
import org.bromo.tools.shaderc.ShaderCompiler;
import org.bromo.tools.shaderc.ShaderText;
import org.bromo.tools.shaderc.SourceStage;
import org.bromo.tools.shaderc.TargetEnvironment;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VkBaseInStructure;
import org.lwjgl.vulkan.VkBufferCreateInfo;
import org.lwjgl.vulkan.VkMemoryAllocateInfo;
import org.lwjgl.vulkan.VkMemoryRequirements;

/** A faulty call gets its {@code VkResult} and one line, and the device works on. No layer stands between. */
class BadInputTest {
    private static final Host BARE = new Host();
    private static final String EMPTY = "void main() {}";
    private static final int MALFORMED = org.lwjgl.vulkan.NVGLSLShader.VK_ERROR_INVALID_SHADER_NV;

    @AfterAll
    static void endHost() throws IOException {
        BARE.close();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "aTruncatedModuleIsRefused, SPIR-V",
        "aWrongMagicNumberIsRefused, magic",
        "anInstructionOfNoWordsIsRefused, SPIR-V",
        "anUnsupportedCapabilityIsRefused, UntypedPointersKHR",
        "aHugeAllocationIsRefused, vkAllocateMemory"
    })
    void aFaultyCallGetsOneLineThatNamesTheCause(String scenario, String cause) throws IOException {
        BARE.scenario(BadInputTest.class, scenario).assertOneLine(0, cause);
    }

    @Test
    void anUnknownStructureIsSkipped() throws IOException {
        BARE.scenario(BadInputTest.class, "createABufferWithAnUnknownStructure").assertSilentSuccess();
    }

    /** If the layer could not report a fault, the silence of the other tests would prove nothing. */
    @Test
    void theValidationLayerIsListening() throws IOException {
        String output = Host.KERNELS
                .scenario(BadInputTest.class, "createABufferWithAnUnknownStructure")
                .output();
        assertTrue(output.contains("VUID-VkBufferCreateInfo-pNext-pNext"), output);
    }

    @Test
    void aWrongSettingIsNamedAndTheHostLivesOn() throws IOException {
        try (Host host = new Host("BROMO_THREADS", "many")) {
            Host.Outcome outcome = host.run("render", Host.resource("frames/busy.amber"));
            assertEquals(2, outcome.status(), outcome.output());
            assertTrue(outcome.output().matches("(?s)bromo: [^\n]*BROMO_THREADS[^\n]*many.*"), outcome.output());
            assertEquals(0, host.run("render", "--help").status());
        }
    }

    static int[] compute(String body) {
        ShaderText source = new ShaderText(Language.GLSL, "#version 450\n" + body, "test.comp");
        return ShaderCompiler.compile(source, SourceStage.COMPUTE, "main", TargetEnvironment.named("vulkan1.1"));
    }

    private static long pipeline(LogicalDevice device, int[] module) {
        return Pipelines.compute(
                device,
                ShaderStage.plain(device, SourceStage.COMPUTE, module),
                new DescriptorSets(device, List.of(), 0));
    }

    private static void assertRefused(LogicalDevice device, int result, Runnable call) {
        String message = assertThrows(Failure.class, call::run).getMessage();
        assertTrue(message.endsWith(VulkanResults.name(result)), message);
        long working = pipeline(device, compute(EMPTY));
        device.run(commands -> {
            vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, working);
            vkCmdDispatch(commands, 1, 1, 1);
        });
    }

    static void aTruncatedModuleIsRefused(LogicalDevice device) {
        int[] whole = compute(EMPTY);
        assertRefused(device, MALFORMED, () -> pipeline(device, Arrays.copyOf(whole, whole.length - 3)));
    }

    static void aWrongMagicNumberIsRefused(LogicalDevice device) {
        int[] module = compute(EMPTY);
        module[0]++;
        assertRefused(device, MALFORMED, () -> pipeline(device, module));
    }

    static void anInstructionOfNoWordsIsRefused(LogicalDevice device) {
        int[] module = compute(EMPTY);
        module[5] &= 0xffff;
        assertRefused(device, MALFORMED, () -> pipeline(device, module));
    }

    static void anUnsupportedCapabilityIsRefused(LogicalDevice device) {
        int[] module = compute(EMPTY);
        module[6] = org.lwjgl.util.spvc.Spv.SpvCapabilityUntypedPointersKHR;
        assertRefused(device, VK_ERROR_FEATURE_NOT_PRESENT, () -> pipeline(device, module));
    }

    static void aHugeAllocationIsRefused(LogicalDevice device) {
        var info = VkMemoryAllocateInfo.create().sType$Default().allocationSize(1L << 50);
        assertRefused(
                device,
                VK_ERROR_OUT_OF_DEVICE_MEMORY,
                () -> device.create(VK10::vkAllocateMemory, info, VK10::vkFreeMemory));
    }

    static void createABufferWithAnUnknownStructure(LogicalDevice device) {
        try (MemoryStack stack = stackPush()) {
            var info = VkBufferCreateInfo.calloc(stack)
                    .sType$Default()
                    .pNext(VkBaseInStructure.calloc(stack).sType(1_999_999_000).address())
                    .size(100)
                    .usage(VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
            VkMemoryRequirements requirements = VkMemoryRequirements.calloc(stack);
            vkGetBufferMemoryRequirements(
                    device.handle(), device.create(VK10::vkCreateBuffer, info, VK10::vkDestroyBuffer), requirements);
            assertTrue(requirements.size() >= 100);
        }
    }
}
