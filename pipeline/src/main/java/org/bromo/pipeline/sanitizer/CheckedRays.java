package org.bromo.pipeline.sanitizer;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType;
import org.bromo.pipeline.lower.DescriptorPointer;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.lower.RayQuery;
import org.bromo.pipeline.rays.Hit;
import org.bromo.pipeline.rays.RayFault;
import org.bromo.pipeline.spirv.Instruction;

/** Checks ray queries, and the descriptors of acceleration structures. */
final class CheckedRays {
    private CheckedRays() {}

    /** Checks the descriptor behind a load, if that is of an acceleration structure. */
    static void load(ShaderSanitizer s, Instruction load) {
        Lowering l = s.l;
        if (l.type(load.type).kind == DataType.Kind.STRUCTURE
                && l.pointer(load.pointer()) instanceof DescriptorPointer) {
            PointerOrigin origin = s.pointers.of(load.pointer(), load).copy();
            origin.nonUniform |= l.decorations.isNonUniform(load.result);
            s.pointers.checkDescriptor(load, "a ray into", origin, l.scalars(load.result)[0], l.b.bool(false));
        }
    }

    /** Reports the {@link RayFault} that each lane's traversal has met, given its ordinal. */
    static void traversed(ShaderSanitizer s, Instruction at, Value fault) {
        RayFault[] faults = RayFault.values();
        List<FaultSite> sites = new ArrayList<>();
        for (RayFault each : faults) {
            Category category = each.isOfMemory() ? Category.OUT_OF_BOUNDS : Category.UNDEFINED;
            sites.add(s.reporter.fault(category, at, each.name()));
        }
        s.reporter.probe(s.l.b.ne(fault, s.l.b.i32(0)), List.of(fault), (values, tally) -> {
            for (int lane : values.lanes()) {
                int ordinal = values.ints(Reporter.FIRST)[lane];
                tally.add(sites.get(ordinal), lane, faults[ordinal]::message);
            }
        });
    }

    /** Checks an instruction on a query, which has been lowered. */
    static void query(ShaderSanitizer s, Instruction at) {
        Lowering l = s.l;
        Builder b = l.b;
        int size = l.pointer(at.rayQuery()).type.size();
        for (int word = 2; at.result == 0 && word < at.length; word++) {
            s.sink(at, "a ray query", s.shadows.of(at.word(word), at));
        }
        if (at.opcode == SpvOpRayQueryInitializeKHR) {
            s.memory.store(at, at.rayQuery(), Shadows.filled(size, b.i32(0)), null);
            return;
        }
        s.sink(at, "a ray query", s.memory.load(at, at.rayQuery())[0]);
        RayQuery query = new RayQuery(l, at);
        if (at.opcode == SpvOpRayQueryConfirmIntersectionKHR) {
            requireCandidate(
                    s, at, query, Hit.TRIANGLE, "a ray query confirms a hit, but its candidate is no triangle");
        } else if (at.opcode == SpvOpRayQueryGenerateIntersectionKHR) {
            requireCandidate(s, at, query, Hit.BOX, "a ray query generates a hit, but its candidate is no box");
        } else if (at.result != 0) {
            s.shadows.define(at, Shadows.filled(l.type(at.type).size(), taint(s, at, query)));
        }
    }

    private static void requireCandidate(ShaderSanitizer s, Instruction at, RayQuery query, int type, String text) {
        s.reporter.report(
                s.reporter.fault(Category.UNDEFINED, at, "candidate"),
                s.l.b.ne(query.type(false), s.l.b.i32(type)),
                new MessageTemplate(text));
    }

    /** A value of a hit that is not there is only a fault once it is used, as shaders often ask before they test. */
    private static Value taint(ShaderSanitizer s, Instruction at, RayQuery query) {
        Builder b = s.l.b;
        boolean namesHit = at.length > 4;
        boolean committed = namesHit && s.l.constant(at.operand(1)) != 0;
        if (!namesHit
                || (committed
                        && (at.opcode == SpvOpRayQueryGetIntersectionTypeKHR
                                || at.opcode == SpvOpRayQueryGetIntersectionTKHR))) {
            return b.i32(0);
        }
        return s.taints.origin(
                s.reporter.fault(Category.UNDEFINED, at, "hit"),
                b.eq(query.type(committed), b.i32(Hit.NONE)),
                new MessageTemplate("a ray query is asked about its " + (committed ? "committed hit" : "candidate")
                        + ", but has none"));
    }
}
