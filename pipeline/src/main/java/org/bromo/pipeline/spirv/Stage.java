package org.bromo.pipeline.spirv;

import java.util.Locale;

/** A shader stage. The order is that of SPIR-V's execution models and of Vulkan's stage bits. */
public enum Stage {
    VERTEX,
    TESSELLATION_CONTROL,
    TESSELLATION_EVALUATION,
    GEOMETRY,
    FRAGMENT,
    COMPUTE;

    /** The stage of a {@code VkShaderStageFlagBits}. */
    public static Stage ofVulkanBit(int bit) {
        return ofExecutionModel(Integer.numberOfTrailingZeros(bit));
    }

    static Stage ofExecutionModel(int model) {
        Stage[] all = values();
        if (model < 0 || model >= all.length) {
            throw SpirvException.unsupported("execution model " + Integer.toUnsignedString(model));
        }
        return all[model];
    }

    /** As a message words it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
