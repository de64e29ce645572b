package org.bromo.pipeline.fuzz;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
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
import org.bromo.pipeline.ir.Atomic;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Callee;
import org.bromo.pipeline.ir.Label;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;

/** Gives a random program to the IR's builder. Its other functions become callees. */
final class IrWriter {
    static final Port INDEX = Port.varying("index", Type.I32, 1);
    static final List<Port> UNIFORMS = List.of(Port.uniform("u0", Type.I32, 0), Port.uniform("u1", Type.I32, 1));

    private static final Port NUMBER = Port.varying("number", Type.I32, 2);
    private static final Port FLAG = Port.varying("flag", Type.BOOL, 3);
    private static final Port RESULT = Port.varying("result", Type.I32, 4);

    /** What every callee gets from its caller, before its arguments. */
    private static final List<Port> HANDED_ON =
            List.of(INDEX, UNIFORMS.get(0), UNIFORMS.get(1), base(Region.TABLE), base(Region.OWN));

    private final Builder b = new Builder("random");
    private final Tree tree;
    private final Batch batch;
    private final Map<Var, Variable> variables = new HashMap<>();
    private final Map<Integer, Label> labels = new HashMap<>();
    private final Map<Integer, Callee> callees = new HashMap<>();

    private final class Member implements Callee {
        private final Function function;
        private final boolean writes;

        Member(Function function) {
            this.function = function;
            writes = LongStream.range(0, 4)
                    .mapToObj(key -> build(key, 0))
                    .flatMap(program -> program.instructions().stream())
                    .anyMatch(value -> value.writtenSpaces() != 0);
        }

        @Override
        public List<Port> inputs() {
            List<Port> inputs = new ArrayList<>(HANDED_ON);
            inputs.addAll(List.of(NUMBER, FLAG));
            return inputs;
        }

        @Override
        public List<Port> outputs() {
            return List.of(RESULT);
        }

        @Override
        public Space space() {
            return Space.GLOBAL;
        }

        @Override
        public boolean writes() {
            return writes;
        }

        @Override
        public Program build(long firstKey, long secondKey) {
            return new IrWriter(tree, batch).callee(function, (int) firstKey);
        }
    }

    private IrWriter(Tree tree, Batch batch) {
        this.tree = tree;
        this.batch = batch;
    }

    static Port base(Region region) {
        return Port.uniform(region.name(), Type.I64, 2 + region.ordinal());
    }

    /** Where the bits of one of the main function's interfaces go. */
    static Port output(int index, Var variable) {
        return Port.varying("v" + variable.number(), variable.type().integer(), 8 + index);
    }

    static Program write(Tree tree, Batch batch) {
        IrWriter writer = new IrWriter(tree, batch);
        Builder b = writer.b;
        writer.block(Tree.RETURN, tree.main().body());
        List<Var> results = tree.main().interfaces();
        for (int i = 0; i < results.size(); i++) {
            Value value = writer.value(results.get(i));
            Value bits = value.type == Type.BOOL ? b.select(value, b.i32(-1), b.i32(0)) : b.bits(value);
            b.output(output(i, results.get(i)), bits);
        }
        return b.finish();
    }

    private Program callee(Function function, int key) {
        List<Var> parameters = function.interfaces();
        set(parameters.get(0), b.input(NUMBER));
        set(parameters.get(1), b.i32(key));
        set(parameters.get(2), b.input(FLAG));
        block(Tree.RETURN, function.body());
        b.output(RESULT, value(parameters.getFirst()));
        return b.finish();
    }

    private Variable variable(Var variable) {
        return variables.computeIfAbsent(variable, _ -> new Variable(variable.type()));
    }

    private void set(Var target, Value value) {
        b.set(variable(target), value);
    }

    private Label begin(int label) {
        labels.put(label, b.beginBlock());
        return labels.get(label);
    }

    private void block(int label, List<Statement> body) {
        Label end = begin(label);
        body.forEach(this::write);
        b.endBlock(end);
    }

    private void write(Statement statement) {
        switch (statement) {
            case Assign(Var target, Expression value) -> set(target, value(value));
            case Store(Place place, Expression value) ->
                b.store(place.bytes(), memory(place.region()), offset(place), value(value));
            case Update(Var old, Atomic kind, Place place, Expression value) ->
                set(old, update(kind, memory(place.region()), offset(place), value(value)));
            case Barrier() -> b.barrier(false);
            case Share(Var target, Collective collective, Expression value, Expression source) ->
                set(target, collective.build(b, value(value), value(source), batch.subgroupSize()));
            case Call call -> call(call);
            case If(Expression condition, List<Statement> then, List<Statement> otherwise) -> {
                b.beginIf(value(condition));
                then.forEach(this::write);
                if (!otherwise.isEmpty()) {
                    b.beginElse();
                    otherwise.forEach(this::write);
                }
                b.endIf();
            }
            case Block(int label, List<Statement> body) -> block(label, body);
            case Loop loop -> loop(loop);
            case Switch choice -> choose(choice);
            case Exit(int label) -> b.exit(labels.get(label));
        }
    }

    private Value update(Atomic kind, Memory memory, Value offset, Value value) {
        return kind == Atomic.COMPARE_EXCHANGE
                ? b.compareExchange(memory, offset, value, b.i32(0))
                : b.atomic(kind, memory, offset, value);
    }

    private void loop(Loop loop) {
        set(loop.counter(), b.i32(0));
        Label done = begin(loop.label());
        Runnable test = () -> b.exitIf(b.ge(value(loop.counter()), b.and(value(loop.trips()), Tree.MAX_TRIPS)), done);
        b.beginLoop();
        if (loop.testsFirst()) {
            test.run();
        }
        block(loop.label() + 1, loop.body());
        set(loop.counter(), b.add(value(loop.counter()), 1));
        if (!loop.testsFirst()) {
            test.run();
        }
        b.endLoop();
        b.endBlock(done);
    }

    private void choose(Switch choice) {
        Value selector = value(choice.selector());
        Label done = begin(choice.label());
        List<Label> starts = new ArrayList<>();
        choice.cases().forEach(_ -> starts.addFirst(b.beginBlock()));
        for (int i = 0; i < starts.size(); i++) {
            b.exitIf(b.eq(selector, b.i32(i)), starts.get(i));
        }
        b.exit(starts.get(choice.fallback()));
        for (int i = 0; i < starts.size(); i++) {
            b.endBlock(starts.get(i));
            choice.cases().get(i).forEach(this::write);
        }
        b.endBlock(done);
    }

    private void call(Call call) {
        Callee callee = callees.computeIfAbsent(
                call.function(), number -> new Member(tree.functions().get(number)));
        List<Value> arguments = new ArrayList<>(HANDED_ON.stream().map(b::input).toList());
        arguments.add(value(call.arguments().get(0)));
        arguments.add(value(call.arguments().get(2)));
        Builder.Distinct distinct =
                b.beginDistinct(List.of(b.and(value(call.arguments().get(1)), 3)));
        Value key = b.convert(Type.I64, distinct.values().getFirst());
        Value result = b.call(callee, false, key, b.i64(0), arguments).getFirst();
        b.endDistinct(distinct);
        set(call.target(), result);
    }

    private Value value(Expression expression) {
        return switch (expression) {
            case Literal(Type type, long bits) -> b.constant(type, bits);
            case Var variable -> b.get(variable(variable));
            case Input.GLOBAL_INDEX -> b.input(INDEX);
            case Input.LOCAL_INDEX -> b.lane();
            case Input.FIRST_UNIFORM -> b.input(UNIFORMS.get(0));
            case Input.SECOND_UNIFORM -> b.input(UNIFORMS.get(1));
            case Apply(Operation operation, List<Expression> operands) ->
                operation.ir().build(b, operands.stream().map(this::value).toArray(Value[]::new));
            case Load(Type type, Place place) -> b.load(type, place.bytes(), memory(place.region()), offset(place));
            case Address(Expression word) -> b.add(b.input(base(Region.TABLE)), b.convert(Type.I64, bytes(word)));
            case Peek(Var address, Expression index) -> {
                Value start = b.add(value(address), Tree.WINDOW_START);
                yield b.load(Type.I32, new Memory(Space.CONSTANT, start, b.i32(Tree.WINDOW)), bytes(index));
            }
        };
    }

    private Value bytes(Expression word) {
        return b.mul(b.and(value(word), 15), 4);
    }

    private Memory memory(Region region) {
        Space space =
                switch (region) {
                    case TABLE -> Space.CONSTANT;
                    case COMMON, OWN -> Space.GLOBAL;
                    case SMALL_ARRAY -> Space.SHARED;
                    case LARGE_ARRAY -> Space.PRIVATE;
                };
        return new Memory(space, b.input(base(region)), b.i32(batch.bytes(region)));
    }

    private Value offset(Place place) {
        Region region = place.region();
        Value word = value(place.index());
        if (region.perLane) {
            word = b.add(b.mul(b.input(INDEX), region.words), b.and(word, region.words - 1));
        }
        return b.add(b.mul(word, 4), place.skew());
    }
}
