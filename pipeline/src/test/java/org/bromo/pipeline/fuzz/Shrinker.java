package org.bromo.pipeline.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bromo.pipeline.fuzz.Tree.Address;
import org.bromo.pipeline.fuzz.Tree.Apply;
import org.bromo.pipeline.fuzz.Tree.Assign;
import org.bromo.pipeline.fuzz.Tree.Block;
import org.bromo.pipeline.fuzz.Tree.Function;
import org.bromo.pipeline.fuzz.Tree.If;
import org.bromo.pipeline.fuzz.Tree.Loop;
import org.bromo.pipeline.fuzz.Tree.Statement;
import org.bromo.pipeline.fuzz.Tree.Switch;
import org.bromo.pipeline.fuzz.Tree.Var;

/** Cuts a failing program down until no single further cut leaves it failing. */
final class Shrinker {
    private Shrinker() {}

    static Tree shrink(Tree failing, Predicate<Tree> fails) {
        Tree smallest = failing;
        while (true) {
            Optional<Tree> smaller = cuts(smallest).stream().filter(fails).findFirst();
            if (smaller.isEmpty()) {
                return smallest;
            }
            smallest = smaller.get();
        }
    }

    private static <T> List<T> spliced(List<T> list, int index, List<T> replacement) {
        List<T> copy = new ArrayList<>(list);
        copy.remove(index);
        copy.addAll(index, replacement);
        return copy;
    }

    private static List<Tree> cuts(Tree tree) {
        List<Tree> cuts = new ArrayList<>();
        for (Function f : tree.functions()) {
            cuts(f.body())
                    .map(body -> List.of(new Function(f.number(), f.interfaces(), f.locals(), body)))
                    .forEach(cut -> cuts.add(new Tree(spliced(tree.functions(), f.number(), cut))));
        }
        return cuts;
    }

    private static Stream<List<Statement>> cuts(List<Statement> body) {
        return IntStream.range(0, body.size())
                .mapToObj(i -> body.size() - 1 - i)
                .flatMap(i -> replacements(body.get(i)).map(replacement -> spliced(body, i, replacement)));
    }

    private static Stream<List<Statement>> replacements(Statement statement) {
        if (statement instanceof Assign assign && assign.value() instanceof Address) {
            // Without it, the program would read through an address that it never set.
            return Stream.empty();
        }
        Stream<List<Statement>> parts = statement instanceof If branch
                ? Stream.of(List.of(), branch.then(), branch.otherwise())
                : Stream.of(List.of());
        return Stream.concat(parts, simpler(statement).map(List::of));
    }

    private static Stream<Statement> simpler(Statement statement) {
        return switch (statement) {
            case Assign(Var target, Apply value) ->
                value.operands().stream()
                        .filter(operand -> operand.type() == target.type())
                        .map(operand -> new Assign(target, operand));
            case If s ->
                Stream.concat(
                        cuts(s.then()).map(then -> new If(s.condition(), then, s.otherwise())),
                        cuts(s.otherwise()).map(otherwise -> new If(s.condition(), s.then(), otherwise)));
            case Block s -> cuts(s.body()).map(body -> new Block(s.label(), body));
            case Loop s ->
                cuts(s.body()).map(body -> new Loop(s.label(), s.counter(), s.trips(), s.testsFirst(), body));
            case Switch s ->
                IntStream.range(0, s.cases().size())
                        .boxed()
                        .flatMap(i -> cuts(s.cases().get(i))
                                .map(body -> spliced(s.cases(), i, List.of(body)))
                                .map(cases -> new Switch(s.label(), s.selector(), s.fallback(), cases)));
            default -> Stream.empty();
        };
    }
}
