package org.bromo.rasterizer.state;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.bromo.pipeline.format.Format;
import org.junit.jupiter.api.Test;

class VertexAttributeTest {
    @Test
    void theThirdOfThreeDoublesFillsTheNextLocation() {
        assertEquals(
                List.of(
                        new VertexAttribute(5, Format.R32G32B32A32_UINT, 1, 8, 2),
                        new VertexAttribute(6, Format.R32G32_UINT, 1, 24, 2)),
                new VertexAttribute(5, Format.R64G64B64_SFLOAT, 1, 8, 2).parts());
    }
}
