package org.bromo.pipeline.spirv;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import org.bromo.pipeline.ir.SourceLine;
import org.jspecify.annotations.Nullable;

/** A view of one instruction. Words are numbered as in the specification: word 0 holds the opcode. */
public final class Instruction {
    public final int opcode;

    /** The number of words, the first one included. */
    public final int length;

    /** The ID of the result's type, or 0. */
    public final int type;

    /** The result's ID, or 0. */
    public final int result;

    /** Set once, by {@link SourceLines}. */
    @Nullable
    SourceLine line;

    private final int[] words;
    private final int start;

    Instruction(int[] words, int start) {
        this.words = words;
        this.start = start;
        opcode = words[start] & 0xffff;
        length = words[start] >>> 16;
        int resultWord = Grammar.resultWord(opcode);
        type = resultWord == 2 ? word(1) : 0;
        result = resultWord > 0 ? word(resultWord) : 0;
        if (resultWord > 0 && (result <= 0 || result >= words[3])) {
            throw malformed("the result's ID, " + Integer.toUnsignedString(result) + ", is out of bounds");
        }
    }

    /** The operation within an {@code OpSpecConstantOp}, whose operands are one word further on. */
    private Instruction(Instruction outer) {
        words = outer.words;
        start = outer.start + 1;
        opcode = outer.word(3);
        length = outer.length - 1;
        type = outer.type;
        result = outer.result;
    }

    /** The same words under another opcode, without a result. */
    Instruction(Instruction original, int opcode) {
        words = original.words;
        start = original.start;
        this.opcode = opcode;
        length = original.length;
        type = 0;
        result = 0;
        line = original.line;
    }

    /** What an {@code OpSpecConstantOp} computes, as the ordinary instruction. */
    public Instruction operation() {
        return new Instruction(this);
    }

    public int word(int index) {
        if (index >= length) {
            throw malformed("an operand is missing");
        }
        return words[start + index];
    }

    /** A word that may be left out. */
    public int word(int index, int otherwise) {
        return index < length ? words[start + index] : otherwise;
    }

    /** Whether a word of an instruction in a function names a value that the instruction uses. */
    public boolean uses(int index) {
        return Grammar.isValue(this, index);
    }

    /** The literal string that begins at a word. */
    public String string(int index) {
        return literal(index, '?');
    }

    /** As {@link #string}, with a blank for each line break or other control character. */
    public String text(int index) {
        return literal(index, ' ');
    }

    private String literal(int index, char control) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int i = 0; ; i++) {
            int next = (word(index + i / 4) >>> (8 * (i % 4))) & 0xff;
            if (next == 0) {
                return bytes.toString(StandardCharsets.UTF_8);
            }
            // Strings end up in messages, each of which is one line.
            bytes.write(next < ' ' || next == 0x7f ? control : next);
        }
    }

    /** The word after the literal string that begins at a word. */
    int afterString(int index) {
        int last = index;
        while (word(last) >>> 24 != 0) {
            last++;
        }
        return last + 1;
    }

    public @Nullable SourceLine line() {
        return line;
    }

    public SpirvException malformed(String cause) {
        return locate(SpirvException.malformed(cause));
    }

    /** Names this instruction as the place of an error that has none yet. */
    public SpirvException locate(SpirvException error) {
        return error.at(place());
    }

    /** The source line, or else the position in the module. */
    public String place() {
        return line != null ? line.toString() : "word " + start + " (opcode " + opcode + ")";
    }
}
