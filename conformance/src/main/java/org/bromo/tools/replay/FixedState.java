package org.bromo.tools.replay;

import static org.lwjgl.vulkan.VK10.*;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.bromo.tools.replay.Schema.Layout;
import org.bromo.tools.replay.Schema.Member;

/**
 * Gathers a draw's fixed-function state in one {@link Structure}, from its pipeline and from the calls that set what the
 * pipeline leaves dynamic. Vulkan mostly gives such a call's parameter the name of the member that it replaces.
 */
final class FixedState {
    /** The member of each blend attachment that an array in a call sets. */
    private static final Map<String, String> PER_ATTACHMENT =
            Map.of("pColorBlendEnables", "blendEnable", "pColorWriteMasks", "colorWriteMask");

    private final Map<String, Member> members = new LinkedHashMap<>();
    private final Map<String, Object> values = new HashMap<>();
    private final Structure state = new Structure(new Layout("state", 0, "-", members), values);

    private FixedState() {}

    /** Without the parts of a pipeline, the shaders are objects and all state is dynamic. */
    static Structure of(List<Structure> parts, List<Structure> calls) {
        FixedState all = new FixedState();
        Set<String> dynamic = new HashSet<>();
        for (Structure part : parts) {
            for (int state : part.get("pDynamicState").integers("pDynamicStates")) {
                dynamic.add(key(Schema.constant("VkDynamicState", state)));
            }
            part.layout.members().keySet().stream()
                    .filter(name -> name.endsWith("State") && !name.equals("pDynamicState"))
                    .flatMap(name -> part.list(name).stream())
                    .forEach(group -> {
                        all.take(group);
                        group.chain().forEach(all::take);
                    });
        }
        for (Structure call : calls) {
            if (call.name().startsWith("vkCmdSet")
                    && (parts.isEmpty() || dynamic.contains(key(call.name().substring("vkCmdSet".length()))))) {
                all.follow(call);
            }
        }
        return all.state;
    }

    /** Gives a dynamic state and the command that sets it the same name. */
    private static String key(String name) {
        return name.toUpperCase(Locale.ROOT).replaceAll("_|2|EXT$|KHR$", "");
    }

    private void take(Structure source) {
        for (Member member : source.layout.members().values()) {
            Object value = source.value(member.name());
            if (value != null && !member.name().matches("flags|commandBuffer|first.*|sType|pNext")) {
                set(member.name().replace("primitiveTopology", "topology"), member, value);
            }
        }
    }

    private void set(String name, Member like, Object value) {
        members.putIfAbsent(name, new Member(name, 0, like.form(), like.type(), like.bytes(), like.count()));
        values.put(name, value);
    }

    private void set(String owner, String name, Object value) {
        set(name, Objects.requireNonNull(Schema.layout(owner).members().get(name)), value);
    }

    private void follow(Structure call) {
        if (call.declares("faceMask")) {
            setStencil(call, "front", VK_STENCIL_FACE_FRONT_BIT);
            setStencil(call, "back", VK_STENCIL_FACE_BACK_BIT);
        } else if (call.declares("firstAttachment")) {
            setBlending(call);
        } else if (call.declares("firstViewport") || call.declares("firstScissor")) {
            String name = call.declares("pViewports") ? "pViewports" : "pScissors";
            List<Structure> all = new ArrayList<>(state.list(name));
            int index = call.integer("firstViewport") + call.integer("firstScissor");
            for (Structure each : call.list(name)) {
                put(all, index++, each, _ -> each);
            }
            set(call.name(), name, all);
        } else {
            take(call.declares("pDepthBiasInfo") ? call.get("pDepthBiasInfo") : call);
        }
    }

    private static void put(List<Structure> list, int index, Structure blank, UnaryOperator<Structure> change) {
        while (list.size() <= index) {
            list.add(blank);
        }
        list.set(index, change.apply(list.get(index)));
    }

    private static Structure overlay(Structure base, Structure changes) {
        for (String name : changes.layout.members().keySet()) {
            base = base.declares(name) ? base.with(name, changes.value(name)) : base;
        }
        return base;
    }

    private void setStencil(Structure call, String face, int bit) {
        if ((call.integer("faceMask") & bit) != 0) {
            set(
                    "VkPipelineDepthStencilStateCreateInfo",
                    face,
                    overlay(state.get(face).as("VkStencilOpState"), call));
        }
    }

    private void setBlending(Structure call) {
        Structure blank = Structure.of("VkPipelineColorBlendAttachmentState");
        List<Structure> all = new ArrayList<>(state.list("pAttachments"));
        for (int i = 0; i < call.integer("attachmentCount"); i++) {
            int index = i;
            put(all, call.integer("firstAttachment") + i, blank, old -> {
                for (Map.Entry<String, String> array : PER_ATTACHMENT.entrySet()) {
                    if (call.declares(array.getKey())) {
                        return old.with(array.getValue(), call.integers(array.getKey())[index]);
                    }
                }
                List<Structure> equations = call.list("pColorBlendEquations");
                return equations.isEmpty() ? old : overlay(old, equations.get(index));
            });
        }
        set("VkPipelineColorBlendStateCreateInfo", "pAttachments", all);
    }
}
