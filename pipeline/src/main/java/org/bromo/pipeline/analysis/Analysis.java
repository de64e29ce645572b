package org.bromo.pipeline.analysis;

import java.util.stream.Stream;
import org.bromo.pipeline.spirv.EntryPoint;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvModule;

/** All that is known of an entry point before it is specialised and lowered. Nothing changes it afterwards. */
public record Analysis(
        SpirvModule module,
        EntryPoint entry,
        CallGraph calls,
        VariableUses variables,
        Lifetimes lifetimes,
        DeadInserts deadInserts,
        ShaderProperties properties,
        TessellationModes tessellation) {

    /** Analyses an entry point, or throws {@link SpirvException} if it cannot run. */
    public static Analysis of(SpirvModule module, EntryPoint entry) {
        CallGraph calls = CallGraph.of(module, entry.function());
        VariableUses variables = new VariableUses(module, entry, calls);
        DeadInserts dead = DeadInserts.find(module, calls);
        ShaderProperties properties = PropertyAnalysis.of(module, entry, calls, variables, dead);
        return new Analysis(
                module,
                entry,
                calls,
                variables,
                new Lifetimes(calls, variables),
                dead,
                properties,
                TessellationModes.of(entry));
    }

    /** Returns the instructions of all functions that the entry point reaches. */
    public Stream<Instruction> instructions() {
        return calls.functions().stream()
                .flatMap(function -> function.blocks().stream())
                .flatMap(block -> block.instructions.stream());
    }
}
