package org.bromo.pipeline.sanitizer;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.CooperativeAccess;
import org.bromo.pipeline.lower.MemoryPointer;
import org.bromo.pipeline.spirv.Instruction;

/** Checks the loads and stores of cooperative matrices, as accesses to each of their cells. */
final class CheckedMatrices {
    private CheckedMatrices() {}

    static void check(ShaderSanitizer s, Instruction at) {
        CooperativeAccess access = new CooperativeAccess(s.l, at);
        PointerOrigin origin = reach(s, at, access);
        boolean loads = at.result != 0;
        Value[] shadow = loads ? Shadows.filled(access.length(), s.l.b.i32(0)) : s.shadows.of(at.storedObject(), at);
        for (int i = 0; i < shadow.length; i++) {
            for (MemoryPointer cell : access.cells(i)) {
                Value valid =
                        s.memory.checkAddress(at, loads ? "a load from" : "a store to", at.pointer(), cell, origin);
                s.memory.checkRaces(
                        at, loads ? Races.Access.READ : Races.Access.WRITE, at.pointer(), cell, origin, valid);
                if (loads) {
                    shadow[i] = s.taints.join(shadow[i], s.memory.read(at, origin, cell, valid)[0]);
                } else {
                    Value[] value = {s.l.scalars(at.storedObject())[i]};
                    s.memory.write(at, origin, cell, new Value[] {shadow[i]}, value);
                }
            }
        }
        if (loads) {
            s.shadows.define(at, shadow);
        }
    }

    /** Returns the pointer's origin, with the index at which the matrix ends if that lies in an array of a fixed length. */
    private static PointerOrigin reach(ShaderSanitizer s, Instruction at, CooperativeAccess access) {
        Builder b = s.l.b;
        PointerOrigin origin = s.pointers.of(at.pointer(), at).copy();
        origin.unbounded = null;
        origin.taint = s.taints.join(origin.taint, s.shadows.of(access.strideId(), at)[0]);
        if (origin.endsInArray) {
            PointerOrigin.Index first = origin.indices.getLast();
            Value last = b.add(b.convertUnsigned(Type.I64, first.value().value()), access.lastIndex());
            origin.indices.add(new PointerOrigin.Index(MessageValue.unsigned(last), first.length()));
        }
        return origin;
    }
}
