package org.bromo.pipeline.analysis;

/**
 * What an entry point does, over all functions that it reaches and for every specialisation.
 *
 * @param writesImages stores to an image or a texel buffer, or changes one atomically
 * @param writesBuffers likewise for storage buffers, also through addresses
 * @param readsInputAttachments reads an image of dimension {@code SubpassData}
 * @param usesCentroid has a {@code Centroid} input, or interpolates at the centroid
 * @param usesSampleQualifier has a {@code Sample} input
 * @param perSample must run once for each sample: it has a {@code Sample} input, or reads the sample's ID or position
 * @param discards terminates or demotes an invocation
 * @param usesGradients takes a derivative, or lets one choose a level of detail
 * @param needsQuads needs helper lanes: a fragment shader with a gradient or a quad operation
 * @param spins reads an atomic, coherent or volatile value in a loop, and so may wait for another workgroup
 */
public record ShaderProperties(
        boolean writesImages,
        boolean writesBuffers,
        boolean readsInputAttachments,
        boolean usesAtomics,
        boolean usesControlBarriers,
        boolean usesSharedMemory,
        boolean usesCentroid,
        boolean usesSampleQualifier,
        boolean perSample,
        boolean discards,
        boolean writesDepth,
        boolean writesStencil,
        boolean writesSampleMask,
        boolean earlyFragmentTests,
        boolean usesGradients,
        boolean needsQuads,
        boolean usesSubgroups,
        boolean spins) {

    /** Side effects must happen even for fragments that then fail the depth test. */
    public boolean hasSideEffects() {
        return writesImages || writesBuffers;
    }
}
