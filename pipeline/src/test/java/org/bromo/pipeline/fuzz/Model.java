package org.bromo.pipeline.fuzz;

import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import org.bromo.pipeline.fuzz.Tree.Address;
import org.bromo.pipeline.fuzz.Tree.Apply;
import org.bromo.pipeline.fuzz.Tree.Assign;
import org.bromo.pipeline.fuzz.Tree.Barrier;
import org.bromo.pipeline.fuzz.Tree.Block;
import org.bromo.pipeline.fuzz.Tree.Call;
import org.bromo.pipeline.fuzz.Tree.Exit;
import org.bromo.pipeline.fuzz.Tree.Expression;
import org.bromo.pipeline.fuzz.Tree.Function;
import org.bromo.pipeline.fuzz.Tree.If;
import org.bromo.pipeline.fuzz.Tree.Input;
import org.bromo.pipeline.fuzz.Tree.Literal;
import org.bromo.pipeline.fuzz.Tree.Load;
import org.bromo.pipeline.fuzz.Tree.Loop;
import org.bromo.pipeline.fuzz.Tree.Peek;
import org.bromo.pipeline.fuzz.Tree.Place;
import org.bromo.pipeline.fuzz.Tree.Region;
import org.bromo.pipeline.fuzz.Tree.Share;
import org.bromo.pipeline.fuzz.Tree.Statement;
import org.bromo.pipeline.fuzz.Tree.Store;
import org.bromo.pipeline.fuzz.Tree.Switch;
import org.bromo.pipeline.fuzz.Tree.Update;
import org.bromo.pipeline.fuzz.Tree.Var;
import org.bromo.pipeline.ir.Type;

/**
 * What a program means, by plain interpretation. Each statement runs for all the lanes that reach it, one lane after
 * another, and lanes that part wait for each other at the end of the construct.
 */
final class Model {
    private final Tree tree;
    private final Batch batch;
    private final Map<Region, byte[]> memory;
    private final Map<Var, long[]> variables = new HashMap<>();
    private final Map<Integer, BitSet> waiting = new HashMap<>();
    private BitSet here = new BitSet();

    private Model(Tree tree, Batch batch, Map<Region, byte[]> memory) {
        this.tree = tree;
        this.batch = batch;
        this.memory = memory;
    }

    static Outcome run(Tree tree, Batch batch) {
        Map<Region, byte[]> memory = new EnumMap<>(Region.class);
        for (Region region : Region.values()) {
            memory.put(region, region == Region.TABLE ? batch.table() : new byte[batch.bytes(region)]);
        }
        Model model = new Model(tree, batch, memory);
        for (int lane = 0; lane < batch.lanes(); lane++) {
            model.here.set(lane, batch.present()[lane]);
        }
        model.run(tree.main().body());
        long[][] results = tree.main().interfaces().stream().map(model::values).toArray(long[][]::new);
        return new Outcome(results, memory.get(Region.OWN), memory.get(Region.COMMON));
    }

    private long[] values(Var variable) {
        return variables.computeIfAbsent(variable, _ -> new long[batch.lanes()]);
    }

    private void assign(Var target, IntToLongFunction value) {
        here.stream().forEach(lane -> values(target)[lane] = value.applyAsLong(lane));
    }

    private long[] inAllLanes(Expression expression) {
        long[] results = new long[batch.lanes()];
        here.stream().forEach(lane -> results[lane] = value(expression, lane));
        return results;
    }

    /** Takes the lanes that meet a condition away from those that are here. */
    private BitSet part(IntPredicate condition) {
        BitSet parting = new BitSet();
        here.stream().filter(condition).forEach(parting::set);
        here.andNot(parting);
        return parting;
    }

    private void leave(int label, BitSet lanes) {
        waiting.computeIfAbsent(label, _ -> new BitSet()).or(lanes);
    }

    private void arrive(int label) {
        here.or(waiting.getOrDefault(label, new BitSet()));
        waiting.remove(label);
    }

    private void run(List<Statement> statements) {
        statements.forEach(this::run);
    }

    private void run(Statement statement) {
        switch (statement) {
            case Assign(Var target, Expression value) -> assign(target, lane -> value(value, lane));
            case Store(Place place, Expression value) -> {
                long[] indices = inAllLanes(place.index());
                long[] data = inAllLanes(value);
                here.stream().forEach(lane -> store(place, indices[lane], lane, data[lane]));
            }
            case Update update -> update(update);
            case Barrier() -> {}
            case Share share -> share(share);
            case Call call -> call(call);
            case If(Expression condition, List<Statement> then, List<Statement> otherwise) -> {
                BitSet others = part(lane -> value(condition, lane) == 0);
                run(then);
                BitSet done = here;
                here = others;
                run(otherwise);
                here.or(done);
            }
            case Block(int label, List<Statement> body) -> {
                run(body);
                arrive(label);
            }
            case Loop loop -> loop(loop);
            case Switch choice -> choose(choice);
            case Exit(int label) -> leave(label, part(_ -> true));
        }
    }

    private void loop(Loop loop) {
        long[] counter = values(loop.counter());
        assign(loop.counter(), _ -> 0);
        for (boolean tests = loop.testsFirst(); !here.isEmpty(); tests = true) {
            if (tests) {
                leave(loop.label(), part(lane -> counter[lane] >= (value(loop.trips(), lane) & Tree.MAX_TRIPS)));
            }
            run(loop.body());
            arrive(loop.label() + 1);
            assign(loop.counter(), lane -> counter[lane] + 1);
        }
        arrive(loop.label());
    }

    private void choose(Switch choice) {
        long[] selectors = inAllLanes(choice.selector());
        int count = choice.cases().size();
        BitSet[] entering = new BitSet[count];
        for (int i = 0; i < count; i++) {
            int number = i;
            entering[i] = part(lane -> selectors[lane] == number);
        }
        entering[choice.fallback()].or(part(_ -> true));
        for (int i = 0; i < count; i++) {
            here.or(entering[i]);
            run(choice.cases().get(i));
        }
        arrive(choice.label());
    }

    private void call(Call call) {
        Function function = tree.functions().get(call.function());
        Model callee = new Model(tree, batch, memory);
        callee.here.or(here);
        for (int i = 0; i < call.arguments().size(); i++) {
            callee.variables.put(
                    function.interfaces().get(i), inAllLanes(call.arguments().get(i)));
        }
        Var key = function.interfaces().get(1);
        callee.assign(key, lane -> callee.value(key, lane) & 3);
        callee.run(function.body());
        assign(call.target(), lane -> callee.value(function.interfaces().getFirst(), lane));
    }

    private void share(Share share) {
        long[] values = inAllLanes(share.value());
        long[] sources = inAllLanes(share.source());
        boolean[] active = new boolean[batch.lanes()];
        here.stream().forEach(lane -> active[lane] = true);
        boolean wholeGroup = share.collective() == Collective.EXCHANGE;
        int stride = wholeGroup ? batch.stride() : batch.subgroupSize();
        int size = wholeGroup ? batch.groupSize() : stride;
        assign(share.target(), lane -> {
            var peers = new Collective.Peers(values, active, lane - lane % stride, size, lane % stride);
            return (int) share.collective().meaning.of(peers, (int) sources[lane]);
        });
    }

    private void update(Update update) {
        long[] indices = inAllLanes(update.place().index());
        long[] data = inAllLanes(update.value());
        assign(update.old(), lane -> {
            int old = (int) load(update.place(), indices[lane], lane);
            int value = (int) data[lane];
            int next =
                    switch (update.kind()) {
                        case EXCHANGE -> value;
                        case COMPARE_EXCHANGE -> old == 0 ? value : old;
                        case ADD -> old + value;
                        case MIN -> Math.min(old, value);
                        case MAX -> Math.max(old, value);
                        case UMIN -> Integer.compareUnsigned(old, value) < 0 ? old : value;
                        case UMAX -> Integer.compareUnsigned(old, value) > 0 ? old : value;
                        case AND -> old & value;
                        case OR -> old | value;
                        case XOR -> old ^ value;
                    };
            store(update.place(), indices[lane], lane, next);
            return old;
        });
    }

    private long value(Expression expression, int lane) {
        return switch (expression) {
            case Literal literal -> literal.bits();
            case Var variable -> values(variable)[lane];
            case Input.GLOBAL_INDEX -> batch.globalIndex(lane);
            case Input.LOCAL_INDEX -> lane % batch.stride();
            case Input.FIRST_UNIFORM -> batch.uniforms()[0];
            case Input.SECOND_UNIFORM -> batch.uniforms()[1];
            case Apply(Operation operation, List<Expression> operands) -> {
                long[] values = new long[operands.size()];
                Arrays.setAll(values, i -> value(operands.get(i), lane));
                yield operation.apply(values);
            }
            case Load(Type type, Place place) -> {
                long bits = load(place, value(place.index(), lane), lane);
                yield type.isWide() ? bits : (int) bits;
            }
            case Address(Expression word) -> value(word, lane) & 15;
            case Peek(Var address, Expression index) -> {
                long word = value(index, lane) & 15;
                long inTable = value(address, lane) + Tree.WINDOW_START / 4 + word;
                yield 4 * word < Tree.WINDOW ? (int) load(new Place(Region.TABLE, index, 0, 4), inTable, lane) : 0;
            }
        };
    }

    /** The offset of a place in its region, or -1 if any of its bytes is outside. */
    private int offset(Place place, long index, int lane) {
        Region region = place.region();
        long word = region.perLane ? batch.globalIndex(lane) * region.words + (index & (region.words - 1)) : index;
        long offset = (4 * word + place.skew()) & 0xffffffffL;
        return offset + place.bytes() <= batch.bytes(region) ? (int) offset : -1;
    }

    private long load(Place place, long index, int lane) {
        int offset = offset(place, index, lane);
        long bits = 0;
        for (int i = 0; offset >= 0 && i < place.bytes(); i++) {
            bits |= (memory.get(place.region())[offset + i] & 0xffL) << (8 * i);
        }
        return bits;
    }

    private void store(Place place, long index, int lane, long bits) {
        int offset = offset(place, index, lane);
        for (int i = 0; offset >= 0 && i < place.bytes(); i++) {
            memory.get(place.region())[offset + i] = (byte) (bits >> (8 * i));
        }
    }
}
