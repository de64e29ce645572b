package org.bromo.pipeline.fuzz;

import java.util.List;
import org.bromo.pipeline.ir.Atomic;
import org.bromo.pipeline.ir.Type;

/** A random program, as written for one lane. The first function is the main one. */
record Tree(List<Function> functions) {
    /** The label of the end of every function. */
    static final int RETURN = 0;

    /** Loops run at most this often, as a mask for their count. */
    static final int MAX_TRIPS = 3;

    /** The bytes behind an {@link Address}, and how far behind it they begin. */
    static final int WINDOW = 48;

    static final int WINDOW_START = 8;

    Function main() {
        return functions.getFirst();
    }

    /**
     * @param interfaces of the main function, the variables whose last values are its outcome; of the others, the
     *     parameters, the first of which is also the result
     */
    record Function(int number, List<Var> interfaces, List<Var> locals, List<Statement> body) {}

    enum Region {
        /** Read only. Indices may stray. */
        TABLE(96, false),
        /** One buffer for all lanes. Indices may stray. */
        COMMON(16, false),
        /** The lane's own part of a buffer. */
        OWN(4, true),
        SMALL_ARRAY(4, true),
        LARGE_ARRAY(64, true);

        final int words;

        /** Whether each lane has its own words. An index then wraps around. */
        final boolean perLane;

        Region(int words, boolean perLane) {
            this.words = words;
            this.perLane = perLane;
        }
    }

    /** Some bytes that begin {@code skew} bytes into a word. */
    record Place(Region region, Expression index, int skew, int bytes) {}

    sealed interface Expression {
        Type type();
    }

    record Literal(Type type, long bits) implements Expression {}

    /** It starts as zero. */
    record Var(Type type, int number) implements Expression {}

    enum Input implements Expression {
        GLOBAL_INDEX,
        LOCAL_INDEX,
        FIRST_UNIFORM,
        SECOND_UNIFORM;

        @Override
        public Type type() {
            return Type.I32;
        }
    }

    record Apply(Operation operation, List<Expression> operands) implements Expression {
        @Override
        public Type type() {
            return operation.result();
        }
    }

    record Load(Type type, Place place) implements Expression {}

    /** The address of one of the first sixteen words of the table. */
    record Address(Expression word) implements Expression {
        @Override
        public Type type() {
            return Type.I64;
        }
    }

    /** A word of the window behind an address. */
    record Peek(Var address, Expression index) implements Expression {
        @Override
        public Type type() {
            return Type.I32;
        }
    }

    sealed interface Statement {}

    record Assign(Var target, Expression value) implements Statement {}

    record Store(Place place, Expression value) implements Statement {}

    record Update(Var old, Atomic kind, Place place, Expression value) implements Statement {}

    record Barrier() implements Statement {}

    record Share(Var target, Collective collective, Expression value, Expression source) implements Statement {}

    /** The low two bits of the second argument choose the callee's member. */
    record Call(Var target, int function, List<Expression> arguments) implements Statement {}

    record If(Expression condition, List<Statement> then, List<Statement> otherwise) implements Statement {}

    record Block(int label, List<Statement> body) implements Statement {}

    /** Its label is that of a break, and the next one that of a continue. */
    record Loop(int label, Var counter, Expression trips, boolean testsFirst, List<Statement> body)
            implements Statement {}

    /** Case {@code i} is for a selector of {@code i}, and one is also the default. Each falls through. */
    record Switch(int label, Expression selector, int fallback, List<List<Statement>> cases) implements Statement {}

    record Exit(int label) implements Statement {}
}
