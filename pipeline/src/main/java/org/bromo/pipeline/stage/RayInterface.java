package org.bromo.pipeline.stage;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.abi.RayInput;
import org.bromo.pipeline.abi.RayPorts;
import org.bromo.pipeline.analysis.ShaderProperty;
import org.bromo.pipeline.ir.Label;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.lower.BatchLayout;
import org.bromo.pipeline.lower.DataType;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.lower.MemoryPlace;
import org.bromo.pipeline.lower.MemoryPointer;
import org.bromo.pipeline.lower.Numbers;
import org.bromo.pipeline.lower.Pointer;
import org.bromo.pipeline.lower.RegisterPointer;
import org.bromo.pipeline.rays.HitValues;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.runtime.ShaderCall;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.ShaderLimits;
import org.bromo.pipeline.spirv.SpirvException;
import org.bromo.pipeline.spirv.Stage;
import org.jspecify.annotations.Nullable;

/**
 * The interface of the six ray tracing stages (Vulkan, "Ray Tracing Pipeline Interface"). What a shader passes to another
 * lies in its lane's frame on the worker's call stack, and the callee works on it in place. So regrouping the lanes at a
 * call moves only offsets.
 */
final class RayInterface extends StageInterface {
    private static final int FRAME_ALIGNMENT = 16;

    /** The offset in the frame of each variable that the shader can pass on. */
    private final Map<Integer, Integer> offsets = new HashMap<>();

    private final Variable verdict;

    /** The {@code RayTmax}, which each accepted report of an intersection shader lowers. */
    private final Variable tMax;

    private int frameBytes;
    private int incomingBytes;
    private int attributeBytes;

    RayInterface(Lowering l) {
        super(l);
        verdict = b.variable(b.i32(RayPorts.ACCEPTED));
        tMax = b.variable(number(RayInput.T_MAX));
    }

    /** The ray generation shader takes the largest batches, so that many lanes are left for each shader that they call. */
    @Override
    public BatchLayout planBatch(long privateBytesPerLane, long sharedBytes) {
        layOutVariables();
        long bytes = privateBytesPerLane + frameBytes + incomingBytes;
        int lanes = BatchLayout.lanesFor(l, bytes);
        boolean widens = l.stage == Stage.RAY_GENERATION && lanes == RegisterFile.BATCH;
        return BatchLayout.of(
                List.of(1, 1, 1), widens ? RegisterFile.MAX_LANES : lanes, privateBytesPerLane, sharedBytes);
    }

    private void layOutVariables() {
        for (Instruction variable : l.analysis.variables().globals()) {
            switch (variable.storageClass()) {
                case SpvStorageClassRayPayloadKHR, SpvStorageClassCallableDataKHR -> {
                    offsets.put(variable.result, frameBytes);
                    frameBytes += Math.ceilDiv(bytes(variable), FRAME_ALIGNMENT) * FRAME_ALIGNMENT;
                }
                case SpvStorageClassIncomingRayPayloadKHR, SpvStorageClassIncomingCallableDataKHR ->
                    incomingBytes = Math.max(incomingBytes, bytes(variable));
                case SpvStorageClassHitAttributeKHR -> attributeBytes = Math.max(attributeBytes, bytes(variable));
                default -> {}
            }
            ShaderLimits.check(frameBytes + incomingBytes, ShaderLimits.PAYLOAD_BYTES, "bytes of payloads");
            ShaderLimits.check(attributeBytes, ShaderLimits.ATTRIBUTE_BYTES, "bytes of hit attributes");
        }
    }

    private int bytes(Instruction variable) {
        return (int) Math.min(l.pointee(l.type(variable.type)).bytes, ShaderLimits.PAYLOAD_BYTES + 1);
    }

    @Override
    public Pointer declareRayVariable(Instruction variable) {
        DataType type = l.pointee(l.type(variable.type));
        return switch (variable.storageClass()) {
            case SpvStorageClassShaderRecordBufferKHR -> shaderRecord(type);
            case SpvStorageClassHitAttributeKHR ->
                l.stage.hasHit() ? onStack(type, word(RayInput.ATTRIBUTES)) : super.declareRayVariable(variable);
            case SpvStorageClassIncomingRayPayloadKHR, SpvStorageClassIncomingCallableDataKHR ->
                onStack(type, word(RayInput.INCOMING));
            default -> inFrame(variable, type);
        };
    }

    private Pointer shaderRecord(DataType type) {
        Memory table = new Memory(Space.CONSTANT, b.input(RayPorts.TABLE), b.input(RayPorts.TABLE_BYTES));
        Value record = l.stage == Stage.RAY_GENERATION ? b.i32(0) : word(RayInput.RECORD);
        MemoryPlace data = new MemoryPlace.Ranged(table, record, MemoryPlace.FAR).plus(b, RayPorts.HANDLE_BYTES);
        return new MemoryPointer(l, type, data, MemoryPointer.Layout.of(true, false));
    }

    private Pointer inFrame(Instruction variable, DataType type) {
        Value frame = b.add(b.input(RayPorts.FRAMES), b.mul(b.lane(), frameBytes));
        Pointer pointer = onStack(type, b.add(frame, Objects.requireNonNull(offsets.get(variable.result))));
        if (variable.hasInitializer()) {
            pointer.store(variable.initializer());
        }
        return pointer;
    }

    private Pointer onStack(DataType type, Value offset) {
        Memory stack = new Memory(Space.GLOBAL, b.input(RayPorts.STACK), b.input(RayPorts.STACK_BYTES));
        MemoryPlace place = new MemoryPlace.Clamped(stack, offset, 0, b.i32(0), 1);
        return new MemoryPointer(l, type, place, MemoryPointer.Layout.of(false, false));
    }

    @Override
    public Pointer declareInput(Instruction variable) {
        if (l.stage == Stage.INTERSECTION
                && l.decorations.get(variable.result, SpvDecorationBuiltIn) == SpvBuiltInRayTmaxKHR) {
            return RegisterPointer.of(l, l.pointee(l.type(variable.type)).require(Kind.FLOAT), new Variable[] {tMax});
        }
        return super.declareInput(variable);
    }

    @Override
    @Nullable
    Value builtIn(int builtIn, int index) {
        int axis = index % 3;
        return switch (builtIn) {
            case SpvBuiltInLaunchIdKHR ->
                word(List.of(RayInput.LAUNCH_X, RayInput.LAUNCH_Y, RayInput.LAUNCH_Z)
                        .get(axis));
            case SpvBuiltInLaunchSizeKHR -> b.input(RayPorts.LAUNCH_SIZE.get(axis));
            default -> l.stage.hasRay() ? ofRay(builtIn, index) : null;
        };
    }

    private @Nullable Value ofRay(int builtIn, int index) {
        return switch (builtIn) {
            case SpvBuiltInWorldRayOriginKHR -> origin()[index % 3];
            case SpvBuiltInWorldRayDirectionKHR -> direction()[index % 3];
            case SpvBuiltInRayTminKHR -> number(RayInput.T_MIN);
            case SpvBuiltInRayTmaxKHR -> number(RayInput.T_MAX);
            case SpvBuiltInIncomingRayFlagsKHR -> word(RayInput.RAY_FLAGS);
            case SpvBuiltInCullMaskKHR -> word(RayInput.CULL_MASK);
            default -> l.stage.hasHit() ? ofHit(builtIn, index) : null;
        };
    }

    private @Nullable Value ofHit(int builtIn, int index) {
        Value structure = Numbers.join(b, word(RayInput.STRUCTURE_LOW), word(RayInput.STRUCTURE_HIGH));
        HitValues hit = new HitValues(
                b, b.input(Ports.RESOURCES), structure, word(RayInput.INSTANCE), word(RayInput.PRIMITIVE));
        return switch (builtIn) {
            case SpvBuiltInPrimitiveId -> word(RayInput.PRIMITIVE_INDEX);
            case SpvBuiltInRayGeometryIndexKHR -> word(RayInput.GEOMETRY_INDEX);
            case SpvBuiltInHitKindKHR -> word(RayInput.HIT_KIND);
            case SpvBuiltInInstanceId -> hit.instanceId();
            case SpvBuiltInInstanceCustomIndexKHR -> hit.customIndex();
            case SpvBuiltInObjectToWorldKHR -> hit.objectToWorld()[index % 12];
            case SpvBuiltInWorldToObjectKHR -> hit.worldToObject()[index % 12];
            case SpvBuiltInObjectRayOriginKHR -> hit.toObject(origin(), true)[index % 3];
            case SpvBuiltInObjectRayDirectionKHR -> hit.toObject(direction(), false)[index % 3];
            case SpvBuiltInHitTriangleVertexPositionsKHR -> hit.vertexPositions()[index % 9];
            default -> null;
        };
    }

    private Value[] origin() {
        return new Value[] {number(RayInput.ORIGIN_X), number(RayInput.ORIGIN_Y), number(RayInput.ORIGIN_Z)};
    }

    private Value[] direction() {
        return new Value[] {number(RayInput.DIRECTION_X), number(RayInput.DIRECTION_Y), number(RayInput.DIRECTION_Z)};
    }

    private Value word(RayInput input) {
        return b.input(input.port);
    }

    private Value number(RayInput input) {
        return b.fromBits(word(input));
    }

    @Override
    Value located(InterfaceSlot slot) {
        throw SpirvException.malformed("a ray tracing shader has only built-in inputs");
    }

    @Override
    public void emit(Instruction instruction) {
        int opcode = instruction.opcode;
        boolean duringTraversal = l.stage == Stage.INTERSECTION || l.stage == Stage.ANY_HIT;
        if (opcode == SpvOpTraceRayKHR && !duringTraversal) {
            trace(instruction);
        } else if (opcode == SpvOpExecuteCallableKHR && !duringTraversal) {
            call(ShaderCall.Kind.EXECUTE_CALLABLE, instruction, List.of(l.unsigned(instruction.word(1))));
        } else if (opcode == SpvOpIgnoreIntersectionKHR && l.stage == Stage.ANY_HIT) {
            b.set(verdict, b.i32(RayPorts.IGNORED));
        } else if (opcode == SpvOpTerminateRayKHR && l.stage == Stage.ANY_HIT) {
            b.set(verdict, b.i32(RayPorts.TERMINATED));
        } else {
            throw misplaced();
        }
    }

    /** Only the low bits of the mask and of the three numbers for the tables count (SPIR-V, "OpTraceRayKHR"). */
    private void trace(Instruction trace) {
        List<Value> arguments = new ArrayList<>();
        Collections.addAll(
                arguments,
                b.and(l.unsigned(trace.word(6)), 0xffff),
                l.scalar(trace.word(1), Kind.STRUCTURE),
                l.unsigned(trace.word(2)),
                b.and(l.unsigned(trace.word(3)), 0xff),
                b.and(l.unsigned(trace.word(4)), 0xf),
                b.and(l.unsigned(trace.word(5)), 0xf));
        for (int word = 7; word <= 10; word++) {
            for (Value component : l.components(trace.word(word), Kind.FLOAT, word % 2 == 1 ? 3 : 1)) {
                arguments.add(single(component));
            }
        }
        call(ShaderCall.Kind.TRACE_RAY, trace, arguments);
    }

    private Value single(Value number) {
        return b.canonical(b.convert(ShaderCall.HIT_T.type(), number));
    }

    /** Lowers a call whose last operand is the variable that it passes. */
    private void call(ShaderCall.Kind kind, Instruction instruction, List<Value> others) {
        Pointer passed = l.pointer(instruction.word(instruction.length - 1));
        if (!(passed instanceof MemoryPointer pointer
                && pointer.place instanceof MemoryPlace.Clamped place
                && place.memory().space() == Space.GLOBAL)) {
            throw passed.cannot("passed to another shader");
        }
        List<Value> arguments = new ArrayList<>(List.of(pointer.address().offset()));
        arguments.addAll(others);
        ShaderCall site = new ShaderCall(kind, l.place(instruction), (int) pointer.type.bytes);
        b.call(site, false, b.i64(0), b.i64(0), arguments);
    }

    @Override
    public Value reportIntersection(Instruction report, Label end) {
        if (l.stage != Stage.INTERSECTION) {
            throw misplaced();
        }
        Value t = single(l.scalar(report.operand(0), Kind.FLOAT));
        ShaderCall site = new ShaderCall(ShaderCall.Kind.REPORT_INTERSECTION, l.place(report), 0);
        Value result = b.call(site, false, b.i64(0), b.i64(0), List.of(t, l.unsigned(report.operand(1))))
                .getFirst();
        Value accepted = b.ne(result, b.i32(RayPorts.IGNORED));
        b.set(tMax, b.select(accepted, t, b.get(tMax)));
        b.exitIf(b.eq(result, b.i32(RayPorts.TERMINATED)), end);
        return accepted;
    }

    @Override
    public boolean writesOutputsAtEnd() {
        return false;
    }

    @Override
    public StageResult finish() {
        if (!outputs.isEmpty()) {
            throw outputs.getFirst().unsupported(l.stage);
        }
        if (l.analysis.properties().has(ShaderProperty.IGNORES_HITS)
                || l.analysis.properties().has(ShaderProperty.TERMINATES_RAYS)) {
            b.output(RayPorts.VERDICT, b.get(verdict));
        }
        return new StageResult.RayTracing(frameBytes, incomingBytes, attributeBytes);
    }

    @Override
    public InvocationNames invocationNames() {
        return new InvocationNames(List.of(RayInput.LAUNCH_ROW.port, RayInput.LAUNCH_X.port), RayPorts::launchName);
    }
}
