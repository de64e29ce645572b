package org.bromo.pipeline.spirv;

import static org.lwjgl.util.spvc.Spv.*;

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

    /** The source line, which {@link SourceLines} sets once. */
    @Nullable
    SourceLine line;

    private final int[] words;
    private final int start;

    Instruction(int[] words, int start) {
        this.words = words;
        this.start = start;
        opcode = OpcodeTable.withoutResidency(words[start] & 0xffff);
        length = words[start] >>> 16;
        int resultWord = OpcodeTable.of(opcode).resultWord();
        type = resultWord == OpcodeTable.TYPED ? word(1) : 0;
        result = resultWord > 0 ? word(resultWord) : 0;
        if (resultWord > 0 && (result <= 0 || result >= words[3])) {
            throw malformed("the result's ID, " + Integer.toUnsignedString(result) + ", is out of bounds");
        }
    }

    /** Views the operation within an {@code OpSpecConstantOp}, whose operands are one word further on. */
    private Instruction(Instruction outer) {
        words = outer.words;
        start = outer.start + 1;
        opcode = outer.word(3);
        length = outer.length - 1;
        type = outer.type;
        result = outer.result;
    }

    /** Views the same words under another opcode, without a result. */
    Instruction(Instruction original, int opcode) {
        words = original.words;
        start = original.start;
        this.opcode = opcode;
        length = original.length;
        type = 0;
        result = 0;
        line = original.line;
    }

    /** Whether this is the sparse form of an image instruction, whose result has a residency code before the texel. */
    public boolean reportsResidency() {
        return opcode != (words[start] & 0xffff);
    }

    /** Returns what an {@code OpSpecConstantOp} computes, as the ordinary instruction. */
    public Instruction operation() {
        return new Instruction(this);
    }

    public int word(int index) {
        if (index >= length) {
            throw malformed("an operand is missing");
        }
        return words[start + index];
    }

    /** Returns a word that may be left out, or the given default. */
    public int word(int index, int otherwise) {
        return index < length ? words[start + index] : otherwise;
    }

    // The accessors below name operands as the "Instructions" chapter of SPIR-V does. Each one is a call of word(), so
    // it refuses a missing operand in the same way, and it trusts the caller to have tested the opcode.

    /** The ID of an input of an ordinary operation, counted from 0 after the result. */
    public int operand(int index) {
        return word(3 + index);
    }

    /** The storage class of an {@code OpVariable} or an {@code OpTypePointer}. */
    public int storageClass() {
        return word(opcode == SpvOpTypePointer ? 2 : 3);
    }

    /** Whether an {@code OpVariable} has an initializer. */
    public boolean hasInitializer() {
        return length > 4;
    }

    /** The ID of the initializer of an {@code OpVariable}. */
    public int initializer() {
        return word(4);
    }

    /** The ID of the pointer that a load, a store or an atomic accesses, which for a copy is its target. */
    public int pointer() {
        return word(result == 0 ? 1 : 3);
    }

    /** The ID of the value that an {@code OpStore} writes. */
    public int storedObject() {
        return word(2);
    }

    /** The ID of the pointer that an {@code OpCopyMemory} reads. */
    public int sourcePointer() {
        return word(2);
    }

    /** The first mask of memory operands of a load, a store or a copy, or 0 if it has none. */
    public int memoryOperands() {
        return word(opcode == SpvOpLoad ? 4 : 3, 0);
    }

    /** The ID of the pointer from which an access chain starts. */
    public int base() {
        return word(3);
    }

    /** The ID of the value that an atomic stores, exchanges or combines with memory. */
    public int atomicValue() {
        return word(
                opcode == SpvOpAtomicStore
                        ? 4
                        : opcode == SpvOpAtomicCompareExchange || opcode == SpvOpAtomicCompareExchangeWeak ? 7 : 6);
    }

    /** The ID of the value with which a compare-exchange compares memory. */
    public int comparator() {
        return word(8);
    }

    /** The ID of the scope whose invocations an {@code OpControlBarrier} waits for. */
    public int executionScope() {
        return word(1);
    }

    /** The ID of the memory scope of an atomic or a barrier. */
    public int memoryScope() {
        return word(memoryScopeWord());
    }

    /** The ID of the memory semantics of an atomic or a barrier. A compare-exchange has these when it succeeds. */
    public int memorySemantics() {
        return word(memoryScopeWord() + 1);
    }

    private int memoryScopeWord() {
        return opcode == SpvOpMemoryBarrier ? 1 : result == 0 ? 2 : 4;
    }

    /** The ID of the stream of an {@code OpEmitStreamVertex} or an {@code OpEndStreamPrimitive}. */
    public int stream() {
        return word(1);
    }

    /** The pointer to the query of an {@code OpRayQuery} instruction. */
    public int rayQuery() {
        return word(result == 0 ? 1 : 3);
    }

    /** The ID of the function that an {@code OpFunctionCall} calls. */
    public int callee() {
        return word(3);
    }

    /** The number of arguments of an {@code OpFunctionCall} or an {@code OpExtInst}. */
    public int argumentCount() {
        return length - firstArgumentWord();
    }

    /** The ID of an argument of an {@code OpFunctionCall} or an {@code OpExtInst}, counted from 0. */
    public int argument(int index) {
        return word(firstArgumentWord() + index);
    }

    private int firstArgumentWord() {
        return opcode == SpvOpFunctionCall ? 4 : 5;
    }

    /** The ID of the set that an {@code OpExtInst} comes from. */
    public int instructionSet() {
        return word(3);
    }

    /** The number of an {@code OpExtInst} within its set. */
    public int extendedOpcode() {
        return word(4);
    }

    /** The ID of the value that an {@code OpReturnValue} returns. */
    public int returnValue() {
        return word(1);
    }

    /** The ID of the condition of a conditional branch or an {@code OpSelect}, or of the selector of a switch. */
    public int condition() {
        return word(opcode == SpvOpSelect ? 3 : 1);
    }

    /** The label to which an {@code OpBranchConditional} leads if its condition is true. */
    public int trueLabel() {
        return word(2);
    }

    /** The label to which an {@code OpBranchConditional} leads if its condition is false. */
    public int falseLabel() {
        return word(3);
    }

    /** The label of the default case of an {@code OpSwitch}. */
    public int defaultLabel() {
        return word(2);
    }

    /** The label of the merge block of an {@code OpLoopMerge} or an {@code OpSelectionMerge}. */
    public int mergeBlock() {
        return word(1);
    }

    /** The label of the continue target of an {@code OpLoopMerge}. */
    public int continueTarget() {
        return word(2);
    }

    /** The ID of the composite that an {@code OpCompositeExtract} or an {@code OpCompositeInsert} starts from. */
    public int composite() {
        return word(opcode == SpvOpCompositeInsert ? 4 : 3);
    }

    /** The ID of the part that an {@code OpCompositeInsert} puts in. */
    public int insertedObject() {
        return word(3);
    }

    /** The ID of the image, sampled image or pointer to an image that an image instruction works on. */
    public int image() {
        return word(opcode == SpvOpImageWrite ? 1 : 3);
    }

    /** The ID of the sampler of an {@code OpSampledImage}. */
    public int sampler() {
        return word(4);
    }

    /** The ID of the coordinate of an image instruction. */
    public int coordinate() {
        return word(opcode == SpvOpImageWrite ? 2 : 4);
    }

    /** The ID of the texel that an {@code OpImageWrite} writes. */
    public int texel() {
        return word(3);
    }

    /** The ID of the level that an {@code OpImageQuerySizeLod} asks about. */
    public int levelOfDetail() {
        return word(4);
    }

    /** The ID of the sample of an {@code OpImageTexelPointer}. */
    public int sample() {
        return word(5);
    }

    /** The ID of the component that an {@code OpImageGather} takes from each texel. */
    public int gatheredComponent() {
        return word(5);
    }

    /** The ID of the value with which a {@code Dref} instruction compares each texel. */
    public int depthReference() {
        return word(5);
    }

    /** The {@code GroupOperation} of a subgroup reduction, scan or bit count. */
    public int groupOperation() {
        return word(4);
    }

    /** The ID of the cluster size of a clustered reduction or rotation. */
    public int clusterSize() {
        return word(6);
    }

    /** The low 32 bits of an {@code OpConstant} or an {@code OpSpecConstant}. */
    public int constantValue() {
        return word(3);
    }

    /** An operand of an execution mode, counted from 0 after the mode itself. */
    public int modeOperand(int index) {
        return word(3 + index);
    }

    /** The number of bits of an {@code OpTypeInt} or an {@code OpTypeFloat}. */
    public int width() {
        return word(2);
    }

    /** Whether an {@code OpTypeInt} is signed. */
    public boolean isSigned() {
        return word(3) != 0;
    }

    /** The ID of the type of a vector's components, a matrix's columns or an array's elements. */
    public int elementType() {
        return word(2);
    }

    /** The number of a vector type's components or of a matrix type's columns. */
    public int componentCount() {
        return word(3);
    }

    /** The ID of the constant that gives the length of an {@code OpTypeArray}. */
    public int arrayLength() {
        return word(3);
    }

    /** The number of members of an {@code OpTypeStruct}. */
    public int memberCount() {
        return length - 2;
    }

    /** The ID of the type of a member of an {@code OpTypeStruct}. */
    public int memberType(int member) {
        return word(2 + member);
    }

    /** The ID of the type that an {@code OpTypePointer} points to. */
    public int pointeeType() {
        return word(3);
    }

    /** The ID of the image type within an {@code OpTypeSampledImage}. */
    public int imageType() {
        return word(2);
    }

    /** The ID of the type of the components that an {@code OpTypeImage} yields. */
    public int sampledType() {
        return word(2);
    }

    /** The {@code Dim} of an {@code OpTypeImage}. */
    public int dimension() {
        return word(3);
    }

    /** Whether an {@code OpTypeImage} has array layers. */
    public boolean isArrayed() {
        return word(5) != 0;
    }

    /** Whether an {@code OpTypeImage} is used without a sampler, as storage images and input attachments are. */
    public boolean isStorageImage() {
        return word(7) == 2;
    }

    /** The {@code ImageFormat} of an {@code OpTypeImage}. */
    public int imageFormat() {
        return word(8);
    }

    /** Whether a word names a value that the instruction uses, or a type or constant that a declaration is made of. */
    public boolean uses(int index) {
        return OpcodeTable.of(opcode).isValue(index);
    }

    /** The literal string that begins at a word. */
    public String string(int index) {
        return literal(index, '?');
    }

    /**
     * Returns a literal string as {@link #string} does, but with a blank for each line break or other control
     * character.
     */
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

    /** Returns the source line, or else the position in the module. */
    public String place() {
        return line != null ? line.toString() : "word " + start + " (opcode " + opcode + ")";
    }
}
