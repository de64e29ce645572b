package org.bromo.tools.shaderc;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One instruction of a well-formed SPIR-V module, for the little that a client reads and edits. */
public final class SpirvInstruction {
    static final int HEADER_WORDS = 5;

    private final int opcode;
    private final int[] operands;

    public SpirvInstruction(int opcode, int... operands) {
        this.opcode = opcode;
        this.operands = operands;
    }

    public static List<SpirvInstruction> split(int[] module) {
        List<SpirvInstruction> instructions = new ArrayList<>();
        for (int at = HEADER_WORDS; at < module.length; at += module[at] >>> 16) {
            int end = at + (module[at] >>> 16);
            instructions.add(new SpirvInstruction(module[at] & 0xffff, Arrays.copyOfRange(module, at + 1, end)));
        }
        return instructions;
    }

    /** A module with the header of {@code original} and these instructions. */
    static int[] join(int[] original, List<SpirvInstruction> instructions) {
        int length = instructions.stream().mapToInt(each -> each.size() + 1).sum();
        int[] module = Arrays.copyOf(original, HEADER_WORDS + length);
        int at = HEADER_WORDS;
        for (SpirvInstruction instruction : instructions) {
            module[at++] = (instruction.size() + 1) << 16 | instruction.opcode;
            System.arraycopy(instruction.operands, 0, module, at, instruction.size());
            at += instruction.size();
        }
        return module;
    }

    static SpirvInstruction withString(int opcode, int id, String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        int[] operands = new int[bytes.length / 4 + 2];
        operands[0] = id;
        for (int i = 0; i < bytes.length; i++) {
            operands[1 + i / 4] |= (bytes[i] & 0xff) << (i % 4 * 8);
        }
        return new SpirvInstruction(opcode, operands);
    }

    public int opcode() {
        return opcode;
    }

    /** The number of operand words. */
    public int size() {
        return operands.length;
    }

    public int operand(int index) {
        return operands[index];
    }

    /** The string literal that begins at this operand word. */
    public String string(int index) {
        ByteBuffer bytes = ByteBuffer.allocate(4 * (size() - index) + 1).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asIntBuffer().put(operands, index, size() - index);
        String padded = new String(bytes.array(), StandardCharsets.UTF_8);
        return padded.substring(0, padded.indexOf(0));
    }
}
