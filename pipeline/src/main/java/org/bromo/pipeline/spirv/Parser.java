package org.bromo.pipeline.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a module's words. It checks the module's shape; operands' types are checked when they are lowered. */
final class Parser {
    private static final int HEADER_WORDS = 5;
    private static final int NEWEST_VERSION = 0x10600;

    final Definitions definitions;
    final Decorations decorations;
    final Map<Integer, Function> functions = new HashMap<>();
    final Map<Integer, Instruction> names = new HashMap<>();
    final List<EntryPoint> entryPoints = new ArrayList<>();
    final List<Instruction> variables = new ArrayList<>();
    final List<Integer> specializationIds = new ArrayList<>();
    int workgroupSize;
    int declarationNesting;

    private final InstructionSets sets = new InstructionSets();
    private final List<Instruction> entries = new ArrayList<>();
    private final Map<Integer, List<Instruction>> modes = new HashMap<>();

    /** For each type and constant so far, 1 more than the depth of its deepest operand. */
    private final short[] depths;

    Parser(int[] words, boolean keepsPrints) {
        checkHeader(words);
        definitions = new Definitions(words[3]);
        decorations = new Decorations(definitions);
        depths = new short[words[3]];
        List<Instruction> all = split(words);
        SourceLines.assign(all, definitions, sets);
        for (Iterator<Instruction> rest =
                        DebugInformation.strip(all, sets, keepsPrints).iterator();
                rest.hasNext(); ) {
            Instruction instruction = rest.next();
            try {
                global(instruction, rest);
            } catch (SpirvException e) {
                throw instruction.locate(e);
            }
        }
        for (Instruction entry : entries) {
            entryPoints.add(entryPoint(entry));
        }
        if (entries.isEmpty()) {
            throw SpirvException.malformed("the module has no entry point");
        }
    }

    private static void checkHeader(int[] words) {
        if (words.length > 0 && words[0] != SpvMagicNumber) {
            throw SpirvException.malformed(
                    Integer.reverseBytes(words[0]) == SpvMagicNumber
                            ? "its bytes are in the wrong order"
                            : "it does not begin with the magic number");
        }
        if (words.length < HEADER_WORDS) {
            throw SpirvException.malformed("the module is truncated within its header");
        }
        if (words[1] >>> 16 != 1 || words[1] > NEWEST_VERSION) {
            throw SpirvException.unsupported("SPIR-V " + (words[1] >>> 16) + "." + ((words[1] >>> 8) & 0xff));
        }
        ShaderLimits.check(words.length, ShaderLimits.MODULE_WORDS, "words in a module");
        ShaderLimits.check(Integer.toUnsignedLong(words[3]), ShaderLimits.ID_BOUND, "IDs");
    }

    /**
     * Splits the words into instructions. Capabilities come first in SPIR-V's "Logical Layout of a Module", so an
     * unsupported one is named before any instruction that it brings.
     */
    private List<Instruction> split(int[] words) {
        List<Instruction> all = new ArrayList<>(words.length / 4);
        for (int at = HEADER_WORDS; at < words.length; at += words[at] >>> 16) {
            if (words[at] >>> 16 == 0) {
                throw SpirvException.malformed("the instruction at word " + at + " has a length of 0");
            }
            if (words[at] >>> 16 > words.length - at) {
                throw SpirvException.malformed("the module is truncated within the instruction at word " + at);
            }
            Instruction instruction = new Instruction(words, at);
            all.add(instruction);
            if (instruction.result != 0) {
                definitions.add(instruction);
            }
            if (instruction.opcode == SpvOpCapability) {
                SpirvCapabilities.require(instruction.word(1));
            } else if (instruction.opcode == SpvOpExtInstImport) {
                sets.add(instruction);
            }
        }
        return all;
    }

    private void global(Instruction instruction, Iterator<Instruction> rest) {
        switch (instruction.opcode) {
            case SpvOpCapability, SpvOpExtension, SpvOpExtInstImport, SpvOpMemoryModel, SpvOpDecorationGroup -> {}
            case SpvOpDecorateString, SpvOpMemberDecorateString, SpvOpTypeForwardPointer -> {}
            case SpvOpDecorate, SpvOpDecorateId, SpvOpMemberDecorate, SpvOpGroupDecorate, SpvOpGroupMemberDecorate ->
                decorations.add(instruction);
            case SpvOpName -> names.put(instruction.word(1), instruction);
            case Grammar.OP_ENTRY_POINT -> entries.add(instruction);
            case SpvOpExecutionMode, SpvOpExecutionModeId ->
                modesOf(instruction.word(1)).add(instruction);
            case SpvOpVariable -> variables.add(variable(instruction, false));
            case SpvOpFunction -> functions.put(instruction.result, function(instruction, rest));
            default -> declaration(instruction);
        }
    }

    private List<Instruction> modesOf(int function) {
        List<Instruction> list = modes.get(function);
        if (list == null) {
            list = new ArrayList<>();
            modes.put(function, list);
        }
        return list;
    }

    private Instruction variable(Instruction variable, boolean local) {
        int storage = definitions
                .get(variable.type, SpvOpTypePointer, "a pointer type")
                .storageClass();
        if (storage != variable.storageClass() || local != (storage == SpvStorageClassFunction)) {
            throw variable.malformed("%" + variable.result + " has the wrong storage class");
        }
        return variable;
    }

    /**
     * Checks a type or a constant. Its operands must come before it, so that none contains itself. Only a pointer type
     * may be used ahead.
     */
    private void declaration(Instruction instruction) {
        int opcode = instruction.opcode;
        if (!Grammar.isType(opcode) && !Grammar.isConstant(opcode)) {
            throw SpirvException.malformed("the instruction cannot stand outside a function");
        }
        int depth = Grammar.isType(opcode) ? 0 : depth(instruction.type);
        Instruction user = opcode == SpvOpSpecConstantOp ? instruction.operation() : instruction;
        for (int i = Grammar.isType(opcode) ? 2 : 3; i < user.length; i++) {
            if (user.uses(i)) {
                depth = Math.max(depth, depth(user.word(i)));
            }
        }
        ShaderLimits.check(depth + 1, ShaderLimits.NESTING, "levels of types and constants within each other");
        depths[instruction.result] = (short) (depth + 1);
        declarationNesting = Math.max(declarationNesting, depth + 1);
        if (decorations.has(instruction.result, SpvDecorationSpecId)) {
            specializationIds.add(decorations.get(instruction.result, SpvDecorationSpecId));
        }
        if (decorations.get(instruction.result, SpvDecorationBuiltIn) == SpvBuiltInWorkgroupSize) {
            workgroupSize = instruction.result;
        }
    }

    private int depth(int id) {
        if (definitions.get(id).opcode != SpvOpTypePointer && depths[id] == 0) {
            throw SpirvException.malformed("%" + id + " is no type or constant that was declared before this use");
        }
        return depths[id];
    }

    private Function function(Instruction definition, Iterator<Instruction> rest) {
        List<Instruction> parameters = new ArrayList<>();
        Instruction next = next(rest);
        for (; next.opcode == SpvOpFunctionParameter; next = next(rest)) {
            parameters.add(next);
        }
        List<BasicBlock> blocks = new ArrayList<>();
        for (; next.opcode == SpvOpLabel; next = next(rest)) {
            blocks.add(block(next.result, rest));
        }
        if (next.opcode != SpvOpFunctionEnd || blocks.isEmpty()) {
            throw next.malformed("a block must begin here");
        }
        if (!areKnown(blocks)) {
            // The control flow may depend on a result that is not defined. The function is refused only if an entry
            // point reaches it, so the rest of the module stays usable.
            return new Function(definition, List.copyOf(parameters), List.copyOf(blocks), List.of(), 0);
        }
        return Structurizer.function(definition, parameters, blocks, definitions);
    }

    private static boolean areKnown(List<BasicBlock> blocks) {
        for (BasicBlock block : blocks) {
            for (Instruction instruction : block.instructions) {
                if (!Grammar.isKnown(instruction.opcode)) {
                    return false;
                }
            }
        }
        return true;
    }

    private BasicBlock block(int label, Iterator<Instruction> rest) {
        List<Instruction> instructions = new ArrayList<>();
        @Nullable Instruction merge = null;
        while (instructions.isEmpty() || !Grammar.isTerminator(instructions.getLast().opcode)) {
            Instruction next = next(rest);
            int opcode = next.opcode;
            if (opcode == SpvOpLoopMerge || opcode == SpvOpSelectionMerge) {
                merge = next;
                continue;
            }
            if (opcode == SpvOpLabel || opcode == SpvOpFunctionEnd) {
                throw next.malformed("block %" + label + " has no terminator");
            }
            if (Grammar.isType(opcode) || (Grammar.isConstant(opcode) && opcode != SpvOpUndef)) {
                throw next.malformed("a type or a constant is declared in a function");
            }
            if ((opcode == SpvOpExtInst || opcode == SpvOpExtInstWithForwardRefsKHR) && !sets.isGlsl(next)) {
                throw next.malformed(
                        "%" + Integer.toUnsignedString(next.instructionSet()) + " is not an instruction set");
            }
            if (opcode == SpvOpVariable) {
                variable(next, true);
            }
            instructions.add(next);
        }
        return new BasicBlock(label, instructions, merge);
    }

    private static Instruction next(Iterator<Instruction> rest) {
        if (!rest.hasNext()) {
            throw SpirvException.malformed("the module is truncated within a function");
        }
        return rest.next();
    }

    private EntryPoint entryPoint(Instruction entry) {
        String name = entry.string(3);
        Function function = functions.get(entry.word(2));
        if (function == null) {
            throw SpirvException.malformed(
                    "the function of entry point '" + name + "' is missing; is the module truncated?");
        }
        List<Integer> variables = new ArrayList<>();
        for (int i = entry.afterString(3); i < entry.length; i++) {
            variables.add(entry.word(i));
        }
        Stage stage = Stage.ofExecutionModel(entry.word(1));
        return new EntryPoint(name, stage, function, List.copyOf(variables), List.copyOf(modesOf(function.id())));
    }
}
