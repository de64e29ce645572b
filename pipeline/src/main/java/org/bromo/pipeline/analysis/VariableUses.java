package org.bromo.pipeline.analysis;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bromo.pipeline.spirv.BasicBlock;
import org.bromo.pipeline.spirv.Decorations;
import org.bromo.pipeline.spirv.EntryPoint;
import org.bromo.pipeline.spirv.FlowStep;
import org.bromo.pipeline.spirv.Function;
import org.bromo.pipeline.spirv.Grammar;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvException;
import org.bromo.pipeline.spirv.SpirvModule;

/** Which variables an entry point names, and how it uses them. This decides where each one lives. */
public final class VariableUses {
    private final SpirvModule module;
    private final List<Instruction> globals = new ArrayList<>();
    private final List<Instruction> locals = new ArrayList<>();

    /** For each pointer, the variable or parameter that it points into, or 0 where that is not known. */
    private final int[] roots;

    private final int[] firstUses;
    private final int[] lastUses;
    private int step;

    private final BitSet used = new BitSet();
    private final BitSet storedFirst = new BitSet();
    private final BitSet indexed = new BitSet();
    private final BitSet changed = new BitSet();
    private final BitSet results = new BitSet();
    private final Map<Integer, Integer> constants = new HashMap<>();

    VariableUses(SpirvModule module, EntryPoint entry, CallGraph calls) {
        this.module = module;
        roots = new int[module.bound()];
        firstUses = new int[module.bound()];
        lastUses = new int[module.bound()];
        for (Function function : calls.functions()) {
            for (Instruction parameter : function.parameters()) {
                roots[parameter.result] = parameter.result;
            }
            for (step = 0; step < function.steps().size(); step++) {
                if (function.steps().get(step).kind() == FlowStep.Kind.CODE) {
                    visit(function.steps().get(step).block());
                }
            }
        }
        for (int id : entry.variables()) {
            Instruction variable = module.definition(id);
            if (variable.opcode == SpvOpVariable
                    && variable.storageClass() == SpvStorageClassOutput
                    && variable.hasInitializer()) {
                declare(variable);
            }
        }
    }

    /** The module's variables that the code names, in the order of first use, and outputs with an initial value. */
    public List<Instruction> globals() {
        return Collections.unmodifiableList(globals);
    }

    /** The variables of all functions. */
    public List<Instruction> locals() {
        return Collections.unmodifiableList(locals);
    }

    /** The variable or parameter that a pointer leads into, or 0 if that is only known at run time. */
    public int root(int pointer) {
        return roots[pointer];
    }

    /**
     * Whether an array within the variable has an index that is not a constant, here or in a function that receives it.
     */
    public boolean isIndexed(Instruction variable) {
        return indexed.get(variable.result);
    }

    /** The one constant that a variable holds whenever it is defined, or 0. */
    public int onlyValue(Instruction variable) {
        return changed.get(variable.result) ? 0 : constants.getOrDefault(variable.result, 0);
    }

    /** Whether the code may write to a variable, and does not only load from it. */
    public boolean mayBeWritten(Instruction variable) {
        return changed.get(variable.result) || constants.containsKey(variable.result);
    }

    /** Whether an image may have been loaded from a coherent or volatile variable. */
    public boolean isCoherentImage(int image) {
        Instruction load = module.definition(image);
        int root = load.opcode == SpvOpLoad ? roots[module.definition(load.pointer()).result] : 0;
        if (root != 0
                && module.storageClass(root) == SpvStorageClassUniformConstant
                && module.definition(root).opcode == SpvOpVariable) {
            return module.decorations().isCoherent(root, Decorations.SELF);
        }
        return module.decorations().hasCoherent();
    }

    /** The first step of its function that uses a variable, or the step of a label's block. */
    int firstUse(int id) {
        return firstUses[id];
    }

    int lastUse(int variable) {
        return lastUses[variable];
    }

    /** Whether a variable's first use sets all of it. */
    boolean beginsWithStore(Instruction variable) {
        return storedFirst.get(variable.result);
    }

    boolean isResultUsed(Instruction instruction) {
        return results.get(instruction.result);
    }

    private void declare(Instruction variable) {
        if (roots[variable.result] == 0) {
            roots[variable.result] = variable.result;
            if (variable.hasInitializer()) {
                initialise(variable, module.definition(variable.initializer()));
            }
            (variable.storageClass() == SpvStorageClassFunction ? locals : globals).add(variable);
        }
    }

    /**
     * Records an initializer. A variable that initialises another is declared before it, and may be written through it.
     */
    private void initialise(Instruction variable, Instruction initial) {
        boolean endsChain = initial.opcode == SpvOpVariable
                && (!initial.hasInitializer() || module.definition(initial.initializer()).opcode != SpvOpVariable);
        if (endsChain) {
            declare(initial);
            changed.set(initial.result);
        }
        assign(variable.result, initial.result);
    }

    private void visit(BasicBlock block) {
        firstUses[block.label] = step;
        for (Instruction instruction : block.instructions) {
            try {
                visit(instruction);
            } catch (SpirvException e) {
                throw instruction.locate(e);
            }
        }
    }

    private void visit(Instruction instruction) {
        int opcode = instruction.opcode;
        for (int i = 1; i < instruction.length; i++) {
            if (instruction.uses(i)) {
                Instruction operand = module.definition(instruction.word(i));
                results.set(operand.result);
                if (operand.opcode == SpvOpVariable) {
                    declare(operand);
                }
                if (roots[operand.result] != 0) {
                    use(instruction, i, roots[operand.result]);
                }
            }
        }
        if (opcode == SpvOpVariable) {
            declare(instruction);
        }
    }

    private void use(Instruction instruction, int word, int root) {
        int opcode = instruction.opcode;
        if (!used.get(root)) {
            used.set(root);
            firstUses[root] = step;
            storedFirst.set(root, opcode == SpvOpStore && word == 1 && instruction.pointer() == root);
        }
        lastUses[root] = step;
        if (word == 3
                && (Grammar.isAccessChain(opcode) || opcode == SpvOpCopyObject || opcode == SpvOpImageTexelPointer)) {
            roots[instruction.result] = root;
            if (Grammar.isAccessChain(opcode) && opcode != SpvOpPtrAccessChain && indexesArray(instruction)) {
                indexed.set(root);
            }
        } else if (opcode == SpvOpStore && word == 1 && instruction.pointer() == root) {
            assign(root, instruction.storedObject());
        } else if (opcode != SpvOpLoad && opcode != SpvOpArrayLength && opcode != SpvOpCooperativeMatrixLoadKHR) {
            changed.set(root);
            if (opcode == SpvOpFunctionCall) {
                Function callee = module.function(instruction.callee());
                if (indexed.get(callee.parameters().get(word - 4).result)) {
                    indexed.set(root);
                }
            }
        }
    }

    private void assign(int variable, int value) {
        Integer earlier = constants.put(variable, value);
        if (!Grammar.isConstant(module.definition(value).opcode) || (earlier != null && earlier != value)) {
            changed.set(variable);
        }
    }

    private boolean indexesArray(Instruction chain) {
        if (module.storageClass(chain.base()) < 0) {
            return false;
        }
        Instruction type = module.definition(module.typeOf(chain.base()).pointeeType());
        for (int i = 4; i < chain.length; i++) {
            Instruction index = module.definition(chain.word(i));
            if (type.opcode == SpvOpTypeArray && Grammar.isConstant(index.opcode)) {
                type = module.definition(type.elementType());
            } else if (type.opcode == SpvOpTypeStruct && index.opcode == SpvOpConstant) {
                type = module.definition(type.memberType(index.constantValue() & 0xffff));
            } else {
                return type.opcode == SpvOpTypeArray || type.opcode == SpvOpTypeStruct;
            }
        }
        return false;
    }
}
