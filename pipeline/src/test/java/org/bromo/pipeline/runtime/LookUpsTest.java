package org.bromo.pipeline.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.Random;
import org.bromo.pipeline.abi.FloatTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class LookUpsTest {
    @Test
    @Timeout(300)
    void eachByteOfAWordFindsItsEntryBeforeAndAfterPromotion() {
        Random random = new Random(1);
        int[] entries = random.ints(256).toArray();
        long table = new FloatTable(entries).address;
        RegisterFile registers = new RegisterFile();
        LiveLanes lanes = new LiveLanes();
        for (int warmRounds = 0; warmRounds < 200 && !Thread.interrupted(); ) {
            warmRounds += LookUps.SIMD_LOOK_UPS == null || LookUps.SIMD_LOOK_UPS.isReady(50_000) ? 1 : 0;
            int[] words = random.ints(RegisterFile.BATCH).toArray();
            float[][] found = new float[3][];
            Arrays.setAll(found, _ -> random.nextInt(4) == 0 ? null : new float[RegisterFile.BATCH]);
            int first = 8 * random.nextInt(8);
            lanes.cover(first, random.nextInt(1, 400), 8);
            LookUps.lookUp(registers, found[0], found[1], found[2], words, table, lanes);
            for (int which = 0; which < found.length; which++) {
                for (int lane = first; found[which] != null && lane < first + lanes.count(); lane++) {
                    assertEquals(
                            entries[words[lane] >>> (8 * which) & 0xff], Float.floatToRawIntBits(found[which][lane]));
                }
            }
        }
    }
}
