package org.bromo.device.pipelines;

import static org.lwjgl.vulkan.KHRRayTracingPipeline.*;
import static org.lwjgl.vulkan.VK10.*;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.bromo.device.descriptors.PipelineLayout;
import org.bromo.device.handles.Handles;
import org.bromo.device.handles.VulkanException;
import org.bromo.device.structs.VkPipelineLibraryCreateInfoKHR;
import org.bromo.device.structs.VkRayTracingPipelineCreateInfoKHR;
import org.bromo.device.structs.VkRayTracingShaderGroupCreateInfoKHR;
import org.bromo.pipeline.abi.RayPorts;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.rays.Ray;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.rays.RayShaders;

/**
 * A ray tracing pipeline, or a library of one (Vulkan, "Ray Tracing Pipelines"). Stages are compiled alone, so linking only
 * lists the libraries' groups after the pipeline's own. A group's handle follows from the code of its shaders, so it is the
 * same in a library, in each pipeline that links that, and in a replay.
 */
public final class RayTracingPipeline extends Pipeline {
    private final List<List<Member>> groups = new ArrayList<>();
    private final RayShaders shaders;

    /** A shader of a group, with the ID that stands for it in a handle. */
    private record Member(long id, Shader shader) {}

    public RayTracingPipeline(VkRayTracingPipelineCreateInfoKHR info, ShaderSource source) {
        List<Member> stages = new ArrayList<>();
        for (int i = 0; i < info.stageCount(); i++) {
            ShaderCode code = ShaderCode.of(info.pStages(i));
            if (!code.stage().isRayTracing()) {
                throw new VulkanException(VK_ERROR_UNKNOWN, "a ray tracing pipeline has no " + code.stage() + " stage");
            }
            PipelineLayout layout = Handles.get(info.layout(), PipelineLayout.class);
            stages.add(new Member(code.id(), source.shader(code, info.pStages(i), layout)));
        }
        for (int i = 0; i < info.groupCount(); i++) {
            groups.add(group(info.pGroups(i), stages));
        }
        VkPipelineLibraryCreateInfoKHR linked = info.pLibraryInfo();
        for (int i = 0; !linked.isNull() && i < linked.libraryCount(); i++) {
            groups.addAll(Handles.get(linked.pLibraries(i), RayTracingPipeline.class).groups);
        }
        Map<Long, Shader> byId = new LinkedHashMap<>();
        for (List<Member> group : groups) {
            for (Member member : group) {
                byId.putIfAbsent(member.id, member.shader);
            }
        }
        int skipped = (source.has(VK_PIPELINE_CREATE_RAY_TRACING_SKIP_TRIANGLES_BIT_KHR) ? Ray.SKIP_TRIANGLES : 0)
                | (source.has(VK_PIPELINE_CREATE_RAY_TRACING_SKIP_AABBS_BIT_KHR) ? Ray.SKIP_BOXES : 0);
        shaders = new RayShaders(byId, info.maxPipelineRayRecursionDepth(), skipped);
    }

    /** The members that a group's type does not use are ignored, since programs leave zeros in them. */
    private static List<Member> group(VkRayTracingShaderGroupCreateInfoKHR info, List<Member> stages) {
        boolean procedural = info.type() == VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR;
        int[] indices = info.type() == VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR
                ? new int[] {info.generalShader()}
                : new int[] {
                    info.closestHitShader(),
                    info.anyHitShader(),
                    procedural ? info.intersectionShader() : VK_SHADER_UNUSED_KHR
                };
        List<Member> members = new ArrayList<>();
        for (int index : indices) {
            if (index == VK_SHADER_UNUSED_KHR) {
                continue;
            }
            if (index < 0 || index >= stages.size()) {
                throw new VulkanException(
                        VK_ERROR_UNKNOWN,
                        "a group names stage " + Integer.toUnsignedString(index) + ", and the pipeline has "
                                + stages.size());
            }
            members.add(stages.get(index));
        }
        return members;
    }

    /** Binding tables are known only by their addresses. */
    @Override
    public boolean followsDeviceAddresses() {
        return true;
    }

    public RayShaders shaders() {
        return shaders;
    }

    /** Writes the handles of some groups side by side, to memory with room for so many bytes. */
    public void writeHandles(int first, int count, long address, long bytes) {
        long needed = Integer.toUnsignedLong(count) * RayPorts.HANDLE_BYTES;
        if (Long.compareUnsigned(bytes, needed) < 0) {
            throw new VulkanException(
                    VK_ERROR_UNKNOWN, "the handles need " + needed + " bytes, but dataSize is " + bytes);
        }
        Native.fill(address, needed, (byte) 0);
        for (long i = 0; i * RayPorts.HANDLE_BYTES < needed; i++) {
            for (Member member : groupAt(Integer.toUnsignedLong(first) + i)) {
                long place = i * RayPorts.HANDLE_BYTES + RayShaders.placeInHandle(member.shader.stage());
                Native.putLong(address + place, member.id);
            }
        }
    }

    /** Returns the bytes that an invocation of a group's {@code VkShaderGroupShaderKHR} takes on the call stack. */
    public long stackBytes(int group, int groupShader) {
        for (Member member : groupAt(Integer.toUnsignedLong(group))) {
            if (groupShader(member.shader.stage()) == groupShader) {
                return member.shader.rayTracing().frameBytes;
            }
        }
        return 0;
    }

    private static int groupShader(Stage stage) {
        return switch (stage) {
            case CLOSEST_HIT -> VK_SHADER_GROUP_SHADER_CLOSEST_HIT_KHR;
            case ANY_HIT -> VK_SHADER_GROUP_SHADER_ANY_HIT_KHR;
            case INTERSECTION -> VK_SHADER_GROUP_SHADER_INTERSECTION_KHR;
            default -> VK_SHADER_GROUP_SHADER_GENERAL_KHR;
        };
    }

    private List<Member> groupAt(long index) {
        if (index >= groups.size()) {
            throw new VulkanException(
                    VK_ERROR_UNKNOWN, "there is no group " + index + " in a pipeline with " + groups.size());
        }
        return groups.get((int) index);
    }
}
