package org.bromo.pipeline.lower;

/**
 * An entry point as IR, not yet optimised, with what its caller must provide.
 *
 * @param tables the words at {@link Ports#TABLES}
 * @param varyings all that a fragment shader names
 * @param reinterpolated those that it also interpolates by itself, from the vertices' records
 */
public record Lowered(
        Program program,
        Batch batch,
        List<Integer> tables,
        List<Varying> varyings,
        List<Varying> reinterpolated,
        int clipDistances,
        int cullDistances) {}
