package org.bromo.pipeline.abi;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.bromo.pipeline.spirv.Stage;
import org.junit.jupiter.api.Test;

class DrawFactsTest {
    @Test
    void eachStageThatFeedsTheRasterizerHasItsOwnBitsWithinTheBlock() {
        int end = DrawFacts.OVER_UNDEFINED + Integer.BYTES;
        for (Stage stage : Stage.ALL) {
            if (stage.feedsRasterizer()) {
                assertTrue(DrawFacts.usedOutputs(stage) >= end, stage.toString());
                end = DrawFacts.usedOutputs(stage) + Math.ceilDiv(VertexRecord.WORDS, Byte.SIZE);
            } else {
                assertThrows(IllegalArgumentException.class, () -> DrawFacts.usedOutputs(stage));
            }
        }
        assertTrue(end <= BindingBlock.BYTES);
    }
}
