package org.bromo.pipeline.passes;

import java.util.BitSet;
import java.util.List;
import org.bromo.pipeline.ir.Guard;
import org.bromo.pipeline.ir.Inserter;
import org.bromo.pipeline.ir.Loop;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.ir.Value;

/**
 * Keeps floats as floats in a shader that carries them around as integers, as those from Mesa and from Direct3D
 * bytecode do. A cast there and back disappears. Integer selects and phis that feed each other form a <i>web</i>, which
 * becomes one of floats if that saves casts. The pass must follow {@link NanBits}, which reads a cast as a promise about
 * the bits of a NaN.
 *
 * <pre>{@code
 * before:                        after:
 * v0 = bitcast.i32 $y            v0 = select.f32 $test, $y, 1.0f
 * v1 = select.i32 $test, v0, …   v1 = sqrt.f32 v0
 * v2 = bitcast.f32 v1
 * v3 = sqrt.f32 v2
 * }</pre>
 */
public final class FloatMoves extends Rewriter {
    /** The members of the webs that become floats. */
    private final BitSet retyped;

    private FloatMoves(Program program, BitSet retyped) {
        super(program);
        this.retyped = retyped;
    }

    public static boolean run(Program program) {
        List<Value> all = program.instructions();
        for (Value value : all) {
            if (isCastToFloat(value) && (isCastFromFloat(value.operand(0)) || isMember(value.operand(0)))) {
                return new FloatMoves(program, choose(program, all)).rewrite();
            }
        }
        return false;
    }

    private static boolean isCastToFloat(Value value) {
        return value.op == Op.BITCAST && value.type.isFloat();
    }

    private static boolean isCastFromFloat(Value value) {
        return value.op == Op.BITCAST && value.operand(0).type.isFloat();
    }

    private static boolean isMember(Value value) {
        return (value.op == Op.SELECT || value.op == Op.PHI) && value.type == value.type.integer();
    }

    /** Returns the position of a member's first operand that it passes on. */
    private static int firstMoved(Value member) {
        return member.op == Op.SELECT ? 1 : 0;
    }

    private static int root(int[] parents, int id) {
        int at = id;
        while (parents[at] != at) {
            parents[at] = parents[parents[at]];
            at = parents[at];
        }
        return at;
    }

    /** Returns a union-find forest of the webs, by the values' numbers. */
    private static int[] webs(Program program, List<Value> all) {
        int[] parents = new int[program.valueCount()];
        for (int id = 0; id < parents.length; id++) {
            parents[id] = id;
        }
        for (Value value : all) {
            for (int i = firstMoved(value); isMember(value) && i < value.arity(); i++) {
                if (isMember(value.operand(i))) {
                    parents[root(parents, value.operand(i).id)] = root(parents, value.id);
                }
            }
        }
        return parents;
    }

    /** Returns the members of the webs that have more casts than integers at their edges. */
    private static BitSet choose(Program program, List<Value> all) {
        int[] parents = webs(program, all);
        int[] saved = new int[parents.length];
        for (Value value : all) {
            for (int i = 0; i < value.arity(); i++) {
                Value operand = value.operand(i);
                if (isMember(value) && i >= firstMoved(value)) {
                    int gain = isCastFromFloat(operand) ? 1 : operand.varying && !isMember(operand) ? -1 : 0;
                    saved[root(parents, value.id)] += gain;
                } else if (isMember(operand)) {
                    saved[root(parents, operand.id)] += isCastToFloat(value) ? 1 : -1;
                }
            }
        }
        BitSet chosen = new BitSet();
        for (Value value : all) {
            if (isMember(value) && saved[root(parents, value.id)] > 0) {
                chosen.set(value.id);
            }
        }
        return chosen;
    }

    private static Value asFloat(Inserter place, Value bits) {
        return isCastFromFloat(bits) ? bits.operand(0) : place.fromBits(bits);
    }

    @Override
    void instruction(Value value) {
        if (isCastToFloat(value) && isCastFromFloat(value.operand(0))) {
            value.replaceWith(value.operand(0).operand(0));
            changed = true;
        } else if (retyped.get(value.id)) {
            Value chosen = inserter.select(
                    value.operand(0), asFloat(inserter, value.operand(1)), asFloat(inserter, value.operand(2)));
            value.replaceWith(inserter.rawBits(chosen));
            changed = true;
        } else {
            super.instruction(value);
        }
    }

    @Override
    void loop(Loop loop) {
        Value[] old = loop.phis.toArray(new Value[0]);
        for (int i = 0; i < old.length; i++) {
            if (retyped.get(old[i].id)) {
                Value first = asFloat(inserter, old[i].operand(0));
                Value phi = program.create(Op.PHI, first.type, 0, null, old[i].line, first, first);
                Value bits = program.create(Op.BITCAST, old[i].type, 0, null, old[i].line, phi);
                phi.varying = old[i].varying;
                loop.phis.set(i, phi);
                loop.body.addFirst(bits);
                old[i].replaceWith(bits);
                changed = true;
            }
        }
        super.loop(loop);
        Guard tail = loop.tail();
        Inserter end = new Inserter(program, tail == null ? loop.body : tail.body);
        for (int i = 0; i < old.length; i++) {
            if (retyped.get(old[i].id)) {
                end.line = old[i].line;
                loop.phis.get(i).setOperand(1, asFloat(end, old[i].operand(1)));
            }
        }
    }
}
