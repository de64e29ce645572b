package org.bromo.pipeline.sanitizer;

import static org.lwjgl.util.spvc.Spv.*;
import static org.lwjgl.vulkan.EXTMeshShader.VK_PIPELINE_STAGE_MESH_SHADER_BIT_EXT;
import static org.lwjgl.vulkan.EXTMeshShader.VK_PIPELINE_STAGE_TASK_SHADER_BIT_EXT;
import static org.lwjgl.vulkan.EXTMeshShader.VK_SHADER_STAGE_MESH_BIT_EXT;
import static org.lwjgl.vulkan.EXTMeshShader.VK_SHADER_STAGE_TASK_BIT_EXT;
import static org.lwjgl.vulkan.KHRRayTracingPipeline.VK_PIPELINE_STAGE_RAY_TRACING_SHADER_BIT_KHR;
import static org.lwjgl.vulkan.KHRRayTracingPipeline.VK_SHADER_STAGE_RAYGEN_BIT_KHR;
import static org.lwjgl.vulkan.VK10.VK_SHADER_STAGE_COMPUTE_BIT;
import static org.lwjgl.vulkan.VK10.VK_SHADER_STAGE_FRAGMENT_BIT;
import static org.lwjgl.vulkan.VK10.VK_SHADER_STAGE_GEOMETRY_BIT;
import static org.lwjgl.vulkan.VK10.VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT;
import static org.lwjgl.vulkan.VK10.VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT;
import static org.lwjgl.vulkan.VK10.VK_SHADER_STAGE_VERTEX_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_GEOMETRY_SHADER_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_TESSELLATION_CONTROL_SHADER_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_TESSELLATION_EVALUATION_SHADER_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_VERTEX_ATTRIBUTE_INPUT_BIT;
import static org.lwjgl.vulkan.VK13.VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.bromo.pipeline.analysis.ShaderProperties;
import org.bromo.pipeline.analysis.ShaderProperty;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.BatchLayout;
import org.bromo.pipeline.lower.DataType;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.lower.MemoryPlace;
import org.bromo.pipeline.lower.MemoryPointer;
import org.bromo.pipeline.lower.Pointer;
import org.bromo.pipeline.runtime.LiveLanes;
import org.bromo.pipeline.runtime.Probe;
import org.bromo.pipeline.shadow.AccessProbe;
import org.bromo.pipeline.shadow.AccessRecorder;
import org.bromo.pipeline.shadow.AccessSite;
import org.bromo.pipeline.shadow.AccessType;
import org.bromo.pipeline.shadow.AttributeProbe;
import org.bromo.pipeline.shadow.Backing;
import org.bromo.pipeline.shadow.CommandShadow;
import org.bromo.pipeline.shadow.RaceTable;
import org.bromo.pipeline.spirv.Grammar;
import org.bromo.pipeline.spirv.Instruction;
import org.jspecify.annotations.Nullable;

/** Shows the {@link AccessRecorder} each access of a shader to a buffer, an image or a vertex attribute. */
final class CheckedResources {
    private static final int ORDERED = SpvMemorySemanticsAcquireMask
            | SpvMemorySemanticsReleaseMask
            | SpvMemorySemanticsAcquireReleaseMask
            | SpvMemorySemanticsSequentiallyConsistentMask;

    /** The {@code VkPipelineStageFlags2} of each {@code VkShaderStageFlagBits}. All others trace rays. */
    private static final Map<Integer, Long> PIPELINE_STAGES = Map.of(
            VK_SHADER_STAGE_VERTEX_BIT, VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT,
            VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, VK_PIPELINE_STAGE_2_TESSELLATION_CONTROL_SHADER_BIT,
            VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, VK_PIPELINE_STAGE_2_TESSELLATION_EVALUATION_SHADER_BIT,
            VK_SHADER_STAGE_GEOMETRY_BIT, VK_PIPELINE_STAGE_2_GEOMETRY_SHADER_BIT,
            VK_SHADER_STAGE_TASK_BIT_EXT, (long) VK_PIPELINE_STAGE_TASK_SHADER_BIT_EXT,
            VK_SHADER_STAGE_MESH_BIT_EXT, (long) VK_PIPELINE_STAGE_MESH_SHADER_BIT_EXT,
            VK_SHADER_STAGE_FRAGMENT_BIT, VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT,
            VK_SHADER_STAGE_COMPUTE_BIT, VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT);

    /** Scalars of one size that lie side by side, from an offset in the pointee on. */
    private record Run(int first, int count, int offset, int bytes) {}

    private final ShaderSanitizer s;
    private final Lowering l;
    private final Builder b;
    private final long stage;

    /** Begins each batch, so the builder must be at the shader's beginning. */
    CheckedResources(ShaderSanitizer s) {
        this.s = s;
        l = s.l;
        b = l.b;
        stage = PIPELINE_STAGES.getOrDefault(l.stage.vulkanBit(), (long) VK_PIPELINE_STAGE_RAY_TRACING_SHADER_BIT_KHR);
        // A shader that traces rays is interrupted by others on its thread, and the recorder cannot tell their lanes
        // apart.
        boolean tracesRays = !PIPELINE_STAGES.containsKey(l.stage.vulkanBit());
        boolean isCalled = tracesRays && l.stage.vulkanBit() != VK_SHADER_STAGE_RAYGEN_BIT_KHR;
        RaceTable.Shape shape = tracesRays ? null : shape();
        Invocations invocations = s.reporter.invocations;
        s.reporter.observe(b.bool(!isCalled), view -> begin(view, shape, invocations));
    }

    private RaceTable.Shape shape() {
        return new RaceTable.Shape(
                BatchLayout.padded(l.storage().batch.workgroup(), l.subgroupSize),
                l.subgroupSize,
                l.analysis.instructions().anyMatch(this::synchronises),
                !l.stage.shadesFragments() && !l.stage.hasWorkgroups(),
                !l.stage.feedsRasterizer() && !l.stage.shadesFragments());
    }

    /** A control barrier counts only if it covers more than shared memory, which GLSL's and WGSL's plain ones do not. */
    private boolean synchronises(Instruction at) {
        if (at.opcode != SpvOpMemoryBarrier && at.opcode != SpvOpControlBarrier && !Grammar.isAtomic(at.opcode)) {
            return false;
        }
        if (!Grammar.isConstant(l.module.definition(at.memorySemantics()).opcode)) {
            return true;
        }
        Value semantics = l.unsigned(at.memorySemantics());
        int resources = SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsImageMemoryMask;
        return !b.and(semantics, Grammar.isAtomic(at.opcode) ? ORDERED : resources)
                .is(0);
    }

    private static void begin(Probe.View view, RaceTable.@Nullable Shape shape, Invocations invocations) {
        LiveLanes blocks = view.blocks();
        int used = blocks.ranges();
        CommandShadow command = Findings.shadowOf(view.ints(Reporter.COMMAND)[blocks.bounds[0]]);
        RaceTable races = command == null ? null : command.races;
        if (races == null || shape == null) {
            AccessRecorder.ofThread().begin(command, null);
            return;
        }
        long[] keys = new long[blocks.bounds[used - 1]];
        for (int lane = 0; lane < keys.length; lane++) {
            keys[lane] = invocations.key(view, lane);
        }
        AccessRecorder.ofThread().begin(command, races.begin(shape, keys));
    }

    void barrier(boolean ofWorkgroup) {
        if (l.analysis.properties().hasSideEffects()) {
            Probe.insertForBatch(
                    b, b.bool(true), List.of(), _ -> AccessRecorder.ofThread().barrier(ofWorkgroup));
        }
    }

    /** Whether a pointer leads into a buffer of the program. */
    static boolean isInBuffer(PointerOrigin origin, Pointer pointer) {
        return pointer instanceof MemoryPointer inMemory
                && (origin.descriptor != null
                        || inMemory.place instanceof MemoryPlace.Physical
                        || (origin.variable == null
                                && inMemory.address().memory().space() == Space.GLOBAL));
    }

    AccessSite site(Instruction at, String action, String subject, AccessType type, boolean atomic) {
        ShaderProperties properties = l.analysis.properties();
        boolean interlocks =
                properties.has(ShaderProperty.PIXEL_INTERLOCK) || properties.has(ShaderProperty.SAMPLE_INTERLOCK);
        AccessSite.Order order =
                interlocks ? AccessSite.Order.INTERLOCK : atomic ? AccessSite.Order.ATOMIC : AccessSite.Order.NONE;
        return new AccessSite(
                s.reporter.place(at),
                action,
                subject,
                l.module.hashCode(),
                stage,
                type,
                order,
                s.reporter.invocations::name);
    }

    /** Returns the lane's index, or -1 in a helper invocation, whose accesses do not count. */
    Value lane() {
        return b.select(l.isHelper(), b.i32(-1), b.lane());
    }

    /** A shader that polls coherent memory uses it as others use atomics. */
    private boolean isPolled(MemoryPointer pointer) {
        return pointer.layout.coherent() && l.analysis.properties().has(ShaderProperty.SPINS);
    }

    /** Follows a load from a buffer, and fills an array with the taints of its scalars. */
    void load(Instruction at, PointerOrigin origin, MemoryPointer pointer, Value[] shadow) {
        AccessType type = origin.isUniformBuffer(l) ? AccessType.UNIFORM_READ : AccessType.SHADER_READ;
        AccessSite site = site(at, "a load from", origin.name, type, isPolled(pointer));
        for (Run run : runs(pointer)) {
            List<Value> taints = AccessProbe.insert(b, site, target(pointer, run), lane(), List.of());
            for (int i = 0; i < run.count; i++) {
                shadow[run.first + i] = taints.get(i);
            }
        }
        origin.site = site;
    }

    /** Follows a store to a buffer. Stores whose values are not at hand count as all alike. */
    void store(Instruction at, PointerOrigin origin, MemoryPointer pointer, Value[] shadow, Value @Nullable [] values) {
        AccessSite site = site(at, "a store to", origin.name, AccessType.SHADER_WRITE, isPolled(pointer));
        for (Run run : runs(pointer)) {
            boolean known = values != null && !Grammar.isCooperative(at.opcode);
            List<Value> digests = new ArrayList<>();
            for (int i = 0; values != null && known && i < run.count; i++) {
                digests.add(digest(values[run.first + i]));
            }
            var _ = AccessProbe.insert(b, site, target(pointer, run), lane(), digests);
            if (values != null && run.first + run.count <= values.length) {
                s.notFinite.storedInBuffer(
                        at,
                        Arrays.copyOfRange(shadow, run.first, run.first + run.count),
                        Arrays.copyOfRange(values, run.first, run.first + run.count),
                        run.bytes);
            }
        }
    }

    /** Follows a store that clears so many bytes of a buffer. */
    void clear(Instruction at, PointerOrigin origin, MemoryPointer pointer, int bytes) {
        AccessSite site = site(at, "a store to", origin.name, AccessType.SHADER_WRITE, false);
        var _ = AccessProbe.insert(b, site, target(pointer, new Run(0, 1, 0, bytes)), lane(), List.of());
    }

    Value digest(Value scalar) {
        Value bits = scalar.type == Type.BOOL ? b.select(scalar, b.i32(1), b.i32(0)) : b.bits(scalar);
        return bits.type.isWide() ? b.convert(Type.I32, b.add(bits, b.mul(b.shr(bits, 32), b.i64(0x9E3779B1L)))) : bits;
    }

    /**
     * Follows an atomic operation that is about to be lowered, and returns the taint of what it finds. That of a
     * counter which nothing has set is reported at once, since the counter keeps it.
     */
    Value atomic(Instruction at) {
        PointerOrigin origin = s.pointers.of(at.pointer(), at);
        Pointer pointer = l.pointer(at.pointer());
        AccessProbe.Target target = origin.texel;
        if (pointer instanceof MemoryPointer inMemory && isInBuffer(origin, pointer) && !pointer.type.isComposite()) {
            target = target(inMemory, runs(inMemory).getFirst());
        }
        if (target == null) {
            return b.i32(0);
        }
        AccessType type = at.opcode == SpvOpAtomicLoad
                ? AccessType.SHADER_READ
                : at.opcode == SpvOpAtomicStore ? AccessType.SHADER_WRITE : AccessType.SHADER_UPDATE;
        AccessSite site = site(at, "an atomic operation on", origin.name, type, true);
        Value taint = AccessProbe.insert(b, site, target, lane(), List.of()).getFirst();
        if (type != AccessType.SHADER_UPDATE || at.opcode == SpvOpAtomicExchange) {
            return taint;
        }
        s.sink(at, "the result of an atomic operation", taint);
        return b.i32(0);
    }

    /** Follows the fetch of a vertex shader's input at a location, and returns its taint. */
    Value attribute(Instruction variable, String name, int location) {
        Instruction load = l.analysis
                .instructions()
                .filter(at -> at.opcode == SpvOpLoad && l.analysis.variables().root(at.pointer()) == variable.result)
                .findFirst()
                .orElse(variable);
        AccessSite site = new AccessSite(
                s.reporter.place(load),
                "the fetch of",
                name,
                l.module.hashCode(),
                VK_PIPELINE_STAGE_2_VERTEX_ATTRIBUTE_INPUT_BIT,
                AccessType.VERTEX_ATTRIBUTE_READ,
                AccessSite.Order.NONE,
                s.reporter.invocations::name);
        return AttributeProbe.insert(b, site, location);
    }

    private AccessProbe.Target target(MemoryPointer pointer, Run run) {
        MemoryPlace.Address address = pointer.place.plus(b, run.offset).address(b);
        return new AccessProbe.Target(
                address.memory(), address.offset(), run.bytes, run.count, b.i64(Backing.NO_VIEW), null);
    }

    private List<Run> runs(MemoryPointer pointer) {
        MemoryPlace start = new MemoryPlace.Ranged(pointer.address().memory(), b.i32(0), 0);
        List<Run> runs = new ArrayList<>();
        addRuns(new MemoryPointer(l, pointer.type, start, pointer.layout), 0, runs);
        return runs;
    }

    private void addRuns(MemoryPointer part, int first, List<Run> runs) {
        DataType type = part.type;
        l.spend(1);
        if (type.isComposite()) {
            for (int i = 0; i < type.length && type.scalarCount > 0; i++) {
                MemoryPointer inner = type.kind == DataType.Kind.STRUCT ? part.member(i) : part.element(b.i32(i));
                addRuns(inner, first + (int) type.firstScalar(i), runs);
            }
            return;
        }
        int offset = (int) Math.min(Integer.toUnsignedLong((int) part.address().offset().immediate), MemoryPlace.FAR);
        boolean isNumber = type.kind == DataType.Kind.INTEGER || type.kind == DataType.Kind.FLOAT;
        int bytes = isNumber ? type.width() / Byte.SIZE : type.kind == DataType.Kind.BOOL ? Integer.BYTES : Long.BYTES;
        Run last = runs.isEmpty() ? null : runs.getLast();
        if (last != null
                && last.bytes == bytes
                && last.count < AccessRecorder.MOST_ELEMENTS
                && last.offset + last.count * bytes == offset) {
            runs.set(runs.size() - 1, new Run(last.first, last.count + 1, last.offset, bytes));
        } else {
            runs.add(new Run(first, 1, offset, bytes));
        }
    }
}
