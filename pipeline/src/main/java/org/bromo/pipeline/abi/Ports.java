package org.bromo.pipeline.abi;

import java.util.List;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Type;

/** The registers through which shaders meet the stages around them. */
public final class Ports {
    public static final int MAX_COLORS = 8;
    public static final int MAX_ATTRIBUTES = 32;

    /** The address of the draw's {@link BindingBlock}. */
    public static final Port RESOURCES = Port.uniform("resources", Type.I64, 0);

    /** Zeroed memory for the arrays of a batch, as many bytes as the shader asks for. */
    public static final Port PRIVATE_MEMORY = Port.uniform("private", Type.I64, 1);

    /** Zeroed memory, with a part for each {@link #WORKGROUP_SLOT}. */
    public static final Port SHARED_MEMORY = Port.uniform("shared", Type.I64, 2);

    public static final Port VIEW_INDEX = Port.uniform("viewIndex", Type.I32, 3);

    public static final Port BASE_VERTEX = Port.uniform("baseVertex", Type.I32, 4);
    public static final Port BASE_INSTANCE = Port.uniform("baseInstance", Type.I32, 5);
    public static final Port DRAW_INDEX = Port.uniform("drawIndex", Type.I32, 6);
    public static final Port VERTEX_INDEX = Port.varying("vertexIndex", Type.I32, 1);
    public static final Port INSTANCE_INDEX = Port.varying("instanceIndex", Type.I32, 2);

    /** In a vertex shader's form for many draws: where the lane's push constants begin in {@link #DRAW_CONSTANTS}. */
    public static final Port DRAW = Port.varying("draw", Type.I32, 3);

    public static final Port DRAW_CONSTANTS = Port.uniform("drawConstants", Type.I64, 7);
    public static final Port DRAW_CONSTANT_BYTES = Port.uniform("drawConstantBytes", Type.I32, 8);

    /** The memory that holds a geometry shader's input vertices, and the lists of its primitives' corners. */
    public static final Port INPUTS = Port.uniform("inputs", Type.I64, 7);

    public static final Port INPUT_BYTES = Port.uniform("inputBytes", Type.I32, 8);

    /** Where in {@link #INPUTS} the lane's list begins, which has the offset of each vertex of its primitive. */
    public static final Port CORNERS = Port.varying("corners", Type.I32, 2);

    public static final Port INVOCATION_ID = Port.varying("invocationId", Type.I32, 1);

    /** The memory for a geometry shader's vertices, as its {@link GeometryLayout} describes it. */
    public static final Port EMITTED = Port.uniform("emitted", Type.I64, 9);

    /** An output: how many vertices the lane has emitted. */
    public static final Port EMITTED_COUNT = Port.varying("emittedCount", Type.I32, 3);

    public static final List<Port> WORKGROUP_COUNT = vector("workgroupCount", Type.I32, false, 7, 3);
    public static final List<Port> WORKGROUP_ID = vector("workgroupId", Type.I32, true, 3, 3);
    public static final List<Port> LOCAL_ID = vector("localId", Type.I32, true, 6, 3);

    /** A workgroup's lanes are in the order of this index, and are padded to whole subgroups. */
    public static final Port LOCAL_INDEX = Port.varying("localIndex", Type.I32, 9);

    /** Which of the batch's workgroups a lane belongs to, from 0. */
    public static final Port WORKGROUP_SLOT = Port.varying("workgroupSlot", Type.I32, 10);

    public static final Port SAMPLE_COUNT = Port.uniform("sampleCount", Type.I32, 10);

    /** The fragment's x in the low 16 bits, and its y in the high ones. */
    public static final Port PIXEL = Port.varying("pixel", Type.I32, 11);

    /** The samples that this invocation shades; zero in a helper lane. */
    public static final Port COVERAGE = Port.varying("coverage", Type.I32, 12);

    public static final Port SAMPLE_ID = Port.varying("sampleId", Type.I32, 13);
    public static final Port FRONT_FACING = Port.varying("frontFacing", Type.BOOL, 14);
    public static final Port PRIMITIVE_ID = Port.varying("primitiveId", Type.I32, 15);

    /** The framebuffer layer: what the shaders before chose, or else the view's index. */
    public static final Port LAYER = Port.varying("layer", Type.I32, 16);

    /** The offset of the fragment's {@link PrimitiveRecord} in {@link #PRIMITIVES}. */
    public static final Port PRIMITIVE = Port.varying("primitive", Type.I32, 17);

    public static final Port PRIMITIVES = Port.uniform("primitives", Type.I64, 11);
    public static final Port PRIMITIVE_BYTES = Port.uniform("primitiveBytes", Type.I32, 12);
    public static final List<Port> FRAG_COORD = vector("fragCoord", Type.F32, true, 0, 4);
    public static final List<Port> POINT_COORD = vector("pointCoord", Type.F32, true, 4, 2);

    /** An output: the samples that the shader keeps, so zero where it discards. Left unwritten, it keeps all. */
    public static final Port SAMPLE_MASK = Port.varying("sampleMask", Type.I32, 18);

    public static final Port FRAG_STENCIL = Port.varying("fragStencil", Type.I32, 19);
    public static final Port FRAG_DEPTH = Port.varying("fragDepth", Type.F32, 6);

    /** The address of the constant arrays that a shader indexes as it runs. */
    public static final Port TABLES = Port.uniform("tables", Type.I64, 13);

    /** Uniform ports from this number on are the rasterizer's own. */
    public static final int FIRST_FREE_UNIFORM = 14;

    /** Varying ports from this number up to 32 are the rasterizer's own. */
    public static final int FIRST_FREE_VARYING = 20;

    private static final int STAGE_INPUTS = 32;
    private static final int STAGE_OUTPUTS = STAGE_INPUTS + VertexRecord.WORDS;

    private Ports() {}

    /** The bits of a vertex attribute's component, converted to 32 bits; a 64-bit one takes two, low word first. */
    public static Port attribute(int location, int component) {
        return Port.varying(
                name("attribute", 4 * location + component), Type.I32, STAGE_INPUTS + 4 * location + component);
    }

    /** An output: the bits of a word of the {@link VertexRecord}. */
    public static Port vertexOutput(int word) {
        return Port.varying(name("vertex", word), Type.I32, STAGE_OUTPUTS + word);
    }

    public static Port flat(int word) {
        return Port.varying(name("flat", word), Type.I32, STAGE_INPUTS + word);
    }

    public static Port interpolated(int word) {
        return Port.varying(name("varying", word), Type.F32, STAGE_INPUTS + word);
    }

    /**
     * An output: a component of a colour.
     *
     * @param location {@link #MAX_COLORS} stands for the second source of dual-source blending
     * @param type {@code F32}, or {@code I32} for signed and unsigned integers
     */
    public static Port color(int location, int component, Type type) {
        return Port.varying(name("color", 4 * location + component), type, STAGE_OUTPUTS + 4 * location + component);
    }

    /** Four times the location of a vertex shader's {@link #attribute}, plus its component; -1 for another input. */
    public static int attributeWord(Port input) {
        return input.varying() && input.number() >= STAGE_INPUTS ? input.number() - STAGE_INPUTS : -1;
    }

    /** The word of a {@link #vertexOutput}. */
    public static int vertexWord(Port output) {
        return output.number() - STAGE_OUTPUTS;
    }

    /** Four times the location of a fragment shader's {@link #color}, plus its component; negative for another output. */
    public static int colorWord(Port output) {
        return output.number() - STAGE_OUTPUTS;
    }

    private static String name(String prefix, int word) {
        return prefix + (word / 4) + '.' + "xyzw".charAt(word % 4);
    }

    private static List<Port> vector(String name, Type type, boolean varying, int first, int size) {
        Port[] ports = new Port[size];
        for (int i = 0; i < size; i++) {
            ports[i] = new Port(name.concat(".").concat("xyzw".substring(i, i + 1)), type, varying, first + i);
        }
        return List.of(ports);
    }
}
