package org.bromo.pipeline.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A function's blocks and their structural dominators: a header counts as a predecessor of its merge block and its
 * continue target, so invocations come together where the module says, which may be later than they could.
 */
final class FlowGraph {
    /** A block in the graph. */
    static final class Node {
        final BasicBlock block;

        /** The blocks that its terminator leads to, each listed once. The default of a switch is the first. */
        final List<Node> successors = new ArrayList<>(2);

        /** For a switch, the words of the literals that lead to each successor. */
        Map<Node, List<Integer>> cases = Map.of();

        /** The joins that it dominates immediately, in order. */
        final List<Node> followers = new ArrayList<>(0);

        /** The blocks before it that branch to it. */
        final List<Node> predecessors = new ArrayList<>(2);

        @Nullable
        Node dominator;

        /** Whether a header names it as its merge block or its continue target. */
        boolean isNamed;

        /** A loop's merge block. */
        @Nullable
        Node afterLoop;

        /** Whether a header names it, or several blocks before it branch to it. */
        boolean isJoin;

        boolean isReached;
        int order;

        private final List<Node> unexplored = new ArrayList<>(4);
        private boolean isVisited;

        Node(BasicBlock block) {
            this.block = block;
        }

        boolean isLoop() {
            return block.merge != null && block.merge.opcode == SpvOpLoopMerge;
        }
    }

    private final Definitions definitions;
    private final Map<Integer, Node> nodes = new HashMap<>();

    private FlowGraph(Definitions definitions) {
        this.definitions = definitions;
    }

    /** Returns the nodes that the first block reaches, in reverse postorder. */
    static List<Node> of(List<BasicBlock> blocks, Definitions definitions) {
        FlowGraph graph = new FlowGraph(definitions);
        for (BasicBlock block : blocks) {
            graph.nodes.put(block.label, new Node(block));
        }
        List<Node> ordered = graph.order(graph.node(blocks.getFirst().label));
        ordered.getFirst().isReached = true;
        List<Node> reached = new ArrayList<>();
        for (Node node : ordered) {
            if (node.isReached) {
                reached.add(node);
                graph.dominate(node);
            }
        }
        return reached;
    }

    private Node node(int label) {
        Node node = nodes.get(label);
        if (node == null) {
            throw SpirvException.malformed("%" + Integer.toUnsignedString(label) + " is no block of this function");
        }
        return node;
    }

    private List<Node> order(Node entry) {
        List<Node> postorder = new ArrayList<>();
        Deque<Node> path = new ArrayDeque<>();
        path.push(visit(entry));
        while (!path.isEmpty()) {
            List<Node> unexplored = path.element().unexplored;
            if (unexplored.isEmpty()) {
                postorder.add(path.pop());
            } else if (unexplored.getLast().isVisited) {
                unexplored.removeLast();
            } else {
                path.push(visit(unexplored.removeLast()));
            }
        }
        for (int i = 0; i < postorder.size(); i++) {
            postorder.get(i).order = postorder.size() - i;
        }
        return postorder.reversed();
    }

    /** Links a node to its successors. A merge block is explored first, so that it comes after its whole construct. */
    private Node visit(Node node) {
        node.isVisited = true;
        Instruction merge = node.block.merge;
        try {
            link(node, node.block.terminator());
            node.unexplored.addAll(node.successors);
            if (merge != null) {
                if (node.isLoop()) {
                    node.afterLoop = node(merge.mergeBlock());
                    node.unexplored.add(node(merge.continueTarget()));
                }
                node.unexplored.add(node(merge.mergeBlock()));
            }
        } catch (SpirvException e) {
            throw node.block.terminator().locate(e);
        }
        return node;
    }

    private void link(Node node, Instruction terminator) {
        if (terminator.opcode == SpvOpBranch) {
            node.successors.add(node(terminator.word(1)));
        } else if (terminator.opcode == SpvOpBranchConditional) {
            node.successors.add(node(terminator.trueLabel()));
            if (terminator.falseLabel() != terminator.trueLabel()) {
                node.successors.add(node(terminator.falseLabel()));
            }
        } else if (terminator.opcode == SpvOpSwitch) {
            int selectorType = definitions.get(terminator.condition()).type;
            Instruction selector = definitions.get(selectorType, SpvOpTypeInt, "an integer type");
            int literalWords = selector.width() > 32 ? 2 : 1;
            Map<Node, List<Integer>> cases = new LinkedHashMap<>();
            cases.put(node(terminator.defaultLabel()), new ArrayList<>());
            for (int word = 3; word < terminator.length; word += literalWords + 1) {
                Node target = node(terminator.word(word + literalWords));
                List<Integer> literals = cases.get(target);
                if (literals == null) {
                    literals = new ArrayList<>();
                    cases.put(target, literals);
                }
                literals.add(word);
            }
            node.successors.addAll(cases.keySet());
            node.cases = cases;
        }
    }

    /**
     * Records a node as a predecessor of the blocks after it. Its own predecessors, apart from those on back edges,
     * have had their turn.
     */
    private void dominate(Node node) {
        if (node.isJoin && node.dominator != null) {
            node.dominator.followers.add(node);
        }
        for (Node successor : node.successors) {
            if (successor.order > node.order) {
                successor.isReached = true;
                successor.predecessors.add(node);
                precede(node, successor);
            }
        }
        Instruction merge = node.block.merge;
        if (merge != null) {
            for (int word = 1; word <= (node.isLoop() ? 2 : 1); word++) {
                Node named = node(merge.word(word));
                if (named.order > node.order) {
                    precede(node, named);
                    named.isJoin = true;
                    named.isNamed = true;
                }
            }
        }
    }

    private static void precede(Node from, Node to) {
        if (to.isNamed) {
            return;
        }
        Node a = to.dominator;
        Node b = from;
        to.isJoin |= a != null;
        while (a != null && b != null && a != b) {
            if (a.order > b.order) {
                a = a.dominator;
            } else {
                b = b.dominator;
            }
        }
        to.dominator = b;
    }
}
