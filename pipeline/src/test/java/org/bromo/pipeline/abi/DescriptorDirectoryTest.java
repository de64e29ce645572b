package org.bromo.pipeline.abi;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.HashSet;
import java.util.Set;
import org.bromo.pipeline.format.Format;
import org.junit.jupiter.api.Test;

class DescriptorDirectoryTest {
    /** Place 0 is the table's header. */
    @Test
    void everyFormatHasAPlaceOfItsOwn() {
        Set<Integer> taken = new HashSet<>(Set.of(0));
        for (Format format : Format.values()) {
            assertTrue(taken.add(format.number() % DescriptorDirectory.FORMAT_PLACES), format.name());
        }
    }
}
