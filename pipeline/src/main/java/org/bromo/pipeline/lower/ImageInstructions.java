package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.sampling.ImageOperands;
import org.bromo.pipeline.sampling.ImageType;
import org.bromo.pipeline.sampling.ImageType.Shape;
import org.bromo.pipeline.sampling.Images;
import org.bromo.pipeline.sampling.ImplicitViews;
import org.bromo.pipeline.sampling.TexelRange;
import org.bromo.pipeline.spirv.Grammar;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvException;

/** Decodes one image instruction and its operands, and has {@link Images} build its code. */
final class ImageInstructions {
    private static final int VISIBLE = SpvImageOperandsMakeTexelVisibleMask | SpvImageOperandsVolatileTexelMask;

    private final Lowering l;
    private final Builder b;
    private final Instruction instruction;
    private final DataType texel;
    private final boolean isAttachment;
    private final Images images;

    private ImageInstructions(Lowering l, Instruction instruction, DataType type, Value[] value) {
        this.l = l;
        this.b = l.b;
        this.instruction = instruction;
        DataType plain = type.kind == Kind.SAMPLED_IMAGE ? l.type(type.declaration.imageType()) : type;
        Instruction image = plain.require(Kind.IMAGE).declaration;
        texel = l.type(image.sampledType());
        isAttachment = image.dimension() == SpvDimSubpassData;
        Shape shape =
                switch (image.dimension()) {
                    case SpvDim1D, SpvDimBuffer -> Shape.LINE;
                    case SpvDim2D, SpvDimSubpassData -> Shape.PLANE;
                    case SpvDim3D -> Shape.VOLUME;
                    case SpvDimCube -> Shape.CUBE;
                    default ->
                        throw SpirvException.unsupported(
                                "images of dimension " + Integer.toUnsignedString(image.dimension()));
                };
        boolean arrayed = isAttachment || (image.isArrayed() && shape != Shape.VOLUME);
        TexelRange range = type.hasTexelRange() ? TexelRange.ofImage(b, value) : null;
        Value view = isAttachment ? ImplicitViews.find(b, DescriptorPointer.resources(b), value[0]) : value[0];
        images = new Images(
                b, new ImageType(shape, arrayed, texel.kind == Kind.FLOAT ? Type.F32 : Type.I32), view, range);
        for (LoweringObserver observer : l.observers) {
            observer.image(images);
        }
    }

    private static ImageInstructions on(Lowering l, Instruction instruction) {
        DataType type = l.typeOf(instruction.image());
        if (type.kind != Kind.SAMPLED_IMAGE) {
            type.require(Kind.IMAGE);
        }
        return new ImageInstructions(l, instruction, type, l.scalars(instruction.image()));
    }

    static Value[] lower(Lowering l, Instruction instruction) {
        DataType type = l.type(instruction.type);
        if (instruction.opcode == SpvOpSampledImage) {
            type.require(Kind.SAMPLED_IMAGE);
            Value view = on(l, instruction).view();
            return withRange(l, instruction, view, l.scalar(instruction.sampler(), Kind.SAMPLER));
        }
        if (instruction.opcode == SpvOpImage) {
            type.require(Kind.IMAGE);
            return withRange(l, instruction, on(l, instruction).view());
        }
        List<Value> values = on(l, instruction).result();
        if (!instruction.reportsResidency()) {
            return converted(l, type, values);
        }
        Value[] texel = converted(l, type.require(Kind.STRUCT).part(1), values.subList(0, values.size() - 1));
        if (type.size() != texel.length + 1) {
            throw SpirvException.malformed("the result must be a residency code and a texel");
        }
        Value[] result = new Value[type.size()];
        result[0] = converted(l, type.part(0).require(Kind.INTEGER), List.of(values.getLast()))[0];
        System.arraycopy(texel, 0, result, 1, texel.length);
        return result;
    }

    /** Completes the value of an image that is made from another, whose {@link TexelRange} it keeps. */
    private static Value[] withRange(Lowering l, Instruction instruction, Value... records) {
        List<Value> value = new ArrayList<>(List.of(records));
        if (l.typeOf(instruction.image()).hasTexelRange()) {
            List<Value> source = List.of(l.scalars(instruction.image()));
            value.addAll(source.subList(source.size() - TexelRange.SCALARS, source.size()));
        }
        return l.type(instruction.type).check(value.toArray(new Value[0]));
    }

    /** A residency code is zero if all texels were resident. */
    static Value isResident(Lowering l, Instruction instruction) {
        l.type(instruction.type).require(Kind.BOOL);
        return l.b.eq(l.unsigned(instruction.operand(0)), l.b.i32(0));
    }

    private static Value[] converted(Lowering l, DataType type, List<Value> values) {
        if (type.component().kind != Kind.FLOAT) {
            type.of(Kind.INTEGER);
        }
        Value[] result = new Value[type.size()];
        for (int i = 0; i < result.length; i++) {
            Value value = values.get(Math.min(i, values.size() - 1));
            result[i] = Numbers.narrow(l.b, type, l.b.convertUnsigned(type.scalar(), value));
        }
        return result;
    }

    static void write(Lowering l, Instruction instruction) {
        ImageInstructions image = on(l, instruction);
        ImageOperands operands = image.operands(image.integers(instruction.coordinate()), false);
        List<Value> texel = image.encode(instruction.texel());
        l.beginEffect();
        image.images.write(operands, texel);
        l.b.endIf();
    }

    static Pointer pointer(Lowering l, Instruction instruction) {
        Pointer variable = l.pointer(instruction.image());
        DataType type = l.pointee(l.type(instruction.type));
        ImageInstructions image =
                new ImageInstructions(l, instruction, variable.type.require(Kind.IMAGE), variable.load());
        ImageOperands operands = new ImageOperands(image.integers(instruction.coordinate()));
        operands.sample = l.unsigned(instruction.sample());
        image.addressed(operands);
        Images.Pointer texel = image.images.pointer(operands, type.scalar().bytes());
        return new TexelPointer(l, type, new MemoryPlace.Address(texel.memory(), texel.offset()));
    }

    private Value view() {
        return l.scalars(instruction.image())[0];
    }

    private Value sampler() {
        l.typeOf(instruction.image()).require(Kind.SAMPLED_IMAGE);
        return l.scalars(instruction.image())[1];
    }

    private List<Value> result() {
        int opcode = instruction.opcode;
        return switch (opcode) {
            case SpvOpImageQuerySize -> images.size(b.i32(0));
            case SpvOpImageQuerySizeLod -> images.size(l.unsigned(instruction.levelOfDetail()));
            case SpvOpImageQueryLevels -> List.of(images.levels());
            case SpvOpImageQuerySamples -> List.of(images.samples());
            case SpvOpImageQueryLod -> images.queryLod(sampler(), floats(instruction.coordinate()));
            case SpvOpImageFetch -> decode(images.fetch(operands(integers(instruction.coordinate()), false)));
            case SpvOpImageRead -> decode(images.read(operands(position(), false)));
            case SpvOpImageGather ->
                images.gather(sampler(), filtered(false), (int) l.constant(instruction.gatheredComponent()));
            case SpvOpImageDrefGather -> images.gather(sampler(), filtered(true), 0);
            case SpvOpImageQueryFormat, SpvOpImageQueryOrder -> throw Operations.unknown(instruction);
            default -> sample();
        };
    }

    private List<Value> sample() {
        ImageOperands operands = filtered(Grammar.imageOperandsWord(instruction.opcode) == 6);
        operands.projective = instruction.opcode >= SpvOpImageSampleProjImplicitLod;
        if (!l.analysis.entry().hasDerivatives() && operands.lod == null && operands.gradientX.isEmpty()) {
            operands.lod = b.f32(0);
        }
        return images.sample(sampler(), operands);
    }

    private ImageOperands filtered(boolean compares) {
        ImageOperands operands = operands(floats(instruction.coordinate()), true);
        for (LoweringObserver observer : l.observers) {
            observer.sample(operands);
        }
        operands.reference = compares ? floats(instruction.depthReference()).getFirst() : null;
        return operands;
    }

    /** An input attachment's coordinates are relative to the fragment. */
    private List<Value> position() {
        List<Value> given = integers(instruction.coordinate());
        if (!isAttachment) {
            return given;
        }
        Value pixel = b.input(Ports.PIXEL);
        return List.of(
                b.add(b.and(pixel, 0xffff), given.getFirst()),
                b.add(b.shr(pixel, 16), given.getLast()),
                b.input(Ports.LAYER));
    }

    /**
     * A subpass that is multisampled to single-sampled attachments declares all its inputs as multisampled (Vulkan, "Fragment
     * Input Attachment Interface"). One that has a single sample gives that for every index.
     */
    private Value sampleIndex(int id) {
        Value index = l.unsigned(id);
        return isAttachment ? b.select(b.eq(images.samples(), b.i32(1)), b.i32(0), index) : index;
    }

    /** Reads the optional operands, which follow their mask in the order of its bits (SPIR-V, "Image Operands"). */
    private ImageOperands operands(List<Value> coordinates, boolean filtered) {
        ImageOperands operands = new ImageOperands(coordinates);
        operands.reportsResidency = instruction.reportsResidency();
        int word = Grammar.imageOperandsWord(instruction.opcode);
        int mask = instruction.word(word++, 0);
        for (int rest = mask; rest != 0; rest &= rest - 1) {
            switch (Integer.lowestOneBit(rest)) {
                case SpvImageOperandsBiasMask ->
                    operands.bias = floats(instruction.word(word++)).getFirst();
                case SpvImageOperandsLodMask -> {
                    int lod = instruction.word(word++);
                    operands.lod = (filtered ? floats(lod) : integers(lod)).getFirst();
                }
                case SpvImageOperandsGradMask -> {
                    operands.gradientX = floats(instruction.word(word++));
                    operands.gradientY = floats(instruction.word(word++));
                }
                case SpvImageOperandsConstOffsetMask,
                        SpvImageOperandsOffsetMask,
                        SpvImageOperandsConstOffsetsMask,
                        SpvImageOperandsOffsetsMask -> operands.offset = integers(instruction.word(word++));
                case SpvImageOperandsSampleMask -> operands.sample = sampleIndex(instruction.word(word++));
                case SpvImageOperandsMinLodMask ->
                    operands.minLod = floats(instruction.word(word++)).getFirst();
                case SpvImageOperandsMakeTexelAvailableMask, SpvImageOperandsMakeTexelVisibleMask -> word++;
                default -> {}
            }
        }
        operands.isVolatile = instruction.opcode == SpvOpImageRead
                && ((mask & VISIBLE) != 0 || l.analysis.variables().isCoherentImage(instruction.image()));
        if (!filtered) {
            addressed(operands);
        }
        return operands;
    }

    private void addressed(ImageOperands operands) {
        for (LoweringObserver observer : l.observers) {
            observer.texel(operands);
        }
    }

    private List<Value> floats(int id) {
        List<Value> floats = new ArrayList<>();
        for (Value component : l.components(id, Kind.FLOAT)) {
            floats.add(b.convert(Type.F32, component));
        }
        return floats;
    }

    /** Returns the components of an integer operand, which may also be the array that holds a gather's four offsets. */
    private List<Value> integers(int id) {
        DataType type = l.typeOf(id);
        int width =
                (type.kind == Kind.ARRAY ? type.part(0) : type).of(Kind.INTEGER).width();
        List<Value> integers = new ArrayList<>();
        for (Value component : l.scalars(id)) {
            integers.add(b.convert(Type.I32, Numbers.signed(b, width, component)));
        }
        return integers;
    }

    /** A 64-bit texel travels as two 32-bit components. Its alpha is one, unless the descriptor is null. */
    private List<Value> decode(List<Value> components) {
        if (texel.width() < 64) {
            return components;
        }
        Value bits = Numbers.join(b, b.rawBits(components.get(0)), b.rawBits(components.get(1)));
        Value alpha = b.select(b.eq(images.levels(), b.i32(0)), b.i64(0), b.i64(1));
        List<Value> decoded = new ArrayList<>(List.of(bits, b.i64(0), b.i64(0), alpha));
        decoded.addAll(components.subList(decoded.size(), components.size()));
        return decoded;
    }

    private List<Value> encode(int id) {
        DataType type = l.typeOf(id);
        if (type.component().kind == Kind.FLOAT) {
            return floats(id);
        }
        Value[] components = l.components(id, Kind.INTEGER);
        if (type.width() == 64) {
            return List.of(Numbers.low(b, components[0]), Numbers.high(b, components[0]));
        }
        return type.isSigned() ? integers(id) : List.of(components);
    }
}
