package org.bromo.conformance.endtoend;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SameBytesTest {
    private static Host.Outcome reference;

    @BeforeAll
    static void renderWithKernels() throws IOException {
        reference = digest(Host.KERNELS);
        assertTrue(reference.output().matches("(\\w+ \\p{XDigit}{64}\\n?){3}"), reference.output());
    }

    private static Host.Outcome digest(Host host) throws IOException {
        return host.run("digest", Host.resource("endtoend/busy.amber"), "frame", "image", "result");
    }

    @Test
    void fusedCodeGivesTheBytesOfKernels() throws IOException {
        assertEquals(reference, digest(Host.FUSED));
    }

    @ParameterizedTest
    @CsvSource({"fused, 1, 128", "fused, 5, 512"})
    void threadsAndVectorWidthChangeNoByte(String form, String threads, String bits) throws IOException {
        try (Host host = new Host("BROMO_JIT", form, "BROMO_THREADS", threads, "BROMO_VECTOR_BITS", bits)) {
            assertEquals(reference, digest(host));
        }
    }
}
