package org.bromo.tools.compare;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.stream.IntStream;
import org.bromo.pipeline.analysis.ShaderResource;
import org.bromo.pipeline.spirv.Decorations;
import org.bromo.pipeline.spirv.Grammar;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvModule;

/**
 * What a pointer or an image of a shader can lead to, as far as its constant indices tell.
 *
 * @param root a variable, or the parameter or other value from which the pointer starts
 * @param name the root's binding, such as {@code set 0, binding 1}, or else its ID
 * @param start the first byte within a bound buffer
 */
record Extent(Instruction root, String name, long start, long end) {
    static Extent of(SpirvModule module, int pointer) {
        Instruction source = module.definition(pointer);
        boolean isImage = source.opcode == SpvOpLoad && module.storageClass(pointer) < 0;
        if (isImage || source.opcode == SpvOpCopyObject || source.opcode == SpvOpImageTexelPointer) {
            return of(module, source.operand(0));
        }
        if (Grammar.isAccessChain(source.opcode)) {
            Extent base = of(module, source.base());
            return base.isBinding() && base.root.result == source.base() ? base.narrowed(module, source) : base;
        }
        if (source.opcode == SpvOpVariable && ShaderResource.is(source)) {
            ShaderResource bound = ShaderResource.of(module, source);
            return new Extent(source, "set " + bound.set() + ", binding " + bound.binding(), 0, Long.MAX_VALUE);
        }
        return new Extent(source, "%" + pointer, 0, Long.MAX_VALUE);
    }

    boolean isVariable() {
        return root.opcode == SpvOpVariable;
    }

    boolean isBinding() {
        return isVariable() && ShaderResource.is(root);
    }

    boolean overlaps(Extent other) {
        return name.equals(other.name) && start < other.end && other.start < end;
    }

    private Extent narrowed(SpirvModule module, Instruction chain) {
        Decorations decorations = module.decorations();
        Instruction type = module.definition(module.typeOf(chain.base()).pointeeType());
        long from = start;
        long to = end;
        for (int word = 4; word < chain.length && chain.opcode != SpvOpPtrAccessChain; word++) {
            Instruction index = module.definition(chain.word(word));
            int stride = decorations.get(type.result, SpvDecorationArrayStride);
            if (word == 4 && type.opcode != SpvOpTypeStruct) {
                // The index chooses one of an array of descriptors.
                type = module.elementType(root);
            } else if (type.opcode == SpvOpTypeStruct && index.opcode == SpvOpConstant) {
                int struct = type.result;
                int offset = decorations.get(struct, index.constantValue(), SpvDecorationOffset);
                long base = from;
                to = IntStream.range(0, type.memberCount())
                        .map(member -> decorations.get(struct, member, SpvDecorationOffset))
                        .filter(next -> next > offset)
                        .mapToLong(next -> base + next)
                        .min()
                        .orElse(to);
                from += Math.max(0, offset);
                type = module.definition(type.memberType(index.constantValue()));
            } else if (stride > 0 && index.opcode == SpvOpConstant) {
                from += stride * Integer.toUnsignedLong(index.constantValue());
                to = from + stride;
                type = module.definition(type.elementType());
            } else {
                break;
            }
        }
        return new Extent(root, name, from, to);
    }
}
