package org.bromo.pipeline.tracer;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.spirv.DebugText;
import org.bromo.pipeline.spirv.Grammar;
import org.bromo.pipeline.spirv.Instruction;

/** What a trace calls a shader's pointers and values: {@code lights[2].color}, or else {@code %17}. */
record TraceNames(Lowering l, DebugText debug) {
    private static final Map<Integer, String> BUILT_INS = Map.ofEntries(
            Map.entry(SpvBuiltInFragCoord, "FragCoord"),
            Map.entry(SpvBuiltInFragDepth, "FragDepth"),
            Map.entry(SpvBuiltInFrontFacing, "FrontFacing"),
            Map.entry(SpvBuiltInPosition, "Position"),
            Map.entry(SpvBuiltInPointSize, "PointSize"),
            Map.entry(SpvBuiltInClipDistance, "ClipDistance"),
            Map.entry(SpvBuiltInVertexIndex, "VertexIndex"),
            Map.entry(SpvBuiltInInstanceIndex, "InstanceIndex"),
            Map.entry(SpvBuiltInPrimitiveId, "PrimitiveId"),
            Map.entry(SpvBuiltInInvocationId, "InvocationId"),
            Map.entry(SpvBuiltInTessCoord, "TessCoord"),
            Map.entry(SpvBuiltInLaunchIdKHR, "LaunchId"),
            Map.entry(SpvBuiltInWorkgroupId, "WorkgroupId"),
            Map.entry(SpvBuiltInLocalInvocationId, "LocalInvocationId"),
            Map.entry(SpvBuiltInLocalInvocationIndex, "LocalInvocationIndex"),
            Map.entry(SpvBuiltInGlobalInvocationId, "GlobalInvocationId"));

    /** A name with gaps for indices that are known only as the shader runs. One index stands between each two texts. */
    record Name(List<String> texts, List<Value> indices) {
        static Name of(String text) {
            return new Name(List.of(text), List.of());
        }

        Name plus(String text) {
            List<String> more = new ArrayList<>(texts);
            // The members of a block without a name stand alone.
            boolean first = texts.size() == 1 && texts.getFirst().isEmpty() && text.startsWith(".");
            more.add(more.removeLast() + text.substring(first ? 1 : 0));
            return new Name(more, indices);
        }

        Name after(String prefix) {
            List<String> more = new ArrayList<>(texts);
            more.set(0, prefix + texts.getFirst());
            return new Name(more, indices);
        }

        Name at(Value index) {
            List<String> moreTexts = new ArrayList<>(plus("[").texts);
            moreTexts.add("]");
            List<Value> moreIndices = new ArrayList<>(indices);
            moreIndices.add(index);
            return new Name(moreTexts, moreIndices);
        }

        String text(IntFunction<Long> index) {
            StringBuilder text = new StringBuilder(texts.getFirst());
            for (int i = 1; i < texts.size(); i++) {
                text.append(index.apply(i - 1)).append(texts.get(i));
            }
            return text.toString();
        }
    }

    /** Returns the name of an ID. A loaded value or an image has the name of the place that it came from. */
    Name of(int id) {
        Instruction definition = l.module.definition(id);
        if (Grammar.isAccessChain(definition.opcode)) {
            return chain(definition);
        }
        if (!debug.name(id).isEmpty()) {
            return Name.of(debug.name(id));
        }
        return switch (definition.opcode) {
            case SpvOpLoad, SpvOpCopyObject, SpvOpSampledImage, SpvOpImage -> of(definition.operand(0));
            case SpvOpVariable -> Name.of(unnamed(definition));
            default -> Name.of("%" + id);
        };
    }

    private String unnamed(Instruction variable) {
        int id = variable.result;
        DataType type = l.pointee(l.type(variable.type));
        if (type.kind == Kind.STRUCT && !debug.member(type.id(), 0).isEmpty()) {
            return "";
        }
        if (l.decorations.has(id, SpvDecorationLocation)) {
            return (variable.storageClass() == SpvStorageClassInput ? "input" : "output")
                    + l.decorations.get(id, SpvDecorationLocation);
        }
        if (l.decorations.has(id, SpvDecorationBinding)) {
            return "set" + Math.max(l.decorations.get(id, SpvDecorationDescriptorSet), 0) + ".binding"
                    + l.decorations.get(id, SpvDecorationBinding);
        }
        return BUILT_INS.getOrDefault(
                l.decorations.get(id, SpvDecorationBuiltIn),
                variable.storageClass() == SpvStorageClassPushConstant ? "pushConstants" : "%" + id);
    }

    private Name chain(Instruction chain) {
        Name name = of(chain.base());
        DataType type = l.pointee(l.typeOf(chain.base()));
        for (int word = 4; word < chain.length; word++) {
            Value index = l.scalar(chain.word(word), Kind.INTEGER);
            if (word == 4 && chain.opcode == SpvOpPtrAccessChain) {
                name = name.at(index);
            } else {
                name = index.isConstant() ? part(name, type, index.immediate) : name.at(index);
                type = type.part(type.kind == Kind.STRUCT ? (int) index.immediate : 0);
            }
        }
        return name;
    }

    Name part(Name whole, DataType type, long index) {
        if (type.kind == Kind.STRUCT) {
            String member = debug.member(type.id(), (int) index);
            int builtIn = l.decorations.get(type.id(), (int) index, SpvDecorationBuiltIn);
            return whole.plus(
                    "." + (member.isEmpty() ? BUILT_INS.getOrDefault(builtIn, Long.toString(index)) : member));
        }
        boolean component = type.kind == Kind.VECTOR && index >= 0 && index < 4;
        return whole.plus(component ? "." + "xyzw".charAt((int) index) : "[" + index + "]");
    }
}
