package org.bromo.pipeline.analysis;

/** One thing that an entry point may do. {@code bromo inspect} prints the labels in the order of this table. */
public enum ShaderProperty {
    /** The shader stores to an image or a texel buffer, or changes one atomically. */
    WRITES_IMAGES("writesImages"),
    /** The shader stores to a storage buffer or through an address, or changes such memory atomically. */
    WRITES_BUFFERS("writesBuffers"),
    /** The shader reads an image of dimension {@code SubpassData}. */
    READS_INPUT_ATTACHMENTS("readsInputAttachments"),
    /** The shader has an atomic instruction, which may be just a load. */
    USES_ATOMICS("usesAtomics"),
    /** The shader has an {@code OpControlBarrier} of any scope. */
    USES_CONTROL_BARRIERS("usesControlBarriers"),
    /** The shader uses a variable that its workgroup shares, which may be a payload or an output. */
    USES_SHARED_MEMORY("usesSharedMemory"),
    /** The fragment shader has a {@code Centroid} input, or interpolates at the centroid. */
    USES_CENTROID("usesCentroid"),
    /** The fragment shader has a {@code Sample} input. */
    USES_SAMPLE_QUALIFIER("usesSampleQualifier"),
    /**
     * The fragment shader must run once for each sample, because it has a {@code Sample} input or reads the
     * sample's ID or position (Vulkan, "Sample Shading").
     */
    PER_SAMPLE("perSample"),
    /** The shader terminates or demotes an invocation. */
    DISCARDS("discards"),
    /** The shader names {@code FragDepth}. This is only reported: a draw asks which outputs the routine has. */
    WRITES_DEPTH("writesDepth"),
    /** The shader names {@code FragStencilRefEXT}. Like {@link #WRITES_DEPTH}, this is only reported. */
    WRITES_STENCIL("writesStencil"),
    /** The shader names the output {@code SampleMask}. Like {@link #WRITES_DEPTH}, this is only reported. */
    WRITES_SAMPLE_MASK("writesSampleMask"),
    /** The entry point has the execution mode {@code EarlyFragmentTests}. */
    EARLY_FRAGMENT_TESTS("earlyFragmentTests"),
    /** The entry point has the execution mode {@code PostDepthCoverage}. */
    POST_DEPTH_COVERAGE("postDepthCoverage"),
    /** The fragment shader's critical section excludes other fragments that cover one of its samples. */
    SAMPLE_INTERLOCK("sampleInterlock"),
    /** The fragment shader's critical section excludes all other fragments of its pixel. */
    PIXEL_INTERLOCK("pixelInterlock"),
    /** The shader takes a derivative, or lets one choose a level of detail. */
    USES_GRADIENTS("usesGradients"),
    /**
     * The invocations must run in whole quads, which in a fragment shader takes helper invocations. The shader has a
     * gradient or a quad operation, or asks for full quads.
     */
    NEEDS_QUADS("needsQuads"),
    /** The shader has a subgroup operation, which may be a quad operation. */
    USES_SUBGROUPS("usesSubgroups"),
    /** The shader may start others: it traces a ray through the pipeline, reports an intersection or executes a callable. */
    CALLS_SHADERS("callsShaders"),
    /** The any-hit shader has an {@code OpIgnoreIntersectionKHR}. */
    IGNORES_HITS("ignoresHits"),
    /** The any-hit shader has an {@code OpTerminateRayKHR}. */
    TERMINATES_RAYS("terminatesRays"),
    /** The shader reads the data in its record of the shader binding table. */
    READS_SHADER_RECORD("readsShaderRecord"),
    /** The shader has an {@code OpReadClockKHR}. */
    READS_CLOCK("readsClock"),
    /** The shader starts a ray query, or traces a ray. */
    TRACES_RAYS("tracesRays"),
    /** The shader reads an atomic, coherent or volatile value in a loop, and so may wait for another workgroup. */
    SPINS("spins");

    private final String label;

    ShaderProperty(String label) {
        this.label = label;
    }

    /** The property's name in the text and the JSON of {@code bromo inspect}. */
    public String label() {
        return label;
    }

    long bit() {
        return 1L << ordinal();
    }
}
