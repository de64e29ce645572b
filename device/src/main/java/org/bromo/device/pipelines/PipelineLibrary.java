package org.bromo.device.pipelines;

import static org.lwjgl.vulkan.VK10.VK_ERROR_FEATURE_NOT_PRESENT;

import org.bromo.device.capabilities.DeviceLimits;
import org.bromo.device.descriptors.PipelineLayout;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.structs.VkGraphicsPipelineCreateInfo;
import org.bromo.device.structs.VkGraphicsPipelineLibraryCreateInfoEXT;
import org.bromo.device.structs.VkPipelineLibraryCreateInfoKHR;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.state.BoundShaders;

/**
 * The shaders and the state of some {@link Subset}s of a graphics pipeline (Vulkan, "Pipeline Libraries"). Every
 * description is read into one, and a {@link GraphicsPipeline} is made from that. Stages are compiled alone, so linking
 * only copies, and has nothing to optimise.
 */
public final class PipelineLibrary extends Pipeline {
    private int subsets;
    private BoundShaders shaders = BoundShaders.NONE;
    private StateWords words = new StateWords();
    private long dynamic;

    /** Links the libraries that the description names, and adds the subsets that it gives itself. */
    public PipelineLibrary(VkGraphicsPipelineCreateInfo info, ShaderSource source) {
        VkPipelineLibraryCreateInfoKHR linked = VkPipelineLibraryCreateInfoKHR.find(info);
        for (int i = 0; linked != null && i < linked.libraryCount(); i++) {
            PipelineLibrary library = Handles.get(linked.pLibraries(i), PipelineLibrary.class);
            addState(library.subsets, library.words, library.dynamic);
            for (Shader shader : library.shaders) {
                shaders = shaders.with(shader.stage(), shader);
            }
        }
        VkGraphicsPipelineLibraryCreateInfoEXT named = VkGraphicsPipelineLibraryCreateInfoEXT.find(info);
        boolean isPartial = source.makesLibrary() || (linked != null && linked.libraryCount() > 0);
        int own = named != null ? named.flags() : isPartial ? 0 : Subset.EVERY;
        if (own != 0) {
            readShaders(info, own, source);
            // Vulkan ignores the vertex input of a pipeline with a mesh shader, so its pointers may be wild.
            own &= shaders.has(Stage.MESH) ? ~Subset.VERTEX_INPUT : Subset.EVERY;
            StaticState state = new StaticState(info, own, StaticState.discards(words, dynamic));
            Shader vertex = (own & Subset.PRE_RASTERIZATION) == 0 ? null : shaders.get(Stage.VERTEX);
            state.words().set(State.ROBUST_INPUT, source.hasRobustInput(vertex));
            addState(own, state.words(), state.dynamic());
        }
    }

    private void addState(int added, StateWords addedWords, long addedDynamic) {
        long states = Subset.states(added);
        subsets |= added;
        words = new StateWords(words, addedWords, states);
        dynamic = (dynamic & ~states) | (addedDynamic & states);
    }

    private void readShaders(VkGraphicsPipelineCreateInfo info, int own, ShaderSource source) {
        boolean hasShaders = (own & (Subset.PRE_RASTERIZATION | Subset.FRAGMENT_SHADER)) != 0;
        for (int i = 0; hasShaders && i < info.stageCount(); i++) {
            int bit = info.pStages(i).stage();
            if (Integer.bitCount(bit) != 1 || (bit & DeviceLimits.GRAPHICS_STAGES) == 0) {
                throw new VulkanException(
                        VK_ERROR_FEATURE_NOT_PRESENT, "Bromo does not draw with stage 0x" + Integer.toHexString(bit));
            }
            Stage stage = Stage.ofVulkanBit(bit);
            if ((own & Subset.of(stage)) != 0) {
                PipelineLayout layout = Handles.get(info.layout(), PipelineLayout.class);
                shaders = shaders.with(stage, source.shader(info.pStages(i), layout));
            }
        }
    }

    @Override
    public boolean followsDeviceAddresses() {
        for (Shader shader : shaders) {
            if (shader.bindingUsage().readsAllocations()) {
                return true;
            }
        }
        return false;
    }

    BoundShaders shaders() {
        return shaders;
    }

    StateWords words() {
        return words;
    }

    /** The set of {@link State}s that the command buffer sets. */
    long dynamic() {
        return dynamic;
    }
}
