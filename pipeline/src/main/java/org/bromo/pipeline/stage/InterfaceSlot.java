package org.bromo.pipeline.stage;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.bromo.pipeline.abi.PatchRecord;
import org.bromo.pipeline.abi.Varying;
import org.bromo.pipeline.abi.VertexRecord;
import org.bromo.pipeline.analysis.MemberUses;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.lower.Numbers;
import org.bromo.pipeline.spirv.Decorations;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.ShaderLimits;
import org.bromo.pipeline.spirv.SpirvException;

/**
 * One scalar of a stage's input or output.
 *
 * @param builtIn the built-in that it is part of, or -1 if it has a location
 * @param index its index among the built-in's scalars, or else four times its location plus its component
 */
public record InterfaceSlot(DataType type, int builtIn, int index, Varying.Mode mode, Varying.Place place) {
    /** What {@link Decorations} gives for a missing {@code BuiltIn}. */
    static final int NO_BUILT_IN = -1;

    private static final int MAX_SCALARS = 4 * VertexRecord.WORDS;

    /**
     * Returns the slots of a variable's scalars, in order.
     *
     * @param type the variable's type, or that of its elements if it has one for each vertex
     */
    public static List<InterfaceSlot> of(Lowering l, Instruction variable, DataType type) {
        ShaderLimits.check(type.scalarCount, MAX_SCALARS, "scalars in an input or an output");
        Walk walk = new Walk(l.decorations, variable.result);
        walk.visit(
                type,
                walk.decorate(
                        new InterfaceSlot(type, NO_BUILT_IN, 0, Varying.Mode.PERSPECTIVE, Varying.Place.CENTRE),
                        variable.result,
                        Decorations.SELF));
        return walk.slots;
    }

    /** Whether a tessellation shader's variable belongs to the whole patch. A block may say so on its members. */
    public static boolean isPerPatch(Lowering l, Instruction variable) {
        return switch (l.decorations.get(variable.result, SpvDecorationBuiltIn)) {
            case SpvBuiltInTessLevelOuter, SpvBuiltInTessLevelInner -> l.stage.shadesPatches();
            case NO_BUILT_IN ->
                l.stage.shadesPatches()
                        && (l.decorations.has(variable.result, SpvDecorationPatch)
                                || l.decorations.has(l.module.elementType(variable).result, 0, SpvDecorationPatch));
            // HLSL compilers also put the decoration on built-ins of the invocation, such as TessCoord.
            default -> false;
        };
    }

    /** Whether an input is an array with an element for each vertex. Other built-ins belong to the invocation. */
    public static boolean isArrayedInput(Lowering l, Instruction variable) {
        return switch (l.decorations.get(variable.result, SpvDecorationBuiltIn)) {
            case NO_BUILT_IN, SpvBuiltInPosition, SpvBuiltInPointSize, SpvBuiltInClipDistance, SpvBuiltInCullDistance ->
                l.stage.hasArrayedInputs() && !isPerPatch(l, variable);
            default -> false;
        };
    }

    /** Returns the scalars of a variable, or of each of its elements, apart from those of members that no code names. */
    static BitSet named(Lowering l, Instruction variable, DataType type, boolean inArray) {
        BitSet scalars = new BitSet();
        scalars.set(0, type.size());
        if (type.kind == Kind.STRUCT) {
            BitSet named = MemberUses.of(l.analysis, variable, type.length, inArray);
            for (int member = named.nextClearBit(0); member < type.length; member = named.nextClearBit(member + 1)) {
                int first = (int) type.firstScalar(member);
                scalars.clear(first, first + type.part(member).size());
            }
        }
        return scalars;
    }

    /** Whether a mesh shader's output has an element for each primitive, rather than for each vertex. */
    public static boolean isPerPrimitive(Lowering l, Instruction variable) {
        int builtIn = l.decorations.get(variable.result, SpvDecorationBuiltIn);
        return areIndices(builtIn)
                || l.decorations.has(variable.result, SpvDecorationPerPrimitiveEXT)
                || l.decorations.has(l.module.elementType(variable).result, 0, SpvDecorationPerPrimitiveEXT);
    }

    /** Whether a built-in holds the corners of a mesh shader's primitives. */
    public static boolean areIndices(int builtIn) {
        return builtIn >= SpvBuiltInPrimitivePointIndicesEXT && builtIn <= SpvBuiltInPrimitiveTriangleIndicesEXT;
    }

    public int location() {
        return index / 4;
    }

    /** Whether the scalar has 64 bits, and so takes two words. */
    boolean isWide() {
        return type.scalar().isWide();
    }

    /** Returns the scalar's word in a {@link VertexRecord}, or -1 for a built-in that vertices do not carry. */
    public int vertexWord() {
        boolean distance = builtIn == SpvBuiltInClipDistance || builtIn == SpvBuiltInCullDistance;
        ShaderLimits.check(distance ? index + 1 : 0, VertexRecord.MAX_DISTANCES, "clip or cull distances");
        return switch (builtIn) {
            case NO_BUILT_IN -> VertexRecord.LOCATIONS + index;
            case SpvBuiltInPosition -> VertexRecord.POSITION + index % 4;
            case SpvBuiltInPointSize -> VertexRecord.POINT_SIZE;
            case SpvBuiltInLayer -> VertexRecord.LAYER;
            case SpvBuiltInViewportIndex -> VertexRecord.VIEWPORT;
            case SpvBuiltInClipDistance -> VertexRecord.CLIP_DISTANCES + index;
            case SpvBuiltInCullDistance -> VertexRecord.CULL_DISTANCES + index;
            case SpvBuiltInPrimitiveId -> VertexRecord.PRIMITIVE_ID;
            default -> -1;
        };
    }

    /** Returns the scalar's word in a {@link PatchRecord}, or -1 for a built-in that patches do not carry. */
    public int patchWord() {
        return switch (builtIn) {
            case NO_BUILT_IN -> PatchRecord.LEVEL_WORDS + index;
            case SpvBuiltInTessLevelOuter -> PatchRecord.OUTER_WORD + index % 4;
            case SpvBuiltInTessLevelInner -> PatchRecord.INNER_WORD + index % 2;
            default -> -1;
        };
    }

    /** Returns the scalar that an input's bits stand for. Between stages, a half float travels as a 32-bit one. */
    Value fromBits(Builder b, Value bits) {
        return type.scalar().isFloat() ? Numbers.narrow(b, type, b.fromBits(bits)) : Numbers.fromBits(b, type, bits);
    }

    /** Hands out locations in order (Vulkan, "Location Assignment" and "Component Assignment"). */
    private static final class Walk {
        final List<InterfaceSlot> slots = new ArrayList<>();

        private final Decorations decorations;
        private final int variable;
        private long location = -1;
        private int builtInIndex;

        Walk(Decorations decorations, int variable) {
            this.decorations = decorations;
            this.variable = variable;
        }

        /**
         * Returns the qualifiers that hold within a variable or a member, as a slot whose index is the first component.
         */
        InterfaceSlot decorate(InterfaceSlot outer, int id, int member) {
            if (decorations.has(id, member, SpvDecorationLocation)) {
                location = Integer.toUnsignedLong(decorations.get(id, member, SpvDecorationLocation));
            }
            Varying.Mode mode =
                    decorations.has(id, member, SpvDecorationNoPerspective) ? Varying.Mode.LINEAR : outer.mode;
            Varying.Place place =
                    decorations.has(id, member, SpvDecorationCentroid) ? Varying.Place.CENTROID : outer.place;
            builtInIndex = 0;
            return new InterfaceSlot(
                    outer.type,
                    decorations.get(id, member, SpvDecorationBuiltIn),
                    Math.max(decorations.get(id, member, SpvDecorationComponent), 0) & 3,
                    decorations.has(id, member, SpvDecorationFlat)
                                    || decorations.has(id, member, SpvDecorationPerPrimitiveEXT)
                            ? Varying.Mode.FLAT
                            : mode,
                    decorations.has(id, member, SpvDecorationSample) ? Varying.Place.SAMPLE : place);
        }

        void visit(DataType type, InterfaceSlot qualifiers) {
            if (type.kind == Kind.VECTOR || !type.isComposite()) {
                vector(type, qualifiers);
                return;
            }
            for (int i = 0; i < type.length && type.scalarCount > 0; i++) {
                visit(type.part(i), type.kind == Kind.STRUCT ? decorate(qualifiers, type.id(), i) : qualifiers);
            }
        }

        private void vector(DataType type, InterfaceSlot qualifiers) {
            int words = type.scalar().bytes() / 4;
            long first = 4 * location + qualifiers.index;
            if (type.holdsHostAddress || (qualifiers.builtIn < 0 && location < 0)) {
                throw SpirvException.malformed("%" + variable + " is no built-in, and no number with a location");
            }
            if (qualifiers.builtIn < 0) {
                location = Math.ceilDiv(first + (long) words * type.size(), 4);
                ShaderLimits.check(location, VertexRecord.MAX_LOCATIONS, "locations");
            }
            for (int i = 0; i < type.size(); i++) {
                int index = qualifiers.builtIn < 0 ? (int) first + words * i : builtInIndex++;
                slots.add(new InterfaceSlot(
                        type.component(), qualifiers.builtIn, index, qualifiers.mode, qualifiers.place));
            }
        }
    }
}
