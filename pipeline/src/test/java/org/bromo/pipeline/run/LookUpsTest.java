package org.bromo.pipeline.run;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Random;
import org.bromo.pipeline.host.Cpu;
import org.bromo.pipeline.host.Native;
import org.bromo.pipeline.vector.RunLookUps;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class LookUpsTest {
    @Test
    @Timeout(300)
    void eachByteOfAWordFindsItsEntryBeforeAndAfterPromotion() {
        Random random = new Random(1);
        int[] entries = random.ints(256).toArray();
        long table = Native.allocate(4L * entries.length);
        Native.write(entries, 0, table, entries.length);
        float[] found = new float[Frame.BATCH];
        for (int warmRounds = 0; warmRounds < 200 && !Thread.interrupted(); ) {
            boolean isFinal = Cpu.VECTOR_LANES != RunLookUps.TABLE_LANES || LookUps.RUN_LOOK_UPS.isReady(50_000);
            warmRounds += isFinal ? 1 : 0;
            int[] words = random.ints(found.length).toArray();
            int which = random.nextInt(4);
            int first = 8 * random.nextInt(8);
            int end = first + 8 * random.nextInt(1, 50);
            LookUps.lookUp(found, words, table + which, first, end);
            for (int lane = first; lane < end; lane++) {
                assertEquals(entries[words[lane] >>> (8 * which) & 0xff], Float.floatToRawIntBits(found[lane]));
            }
        }
        Native.free(table);
    }
}
