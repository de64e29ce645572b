package org.bromo.pipeline.ir;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The IR of one routine, which is a shader or a fixed-function step. Passes change it in place. */
public final class Program {
    private static final Value[] NONE = {};

    public final String name;
    public List<Node> body = new ArrayList<>();

    /** How the lanes belong together, or null unless the program is a shader whose lanes could wait for one another. */
    public @Nullable LaneGroups laneGroups;

    /** The ports that hold the same in a series of batches, such as those of one dispatch. */
    public List<Port> steadyPorts = List.of();

    private final Map<Expression, Value> leaves = new HashMap<>();
    private int values;

    Program(String name) {
        this.name = name;
    }

    /** The number of values that have been made. Every value's id is below it. */
    public int valueCount() {
        return values;
    }

    /** Makes an instruction that stands in no region yet. */
    public Value create(
            Op op, Type type, long immediate, @Nullable Object detail, @Nullable SourceLine line, Value... operands) {
        Value value = new Value(values++, op, type, immediate, detail, line, operands);
        value.varying = value.dependsOnLane();
        return value;
    }

    public Value constant(Type type, long bits) {
        return leaf(Op.CONSTANT, type, type.isWide() ? bits : (int) bits, null);
    }

    /** The mask of the lanes that exist. */
    public Value active() {
        return leaf(Op.INPUT, Type.BOOL, 0, Port.ACTIVE);
    }

    public Value firstBatch() {
        return leaf(Op.INPUT, Type.BOOL, 0, Port.FIRST_BATCH);
    }

    Value leaf(Op op, Type type, long immediate, @Nullable Port port) {
        Expression key = new Expression(op, type, immediate, port, NONE);
        Value leaf = leaves.get(key);
        if (leaf == null) {
            leaf = create(op, type, immediate, port, null, NONE);
            leaf.validInInactiveLanes = true;
            leaves.put(key, leaf);
        }
        return leaf;
    }

    /** All instructions and phis, in order. */
    public List<Value> instructions() {
        return instructions(body);
    }

    public static List<Value> instructions(List<Node> region) {
        List<Value> all = new ArrayList<>();
        collect(region, all);
        return all;
    }

    private static void collect(List<Node> region, List<Value> all) {
        for (Node node : region) {
            if (node instanceof Value value) {
                all.add(value);
            } else if (node instanceof Guard guard) {
                collect(guard.body, all);
            } else if (node instanceof Loop loop) {
                all.addAll(loop.phis);
                collect(loop.body, all);
            }
        }
    }

    @Override
    public String toString() {
        return Printer.print(this);
    }

    /** The ports that the program reads. */
    public List<Port> inputs() {
        Set<Port> ports = new LinkedHashSet<>();
        collectInputs(body, ports);
        return List.copyOf(ports);
    }

    private static void collectInputs(List<? extends Node> region, Set<Port> ports) {
        for (Node node : region) {
            if (node instanceof Value value) {
                for (int i = 0; i < value.arity(); i++) {
                    collectInput(value.operand(i), ports);
                }
            } else if (node instanceof Guard guard) {
                collectInput(guard.mask.current(), ports);
                collectInputs(guard.body, ports);
            } else if (node instanceof Loop loop) {
                collectInput(loop.mask.current(), ports);
                collectInputs(loop.phis, ports);
                collectInputs(loop.body, ports);
            }
        }
    }

    private static void collectInput(Value value, Set<Port> ports) {
        if (value.op == Op.INPUT) {
            ports.add(value.port());
        }
    }
}
