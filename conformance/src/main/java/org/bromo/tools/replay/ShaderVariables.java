package org.bromo.tools.replay;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bromo.pipeline.spirv.Grammar;
import org.bromo.tools.amber.ElementType;
import org.bromo.tools.amber.Field;
import org.bromo.tools.shaderc.SpirvInstruction;

/** The descriptors that a module's functions mention, and the types of what their blocks hold. */
public final class ShaderVariables {
    /** A block's member with more scalars than this in one element is split into its own members or elements. */
    private static final int MOST_FIELDS = 64;

    private static final int WHOLE = -1;

    private final Map<Integer, SpirvInstruction> definitions = new HashMap<>();
    private final Map<Place, Integer> decorations = new HashMap<>();
    private final Map<Place, String> names = new HashMap<>();
    private final Set<Integer> mentioned = new HashSet<>();
    private final List<SpirvInstruction> globals = new ArrayList<>();

    /** The types of pointers that are device addresses, and the values of those types. */
    private final Set<Integer> addresses = new HashSet<>();

    private boolean storesToAddresses;

    /** An id or one of its members, and a decoration. */
    private record Place(int id, int member, int decoration) {}

    /** A run of like elements in a block. Its count is negative if it reaches the end of the bound range. */
    public record Run(String name, int offset, ElementType type, int count, boolean isReadOnly) {}

    /** A descriptor variable. Only a buffer has runs. */
    public record Variable(int set, int binding, String name, boolean isReadOnly, List<Run> runs) {}

    public ShaderVariables(int[] module) {
        boolean inFunction = false;
        for (SpirvInstruction each : SpirvInstruction.split(module)) {
            inFunction |= each.opcode() == SpvOpFunction;
            if (inFunction) {
                // A literal that looks like a variable's id only adds a descriptor that is not needed.
                IntStream.range(0, each.opcode() == SpvOpLine ? 0 : each.size())
                        .forEach(i -> mentioned.add(each.operand(i)));
                followAddresses(each);
            } else {
                declare(each);
            }
        }
    }

    private void declare(SpirvInstruction each) {
        switch (each.opcode()) {
            case SpvOpName -> names.put(new Place(each.operand(0), WHOLE, 0), each.string(1));
            case SpvOpMemberName -> names.put(new Place(each.operand(0), each.operand(1), 0), each.string(2));
            case SpvOpDecorate ->
                decorations.put(
                        new Place(each.operand(0), WHOLE, each.operand(1)), each.size() > 2 ? each.operand(2) : 0);
            case SpvOpMemberDecorate ->
                decorations.put(
                        new Place(each.operand(0), each.operand(1), each.operand(2)),
                        each.size() > 3 ? each.operand(3) : 0);
            case SpvOpConstant -> definitions.put(each.operand(1), each);
            case SpvOpVariable -> globals.add(each);
            default -> {
                if (each.opcode() >= SpvOpTypeVoid && each.opcode() <= SpvOpTypePointer) {
                    definitions.put(each.operand(0), each);
                    if (each.opcode() == SpvOpTypePointer && each.operand(1) == SpvStorageClassPhysicalStorageBuffer) {
                        addresses.add(each.operand(0));
                    }
                }
            }
        }
    }

    /** Whether the shader follows buffer device addresses. */
    public boolean usesAddresses() {
        return !addresses.isEmpty();
    }

    boolean storesToAddresses() {
        return storesToAddresses;
    }

    private void followAddresses(SpirvInstruction each) {
        int opcode = each.opcode();
        if (opcode == SpvOpStore
                || opcode == SpvOpCopyMemory
                || opcode == SpvOpAtomicStore
                || opcode == SpvOpCooperativeMatrixStoreKHR) {
            storesToAddresses |= addresses.contains(each.operand(0));
        } else if (Grammar.isAtomic(opcode)) {
            storesToAddresses |= addresses.contains(each.operand(2));
        } else if (each.size() > 1 && definitions.containsKey(each.operand(0)) && addresses.contains(each.operand(0))) {
            addresses.add(each.operand(1));
        }
    }

    private SpirvInstruction definition(int id) {
        return definitions.getOrDefault(id, new SpirvInstruction(SpvOpNop));
    }

    private int decoration(int id, int member, int kind) {
        return decorations.getOrDefault(new Place(id, member, kind), -1);
    }

    private String name(int id, int member) {
        return names.getOrDefault(new Place(id, member, 0), "");
    }

    private static boolean isArray(SpirvInstruction type) {
        return type.opcode() == SpvOpTypeArray || type.opcode() == SpvOpTypeRuntimeArray;
    }

    private Stream<SpirvInstruction> used() {
        return globals.stream().filter(each -> mentioned.contains(each.operand(1)));
    }

    public List<Variable> descriptors() {
        return used().filter(each -> decoration(each.operand(1), WHOLE, SpvDecorationBinding) >= 0)
                .map(this::variable)
                .toList();
    }

    public Optional<Variable> pushConstants() {
        return used().filter(each -> each.operand(2) == SpvStorageClassPushConstant)
                .map(this::variable)
                .findFirst();
    }

    private Variable variable(SpirvInstruction global) {
        int id = global.operand(1);
        int type = definition(global.operand(0)).operand(2);
        type = isArray(definition(type)) ? definition(type).operand(1) : type;
        String name = name(id, WHOLE).isEmpty() ? name(type, WHOLE) : name(id, WHOLE);
        List<Run> runs = new ArrayList<>();
        if (definition(type).opcode() == SpvOpTypeStruct) {
            addRuns(type, name, 0, runs);
        }
        return new Variable(
                Math.max(0, decoration(id, WHOLE, SpvDecorationDescriptorSet)),
                decoration(id, WHOLE, SpvDecorationBinding),
                name,
                decoration(id, WHOLE, SpvDecorationNonWritable) >= 0,
                runs);
    }

    private void addRuns(int struct, String prefix, int start, List<Run> runs) {
        SpirvInstruction block = definition(struct);
        for (int member = 0; member < block.size() - 1; member++) {
            int id = block.operand(member + 1);
            String name = prefix + "." + (name(struct, member).isEmpty() ? member : name(struct, member));
            int offset = start + Math.max(0, decoration(struct, member, SpvDecorationOffset));
            SpirvInstruction type = definition(id);
            if (type.opcode() == SpvOpTypeStruct) {
                addRuns(id, name, offset, runs);
                continue;
            }
            List<Field> fields = new ArrayList<>();
            addFields(isArray(type) ? type.operand(1) : id, 0, struct, member, fields);
            int end = fields.stream()
                    .mapToInt(field -> (field.bitOffset() + field.bits()) / Byte.SIZE)
                    .max()
                    .orElse(0);
            int stride = isArray(type) ? Math.max(end, decoration(id, WHOLE, SpvDecorationArrayStride)) : end;
            int count = isArray(type) ? length(type) : 1;
            if (fields.size() > MOST_FIELDS) {
                // Such an element is taken for a row of scalars like its first.
                Field first = new Field(
                        'R', 0, fields.getFirst().bits(), fields.getFirst().kind());
                count = count < 0 ? count : count * (stride / (first.bits() / Byte.SIZE));
                stride = first.bits() / Byte.SIZE;
                fields = List.of(first);
            }
            if (stride > 0) {
                ElementType element = new ElementType(typeName(fields), stride, fields, List.of(), 0);
                runs.add(new Run(
                        name, offset, element, count, decoration(struct, member, SpvDecorationNonWritable) >= 0));
            }
        }
    }

    private static String typeName(List<Field> fields) {
        Set<String> kinds = fields.stream()
                .map(field -> (field.isFloat() ? "float" : field.isSigned() ? "int" : "uint") + field.bits())
                .collect(Collectors.toSet());
        return kinds.size() > 1 ? "struct" : kinds.iterator().next() + (fields.size() > 1 ? " x " + fields.size() : "");
    }

    /** A length that is a specialisation constant is as unknown as that of a runtime array. */
    private int length(SpirvInstruction array) {
        SpirvInstruction length = array.opcode() == SpvOpTypeArray ? definition(array.operand(2)) : array;
        return length.opcode() == SpvOpConstant ? length.operand(2) : -1;
    }

    /** Adds a type's scalars, up to one more than the most. The struct's member says how a matrix is laid out. */
    private void addFields(int id, int offset, int struct, int member, List<Field> fields) {
        SpirvInstruction type = definition(id);
        int at = Byte.SIZE * offset;
        switch (fields.size() > MOST_FIELDS ? SpvOpNop : type.opcode()) {
            case SpvOpNop -> {}
            case SpvOpTypeFloat -> fields.add(new Field('R', at, type.operand(1), Field.Kind.SFLOAT));
            case SpvOpTypeInt ->
                fields.add(
                        new Field('R', at, type.operand(1), type.operand(2) == 0 ? Field.Kind.UINT : Field.Kind.SINT));
            case SpvOpTypeVector -> {
                int size = definition(type.operand(1)).operand(1) / Byte.SIZE;
                IntStream.range(0, type.operand(2))
                        .forEach(i -> addFields(type.operand(1), offset + i * size, struct, member, fields));
            }
            case SpvOpTypeMatrix -> addMatrix(type, offset, struct, member, fields);
            case SpvOpTypeArray -> {
                int stride = decoration(id, WHOLE, SpvDecorationArrayStride);
                IntStream.range(0, Math.clamp(length(type), 1, MOST_FIELDS + 1))
                        .forEach(i -> addFields(type.operand(1), offset + i * stride, struct, member, fields));
            }
            case SpvOpTypeStruct ->
                IntStream.range(0, type.size() - 1)
                        .forEach(i -> addFields(
                                type.operand(i + 1), offset + decoration(id, i, SpvDecorationOffset), id, i, fields));
            default -> fields.add(new Field('R', at, Long.SIZE, Field.Kind.UINT));
        }
    }

    private void addMatrix(SpirvInstruction type, int offset, int struct, int member, List<Field> fields) {
        SpirvInstruction column = definition(type.operand(1));
        int size = definition(column.operand(1)).operand(1) / Byte.SIZE;
        int stride = decoration(struct, member, SpvDecorationMatrixStride);
        boolean byRows = decoration(struct, member, SpvDecorationRowMajor) >= 0;
        for (int i = 0; i < type.operand(2); i++) {
            for (int j = 0; j < column.operand(2); j++) {
                int within = byRows ? j * stride + i * size : i * stride + j * size;
                addFields(column.operand(1), offset + within, struct, member, fields);
            }
        }
    }
}
