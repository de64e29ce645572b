package org.bromo.pipeline.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.BitSet;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LiveLanesTest {
    @ParameterizedTest
    @ValueSource(ints = {8, 16, 64})
    void narrowingKeepsExactlyTheLiveBlocksThatHaveALane(int block) {
        Random random = new Random(block);
        for (int trial = 0; trial < 2000; trial++) {
            LiveLanes lanes = new LiveLanes();
            int count = random.nextInt(1, RegisterFile.MAX_LANES + 1);
            lanes.cover(0, count, block);
            BitSet expected = new BitSet();
            expected.set(0, Math.ceilDiv(count, block));
            while (!expected.isEmpty()) {
                int[] mask = new int[RegisterFile.MAX_LANES];
                BitSet masked = new BitSet();
                for (int i = random.nextInt(400); i > 0; i--) {
                    int lane = random.nextInt(RegisterFile.MAX_LANES);
                    mask[lane] = -1;
                    masked.set(lane / block);
                }
                expected.and(masked);
                lanes.scan(mask);
                assertEquals(!expected.isEmpty(), lanes.narrow(lanes, block));
                BitSet live = new BitSet();
                for (int range = 0; range < lanes.ranges(); range += 2) {
                    live.set(lanes.bounds[range] / block, lanes.bounds[range + 1] / block);
                }
                assertEquals(expected, live);
            }
        }
    }
}
