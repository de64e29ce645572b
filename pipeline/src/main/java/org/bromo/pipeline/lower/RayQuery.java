package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.bromo.pipeline.abi.Allocations;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.rays.Hit;
import org.bromo.pipeline.rays.HitValues;
import org.bromo.pipeline.rays.HitWord;
import org.bromo.pipeline.rays.ProceedCall;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvException;

/**
 * Lowers the instructions on one ray query (SPIR-V, "SPV_KHR_ray_query"). A query is a structure of scalars, so it lives
 * in registers or private memory as any variable does. The traversal checks all of them, since a shader may never have
 * initialised them.
 */
public final class RayQuery {
    // These are the indices of the members. Those before LIVE are in the order of the traversal's inputs.
    private static final int STRUCTURE = 0;
    private static final int FLAGS = 1;
    private static final int CULL_MASK = 2;
    private static final int ORIGIN = 3;
    private static final int DIRECTION = 6;
    private static final int T_MIN = 9;

    /** This member is zero once the traversal has ended. */
    private static final int LIVE = 10;

    private static final int CANDIDATE = 11;

    /** The distance of the committed hit is the ray's end, also while there is no such hit. */
    private static final int COMMITTED = CANDIDATE + HitWord.COUNT;

    private final Lowering l;
    private final Builder b;
    private final Instruction instruction;
    private final Pointer query;

    /** The instruction is any whose first operand is a query. */
    public RayQuery(Lowering l, Instruction instruction) {
        this.l = l;
        this.instruction = instruction;
        b = l.b;
        query = l.pointer(instruction.rayQuery());
        if (query.type.kind != Kind.STRUCT || query.type.declaration.opcode != SpvOpTypeRayQueryKHR) {
            throw SpirvException.malformed("%" + instruction.rayQuery() + " points to no ray query");
        }
    }

    static DataType type(Instruction declaration) {
        List<Type> scalars = new ArrayList<>(List.of(Type.I64, Type.I32, Type.I32));
        scalars.addAll(Collections.nCopies(LIVE - ORIGIN, Type.F32));
        scalars.add(Type.I32);
        for (int i = 0; i < 2 * HitWord.COUNT; i++) {
            scalars.add(HitWord.values()[i % HitWord.COUNT].type);
        }
        DataType[] members = new DataType[scalars.size()];
        for (int i = 0; i < members.length; i++) {
            members[i] = new DataType(Kind.QUERY_STATE, declaration, scalars.get(i));
        }
        return new DataType(declaration, members);
    }

    /** Lowers {@code OpConvertUToAccelerationStructureKHR}, whose address is one integer or two. */
    static Value[] structureAt(Lowering l, Instruction conversion) {
        l.type(conversion.type).require(Kind.STRUCTURE);
        Value[] address = l.components(conversion.operand(0), Kind.INTEGER);
        return address.length == 2 ? new Value[] {Numbers.join(l.b, address[0], address[1])} : address;
    }

    void lower() {
        switch (instruction.opcode) {
            case SpvOpRayQueryInitializeKHR -> initialize();
            case SpvOpRayQueryTerminateKHR -> set(LIVE, b.i32(0));
            case SpvOpRayQueryConfirmIntersectionKHR -> commit(Hit.TRIANGLE, get(false, HitWord.T));
            case SpvOpRayQueryGenerateIntersectionKHR -> commit(Hit.BOX, floats(2, 1)[0]);
            default -> l.define(instruction.result, result());
        }
    }

    private Value[] result() {
        return switch (instruction.opcode) {
            case SpvOpRayQueryProceedKHR -> new Value[] {proceed()};
            case SpvOpRayQueryGetRayTMinKHR -> new Value[] {get(T_MIN)};
            case SpvOpRayQueryGetRayFlagsKHR -> new Value[] {get(FLAGS)};
            case SpvOpRayQueryGetWorldRayOriginKHR -> origin();
            case SpvOpRayQueryGetWorldRayDirectionKHR -> direction();
            case SpvOpRayQueryGetIntersectionCandidateAABBOpaqueKHR -> new Value[] {has(false, HitWord.OPAQUE)};
            default -> ofHit(l.constant(instruction.operand(1)) != 0);
        };
    }

    private Value[] ofHit(boolean committed) {
        HitValues hit = values(committed);
        return switch (instruction.opcode) {
            // A candidate's types are numbered from zero, since there is always one.
            case SpvOpRayQueryGetIntersectionTypeKHR -> new Value[] {committed ? type(true) : b.shr(type(false), 1)};
            case SpvOpRayQueryGetIntersectionTKHR -> new Value[] {get(committed, HitWord.T)};
            case SpvOpRayQueryGetIntersectionInstanceCustomIndexKHR -> new Value[] {hit.customIndex()};
            case SpvOpRayQueryGetIntersectionInstanceIdKHR -> new Value[] {hit.instanceId()};
            case SpvOpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR ->
                new Value[] {hit.bindingTableOffset()};
            case SpvOpRayQueryGetIntersectionGeometryIndexKHR -> new Value[] {get(committed, HitWord.GEOMETRY_INDEX)};
            case SpvOpRayQueryGetIntersectionPrimitiveIndexKHR -> new Value[] {get(committed, HitWord.PRIMITIVE_INDEX)};
            case SpvOpRayQueryGetIntersectionBarycentricsKHR ->
                new Value[] {get(committed, HitWord.U), get(committed, HitWord.V)};
            case SpvOpRayQueryGetIntersectionFrontFaceKHR -> new Value[] {has(committed, HitWord.FRONT)};
            case SpvOpRayQueryGetIntersectionObjectRayOriginKHR -> hit.toObject(origin(), true);
            case SpvOpRayQueryGetIntersectionObjectRayDirectionKHR -> hit.toObject(direction(), false);
            case SpvOpRayQueryGetIntersectionObjectToWorldKHR -> hit.objectToWorld();
            case SpvOpRayQueryGetIntersectionWorldToObjectKHR -> hit.worldToObject();
            case SpvOpRayQueryGetIntersectionTriangleVertexPositionsKHR -> hit.vertexPositions();
            default -> throw Operations.unknown(instruction);
        };
    }

    private void initialize() {
        Value[] state = Declarations.blank(b, query.type, false);
        state[STRUCTURE] = l.scalar(instruction.word(2), Kind.STRUCTURE);
        state[FLAGS] = l.scalar(instruction.word(3), Kind.INTEGER);
        state[CULL_MASK] = l.scalar(instruction.word(4), Kind.INTEGER);
        System.arraycopy(floats(5, 3), 0, state, ORIGIN, 3);
        state[T_MIN] = floats(6, 1)[0];
        System.arraycopy(floats(7, 3), 0, state, DIRECTION, 3);
        state[COMMITTED + HitWord.T.ordinal()] = floats(8, 1)[0];
        state[LIVE] = b.i32(1);
        query.store(query.type.check(state));
    }

    private Value[] floats(int word, int count) {
        Value[] components = l.components(instruction.word(word), Kind.FLOAT, count);
        if (components[0].type != Type.F32) {
            throw SpirvException.malformed("%" + instruction.word(word) + " must have 32 bits");
        }
        return components;
    }

    private Value proceed() {
        Variable found = b.variable(b.bool(false));
        b.beginIf(b.ne(get(LIVE), b.i32(0)));
        Memory table = Allocations.table(b, b.input(Ports.RESOURCES));
        List<Value> arguments = new ArrayList<>(List.of(table.base(), table.limit()));
        for (int member = STRUCTURE; member < LIVE; member++) {
            arguments.add(get(member));
        }
        Collections.addAll(
                arguments, get(true, HitWord.T), get(false, HitWord.INSTANCE), get(false, HitWord.PRIMITIVE));
        List<Value> results = b.call(ProceedCall.INSTANCE, false, b.i64(0), b.i64(0), arguments);
        Value stopped = b.ne(results.get(ProceedCall.CANDIDATE), b.i32(Hit.NONE));
        Value hasCommitted = b.ne(results.get(ProceedCall.COMMITTED), b.i32(Hit.NONE));
        replace(CANDIDATE, stopped, results.subList(ProceedCall.CANDIDATE, ProceedCall.COMMITTED));
        replace(COMMITTED, hasCommitted, results.subList(ProceedCall.COMMITTED, ProceedCall.FAULT));
        set(CANDIDATE + HitWord.STATE.ordinal(), results.get(ProceedCall.CANDIDATE));
        set(LIVE, results.get(ProceedCall.CANDIDATE));
        b.set(found, stopped);
        for (LoweringObserver observer : l.observers) {
            observer.proceeded(instruction, hasCommitted, results.get(ProceedCall.FAULT));
        }
        b.endIf();
        Value result = b.get(found);
        found.retire();
        return result;
    }

    /** Commits the candidate at a distance, if it has this type and that distance lies on the ray. */
    private void commit(int type, Value t) {
        Value onRay = b.and(b.ge(t, get(T_MIN)), b.le(t, get(true, HitWord.T)));
        Value commits = b.and(b.eq(type(false), b.i32(type)), onRay);
        for (LoweringObserver observer : l.observers) {
            observer.committing(instruction, t, commits);
        }
        List<Value> hit = new ArrayList<>();
        for (HitWord word : HitWord.values()) {
            hit.add(word == HitWord.T ? t : get(false, word));
        }
        replace(COMMITTED, commits, hit);
        Value ends = b.and(commits, b.ne(b.and(get(FLAGS), SpvRayFlagsTerminateOnFirstHitKHRMask), b.i32(0)));
        set(LIVE, b.select(ends, b.i32(0), get(LIVE)));
    }

    private void replace(int first, Value condition, List<Value> words) {
        for (int i = 0; i < words.size(); i++) {
            set(first + i, b.select(condition, words.get(i), get(first + i)));
        }
    }

    public Value[] origin() {
        return new Value[] {get(ORIGIN), get(ORIGIN + 1), get(ORIGIN + 2)};
    }

    public Value[] direction() {
        return new Value[] {get(DIRECTION), get(DIRECTION + 1), get(DIRECTION + 2)};
    }

    /** Returns the type of the committed hit or of the candidate, as {@link Hit} numbers it. */
    public Value type(boolean committed) {
        return b.and(get(committed, HitWord.STATE), HitWord.TYPE_BITS);
    }

    public HitValues values(boolean committed) {
        return new HitValues(
                b,
                b.input(Ports.RESOURCES),
                get(STRUCTURE),
                get(committed, HitWord.INSTANCE),
                get(committed, HitWord.PRIMITIVE));
    }

    public Value get(boolean committed, HitWord word) {
        return get((committed ? COMMITTED : CANDIDATE) + word.ordinal());
    }

    private Value has(boolean committed, int bit) {
        return b.ne(b.and(get(committed, HitWord.STATE), bit), b.i32(0));
    }

    private Value get(int member) {
        return query.member(member).load()[0];
    }

    private void set(int member, Value value) {
        query.member(member).store(new Value[] {value});
    }
}
