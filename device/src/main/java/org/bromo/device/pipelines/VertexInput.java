package org.bromo.device.pipelines;

import static org.bromo.device.pipelines.State.*;
import static org.lwjgl.vulkan.VK10.*;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.capabilities.DeviceLimits;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.resources.ImageFormatSupport;
import org.bromo.device.structs.VkPipelineVertexInputDivisorStateCreateInfo;
import org.bromo.device.structs.VkPipelineVertexInputStateCreateInfo;
import org.bromo.device.structs.VkVertexInputAttributeDescription;
import org.bromo.device.structs.VkVertexInputAttributeDescription2EXT;
import org.bromo.device.structs.VkVertexInputBindingDescription;
import org.bromo.device.structs.VkVertexInputBindingDescription2EXT;
import org.bromo.device.structs.VkVertexInputBindingDivisorDescription;
import org.bromo.rasterizer.state.VertexAttribute;

/**
 * Reads vertex bindings and attributes into state words, from a pipeline's description or a command, and builds the
 * rasterizer's attributes from those words.
 */
public final class VertexInput {
    private VertexInput() {}

    static void read(StateWords words, VkPipelineVertexInputStateCreateInfo info) {
        for (int i = 0; i < info.vertexBindingDescriptionCount(); i++) {
            setBinding(words, info.pVertexBindingDescriptions(i), 1);
        }
        VkPipelineVertexInputDivisorStateCreateInfo divisors = VkPipelineVertexInputDivisorStateCreateInfo.find(info);
        for (int i = 0; divisors != null && i < divisors.vertexBindingDivisorCount(); i++) {
            VkVertexInputBindingDivisorDescription given = divisors.pVertexBindingDivisors(i);
            int binding = checked(given.binding());
            words.setElement(INPUT_RATE, binding, words.get(INPUT_RATE, binding, 0), given.divisor());
        }
        for (int i = 0; i < info.vertexAttributeDescriptionCount(); i++) {
            setAttribute(words, info.pVertexAttributeDescriptions(i));
        }
    }

    /** Reads the arguments of {@code vkCmdSetVertexInputEXT}, which replace all attributes. */
    public static void read(
            StateWords words,
            int bindingCount,
            VkVertexInputBindingDescription2EXT bindings,
            int attributeCount,
            VkVertexInputAttributeDescription2EXT attributes) {
        for (int i = 0; i < bindingCount; i++) {
            VkVertexInputBindingDescription2EXT binding = bindings.at(i);
            setBinding(words, new VkVertexInputBindingDescription(binding.afterHeader()), binding.divisor());
        }
        words.fill(ATTRIBUTE, 0);
        for (int i = 0; i < attributeCount; i++) {
            setAttribute(
                    words,
                    new VkVertexInputAttributeDescription(attributes.at(i).afterHeader()));
        }
    }

    private static void setBinding(StateWords words, VkVertexInputBindingDescription binding, int divisor) {
        words.setElement(STRIDE, checked(binding.binding()), binding.stride());
        words.setElement(INPUT_RATE, binding.binding(), binding.inputRate(), divisor);
    }

    private static void setAttribute(StateWords words, VkVertexInputAttributeDescription attribute) {
        ImageFormatSupport.require(attribute.format());
        words.setElement(
                ATTRIBUTE, attribute.location(), attribute.format(), checked(attribute.binding()), attribute.offset());
    }

    /** Returns a binding's number, or refuses the command if the number is past the limit. */
    public static int checked(int binding) {
        if (binding < 0 || binding >= DeviceLimits.VERTEX_BINDINGS) {
            throw new VulkanException(VK_ERROR_UNKNOWN, "maxVertexInputBindings is " + DeviceLimits.VERTEX_BINDINGS);
        }
        return binding;
    }

    static List<VertexAttribute> attributes(StateWords words) {
        List<VertexAttribute> attributes = new ArrayList<>();
        for (int location = 0; location < ATTRIBUTE.elements; location++) {
            int format = words.get(ATTRIBUTE, location, 0);
            if (format != VK_FORMAT_UNDEFINED) {
                int binding = words.get(ATTRIBUTE, location, 1);
                long divisor = words.get(INPUT_RATE, binding, 0) == VK_VERTEX_INPUT_RATE_INSTANCE
                        ? Integer.toUnsignedLong(words.get(INPUT_RATE, binding, 1))
                        : VertexAttribute.PER_VERTEX;
                attributes.add(new VertexAttribute(
                        location,
                        ImageFormatSupport.require(format),
                        binding,
                        words.get(ATTRIBUTE, location, 2),
                        divisor));
            }
        }
        return attributes;
    }
}
