package org.bromo.pipeline.runtime;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Random;
import org.bromo.pipeline.jdk.Native;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SimdTransposeTest {
    private static final int LANES = 48;

    private final Staging staging = new Staging();
    private final long records = staging.address();
    private final int[][] words = new int[4][];
    private final int[][] back = new int[4][LANES];

    @ParameterizedTest
    @ValueSource(ints = {2, 4})
    void wordsGoIntoRecordsAndBack(int count) {
        for (int word = 0; word < 4; word++) {
            words[word] = new Random(word).ints(LANES).toArray();
        }
        if (count == 2) {
            SimdTranspose.zip(records, words[0], words[1], 0, LANES);
            SimdTranspose.unzip(back[0], back[1], records, 0, LANES);
        } else {
            SimdTranspose.zipFour(records, words[0], words[1], words[2], words[3], 0, LANES);
            staging.unzipFour(back[0], back[1], back[2], back[3], 0, LANES);
        }
        for (int word = 0; word < count; word++) {
            assertArrayEquals(words[word], back[word]);
            for (int lane = 0; lane < LANES; lane++) {
                assertEquals(words[word][lane], Native.getInt(records + 4L * (count * lane + word)));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void narrowRecordsKeepTheLowBytes(int bytes) {
        int[] values = new Random(bytes).ints(LANES).toArray();
        Native.write(values, 0, records, LANES);
        SimdTranspose.pack(records, 8 * bytes, LANES);
        if (bytes == 1) {
            SimdTranspose.pack(records, 16, LANES / 2);
        }
        SimdTranspose.widen(back[0], records, bytes, LANES);
        for (int lane = 0; lane < LANES; lane++) {
            assertEquals((byte) values[lane], Native.getByte(records + (long) bytes * lane));
            assertEquals(values[lane] & (1 << 8 * bytes) - 1, back[0][lane]);
        }
    }
}
