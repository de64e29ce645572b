package org.bromo.conformance.amber;

import org.bromo.conformance.client.Settings;

/** What a script has declared so far. */
record Declarations(Names<Shader> shaders, Names<Buffer> buffers, Names<Settings> samplers, Names<Pipeline> pipelines) {
    Declarations() {
        this(new Names<>("shader"), new Names<>("buffer"), new Names<>("sampler"), new Names<>("pipeline"));
    }
}
