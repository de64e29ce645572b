package org.bromo.pipeline.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.bromo.pipeline.spirv.FlowGraph.Node;
import org.bromo.pipeline.spirv.FlowStep.Kind;

/**
 * Turns a function's control-flow graph into a list of nested {@link FlowStep}s. A block with one way in stands where
 * that branch is. A join stands after the code of its dominator, and is reached by falling off the end of that code or
 * by an exit. Breaks, continues and returns all follow from this one rule. Only cases that fall through depart from it,
 * since it would nest each of them one level deeper.
 *
 * <pre>{@code
 * before:                             after:
 * %1: OpSelectionMerge %3 None        CODE %1
 *     OpBranchConditional %c %2 %3    IF to %2
 * %2: OpBranch %3                       CODE %2
 * %3: OpReturn                        ELSE
 *                                     END_IF
 *                                     CODE %3
 * }</pre>
 */
final class Structurizer {
    /** The label that stands for no block, where the end of some code leads nowhere. */
    private static final int NOWHERE = -1;

    /** Code still to be laid out, with the label that its end leads to. */
    private record Pending(Node node, int next) {}

    /** The steps and the pending code, in order. */
    private final Deque<Object> work = new ArrayDeque<>();

    private final List<Object> expansion = new ArrayList<>();
    private final BitSet exited = new BitSet();

    private Structurizer() {}

    static Function function(
            Instruction definition, List<Instruction> parameters, List<BasicBlock> blocks, Definitions definitions) {
        List<FlowStep> all =
                new Structurizer().layOut(FlowGraph.of(blocks, definitions).getFirst());
        List<BasicBlock> reached = new ArrayList<>();
        for (FlowStep step : all) {
            if (step.kind() == Kind.CODE) {
                reached.add(step.block());
            }
        }
        return new Function(definition, List.copyOf(parameters), List.copyOf(reached), all, nesting(all));
    }

    private List<FlowStep> layOut(Node entry) {
        work.add(FlowStep.of(Kind.BEGIN, entry.block, FlowStep.FUNCTION_END));
        work.add(new Pending(entry, FlowStep.FUNCTION_END));
        work.add(FlowStep.of(Kind.END, entry.block, FlowStep.FUNCTION_END));
        List<FlowStep> steps = new ArrayList<>();
        while (!work.isEmpty()) {
            Object item = work.pop();
            if (item instanceof Pending pending) {
                expand(pending.node, pending.next);
                while (!expansion.isEmpty()) {
                    work.push(expansion.removeLast());
                }
            } else {
                steps.add((FlowStep) item);
            }
        }
        List<FlowStep> needed = new ArrayList<>();
        for (FlowStep step : steps) {
            if ((step.kind() != Kind.BEGIN && step.kind() != Kind.END) || exited.get(step.target())) {
                needed.add(step);
            }
        }
        return List.copyOf(needed);
    }

    private void expand(Node node, int next) {
        if (!node.isLoop()) {
            region(node, node.followers, next);
            return;
        }
        int header = node.block.label;
        int inside = node.afterLoop == null ? -1 : node.followers.indexOf(node.afterLoop);
        List<Node> after = inside < 0 ? List.of() : node.followers.subList(inside, node.followers.size());
        begin(after);
        add(Kind.LOOP, node, header);
        add(Kind.BEGIN, node, header);
        region(node, inside < 0 ? node.followers : node.followers.subList(0, inside), header);
        add(Kind.END, node, header);
        add(Kind.END_LOOP, node, header);
        end(after, next);
    }

    private void region(Node node, List<Node> joins, int next) {
        FallThrough fallThrough = FallThrough.of(node);
        List<Node> followers = new ArrayList<>();
        for (Node join : joins) {
            if (!fallThrough.isFallenInto(join)) {
                followers.add(join);
            }
        }
        begin(followers);
        add(Kind.CODE, node, node.block.label);
        branch(node, fallThrough, followers.isEmpty() ? next : followers.getFirst().block.label);
        end(followers, next);
    }

    private void begin(List<Node> followers) {
        for (Node follower : followers.reversed()) {
            add(Kind.BEGIN, follower, follower.block.label);
        }
    }

    private void end(List<Node> followers, int next) {
        for (int i = 0; i < followers.size(); i++) {
            Node follower = followers.get(i);
            add(Kind.END, follower, follower.block.label);
            expansion.add(new Pending(follower, i + 1 < followers.size() ? followers.get(i + 1).block.label : next));
        }
    }

    private void branch(Node node, FallThrough fallThrough, int next) {
        int opcode = node.block.terminator().opcode;
        List<Node> successors = node.successors;
        if (successors.size() == 1) {
            edge(node, successors.getFirst(), next);
        } else if (opcode == SpvOpBranchConditional) {
            conditional(node, successors.get(0), successors.get(1), next);
        } else if (opcode == SpvOpSwitch) {
            cases(node, fallThrough, next);
        } else if (!Grammar.endsInvocation(opcode)) {
            // No invocation may reach OpUnreachable, but one that does returns from the function.
            jump(node, FlowStep.FUNCTION_END, next);
        }
    }

    /**
     * Lays out a switch. Each chain of cases but the default's ends in an exit, so the default's comes last and takes
     * all invocations that are left.
     */
    private void cases(Node header, FallThrough fallThrough, int next) {
        List<Node> last = List.of();
        for (Node first : header.successors) {
            List<Node> chain = fallThrough.isFallenInto(first) ? List.of() : fallThrough.chainFrom(first);
            if (chain.contains(header.successors.getFirst())) {
                last = chain;
            } else if (!chain.isEmpty()) {
                chain(header, chain, false, NOWHERE);
            }
        }
        chain(header, last, true, next);
    }

    /** Lays out cases one after another. Each is entered by its own invocations and by what is left of the one before. */
    private void chain(Node header, List<Node> chain, boolean takesAll, int next) {
        for (int i = 0; i < chain.size(); i++) {
            Node target = chain.get(i);
            boolean last = i + 1 == chain.size();
            if (i > 0 && target.block.phis > 0) {
                beginCase(header, target, FlowStep.NO_CASE);
                add(Kind.EDGE, target, header.block.label);
                add(Kind.END_IF, header, NOWHERE);
            }
            if (!(last && takesAll)) {
                beginCase(header, target, i == 0 ? FlowStep.NO_CASE : chain.get(i - 1).block.label);
            }
            List<Node> following = last ? List.of() : chain.subList(i + 1, i + 2);
            int end = last ? next : following.getFirst().block.label;
            begin(following);
            if (i == 0) {
                edge(header, target, end);
            } else {
                expansion.add(new Pending(target, end));
            }
            if (!last) {
                add(Kind.END, following.getFirst(), end);
            }
            if (!(last && takesAll)) {
                add(Kind.END_IF, header, NOWHERE);
            }
        }
    }

    private void beginCase(Node header, Node target, int fallsFrom) {
        List<Integer> literals = Objects.requireNonNull(header.cases.get(target));
        if (target == header.successors.getFirst()) {
            literals = new ArrayList<>();
            for (Node other : header.successors.subList(1, header.successors.size())) {
                literals.addAll(Objects.requireNonNull(header.cases.get(other)));
            }
        }
        expansion.add(new FlowStep(Kind.IF, header.block, target.block.label, literals, fallsFrom));
    }

    /**
     * Lays out a conditional branch. One that leaves becomes a test and an exit, so that a series of them nests no
     * deeper.
     */
    private void conditional(Node node, Node ifTrue, Node ifFalse, int next) {
        Node leaving = leaves(node, ifTrue, next) ? ifTrue : leaves(node, ifFalse, next) ? ifFalse : null;
        add(Kind.IF, node, (leaving == null ? ifTrue : leaving).block.label);
        if (leaving != null) {
            leave(node, leaving);
            edge(node, leaving == ifTrue ? ifFalse : ifTrue, next);
        } else {
            edge(node, ifTrue, next);
            add(Kind.ELSE, node, ifFalse.block.label);
            edge(node, ifFalse, next);
            add(Kind.END_IF, node, NOWHERE);
        }
    }

    private void leave(Node node, Node target) {
        edge(node, target, NOWHERE);
        add(Kind.END_IF, node, NOWHERE);
    }

    private static boolean leaves(Node from, Node to, int next) {
        return standsElsewhere(from, to) && to.block.label != next;
    }

    private static boolean standsElsewhere(Node from, Node to) {
        return to.isJoin || to.order <= from.order;
    }

    private void edge(Node from, Node to, int next) {
        if (to.block.phis > 0) {
            add(Kind.EDGE, to, from.block.label);
        }
        if (standsElsewhere(from, to)) {
            jump(from, to.block.label, next);
        } else {
            expansion.add(new Pending(to, next));
        }
    }

    private void jump(Node from, int target, int next) {
        if (target != next) {
            exited.set(target);
            add(Kind.EXIT, from, target);
        }
    }

    private void add(Kind kind, Node node, int target) {
        expansion.add(FlowStep.of(kind, node.block, target));
    }

    /** Returns the deepest nesting, and checks that each exit leads out of a construct that is open. */
    private static int nesting(List<FlowStep> steps) {
        BitSet open = new BitSet();
        int depth = 0;
        int deepest = 0;
        for (FlowStep step : steps) {
            Kind kind = step.kind();
            if (kind == Kind.BEGIN || kind == Kind.END) {
                open.set(step.target(), kind == Kind.BEGIN);
            } else if (kind == Kind.EXIT && !open.get(step.target())) {
                throw step.block().terminator().malformed("the branch to %" + step.target() + " is not structured");
            }
            depth += kind.begins() ? 1 : kind.ends() ? -1 : 0;
            deepest = Math.max(deepest, depth);
        }
        return deepest;
    }
}
