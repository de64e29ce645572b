package org.bromo.bridge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.Test;

/** Tests WebGPU's two implementations, wgpu and Dawn. Each script checks its results against a model. */
class WebGpuClientIT {
    private static final Program WGPU = Program.of(
            Clients.INSTALLED.resolve("python/bin/python").toString(),
            Clients.INSTALLED.resolve("wgpu/checks.py").toString());

    @Test
    void wgpuComputesAndFiltersRight() {
        assertEquals(
                "Bromo (CPU)\ncompute: ok\nmipmaps: ok\nanisotropy: ok\n",
                Clients.succeed(WGPU.with("BROMO_CONFORMANCE_VERSION", "1.3.0.0")));
    }

    @Test
    void wgpuHidesBromoUnlessTheUserClaimsConformance() {
        Outcome outcome = WGPU.run();
        assertTrue(outcome.err().contains("not Vulkan compliant") && outcome.status() == 1, outcome.toString());
    }

    @Test
    void dawnComputesAndRendersRight() {
        Path script = Clients.INSTALLED.resolve("dawn/checks.mjs");
        assertEquals("bromo-cpu-\ncompute: ok\nrender: ok\n", Clients.succeed(Program.of("node", script.toString())));
    }
}
