package org.bromo.pipeline.abi;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Type;

/**
 * The registers through which shaders meet the stages around them. Each named port has a register of its own, so a
 * stage may use any of them together.
 */
public final class Ports {
    public static final int MAX_COLORS = 8;
    public static final int MAX_ATTRIBUTES = 32;

    // The highest varying registers hold a stage's inputs and outputs, with room for each word of a vertex.
    private static final int STAGE_OUTPUTS = Port.LIMIT - VertexRecord.WORDS;
    private static final int STAGE_INPUTS = STAGE_OUTPUTS - VertexRecord.WORDS;

    private static final PortAllocator NAMED = new PortAllocator(Port.ACTIVE.number() + 1, STAGE_INPUTS, 0);

    /** The address of the draw's {@link BindingBlock}. */
    public static final Port RESOURCES = NAMED.uniform("resources", Type.I64);

    /** The address of zeroed memory for the arrays of a batch, with as many bytes as the shader asks for. */
    public static final Port PRIVATE_MEMORY = NAMED.uniform("private", Type.I64);

    /** The address of zeroed shared memory, with a part for each {@link #WORKGROUP_SLOT}. */
    public static final Port SHARED_MEMORY = NAMED.uniform("shared", Type.I64);

    public static final Port VIEW_INDEX = NAMED.uniform("viewIndex", Type.I32);

    public static final Port BASE_VERTEX = NAMED.uniform("baseVertex", Type.I32);
    public static final Port BASE_INSTANCE = NAMED.uniform("baseInstance", Type.I32);
    public static final Port DRAW_INDEX = NAMED.uniform("drawIndex", Type.I32);
    public static final Port VERTEX_INDEX = NAMED.varying("vertexIndex", Type.I32);
    public static final Port INSTANCE_INDEX = NAMED.varying("instanceIndex", Type.I32);

    /** The offset of the lane's push constants in {@link #DRAW_CONSTANTS}, in a vertex shader's form for many draws. */
    public static final Port DRAW = NAMED.varying("draw", Type.I32);

    public static final Port DRAW_CONSTANTS = NAMED.uniform("drawConstants", Type.I64);
    public static final Port DRAW_CONSTANT_BYTES = NAMED.uniform("drawConstantBytes", Type.I32);

    /** The address of the vertices or patches that a shader reads from the stage before, and of their lists of corners. */
    public static final Port INPUTS = NAMED.uniform("inputs", Type.I64);

    public static final Port INPUT_BYTES = NAMED.uniform("inputBytes", Type.I32);

    /**
     * The offset in {@link #INPUTS} of the lane's list of corners, which holds the offset of each vertex of its
     * primitive.
     */
    public static final Port CORNERS = NAMED.varying("corners", Type.I32);

    public static final Port INVOCATION_ID = NAMED.varying("invocationId", Type.I32);

    /** How many control points a tessellation shader's input patch has. */
    public static final Port PATCH_VERTICES = NAMED.uniform("patchVertices", Type.I32);

    /** The offset in {@link #INPUTS} of the lane's {@link PatchRecord} or {@link TaskRecord}. */
    public static final Port RECORD = NAMED.varying("record", Type.I32);

    /** The offset of the first control point in a {@link PatchRecord}. */
    public static final Port FIRST_CONTROL_POINT = NAMED.uniform("firstControlPoint", Type.I32);

    public static final Port CONTROL_POINT_BYTES = NAMED.uniform("controlPointBytes", Type.I32);
    public static final List<Port> TESS_COORD = NAMED.varyings("tessCoord", Type.F32, 3);

    /** The address of the vertices that a geometry shader emits, as its {@link GeometryLayout} describes them. */
    public static final Port EMITTED = NAMED.uniform("emitted", Type.I64);

    /** The output that tells how many vertices the lane has emitted. */
    public static final Port EMITTED_COUNT = NAMED.varying("emittedCount", Type.I32);

    /** The outputs with a task shader's counts of workgroups, or with a mesh shader's counts of vertices and primitives. */
    public static final List<Port> OUTPUT_COUNTS = NAMED.varyings("outputCount", Type.I32, 3);

    public static final List<Port> WORKGROUP_COUNT = NAMED.uniforms("workgroupCount", Type.I32, 3);
    public static final List<Port> WORKGROUP_ID = NAMED.varyings("workgroupId", Type.I32, 3);
    public static final List<Port> LOCAL_ID = NAMED.varyings("localId", Type.I32, 3);

    /** The {@code LocalInvocationIndex}. A workgroup's lanes are in its order, and are padded to whole subgroups. */
    public static final Port LOCAL_INDEX = NAMED.varying("localIndex", Type.I32);

    /** The index of the lane's workgroup among those of the batch. */
    public static final Port WORKGROUP_SLOT = NAMED.varying("workgroupSlot", Type.I32);

    public static final Port SAMPLE_COUNT = NAMED.uniform("sampleCount", Type.I32);

    /** The {@link SamplePattern}'s digits for x and for y. */
    public static final List<Port> SAMPLE_LOCATIONS = NAMED.uniforms("sampleLocations", Type.I32, 2);

    /** The fragment's x in the low 16 bits, and its y in the high ones. */
    public static final Port PIXEL = NAMED.varying("pixel", Type.I32);

    /** The mask of the samples that this invocation shades, which is zero in a helper lane. */
    public static final Port COVERAGE = NAMED.varying("coverage", Type.I32);

    /** The {@link #COVERAGE} as it was before the early depth and stencil tests. It too is zero in a helper lane. */
    public static final Port UNTESTED_COVERAGE = NAMED.varying("untestedCoverage", Type.I32);

    public static final Port SAMPLE_ID = NAMED.varying("sampleId", Type.I32);
    public static final Port FRONT_FACING = NAMED.varying("frontFacing", Type.BOOL);
    public static final Port PRIMITIVE_ID = NAMED.varying("primitiveId", Type.I32);

    /** The framebuffer layer, which is what the earlier stages chose, or else the view's index. */
    public static final Port LAYER = NAMED.varying("layer", Type.I32);

    /** The offset of the fragment's {@link PrimitiveRecord} in {@link #PRIMITIVES}. */
    public static final Port PRIMITIVE = NAMED.varying("primitive", Type.I32);

    public static final Port PRIMITIVES = NAMED.uniform("primitives", Type.I64);
    public static final Port PRIMITIVE_BYTES = NAMED.uniform("primitiveBytes", Type.I32);
    public static final List<Port> FRAG_COORD = NAMED.varyings("fragCoord", Type.F32, 4);
    public static final List<Port> POINT_COORD = NAMED.varyings("pointCoord", Type.F32, 2);

    /**
     * The output with the samples that the shader keeps, which is zero where it discards. A shader without it keeps
     * all.
     */
    public static final Port SAMPLE_MASK = NAMED.varying("sampleMask", Type.I32);

    public static final Port FRAG_STENCIL = NAMED.varying("fragStencil", Type.I32);
    public static final Port FRAG_DEPTH = NAMED.varying("fragDepth", Type.F32);

    /** The address of the constant arrays that a shader indexes as it runs. */
    public static final Port TABLES = NAMED.uniform("tables", Type.I64);

    private Ports() {}

    /** Returns the ports that hold the same in each batch of a dispatch. */
    public static List<Port> steadyInDispatch() {
        List<Port> ports = new ArrayList<>(List.of(Port.ACTIVE, RESOURCES, TABLES, LOCAL_INDEX, WORKGROUP_SLOT));
        ports.addAll(LOCAL_ID);
        ports.addAll(WORKGROUP_COUNT);
        return ports;
    }

    /**
     * Returns an allocator for the ports of a routine of the rasterizer that shares a register file with shaders. Its
     * ports avoid all of those here, but not those of another such allocator.
     */
    public static PortAllocator spare() {
        return NAMED.remainder();
    }

    /**
     * Returns the input with the bits of an attribute's component, converted to 32 bits. A 64-bit one takes two ports,
     * low word first.
     */
    public static Port attribute(int location, int component) {
        return Port.varying(
                name("attribute", 4 * location + component), Type.I32, STAGE_INPUTS + 4 * location + component);
    }

    /** Returns the output with the bits of a word of the {@link VertexRecord}. */
    public static Port vertexOutput(int word) {
        return Port.varying(name("vertex", word), Type.I32, STAGE_OUTPUTS + word);
    }

    /** Returns an input of a stage that has neither attributes nor varyings, and so can use their registers. */
    static Port ownInput(String name, Type type, int index) {
        return Port.varying(name, type, STAGE_INPUTS + index);
    }

    public static Port flat(int word) {
        return Port.varying(name("flat", word), Type.I32, STAGE_INPUTS + word);
    }

    public static Port interpolated(int word) {
        return Port.varying(name("varying", word), Type.F32, STAGE_INPUTS + word);
    }

    /**
     * Returns the output for a component of a colour.
     *
     * @param location the colour's location, or {@link #MAX_COLORS} for the second source of dual-source blending
     * @param type {@code F32}, or {@code I32} for signed and unsigned integers
     */
    public static Port color(int location, int component, Type type) {
        return Port.varying(name("color", 4 * location + component), type, STAGE_OUTPUTS + 4 * location + component);
    }

    /**
     * Returns four times the location of a vertex shader's {@link #attribute} plus its component, or -1 for another
     * input.
     */
    public static int attributeWord(Port input) {
        return input.varying() && input.number() >= STAGE_INPUTS ? input.number() - STAGE_INPUTS : -1;
    }

    /** Returns the word of a {@link #vertexOutput}. */
    public static int vertexWord(Port output) {
        return output.number() - STAGE_OUTPUTS;
    }

    /**
     * Returns four times the location of a fragment shader's {@link #color} plus its component, or a negative number
     * for another output.
     */
    public static int colorWord(Port output) {
        return output.number() - STAGE_OUTPUTS;
    }

    private static String name(String prefix, int word) {
        return prefix + (word / 4) + '.' + "xyzw".charAt(word % 4);
    }
}
