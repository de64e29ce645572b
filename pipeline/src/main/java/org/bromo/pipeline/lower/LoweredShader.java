package org.bromo.pipeline.lower;

import java.util.List;
import java.util.Set;
import org.bromo.pipeline.abi.FeedbackLayout;
import org.bromo.pipeline.abi.GeometryLayout;
import org.bromo.pipeline.abi.Varying;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Program;
import org.jspecify.annotations.Nullable;

/**
 * An entry point as IR, not yet optimised, with what its caller must provide.
 *
 * @param tables the words at {@link Ports#TABLES}
 * @param varyings all that a fragment shader names
 * @param reinterpolated the ports of those that it also interpolates by itself, from the vertices' records
 */
public record LoweredShader(
        Program program,
        BatchLayout batch,
        List<Integer> tables,
        List<Varying> varyings,
        Set<Port> reinterpolated,
        int clipDistances,
        int cullDistances,
        @Nullable GeometryLayout geometry,
        List<FeedbackLayout> feedback,
        SelectedArrays selected) {}
