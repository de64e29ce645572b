package org.bromo.tools.amber;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.bromo.tools.amber.ScriptPipeline.Attached;
import org.bromo.tools.client.RayPipeline;
import org.lwjgl.vulkan.KHRPipelineLibrary;

/** What only a ray tracing pipeline has: any number of shaders of each stage, their groups, its tables and its libraries. */
public final class ScriptRays {
    /** A SHADER_GROUP, with the names of its shaders. */
    record Group(String name, List<String> shaders) {}

    final Map<String, Attached> shaders = new LinkedHashMap<>();
    final Names<Group> groups = new Names<>("shader group");

    /** Each table lists groups of the pipeline or of its libraries. */
    final Names<List<Group>> tables = new Names<>("shader binding table");

    final List<ScriptPipeline> libraries = new ArrayList<>();
    int flags;
    int recursionDepth = 1;
    int payloadBytes;
    int attributeBytes;

    /** The groups of the libraries, in the order in which Vulkan numbers them after the pipeline's own. */
    final List<Group> linked = new ArrayList<>();

    ScriptRays copy() {
        ScriptRays copy = new ScriptRays();
        copy.shaders.putAll(shaders);
        copy.groups.addAll(groups);
        copy.tables.addAll(tables);
        copy.libraries.addAll(libraries);
        copy.linked.addAll(linked);
        copy.flags = flags;
        copy.recursionDepth = recursionDepth;
        copy.payloadBytes = payloadBytes;
        copy.attributeBytes = attributeBytes;
        return copy;
    }

    List<Group> allGroups() {
        List<Group> all = new ArrayList<>(groups.all());
        all.addAll(linked);
        return all;
    }

    /** Returns each of the pipeline's own groups as the places of its shaders in {@link ScriptPipeline#attached}. */
    public List<List<Integer>> groupMembers() {
        List<String> order = List.copyOf(shaders.keySet());
        return groups.all().stream()
                .map(group -> group.shaders.stream().map(order::indexOf).toList())
                .toList();
    }

    /** Returns the numbers of the groups in a table. */
    public List<Integer> table(String name) {
        List<Group> all = allGroups();
        return tables.get(name).stream().map(all::indexOf).toList();
    }

    public List<ScriptPipeline> libraries() {
        return libraries;
    }

    public boolean isLibrary() {
        return (flags & KHRPipelineLibrary.VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) != 0;
    }

    public RayPipeline.Options options() {
        return new RayPipeline.Options(flags, recursionDepth, payloadBytes, attributeBytes);
    }
}
