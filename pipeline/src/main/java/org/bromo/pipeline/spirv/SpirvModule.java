package org.bromo.pipeline.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A parsed module. Modules of equal words are equal. A query about a wrong ID throws {@link SpirvException}. */
public final class SpirvModule {
    private final int[] words;
    private final int hash;
    private final Definitions definitions;
    private final Decorations decorations;
    private final Map<Integer, Function> functions;
    private final Map<Integer, Instruction> names;
    private final List<EntryPoint> entryPoints;
    private final List<Instruction> variables;
    private final List<Integer> specializationIds;
    private final int workgroupSize;
    private final int declarationNesting;

    private SpirvModule(int[] words, Parser parser) {
        this.words = words;
        hash = Arrays.hashCode(words);
        definitions = parser.definitions;
        decorations = parser.decorations;
        functions = parser.functions;
        names = parser.names;
        entryPoints = List.copyOf(parser.entryPoints);
        variables = List.copyOf(parser.variables);
        specializationIds = List.copyOf(parser.specializationIds);
        workgroupSize = parser.workgroupSize;
        declarationNesting = parser.declarationNesting;
    }

    /** Takes ownership of the words; throws {@link SpirvException}. */
    public static SpirvModule parse(int[] words) {
        return parse(words, false);
    }

    /** A module that keeps its {@code DebugPrintf}s is for checked shaders only. */
    public static SpirvModule parse(int[] words, boolean keepsPrints) {
        return new SpirvModule(words, new Parser(words, keepsPrints));
    }

    /** The version as its header gives it, such as {@code 0x10300} for 1.3. */
    public int version() {
        return words[1];
    }

    public int wordCount() {
        return words.length;
    }

    /** Every ID is below this. */
    public int bound() {
        return definitions.bound();
    }

    public Instruction definition(int id) {
        return definitions.get(id);
    }

    /** The declaration of a value's type. */
    public Instruction typeOf(int id) {
        int type = definition(id).type;
        if (type == 0) {
            throw SpirvException.malformed("%" + id + " is not a value");
        }
        return definition(type);
    }

    /** The storage class that a value points into, or -1 if it is no pointer. */
    public int storageClass(int id) {
        Instruction type = typeOf(id);
        return type.opcode == SpvOpTypePointer ? type.word(2) : -1;
    }

    /** The type of a variable's contents, or of their innermost elements if they are an array. */
    public Instruction elementType(Instruction variable) {
        Instruction type = definition(definition(variable.type).word(3));
        while (type.opcode == SpvOpTypeArray || type.opcode == SpvOpTypeRuntimeArray) {
            type = definition(type.word(2));
        }
        return type;
    }

    public Decorations decorations() {
        return decorations;
    }

    public Function function(int id) {
        Function function = functions.get(id);
        if (function == null) {
            throw SpirvException.malformed("%" + Integer.toUnsignedString(id) + " is not a function");
        }
        return function;
    }

    /** The name that the source gave to an ID, or an empty string. */
    public String name(int id) {
        Instruction name = names.get(id);
        return name == null ? "" : name.string(2);
    }

    /** It is read anew on each call. */
    public DebugText debugText() {
        return new DebugText(words);
    }

    public List<EntryPoint> entryPoints() {
        return entryPoints;
    }

    public EntryPoint entryPoint(Stage stage, String name) {
        for (EntryPoint entry : entryPoints) {
            if (entry.stage() == stage && entry.name().equals(name)) {
                return entry;
            }
        }
        throw SpirvException.malformed("the module has no " + stage + " entry point named '" + name + "'");
    }

    /** Those outside functions, whether or not any code uses them. */
    public List<Instruction> variables() {
        return variables;
    }

    /** The constant IDs by which a pipeline can specialise the module. */
    public List<Integer> specializationIds() {
        return specializationIds;
    }

    /** The constant that is decorated as the workgroup's size and so overrides the execution mode, or 0. */
    public int workgroupSize() {
        return workgroupSize;
    }

    /** How deep types and constants lie within each other. */
    public int declarationNesting() {
        return declarationNesting;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof SpirvModule module && module.hash == hash && Arrays.equals(module.words, words);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
