package org.bromo.pipeline.ir;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * If-conversion: turns structured control flow and variables into masks, guards, selects and SSA while the program is
 * built.
 *
 * <p>Where paths meet, a select chooses by a condition that is relative to the construct's entry, never by the whole
 * mask. So a value is uniform exactly when its operands are, even inside divergent code.
 *
 * <p>The example omits the empty guard of the missing else branch, which dead code elimination removes.
 *
 * <pre>{@code
 * before:         after:
 * r = x;          v0 = lt.bool $x, 8
 * if (x < 8) {    v1 = and.bool $active, v0
 *   r = x * 3;    if any v1 {
 * }                 v2 = mul.i32 $x, 3
 * out = r;        }
 *                 v3 = select.i32 v0, v2, $x
 *                 output $out, v3
 * }</pre>
 */
final class IfConversion {
    /** Each early exit nests the code after it one guard deeper, up to this depth. */
    private static final int MAX_RESTS = 4;

    private enum Kind {
        ROOT,
        BLOCK,
        THEN,
        ELSE,
        LOOP,
        /** The code that follows a construct which some lanes left, up to the end of the enclosing construct. */
        REST
    }

    /**
     * The lanes that take an exit, and the variables that were set since the entry of the scope that holds the edge.
     */
    private record Edge(Value taken, Map<Variable, Value> values) {}

    /** An open construct, with the variables that were set in it and the exits that lead out of it. */
    private static final class Scope {
        final Kind kind;
        final @Nullable Scope parent;
        final Value condition;
        final Label label = new Label();
        final Map<Variable, Value> values = new LinkedHashMap<>();
        final Map<Variable, Value> phis = new LinkedHashMap<>();
        final Map<Label, Edge> exits = new LinkedHashMap<>();
        Value mask;
        boolean dead;
        boolean guarded;
        int rests;

        @Nullable
        Scope then;

        @Nullable
        Iteration iteration;

        Scope(Kind kind, @Nullable Scope parent, Value condition, Value mask) {
            this.kind = kind;
            this.parent = parent;
            this.condition = condition;
            this.mask = mask;
            this.dead = condition.is(0);
        }
    }

    private final Program program;
    private final Inserter inserter;
    private final Expressions e;
    private Scope scope;

    /** The expressions {@code e} must make the values of closed loops visible, as the builder does. */
    IfConversion(Program program, Inserter inserter, Expressions e, Value active) {
        this.program = program;
        this.inserter = inserter;
        this.e = e;
        this.scope = new Scope(Kind.ROOT, null, program.constant(Type.BOOL, -1), active);
    }

    Value mask() {
        return scope.dead ? e.bool(false) : scope.mask;
    }

    boolean isReachable() {
        return !scope.dead;
    }

    boolean isAtRoot() {
        return scope.kind == Kind.ROOT;
    }

    void set(Variable variable, Value value) {
        scope.values.put(variable, value);
    }

    Value get(Variable variable) {
        return valueAtEnd(scope, scope.values, variable);
    }

    private Value valueAtEnd(Scope of, Map<Variable, Value> values, Variable variable) {
        Value value = values.get(variable);
        return value != null ? value : valueAtEntry(of, variable);
    }

    private Value valueAtEntry(Scope of, Variable variable) {
        Scope parent = of.parent;
        if (parent == null) {
            return program.leaf(Op.UNDEFINED, variable.type, 0, null);
        }
        if (of.iteration == null) {
            return valueAtEnd(parent, parent.values, variable);
        }
        Value phi = of.phis.get(variable);
        if (phi == null) {
            phi = of.iteration.phi(Iteration.visible(valueAtEnd(parent, parent.values, variable)));
            of.phis.put(variable, phi);
        }
        return phi;
    }

    void beginIf(Value condition) {
        open(Kind.THEN, Iteration.visible(condition));
    }

    void beginElse() {
        Scope then = close(Kind.THEN);
        open(Kind.ELSE, e.not(then.condition));
        scope.then = then;
    }

    void endIf() {
        closeRests();
        if (scope.kind == Kind.THEN) {
            beginElse();
        }
        Scope otherwise = close(Kind.ELSE);
        Scope then = Objects.requireNonNull(otherwise.then);
        lift(then);
        lift(otherwise);
        if (then.dead || otherwise.dead) {
            scope.values.putAll(then.dead ? otherwise.values : then.values);
        } else {
            scope.values.putAll(choose(then, then.condition, then.values, otherwise.values));
        }
        resume(then.dead && otherwise.dead);
    }

    Label beginBlock() {
        open(Kind.BLOCK, e.bool(true));
        return scope.label;
    }

    void exit(Label label) {
        if (!scope.dead) {
            addExit(scope, label, new Edge(e.bool(true), copy(scope.values)));
            scope.dead = true;
        }
    }

    void endBlock(Label label) {
        Scope block = close(Kind.BLOCK);
        if (block.label != label) {
            throw new IllegalStateException("blocks must end in the reverse of the order in which they began");
        }
        Edge early = block.exits.remove(label);
        lift(block);
        if (early == null) {
            scope.values.putAll(block.values);
        } else {
            scope.values.putAll(block.dead ? early.values : choose(block, early.taken, early.values, block.values));
        }
        resume(block.dead && early == null);
    }

    void beginLoop() {
        open(Kind.LOOP, e.bool(true));
        Loop loop = new Loop(e.bool(true), inserter.line);
        Iteration iteration = new Iteration(program, loop, inserter.home);
        scope.iteration = iteration;
        inserter.enter(loop, loop.body);
        inserter.home = iteration;
        loop.running = iteration.phi(e.bool(true));
        scope.mask = e.and(scope.mask, loop.running);
    }

    void endLoop() {
        Scope body = close(Kind.LOOP);
        Iteration iteration = Objects.requireNonNull(body.iteration);
        Loop loop = iteration.loop;
        loop.condition = body.dead ? e.bool(false) : e.and(loop.running, e.not(leaving(body)));
        loop.mask = e.and(mask(), loop.condition);
        loop.running.setOperand(1, loop.condition);
        if (!body.dead) {
            for (Edge exit : body.exits.values()) {
                for (Variable variable : prune(body.values).keySet()) {
                    exit.values.put(variable, valueAtEnd(body, exit.values, variable));
                }
            }
            for (Map.Entry<Variable, Value> phi : body.phis.entrySet()) {
                Value next = body.values.getOrDefault(phi.getKey(), phi.getValue());
                phi.getValue().setOperand(1, Iteration.visible(next));
            }
        }
        inserter.leave();
        inserter.home = iteration.parent;
        iteration.closed = true;
        body.dead = true;
        lift(body);
        resume(true);
    }

    private void open(Kind kind, Value condition) {
        Value entering = scope.dead ? e.bool(false) : condition;
        Scope inner = new Scope(kind, scope, entering, e.and(scope.mask, entering));
        if (!entering.isConstant()) {
            Guard guard = new Guard(entering, inner.mask, kind == Kind.REST);
            inserter.enter(guard, guard.body);
            inner.guarded = true;
        }
        scope = inner;
    }

    private Scope close(Kind kind) {
        closeRests();
        if (scope.kind != kind) {
            throw new IllegalStateException("a " + kind + " ends inside a " + scope.kind);
        }
        return pop();
    }

    private Scope pop() {
        Scope inner = scope;
        if (inner.guarded) {
            inserter.leave();
        }
        scope = Objects.requireNonNull(inner.parent);
        return inner;
    }

    private void closeRests() {
        while (scope.kind == Kind.REST) {
            closeRest();
        }
    }

    private void closeRest() {
        Scope rest = pop();
        lift(rest);
        scope.values.putAll(rest.values);
        scope.dead = rest.dead;
    }

    /** Hands the exits of a scope that has just closed to the current one. */
    private void lift(Scope inner) {
        boolean allLeaveOneWay = inner.dead && inner.exits.size() == 1 && inner.kind != Kind.BLOCK;
        for (Map.Entry<Label, Edge> exit : inner.exits.entrySet()) {
            Edge edge = exit.getValue();
            Value taken = allLeaveOneWay ? inner.condition : e.and(inner.condition, edge.taken);
            if (!taken.is(0)) {
                Map<Variable, Value> values = copy(scope.values);
                values.putAll(edge.values);
                addExit(scope, exit.getKey(), new Edge(taken, values));
            }
        }
    }

    private void addExit(Scope to, Label label, Edge edge) {
        Edge earlier = to.exits.get(label);
        to.exits.put(
                label,
                earlier == null
                        ? edge
                        : new Edge(
                                e.or(earlier.taken, edge.taken),
                                choose(to, earlier.taken, earlier.values, edge.values)));
    }

    /** Merges two sets of variables that were set since the entry of one scope. */
    private Map<Variable, Value> choose(
            Scope of, Value condition, Map<Variable, Value> ifTrue, Map<Variable, Value> ifFalse) {
        Map<Variable, Value> merged = copy(ifTrue);
        merged.putAll(prune(ifFalse));
        for (Map.Entry<Variable, Value> entry : merged.entrySet()) {
            Value a = valueAtEnd(of, ifTrue, entry.getKey());
            Value b = valueAtEnd(of, ifFalse, entry.getKey());
            Value chosen = e.select(condition, a, b);
            if (chosen != a && chosen != b) {
                chosen.validInInactiveLanes = mask().op == Op.INPUT;
            }
            entry.setValue(chosen);
        }
        return merged;
    }

    private static Map<Variable, Value> copy(Map<Variable, Value> values) {
        return new LinkedHashMap<>(prune(values));
    }

    private static Map<Variable, Value> prune(Map<Variable, Value> values) {
        for (Iterator<Variable> each = values.keySet().iterator(); each.hasNext(); ) {
            if (each.next().retired) {
                each.remove();
            }
        }
        return values;
    }

    private Value leaving(Scope of) {
        Value any = e.bool(false);
        for (Edge exit : of.exits.values()) {
            any = e.or(any, exit.taken);
        }
        return any;
    }

    /** Continues after a construct with the lanes that did not exit from it. */
    private void resume(boolean noneRemain) {
        scope.dead |= noneRemain;
        if (scope.dead || scope.exits.isEmpty()) {
            return;
        }
        if (scope.rests == MAX_RESTS) {
            closeRest();
        }
        int rests = scope.rests + 1;
        open(Kind.REST, e.not(leaving(scope)));
        scope.rests = rests;
    }
}
