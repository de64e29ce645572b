package org.bromo.tools.amber;

import org.bromo.tools.client.StateValues;

/** What a script has declared so far. */
record SymbolTable(
        Names<ScriptShader> shaders,
        Names<ScriptBuffer> buffers,
        Names<StateValues> samplers,
        Names<ScriptPipeline> pipelines,
        Names<ScriptStructure> bottomLevels,
        Names<ScriptStructure> topLevels) {
    SymbolTable() {
        this(
                new Names<>("shader"),
                new Names<>("buffer"),
                new Names<>("sampler"),
                new Names<>("pipeline"),
                new Names<>("bottom-level structure"),
                new Names<>("top-level structure"));
    }

    Names<ScriptStructure> structures(boolean ofTopLevel) {
        return ofTopLevel ? topLevels : bottomLevels;
    }
}
