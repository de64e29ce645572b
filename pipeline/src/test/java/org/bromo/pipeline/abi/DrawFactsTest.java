package org.bromo.pipeline.abi;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.spirv.Stage;
import org.junit.jupiter.api.Test;

class DrawFactsTest {
    @Test
    void eachStageHasItsOwnBitsWithinTheBlock() {
        int bytes = Math.ceilDiv(Math.max(VertexRecord.WORDS, PatchRecord.WORDS), Byte.SIZE);
        List<Integer> fields = new ArrayList<>(List.of(DrawFacts.USED_PATCH_OUTPUTS, DrawFacts.MISSING_PATCH_INPUTS));
        for (Stage stage :
                List.of(Stage.VERTEX, Stage.TESSELLATION_CONTROL, Stage.TESSELLATION_EVALUATION, Stage.GEOMETRY)) {
            fields.add(DrawFacts.usedOutputs(stage));
        }
        for (Stage stage :
                List.of(Stage.TESSELLATION_CONTROL, Stage.TESSELLATION_EVALUATION, Stage.GEOMETRY, Stage.FRAGMENT)) {
            fields.add(DrawFacts.missingInputs(stage));
        }
        int end = DrawFacts.USED_COLORS + Integer.BYTES;
        for (int field : fields.stream().sorted().toList()) {
            assertTrue(field >= end, fields.toString());
            end = field + bytes;
        }
        assertTrue(end <= BindingBlock.BYTES);
        assertThrows(IllegalArgumentException.class, () -> DrawFacts.usedOutputs(Stage.FRAGMENT));
        assertThrows(IllegalArgumentException.class, () -> DrawFacts.missingInputs(Stage.VERTEX));
    }
}
