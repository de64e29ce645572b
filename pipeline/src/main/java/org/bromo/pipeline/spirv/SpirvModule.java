package org.bromo.pipeline.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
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

    /** Parses a module and takes ownership of its words. Throws {@link SpirvException} if it cannot. */
    public static SpirvModule parse(int[] words) {
        return parse(words, false);
    }

    /** Parses a module, and keeps its {@code DebugPrintf}s if asked. Only the sanitizer needs those. */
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

    /** The bound, which every ID is below. */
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

    /** The storage class that a value points into, or -1 if it is not a pointer. */
    public int storageClass(int id) {
        Instruction type = typeOf(id);
        return type.opcode == SpvOpTypePointer ? type.storageClass() : -1;
    }

    /** The type of a variable's contents, or of their innermost elements if they are an array. */
    public Instruction elementType(Instruction variable) {
        Instruction type = definition(definition(variable.type).pointeeType());
        while (type.opcode == SpvOpTypeArray || type.opcode == SpvOpTypeRuntimeArray) {
            type = definition(type.elementType());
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

    /** Reads the module's names and source text anew on each call. */
    public DebugText debugText() {
        return new DebugText(words);
    }

    /** Names a module that has no source lines: the first 16 digits that {@code sha256sum} prints for its file. */
    public String hash() {
        ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES * words.length).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asIntBuffer().put(words);
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes.array()), 0, Long.BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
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

    /** The variables outside functions, whether or not any code uses them. */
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
