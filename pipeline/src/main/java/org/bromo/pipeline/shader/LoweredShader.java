package org.bromo.pipeline.shader;

import java.util.List;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.lower.BatchLayout;
import org.bromo.pipeline.lower.SelectedArrays;
import org.bromo.pipeline.stage.StageResult;

/**
 * An entry point as IR that is not yet optimised, with what its caller must provide.
 *
 * @param tables the words that must lie at {@link Ports#TABLES}
 * @param selected the indices into arrays in registers, which tell after optimisation whether that was the better place
 */
public record LoweredShader(
        Program program, BatchLayout batch, List<Integer> tables, StageResult result, SelectedArrays selected) {}
