package org.bromo.device;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import org.bromo.device.capabilities.Identity;
import org.bromo.device.sync.SharedPayload;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.ImageLayout;
import org.junit.jupiter.api.Test;

/** Two builds with the same driverUUID may share images and payloads, so they must lay them out alike. */
class SharedLayoutTest {
    @Test
    void layoutsAreThoseOfThisUuid() {
        List<Long> facts = new ArrayList<>();
        for (int offset : new int[] {
            SharedPayload.VALUE, SharedPayload.SUBMITTED_SIGNALS, SharedPayload.CHANGES, SharedPayload.TAG
        }) {
            facts.add((long) offset);
        }
        for (Format format :
                List.of(Format.R8_UNORM, Format.R8G8B8A8_UNORM, Format.D24_UNORM_S8_UINT, Format.BC1_RGB_UNORM_BLOCK)) {
            for (int width : new int[] {5, 100, 1024}) {
                for (boolean tight : new boolean[] {false, true}) {
                    facts.add(new ImageLayout(format, width, 37, 1, 2, 3, 1, tight).bytes());
                    facts.add(new ImageLayout(format, width, 37, 1, 1, 1, 4, tight).bytes());
                }
            }
        }
        assertEquals(
                "Bromo layout 001 491452493",
                Identity.DRIVER_UUID + " " + facts.hashCode(),
                "a shared layout has changed: raise the number in Identity.DRIVER_UUID, and record both here");
    }
}
