package org.bromo.pipeline.fuzz;

import static org.bromo.pipeline.ir.Type.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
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
import org.bromo.pipeline.ir.Type;

/** Makes random programs. All of them end, and each has one right outcome. */
final class Generator {
    enum Dialect {
        /** Exits to any label, addresses in variables, stray accesses, and races that lockstep decides. */
        IR,
        GLSL,
        /** Only what an optimiser must preserve too: no floats and no subgroups. */
        PORTABLE_GLSL
    }

    private static final List<Type> PARAMETERS = List.of(I32, I32, BOOL);

    private final Random random;
    private final Dialect dialect;
    private final boolean allReached;
    private final List<Type> types;
    private final List<Operation> operations;
    private final List<Function> callable = new ArrayList<>();
    private int numbers;
    private int labels = Tree.RETURN + 1;

    // The state of the function at hand.
    private final List<Var> varying = new ArrayList<>();
    private final List<Var> steady = new ArrayList<>();
    private final List<Var> counters = new ArrayList<>();
    private final List<Var> locals = new ArrayList<>();
    private final List<Expression> conditions = new ArrayList<>();
    private final List<Statement> around = new ArrayList<>();
    private Var address;
    private boolean inMain;
    private boolean mayHaveReturned;
    private int budget;

    /**
     * @param allReached whether every branch must be taken by some of 256 lanes
     */
    Generator(Random random, Dialect dialect, boolean allReached) {
        this.random = random;
        this.dialect = dialect;
        this.allReached = allReached;
        types = new ArrayList<>(List.of(I32, I32, I32, BOOL, BOOL));
        if (dialect != Dialect.PORTABLE_GLSL && (allReached || random.nextBoolean())) {
            types.addAll(List.of(F32, F32, F32));
        }
        if (!allReached && random.nextInt(3) == 0) {
            types.addAll(types.contains(F32) ? List.of(I64, F64) : List.of(I64));
        }
        operations = Operation.ALL.stream().filter(this::allows).toList();
    }

    private boolean allows(Operation operation) {
        if (!types.contains(operation.result()) || !types.containsAll(operation.operands())) {
            return false;
        }
        if (dialect == Dialect.IR) {
            return operation.ir() != null;
        }
        return operation.glsl() != null && !(allReached && operation.glsl().matches(".*(\\?|&&|\\|\\|).*"));
    }

    Tree program(int statements) {
        int callees = random.nextInt(3);
        for (int number = callees; number > 0; number--) {
            callable.addFirst(function(number, statements / 4));
        }
        callable.addFirst(function(0, statements));
        return new Tree(List.copyOf(callable));
    }

    private Function function(int number, int statements) {
        Stream.of(varying, steady, counters, locals, conditions).forEach(List::clear);
        inMain = number == 0;
        mayHaveReturned = false;
        budget = statements;
        (inMain ? types : PARAMETERS).forEach(type -> varying.add(variable(type)));
        List<Var> interfaces = new ArrayList<>(varying);
        List.of(I32, I32, BOOL, pick(types)).forEach(type -> steady.add(variable(type)));
        (inMain ? interfaces : locals).addAll(steady);
        address = null;
        List<Statement> body = new ArrayList<>();
        for (Var variable : inMain ? interfaces : steady) {
            if (random.nextInt(8) > 0) {
                body.add(new Assign(variable, first(variable.type(), steady.contains(variable))));
            }
        }
        if (dialect == Dialect.IR) {
            address = local(I64);
            body.add(new Assign(address, new Address(Input.FIRST_UNIFORM)));
        }
        while (budget > 0) {
            body.add(statement(allReached ? 2 : 5));
        }
        return new Function(number, interfaces, List.copyOf(locals), body);
    }

    private Expression first(Type type, boolean uniform) {
        if (type == BOOL) {
            return test(uniform);
        }
        Expression index = apply("ADD", uniform ? Input.FIRST_UNIFORM : Input.LOCAL_INDEX, number(random.nextInt(8)));
        return load(type, Region.TABLE, apply("AND", index, number(63)));
    }

    private Var variable(Type type) {
        return new Var(type, numbers++);
    }

    private Var local(Type type) {
        locals.add(variable(type));
        return locals.getLast();
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }

    private Var target(Type type) {
        return pick(varying.stream().filter(v -> v.type() == type).toList());
    }

    private List<Statement> statements(int depth, boolean mayExit) {
        List<Statement> body = new ArrayList<>();
        for (int count = random.nextInt(1, 5); count > 0 && (budget > 0 || body.isEmpty()); count--) {
            body.add(statement(depth));
        }
        if (mayExit) {
            body.add(exit());
        }
        return body;
    }

    private Statement statement(int depth) {
        budget--;
        int choice = random.nextInt(depth == 0 ? 12 : 24);
        return switch (choice) {
            case 0, 1, 2, 3 -> assign(pick(varying), false);
            case 4, 5 -> assign(pick(steady), true);
            case 6 -> address == null ? store() : new Assign(address, new Address(expression(I32, 1, !oneIn(3))));
            case 7 -> store();
            case 8 -> oneIn(4) ? new Barrier() : oneIn(2) ? update() : store();
            case 9 -> share();
            case 10 -> call();
            case 11, 12, 13 -> new If(condition(), List.of(exit()), List.of());
            case 14, 15, 16, 17 -> branch(depth - 1);
            case 18, 19, 20 -> loop(depth - 1);
            case 21, 22 -> block(depth - 1);
            default -> choice(depth - 1);
        };
    }

    private Statement assign(Var target, boolean uniform) {
        return new Assign(target, expression(target.type(), random.nextInt(allReached ? 2 : 0, 4), uniform));
    }

    private Statement branch(int depth) {
        Expression condition = condition();
        // A marker, so that nothing inside counts as outside all control flow.
        around.add(new Barrier());
        List<Statement> then = statements(depth, oneIn(3));
        List<Statement> otherwise = oneIn(2) ? List.of() : statements(depth, !allReached && oneIn(4));
        around.removeLast();
        return new If(condition, then, otherwise);
    }

    private Statement loop(int depth) {
        Expression trips = allReached
                ? scattered()
                : oneIn(3) ? new Literal(I32, random.nextInt(6)) : expression(I32, 1, oneIn(2));
        Loop loop = new Loop(labels, local(I32), trips, !oneIn(3), new ArrayList<>());
        labels += 2;
        around.add(loop);
        counters.add(loop.counter());
        loop.body().addAll(statements(depth, !allReached && oneIn(10)));
        around.removeLast();
        return loop;
    }

    private Statement block(int depth) {
        Block block = new Block(labels++, new ArrayList<>());
        around.add(block);
        block.body().addAll(statements(depth, !allReached && oneIn(6)));
        around.removeLast();
        return block;
    }

    private Statement choice(int depth) {
        int count = random.nextInt(1, 5);
        Expression selector = apply("AND", allReached ? scattered() : expression(I32, 1, oneIn(3)), number(3));
        Switch choice = new Switch(labels++, selector, random.nextInt(count), new ArrayList<>());
        around.add(choice);
        for (int i = 0; i < count; i++) {
            List<Statement> body = statements(Math.min(depth, 1), false);
            if (!oneIn(3)) {
                body.add(!allReached && oneIn(4) ? exit() : new Exit(choice.label()));
            }
            choice.cases().add(body);
        }
        around.removeLast();
        return choice;
    }

    /** GLSL can only return, break from the innermost construct, or continue the innermost loop. */
    private Statement exit() {
        List<Integer> breaks = new ArrayList<>();
        List<Integer> continues = new ArrayList<>();
        for (Statement construct : around.reversed()) {
            switch (construct) {
                case Loop loop -> {
                    breaks.add(loop.label());
                    continues.add(loop.label() + 1);
                }
                case Block block -> breaks.add(block.label());
                case Switch choice -> breaks.add(choice.label());
                default -> {}
            }
        }
        int reach = dialect == Dialect.IR ? Integer.MAX_VALUE : 1;
        List<Integer> targets = Stream.concat(
                        breaks.stream().limit(reach), continues.stream().limit(reach))
                .toList();
        if (!targets.isEmpty() && !oneIn(8)) {
            return new Exit(pick(targets));
        }
        if (inMain && budget > 4 && !oneIn(3)) {
            // Most lanes should see most of the program.
            return assign(pick(varying), false);
        }
        mayHaveReturned = true;
        return new Exit(Tree.RETURN);
    }

    private Statement store() {
        Region region = pick(regions(false));
        Type type = dialect == Dialect.IR && !region.perLane && types.contains(I64) && oneIn(3) ? I64 : I32;
        return new Store(place(type, region, index(false)), expression(type, 1, oneIn(5)));
    }

    private Statement update() {
        Expression value = expression(I32, 1, false);
        if (dialect != Dialect.IR && oneIn(2)) {
            // The sum does not depend on the order, but each old value does.
            return new Update(local(I32), Atomic.ADD, new Place(Region.COMMON, index(false), 0, 4), value);
        }
        Region region = dialect == Dialect.IR && inMain && oneIn(2) ? Region.COMMON : Region.OWN;
        List<Atomic> kinds = new ArrayList<>(List.of(Atomic.values()));
        if (dialect != Dialect.IR) {
            kinds.removeAll(List.of(Atomic.UMIN, Atomic.UMAX));
        }
        return new Update(target(I32), pick(kinds), new Place(region, index(false), 0, 4), value);
    }

    private Statement share() {
        if (dialect == Dialect.PORTABLE_GLSL || (dialect == Dialect.IR && !inMain)) {
            return store();
        }
        List<Collective> all = List.of(Collective.values());
        Collective collective = pick(all.subList(0, dialect == Dialect.IR ? Collective.IN_IR : all.size() - 1));
        if (dialect == Dialect.GLSL && inMain && around.isEmpty() && !mayHaveReturned && oneIn(2)) {
            collective = Collective.EXCHANGE;
        }
        return new Share(target(I32), collective, expression(I32, 1, oneIn(4)), expression(I32, 1, oneIn(4)));
    }

    private Statement call() {
        if (callable.isEmpty() || (allReached && !around.isEmpty())) {
            return store();
        }
        List<Expression> arguments =
                PARAMETERS.stream().map(type -> expression(type, 1, oneIn(3))).toList();
        return new Call(target(I32), pick(callable).number(), arguments);
    }

    private List<Region> regions(boolean reading) {
        List<Region> regions = new ArrayList<>(List.of(Region.OWN));
        if (reading) {
            regions.add(Region.TABLE);
        }
        if (dialect != Dialect.IR || inMain) {
            regions.addAll(List.of(Region.SMALL_ARRAY, Region.LARGE_ARRAY));
        }
        if (dialect == Dialect.IR && inMain) {
            regions.addAll(List.of(Region.COMMON, Region.COMMON));
        }
        return regions;
    }

    private Place place(Type type, Region region, Expression index) {
        boolean odd = dialect == Dialect.IR && !region.perLane && oneIn(4);
        int bytes = odd && type == I32 ? pick(List.of(1, 2, 4)) : type.bytes();
        return new Place(region, index, odd ? random.nextInt(4) : 0, bytes);
    }

    private Expression load(Type type, Region region, Expression index) {
        return new Load(type, place(type, region, index));
    }

    /** Mostly small, and often a sum with uniform terms. */
    private Expression index(boolean uniform) {
        if (oneIn(4)) {
            return number(random.nextInt(4));
        }
        Expression leaf = leaf(I32, uniform || oneIn(4));
        Expression index = dialect == Dialect.IR && oneIn(8) ? leaf : apply("AND", leaf, number(pick(List.of(3, 15))));
        for (int terms = random.nextInt(3); terms > 0; terms--) {
            Expression term = oneIn(2) ? number(random.nextInt(1, 4)) : Input.FIRST_UNIFORM;
            index = apply(pick(List.of("ADD", "ADD", "SUB", "MUL")), index, term);
        }
        return index;
    }

    /** Often one that was tested before, since folding has rules for those. */
    private Expression condition() {
        if (allReached) {
            return apply("EQ", apply("AND", scattered(), number(3)), number(0));
        }
        if (!conditions.isEmpty() && oneIn(3)) {
            Expression known = pick(conditions);
            return switch (random.nextInt(4)) {
                case 0 -> apply("NOT", known);
                case 1 -> apply(oneIn(2) ? "AND" : "OR", known, test(oneIn(3)));
                default -> known;
            };
        }
        conditions.add(oneIn(2) ? test(oneIn(3)) : expression(BOOL, random.nextInt(3), oneIn(3)));
        return conditions.getLast();
    }

    /** True in some lanes, or in whole blocks of them. */
    private Expression test(boolean uniform) {
        Expression subject = uniform ? Input.SECOND_UNIFORM : Input.GLOBAL_INDEX;
        if (!uniform && oneIn(2)) {
            return apply("LT", subject, number(random.nextInt(40)));
        }
        return apply(oneIn(2) ? "EQ" : "NE", apply("AND", subject, number(1 << random.nextInt(6))), number(0));
    }

    /** Low bits that have nothing to do with those of any other such value. */
    private Expression scattered() {
        Expression product = apply("MUL", Input.GLOBAL_INDEX, number(random.nextInt() | 1));
        return apply("SHR", apply("MUL", product, apply("XOR", product, number(random.nextInt()))), number(24));
    }

    private Expression expression(Type type, int depth, boolean uniform) {
        if (depth == 0) {
            return leaf(type, uniform);
        }
        if (type != BOOL && oneIn(7)) {
            if (address != null && type == I32 && oneIn(2)) {
                return new Peek(address, leaf(I32, uniform));
            }
            Region region = uniform || type != I32 ? Region.TABLE : pick(regions(true));
            boolean common = regions(true).contains(Region.COMMON) && oneIn(4);
            // GLSL reads 64 bits as two words, of which only one might be in range.
            boolean straddles = dialect != Dialect.IR && type.isWide();
            Expression index = straddles ? apply("AND", index(uniform), number(63)) : index(uniform);
            return load(type, common ? Region.COMMON : region, index);
        }
        Operation operation =
                pick(operations.stream().filter(o -> o.result() == type).toList());
        List<Expression> operands = new ArrayList<>();
        for (Type operand : operation.operands()) {
            // A GLSL compiler folds constants itself, and in double precision.
            boolean literal = (dialect == Dialect.IR || !operands.isEmpty()) && oneIn(operands.isEmpty() ? 10 : 3);
            operands.add(
                    literal
                            ? new Literal(operand, Literals.bits(random, operand))
                            : expression(operand, random.nextInt(depth), uniform || oneIn(5)));
        }
        return new Apply(operation, operands);
    }

    private Expression leaf(Type type, boolean uniform) {
        List<Expression> choices = new ArrayList<>(steady);
        choices.addAll(counters);
        choices.addAll(List.of(Input.FIRST_UNIFORM, Input.SECOND_UNIFORM));
        if (!uniform) {
            choices.addAll(varying);
            choices.addAll(varying);
            choices.addAll(List.of(Input.GLOBAL_INDEX, Input.LOCAL_INDEX));
        }
        if (type == BOOL && !conditions.isEmpty() && !uniform && oneIn(3)) {
            return pick(conditions);
        }
        choices.removeIf(choice -> choice.type() != type);
        return choices.isEmpty() ? first(type, uniform) : pick(choices);
    }

    private static Expression number(int value) {
        return new Literal(I32, value);
    }

    private static Expression apply(String name, Expression... operands) {
        return new Apply(Operation.named(name, operands[0].type()), List.of(operands));
    }
}
