package org.bromo.pipeline.lower;

import static org.lwjgl.util.spvc.Spv.*;

import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.Bindings;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.abi.Range;
import org.bromo.pipeline.analysis.ShaderProperties;
import org.bromo.pipeline.analysis.ShaderProperty;
import org.bromo.pipeline.analysis.ShaderResource;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.sampling.TexelRange;
import org.bromo.pipeline.spirv.Decorations;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvException;

/**
 * A pointer into a binding's descriptors, which are read as the shader runs (Vulkan, "Descriptor Set Interface"). An
 * element that does not exist acts as a null descriptor, and so does a binding that the pipeline's layout lacks.
 */
public final class DescriptorPointer extends Pointer {
    private final Instruction variable;
    private final Descriptors descriptors;

    /** The index, within the binding, of the first descriptor that the pointer covers. */
    public final Value index;

    private DescriptorPointer(Lowering l, DataType type, Instruction variable, Descriptors descriptors, Value index) {
        super(l, type);
        this.variable = variable;
        this.descriptors = descriptors;
        this.index = index;
    }

    public static Memory resources(Builder b) {
        return new Memory(Space.CONSTANT, b.input(Ports.RESOURCES), b.i32(BindingBlock.BYTES));
    }

    public static Pointer declare(Lowering l, Bindings bindings, Instruction variable) {
        Builder b = l.b;
        DataType type = l.pointee(l.type(variable.type));
        int storage = variable.storageClass();
        if (storage == SpvStorageClassPushConstant && bindings.manyDraws()) {
            Memory all = new Memory(Space.CONSTANT, b.input(Ports.DRAW_CONSTANTS), b.input(Ports.DRAW_CONSTANT_BYTES));
            MemoryPlace own = new MemoryPlace.Ranged(all, b.input(Ports.DRAW), MemoryPlace.FAR);
            return new MemoryPointer(l, type, own, MemoryPointer.Layout.EXPLICIT);
        }
        if (storage == SpvStorageClassPushConstant) {
            Value base = b.add(b.input(Ports.RESOURCES), BindingBlock.PUSH_CONSTANTS);
            return block(l, type, new Memory(Space.CONSTANT, base, b.i32(BindingBlock.MAX_PUSH_CONSTANT_BYTES)), false);
        }
        if (!ShaderResource.is(variable)) {
            throw SpirvException.unsupported("variables of storage class " + Integer.toUnsignedString(storage));
        }
        return of(l, bindings, variable).resolved();
    }

    /** Returns a pointer to a resource's descriptors, even where the resource is a single buffer. */
    public static DescriptorPointer of(Lowering l, Bindings bindings, Instruction variable) {
        Builder b = l.b;
        ShaderResource resource = ShaderResource.of(l.module, variable);
        Bindings.Binding binding = bindings.find(resource.set(), resource.binding());
        if (binding == null || binding.set() >= BindingBlock.MAX_SETS) {
            binding = new Bindings.Binding(0, 0, 0, 0, -1);
        }
        Memory set =
                Range.read(b, Space.CONSTANT, resources(b), b.i32(BindingBlock.SETS + binding.set() * Range.BYTES));
        Descriptors descriptors = binding.storage() == Bindings.Storage.SET
                ? new SetDescriptors(b, binding, set)
                : new BufferedDescriptors(b, binding, set);
        return new DescriptorPointer(l, l.pointee(l.type(variable.type)), variable, descriptors, b.i32(0));
    }

    private static Pointer block(Lowering l, DataType type, Memory memory, boolean coherent) {
        return new MemoryPointer(
                l, type, new MemoryPlace.Ranged(memory, l.b.i32(0), 0), MemoryPointer.Layout.of(true, coherent));
    }

    /** Once no array is left to index, a buffer's descriptor becomes its memory. */
    private Pointer resolved() {
        if (type.kind == Kind.ARRAY || variable.storageClass() == SpvStorageClassUniformConstant) {
            return this;
        }
        type.require(Kind.STRUCT);
        return block(
                l,
                type,
                descriptors.buffer(index, space()),
                l.decorations.isCoherent(variable.result, Decorations.SELF));
    }

    /**
     * A buffer that nothing writes is constant memory. SPIR-V lets a variable alias another only if it is decorated so
     * (SPIR-V, "Aliasing").
     */
    private Space space() {
        ShaderProperties properties = l.analysis.properties();
        if (variable.storageClass() == SpvStorageClassUniform
                && !l.decorations.has(type.id(), SpvDecorationBufferBlock)) {
            return Space.CONSTANT;
        }
        boolean readOnly = true;
        boolean shared = l.decorations.isCoherent(variable.result, Decorations.SELF);
        for (int member = 0; member < type.length; member++) {
            readOnly &= l.decorations.has(type.id(), member, SpvDecorationNonWritable);
            shared |= l.decorations.isCoherent(type.id(), member);
        }
        readOnly |= l.decorations.has(variable.result, SpvDecorationNonWritable);
        readOnly &= !l.decorations.has(variable.result, SpvDecorationAliased)
                && !l.analysis.variables().mayBeWritten(variable);
        boolean nothingChanges = !properties.hasSideEffects()
                && !properties.has(ShaderProperty.USES_ATOMICS)
                && !properties.has(ShaderProperty.SPINS);
        return (readOnly || nothingChanges) && !shared ? Space.CONSTANT : Space.GLOBAL;
    }

    /** Returns how many descriptors the binding has in the set that is bound. */
    public Value available() {
        return descriptors.available();
    }

    /** Returns an {@code I64} that is zero only if this is the null descriptor of a buffer. */
    public Value bufferName() {
        return descriptors.bufferName(index);
    }

    public boolean isInDescriptorBuffer() {
        return descriptors instanceof BufferedDescriptors;
    }

    @Override
    public Pointer element(Value element) {
        return at(element).resolved();
    }

    public DescriptorPointer at(Value element) {
        type.require(Kind.ARRAY);
        long stride = 1;
        for (DataType inner = type.part(0); inner.kind == Kind.ARRAY; inner = inner.part(0)) {
            stride = Math.min(stride * inner.length, MemoryPlace.FAR);
        }
        Value first = b.mul(Numbers.atMost(b, element, descriptors.binding.count() / stride + 1), b.i32((int) stride));
        return new DescriptorPointer(l, type.part(0), variable, descriptors, b.add(index, first));
    }

    @Override
    public Value[] load(boolean isVolatile) {
        if (type.kind == Kind.ARRAY) {
            Value[] all = new Value[type.size()];
            for (int i = 0; i < type.length && all.length > 0; i++) {
                Value[] part = element(b.i32(i)).load(isVolatile);
                l.spend(part.length);
                System.arraycopy(part, 0, all, i * part.length, part.length);
            }
            return all;
        }
        return switch (type.kind) {
            case IMAGE, SAMPLED_IMAGE -> image();
            case SAMPLER -> new Value[] {descriptors.sampler(index)};
            case STRUCTURE -> new Value[] {descriptors.structure(index)};
            default -> throw cannot("loaded from");
        };
    }

    private Value[] image() {
        if (type.hasTexelRange()) {
            Descriptors.Texels texels = descriptors.texels(index);
            Value[] value = Declarations.blank(b, type, false);
            value[0] = texels.view();
            System.arraycopy(
                    texels.range().scalars(b), 0, value, value.length - TexelRange.SCALARS, TexelRange.SCALARS);
            return value;
        }
        return type.kind == Kind.IMAGE
                ? new Value[] {descriptors.view(index, type.declaration.isStorageImage())}
                : new Value[] {descriptors.view(index, false), descriptors.sampler(index)};
    }
}
