package org.bromo.pipeline.ir;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds a program as if for one lane, from variables and structured control flow. A value may be used wherever its
 * definition dominates, also after the loop that made it. Constants fold at once.
 *
 * <pre>{@code
 * Label done = b.beginBlock();
 * b.beginLoop();
 * b.exitIf(b.ge(b.get(i), count), done);
 * b.set(i, b.add(b.get(i), 1));
 * b.endLoop();
 * b.endBlock(done);
 * }</pre>
 */
public final class Builder extends Expressions {
    private final Program program;
    private final Inserter inserter;
    private final IfConversion flow;
    private final Value active;
    private boolean contracting;

    /** Starts a program whose name shows in stack traces and profiles. */
    public Builder(String name) {
        program = new Program(name);
        inserter = new Inserter(program, program.body);
        active = program.active();
        flow = new IfConversion(program, inserter, this, active);
    }

    /** Returns the program, not yet optimised. */
    public Program finish() {
        if (!flow.isAtRoot()) {
            throw new IllegalStateException("a construct of " + program.name + " is still open");
        }
        return program;
    }

    /** How many values have been made, for callers that limit a program's size. */
    public int size() {
        return program.valueCount();
    }

    /** Sets the line of the instructions to come. */
    public void setLine(@Nullable SourceLine line) {
        inserter.line = line;
    }

    /**
     * Sets whether {@link #add} and {@link #sub} fuse an {@code F32} product that was also made while this was on, and
     * returns the old setting. It starts off. The choice depends on the expression alone, so it is invariant.
     */
    public boolean setContracting(boolean on) {
        boolean old = contracting;
        contracting = on;
        return old;
    }

    @Override
    public Value constant(Type type, long bits) {
        return program.constant(type, bits);
    }

    @Override
    public Value emit(Op op, Type type, long immediate, @Nullable Object detail, Value... operands) {
        Value[] visible = new Value[operands.length];
        for (int i = 0; i < visible.length; i++) {
            visible[i] = Iteration.visible(operands[i]);
        }
        Value value = inserter.emit(op, type, immediate, detail, visible);
        if (flow.mask() == active && value.id == program.valueCount() - 1) {
            value.validInInactiveLanes = true;
        }
        return value;
    }

    @Override
    public Value mul(Value a, Value b) {
        Value product = super.mul(a, b);
        if (product.op == Op.MUL && product != a && product != b) {
            product.contractible = contracting && product.type == Type.F32;
        }
        return product;
    }

    @Override
    public Value add(Value a, Value b) {
        if (contracting && b.contractible) {
            return fma(b.operand(0), b.operand(1), a);
        }
        return contracting && a.contractible ? fma(a.operand(0), a.operand(1), b) : super.add(a, b);
    }

    @Override
    public Value sub(Value a, Value b) {
        if (contracting && b.contractible) {
            return fma(b.operand(0), neg(b.operand(1)), a);
        }
        return contracting && a.contractible ? fma(a.operand(0), a.operand(1), neg(b)) : super.sub(a, b);
    }

    public Value undefined(Type type) {
        return program.leaf(Op.UNDEFINED, type, 0, null);
    }

    /**
     * Reads a port. A float input counts as the result of arithmetic, so pass it as an integer if the bits of a NaN
     * must survive.
     */
    public Value input(Port port) {
        return program.leaf(Op.INPUT, port.type(), 0, port);
    }

    /** Writes a varying port for all lanes. Each port is written once, outside all control flow. */
    public void output(Port port, Value value) {
        if (!flow.isAtRoot() || !port.varying() || port.type() != value.type) {
            throw new IllegalStateException("cannot write " + port.name() + " here");
        }
        emit(Op.OUTPUT, Type.VOID, 0, port, value);
    }

    /** The lane's index in the batch. Quads and subgroups are aligned ranges of lanes. */
    public Value lane() {
        return program.leaf(Op.LANE, Type.I32, 0, null);
    }

    public Value get(Variable variable) {
        return flow.get(variable);
    }

    public void set(Variable variable, Value value) {
        if (variable.type != value.type) {
            throw new IllegalArgumentException("a variable of type " + variable.type + " cannot hold " + value.type);
        }
        flow.set(variable, value);
    }

    /** Makes a variable and sets it to a first value. */
    public Variable variable(Value first) {
        Variable variable = new Variable(first.type);
        set(variable, first);
        return variable;
    }

    /** The mask of the lanes that reach this point. Only cross-lane operations can tell it from the constant true. */
    public Value mask() {
        return flow.mask();
    }

    /**
     * Whether any lane can reach this point. None can after an exit or under a false constant, and such code may be
     * left out.
     */
    public boolean isReachable() {
        return flow.isReachable();
    }

    public void beginIf(Value condition) {
        flow.beginIf(condition);
    }

    /** Begins the else branch, which an if need not have. */
    public void beginElse() {
        flow.beginElse();
    }

    public void endIf() {
        flow.endIf();
    }

    /**
     * Begins a block, which costs nothing unless lanes exit from it. Break, continue, return and switch are all exits.
     */
    public Label beginBlock() {
        return flow.beginBlock();
    }

    /** Sends the lanes that reach this point to the end of an open block. */
    public void exit(Label label) {
        flow.exit(label);
    }

    public void exitIf(Value condition, Label label) {
        beginIf(condition);
        exit(label);
        endIf();
    }

    public void endBlock(Label label) {
        flow.endBlock(label);
    }

    /**
     * Begins a loop, which lanes repeat when they reach its end. The only way out is an exit from a block around it.
     */
    public void beginLoop() {
        flow.beginLoop();
    }

    public void endLoop() {
        flow.endLoop();
    }

    /** Loads a number at an unsigned {@code I32} byte offset, which needs no alignment. */
    public Value load(Type type, Memory memory, Value offset) {
        return load(type, type.bytes(), memory, offset);
    }

    public Value load(Type type, Memory memory, int offset) {
        return load(type, memory, i32(offset));
    }

    /** Loads a number of a given width. An {@code I32} may be 1 or 2 bytes wide, and is then zero-extended. */
    public Value load(Type type, int bytes, Memory memory, Value offset) {
        boolean uniform = !Iteration.visible(memory.base()).varying && !Iteration.visible(memory.limit()).varying;
        // A uniform range is safe to read in every lane; a varying one may be stale in lanes that are masked off.
        Value value = access(Op.LOAD, type, bytes, memory, offset, uniform ? bool(true) : mask());
        value.validInInactiveLanes |= uniform && offset.validInInactiveLanes && memory.space() == Space.CONSTANT;
        return value;
    }

    /** A load that sees other threads' stores, each time it runs. */
    public Value loadVolatile(Type type, int bytes, Memory memory, Value offset) {
        return access(Op.LOAD_VOLATILE, type, bytes, memory, offset, mask());
    }

    /** Stores a value. Lanes store in order, so the last one wins. A float's NaN is made canonical. */
    public void store(Memory memory, Value offset, Value value) {
        store(value.type.bytes(), memory, offset, value);
    }

    public void store(int bytes, Memory memory, Value offset, Value value) {
        access(Op.STORE, Type.VOID, bytes, memory, offset, mask(), canonical(value));
    }

    /**
     * Changes memory atomically and returns the old value. The access is sequentially consistent, and an offset that is
     * not aligned counts as out of range.
     */
    public Value atomic(Atomic kind, Memory memory, Value offset, Value value) {
        return access(Op.ATOMIC, value.type, kind.ordinal(), memory, offset, mask(), canonical(value), value);
    }

    public Value compareExchange(Memory memory, Value offset, Value value, Value comparand) {
        int kind = Atomic.COMPARE_EXCHANGE.ordinal();
        return access(Op.ATOMIC, value.type, kind, memory, offset, mask(), value, comparand);
    }

    private Value access(Op op, Type type, int immediate, Memory memory, Value offset, Value... rest) {
        // Unreachable code has no guard, so an effect there would keep loads at meaningless addresses alive.
        if (op != Op.LOAD && !isReachable()) {
            return undefined(type);
        }
        Value[] operands = new Value[Op.MASK + rest.length];
        operands[Op.BASE] = memory.base();
        operands[Op.LIMIT] = memory.limit();
        operands[Op.OFFSET] = offset;
        operands[Op.DISPLACEMENT] = i32(0);
        System.arraycopy(rest, 0, operands, Op.MASK, rest.length);
        return emit(op, type, immediate, memory.space(), operands);
    }

    /**
     * A memory barrier of any scope, or a control barrier of a subgroup.
     *
     * @param betweenThreads whether it also orders accesses as other workgroups see them
     */
    public void barrier(boolean betweenThreads) {
        barrier(betweenThreads ? Op.FENCE : 0);
    }

    /** A {@link #barrier} that is also the control barrier of a workgroup. */
    public void workgroupBarrier(boolean betweenThreads) {
        barrier(Op.WORKGROUP | (betweenThreads ? Op.FENCE : 0));
    }

    private void barrier(int flags) {
        if (isReachable()) {
            emit(Op.BARRIER, Type.VOID, flags, null);
        }
    }

    /**
     * Calls the member of a callee that two uniform {@code I64} keys choose. An argument for a uniform port must be
     * uniform too: see {@link #beginDistinct}. Float results count as results of arithmetic.
     *
     * @param isVolatile whether it must run each time, even if it only reads
     */
    public List<Value> call(Callee callee, boolean isVolatile, Value firstKey, Value secondKey, List<Value> arguments) {
        List<Value> results = new ArrayList<>();
        if (!isReachable()) {
            for (Port port : callee.outputs()) {
                results.add(undefined(port.type()));
            }
            return results;
        }
        List<Value> operands = new ArrayList<>(List.of(mask(), firstKey, secondKey));
        operands.addAll(arguments);
        Value call = emit(Op.CALL, Type.VOID, isVolatile ? 1 : 0, callee, operands.toArray(new Value[0]));
        for (Port port : callee.outputs()) {
            results.add(emit(Op.RESULT, port.type(), results.size(), null, call));
        }
        return results;
    }

    /** Returns, as a uniform, the value in the first lane that reaches this point. */
    public Value first(Value value) {
        return emit(Op.FIRST, value.type, mask(), value);
    }

    /** A waterfall loop: code that runs once for each distinct tuple of some integers, which are uniform inside it. */
    public record Distinct(List<Value> values, Label label, boolean loops) {}

    /** Begins code that needs these integers uniform. It costs nothing where they prove to be. */
    public Distinct beginDistinct(List<Value> values) {
        Label label = beginBlock();
        boolean varying = false;
        for (Value value : values) {
            varying |= Iteration.visible(value).varying;
        }
        if (!varying) {
            return new Distinct(values, label, false);
        }
        beginLoop();
        List<Value> chosen = new ArrayList<>();
        Value same = bool(true);
        for (Value value : values) {
            chosen.add(first(value));
            same = and(same, eq(value, chosen.getLast()));
        }
        beginIf(same);
        return new Distinct(chosen, label, true);
    }

    public void endDistinct(Distinct distinct) {
        if (distinct.loops) {
            exit(distinct.label);
            endIf();
            endLoop();
        }
        endBlock(distinct.label);
    }

    /**
     * Lanes 0 to 3 of each quad (top left, top right, bottom left, bottom right) read the four lanes given. A lane that
     * is masked off gives the value if that follows from inputs and from code that all lanes ran, and else zero.
     */
    public Value quadSwizzle(Value value, int lane0, int lane1, int lane2, int lane3) {
        return emit(Op.QUAD_SWIZZLE, value.type, lane0 | lane1 << 2 | lane2 << 4 | lane3 << 6, null, defined(value));
    }

    /**
     * Each lane reads the lane of its subgroup whose index it gives, modulo the size. It reads whatever that lane
     * computed, so begin a series of shuffles with {@code select(mask(), value, identity)}: arithmetic on that runs in
     * all lanes of a subgroup that has any lane here.
     */
    public Value shuffle(Value value, Value lane, int subgroupSize) {
        return emit(Op.SHUFFLE, value.type, subgroupSize, null, value, lane);
    }

    /**
     * Returns an integer with a bit for each lane of the subgroup that is here and meets the condition. It is an
     * {@code I64} only if the subgroup needs that.
     */
    public Value ballot(Value condition, int subgroupSize) {
        return emit(
                Op.BALLOT,
                subgroupSize > Integer.SIZE ? Type.I64 : Type.I32,
                subgroupSize,
                null,
                and(mask(), condition));
    }

    private Value defined(Value value) {
        Value visible = Iteration.visible(value);
        if (visible.validInInactiveLanes || !visible.varying || mask() == active) {
            return visible;
        }
        return select(mask(), visible, constant(value.type, 0));
    }
}
