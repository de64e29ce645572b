package org.bromo.tools.amber.runner;

import static org.lwjgl.util.spvc.Spv.*;
import static org.lwjgl.vulkan.KHRAccelerationStructure.VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
import static org.lwjgl.vulkan.VK10.*;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.bromo.tools.amber.ScriptPipeline.Slot;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.shaderc.SourceStage;
import org.bromo.tools.shaderc.SpirvInstruction;

/**
 * The descriptors, push constants and vertex inputs that an entry point of a valid module takes from its pipeline. The
 * runner checks them first, because a driver may crash if one is missing.
 */
final class ShaderInterface {
    /** The operand of each instruction that can be the first use of a global variable. */
    private static final Map<Integer, Integer> POINTER_OPERANDS = Map.of(
            SpvOpLoad, 2,
            SpvOpStore, 0,
            SpvOpAccessChain, 2,
            SpvOpInBoundsAccessChain, 2,
            SpvOpPtrAccessChain, 2,
            SpvOpImageTexelPointer, 2,
            SpvOpArrayLength, 2,
            SpvOpCopyObject, 2,
            SpvOpCopyMemory, 1);

    /** A descriptor variable: how many elements it has at least, and the {@code VkDescriptorType}s that fit it. */
    record Resource(Slot slot, int count, Set<Integer> types) {}

    private record Decoration(int id, int kind) {}

    private final Map<Integer, SpirvInstruction> definitions = new HashMap<>();
    private final Map<Decoration, Integer> decorations = new HashMap<>();
    private final Map<Integer, Set<Integer>> references = new HashMap<>();
    private final List<SpirvInstruction> variables = new ArrayList<>();

    ShaderInterface(int[] module, SourceStage stage, String entryPoint) {
        int entry = 0;
        Set<Integer> current = new HashSet<>();
        for (SpirvInstruction each : SpirvInstruction.split(module)) {
            switch (each.opcode()) {
                case SpvOpEntryPoint -> {
                    if (each.operand(0) == stage.executionModel()
                            && each.string(2).equals(entryPoint)) {
                        entry = each.operand(1);
                    }
                }
                case SpvOpDecorate ->
                    decorations.put(
                            new Decoration(each.operand(0), each.operand(1)), each.size() > 2 ? each.operand(2) : 0);
                case SpvOpVariable, SpvOpConstant -> definitions.put(each.operand(1), each);
                case SpvOpFunction -> current = references.computeIfAbsent(each.operand(1), _ -> new HashSet<>());
                case SpvOpFunctionCall ->
                    IntStream.range(2, each.size()).map(each::operand).forEach(current::add);
                default -> note(each, current);
            }
        }
        if (entry == 0) {
            throw Failure.badInput("the shader has no " + stage.name().toLowerCase(Locale.ROOT) + " entry point named '"
                    + entryPoint + "'");
        }
        collectVariables(entry);
    }

    private void note(SpirvInstruction instruction, Set<Integer> referenced) {
        Integer pointer = POINTER_OPERANDS.get(instruction.opcode());
        if (pointer != null) {
            referenced.add(instruction.operand(pointer));
        } else if ((instruction.opcode() >= SpvOpTypeVoid && instruction.opcode() <= SpvOpTypePointer)
                || instruction.opcode() == SpvOpTypeAccelerationStructureKHR) {
            definitions.put(instruction.operand(0), instruction);
        }
    }

    private void collectVariables(int entry) {
        Set<Integer> reached = new TreeSet<>(Set.of(entry));
        Deque<Integer> pending = new ArrayDeque<>(reached);
        while (!pending.isEmpty()) {
            references.getOrDefault(pending.pop(), Set.of()).stream()
                    .filter(reached::add)
                    .forEach(pending::push);
        }
        reached.stream()
                .map(definitions::get)
                .filter(each -> each != null && each.opcode() == SpvOpVariable)
                .forEach(variables::add);
    }

    /** Returns the instruction that defines an id, or {@code OpNop} if this class does not record that kind. */
    private SpirvInstruction definition(int id) {
        return definitions.getOrDefault(id, new SpirvInstruction(SpvOpNop));
    }

    private SpirvInstruction pointee(SpirvInstruction variable) {
        return definition(definition(variable.operand(0)).operand(2));
    }

    /** Returns an array's length. A length that is a specialisation constant counts as 1. */
    private int length(SpirvInstruction array) {
        SpirvInstruction length = definition(array.operand(2));
        return length.opcode() == SpvOpConstant ? length.operand(2) : 1;
    }

    boolean usesPushConstants() {
        return variables.stream().anyMatch(each -> each.operand(2) == SpvStorageClassPushConstant);
    }

    /** Returns the first location of each input, and of each column or element of an input. */
    Set<Integer> inputLocations() {
        Set<Integer> locations = new TreeSet<>();
        for (SpirvInstruction variable : variables) {
            Integer location = decorations.get(new Decoration(variable.operand(1), SpvDecorationLocation));
            if (location != null && variable.operand(2) == SpvStorageClassInput) {
                addLocations(pointee(variable), location, locations);
            }
        }
        return locations;
    }

    /** Returns the location after the type's last. */
    private int addLocations(SpirvInstruction type, int first, Set<Integer> locations) {
        if (type.opcode() != SpvOpTypeArray && type.opcode() != SpvOpTypeMatrix) {
            locations.add(first);
            boolean wide = type.opcode() == SpvOpTypeVector
                    && type.operand(2) > 2
                    && definition(type.operand(1)).size() > 1
                    && definition(type.operand(1)).operand(1) == Long.SIZE;
            return first + (wide ? 2 : 1);
        }
        int count = type.opcode() == SpvOpTypeArray ? length(type) : type.operand(2);
        int next = first;
        for (int i = 0; i < count && next - first <= Byte.MAX_VALUE; i++) {
            next = addLocations(definition(type.operand(1)), next, locations);
        }
        return next;
    }

    List<Resource> resources() {
        List<Resource> resources = new ArrayList<>();
        for (SpirvInstruction variable : variables) {
            Integer binding = decorations.get(new Decoration(variable.operand(1), SpvDecorationBinding));
            if (binding != null) {
                int set = decorations.getOrDefault(new Decoration(variable.operand(1), SpvDecorationDescriptorSet), 0);
                SpirvInstruction type = pointee(variable);
                int count = type.opcode() == SpvOpTypeArray ? length(type) : 1;
                if (type.opcode() == SpvOpTypeArray || type.opcode() == SpvOpTypeRuntimeArray) {
                    type = definition(type.operand(1));
                }
                resources.add(new Resource(new Slot(set, binding), count, fitting(type, variable.operand(2))));
            }
        }
        return resources;
    }

    private Set<Integer> fitting(SpirvInstruction type, int storageClass) {
        int combined = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
        return switch (type.opcode()) {
            case SpvOpTypeAccelerationStructureKHR -> Set.of(VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR);
            case SpvOpTypeSampler -> Set.of(VK_DESCRIPTOR_TYPE_SAMPLER, combined);
            case SpvOpTypeSampledImage ->
                definition(type.operand(1)).operand(2) == SpvDimBuffer
                        ? Set.of(VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER)
                        : Set.of(combined);
            case SpvOpTypeImage -> {
                boolean storage = type.operand(6) == 2;
                if (type.operand(2) == SpvDimBuffer) {
                    yield Set.of(
                            storage
                                    ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
                                    : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER);
                }
                yield storage
                        ? Set.of(VK_DESCRIPTOR_TYPE_STORAGE_IMAGE)
                        : Set.of(VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, combined);
            }
            case SpvOpTypeStruct ->
                storageClass == SpvStorageClassStorageBuffer
                                || decorations.containsKey(new Decoration(type.operand(0), SpvDecorationBufferBlock))
                        ? Set.of(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC)
                        : Set.of(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC);
            default -> Set.of();
        };
    }
}
