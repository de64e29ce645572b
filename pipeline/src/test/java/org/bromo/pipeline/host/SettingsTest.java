package org.bromo.pipeline.host;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    @Test
    void caseAndBlanksDoNotMatterAndEmptyIsUnset() {
        Settings settings =
                Settings.parse(Map.of("BROMO_JIT", " Fused\r", "BROMO_THREADS", "3 ", "BROMO_VECTOR_BITS", ""));
        assertEquals(new Settings(Settings.Jit.FUSED, 0, 3, 0, false, false), settings);
    }

    @Test
    void subgroupSizeIsOneOfTheOfferedOnes() {
        assertEquals(32, Settings.subgroupSize(Map.of("BROMO_SUBGROUP_SIZE", " 32")));
        assertThrows(
                Settings.InvalidSettingException.class,
                () -> Settings.subgroupSize(Map.of("BROMO_SUBGROUP_SIZE", "12")));
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "30, 30000000000", "' .5 ', 500000000", "0.0000000001, 1"})
    void timeoutIsInSeconds(String value, long nanoseconds) {
        assertEquals(nanoseconds, Settings.parse(Map.of("BROMO_TIMEOUT", value)).timeoutNanos());
    }

    @ParameterizedTest
    @CsvSource({
        "BROMO_JIT, fast",
        "BROMO_THREADS, 0",
        "BROMO_THREADS, 99999999999",
        "BROMO_VECTOR_BITS, 64",
        "BROMO_TIMEOUT, -1",
        "BROMO_TIMEOUT, 5s",
        "BROMO_TIMEOUT, 99999999999"
    })
    void aWrongValueIsNamed(String name, String value) {
        String message = assertThrows(Settings.InvalidSettingException.class, () -> Settings.parse(Map.of(name, value)))
                .getMessage();
        assertTrue(message.startsWith(name + " is \"" + value + "\""), message);
    }
}
