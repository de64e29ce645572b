package org.bromo.pipeline.spirv;

import static org.lwjgl.util.spvc.Spv.SpvOpSwitch;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bromo.pipeline.spirv.FlowGraph.Node;
import org.jspecify.annotations.Nullable;

/**
 * The cases of a switch that fall through into one another. SPIR-V's "Rules for Structured Control-flow Constructs" let
 * each case fall into at most one other, and be fallen into by at most one, so they form chains.
 */
final class FallThrough {
    static final FallThrough NONE = new FallThrough();

    private final Map<Node, Node> into = new HashMap<>();
    private final Set<Node> fallenInto = new HashSet<>();

    private FallThrough() {}

    /**
     * Finds the chains under a header. A block that is not a switch has none, and neither has a switch that breaks
     * those rules.
     */
    static FallThrough of(Node header) {
        if (header.block.terminator().opcode != SpvOpSwitch) {
            return NONE;
        }
        FallThrough found = new FallThrough();
        Set<Node> cases = new HashSet<>(header.successors);
        for (Node target : header.followers) {
            if (target.isNamed || !cases.contains(target)) {
                continue;
            }
            Node source = onlySource(header, target);
            if (source == null || source.isNamed || !cases.contains(source) || found.into.put(source, target) != null) {
                return NONE;
            }
            found.fallenInto.add(target);
        }
        return found;
    }

    /** The first block of the one construct under the header that branches to a case, if there is only one. */
    private static @Nullable Node onlySource(Node header, Node target) {
        Node only = null;
        for (Node predecessor : target.predecessors) {
            if (predecessor != header) {
                Node source = predecessor;
                while (source != null && source.dominator != header) {
                    source = source.dominator;
                }
                if (source == null || (only != null && only != source)) {
                    return null;
                }
                only = source;
            }
        }
        return only;
    }

    boolean isFallenInto(Node target) {
        return fallenInto.contains(target);
    }

    /** Returns a case and those that it falls into, in order. */
    List<Node> chainFrom(Node first) {
        List<Node> chain = new ArrayList<>();
        for (Node next = first; next != null; next = into.get(next)) {
            chain.add(next);
        }
        return chain;
    }
}
