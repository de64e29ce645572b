package org.bromo.pipeline.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bromo.pipeline.ir.SourceLine;

/**
 * The names and the source text that a module holds for people, which the parser drops. Whatever it lacks, or holds in
 * a malformed instruction, is an empty string.
 */
public final class DebugText {
    private static final int HEADER_WORDS = 5;

    // These are instruction numbers of NonSemantic.Shader.DebugInfo.100.
    private static final int GLOBAL_VARIABLE = 18;
    private static final int LOCAL_VARIABLE = 26;
    private static final int DECLARE = 28;
    private static final int VALUE = 29;
    private static final int SOURCE = 35;
    private static final int SOURCE_CONTINUED = 102;

    private static final Pattern LINE_DIRECTIVE = Pattern.compile("\\s*#\\s*line\\s+(\\d{1,9})\\s*(?:\"(.*)\")?.*");

    private final InstructionSets sets = new InstructionSets();
    private final Map<Integer, Instruction> strings = new HashMap<>();
    private final Map<Integer, String> names = new HashMap<>();
    private final Map<List<Integer>, String> members = new HashMap<>();
    private final Map<String, ByteArrayOutputStream> sources = new HashMap<>();
    private final Map<SourceLine, String> lines = new HashMap<>();
    private ByteArrayOutputStream source = new ByteArrayOutputStream();

    /** Reads the words of a module that the parser has accepted. */
    DebugText(int[] words) {
        for (int at = HEADER_WORDS; at < words.length; at += words[at] >>> 16) {
            try {
                visit(new Instruction(words, at));
            } catch (SpirvException e) {
                // The shader runs without this instruction, so it can be explained without it.
            }
        }
        sources.forEach((file, text) -> number(file, text.toString(StandardCharsets.UTF_8)));
    }

    private void visit(Instruction instruction) {
        switch (instruction.opcode) {
            case SpvOpExtInstImport -> sets.add(instruction);
            case SpvOpString -> strings.put(instruction.word(1), instruction);
            case SpvOpName -> names.put(instruction.word(1), instruction.string(2));
            case SpvOpMemberName ->
                members.put(List.of(instruction.word(1), instruction.word(2)), instruction.string(3));
            case SpvOpSource -> {
                beginSource(instruction.word(3, 0));
                append(instruction, 4);
            }
            case SpvOpSourceContinued -> append(instruction, 1);
            default -> {
                if (sets.isShaderDebugInfo(instruction)) {
                    describe(instruction);
                }
            }
        }
    }

    private void describe(Instruction debug) {
        switch (debug.extendedOpcode()) {
            case GLOBAL_VARIABLE -> names.putIfAbsent(debug.argument(7), string(debug.argument(0)));
            case LOCAL_VARIABLE -> names.put(debug.result, string(debug.argument(0)));
            case DECLARE, VALUE -> {
                // With indices, the value is only a part of the variable.
                String variable = name(debug.argument(0));
                if (!variable.isEmpty() && debug.argumentCount() <= 3) {
                    names.put(debug.argument(1), variable);
                }
            }
            case SOURCE -> {
                beginSource(debug.argument(0));
                appendString(debug.word(6, 0));
            }
            case SOURCE_CONTINUED -> appendString(debug.argument(0));
            default -> {}
        }
    }

    private String string(int id) {
        Instruction string = strings.get(id);
        return string == null ? "" : string.string(2);
    }

    private void beginSource(int file) {
        source = new ByteArrayOutputStream();
        sources.merge(string(file), source, (old, added) -> old.size() > 0 ? old : added);
    }

    private void appendString(int id) {
        Instruction string = strings.get(id);
        if (string != null) {
            append(string, 2);
        }
    }

    /** Appends a literal to the source. Unlike a name, it keeps its line breaks, and may be cut within a character. */
    private void append(Instruction instruction, int first) {
        for (int at = 4 * first; at < 4 * instruction.length; at++) {
            int next = instruction.word(at / 4) >>> (8 * (at % 4)) & 0xff;
            if (next != 0) {
                source.write(next);
            }
        }
    }

    /** Numbers the lines of a source. Compilers put a preamble before the text, and end it with {@code #line}. */
    private void number(String firstFile, String text) {
        String file = firstFile;
        int number = 1;
        for (String line : text.lines().toList()) {
            Matcher directive = LINE_DIRECTIVE.matcher(line);
            if (directive.matches()) {
                number = Integer.parseInt(directive.group(1));
                file = directive.group(2) == null ? file : directive.group(2);
            } else {
                lines.put(new SourceLine(file, number++), line.strip());
            }
        }
    }

    public String name(int id) {
        return names.getOrDefault(id, "");
    }

    public String member(int type, int index) {
        return members.getOrDefault(List.of(type, index), "");
    }

    public String text(SourceLine line) {
        return lines.getOrDefault(line, "");
    }
}
