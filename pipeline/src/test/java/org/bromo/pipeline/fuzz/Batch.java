package org.bromo.pipeline.fuzz;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import org.bromo.pipeline.fuzz.Tree.Region;
import org.bromo.pipeline.ir.Type;

/**
 * The lanes and the data that a program runs on.
 *
 * @param stride the lanes from one workgroup to the next
 * @param present which lanes exist
 */
record Batch(int groups, int groupSize, int stride, int subgroupSize, boolean[] present, int[] uniforms, byte[] table) {
    static Batch of(Random random, int groups, int groupSize, int subgroupSize, boolean holes) {
        int stride = Math.ceilDiv(groupSize, subgroupSize) * subgroupSize;
        boolean[] present = new boolean[groups * stride];
        for (int lane = 0; lane < present.length; lane++) {
            present[lane] = lane % stride < groupSize && (lane == 0 || !holes || random.nextInt(3) > 0);
        }
        ByteBuffer table = ByteBuffer.allocate(4 * Region.TABLE.words).order(ByteOrder.LITTLE_ENDIAN);
        while (table.hasRemaining()) {
            if (random.nextInt(4) == 0) {
                table.putLong(Literals.bits(random, Type.F64));
            } else {
                table.putInt((int) Literals.bits(random, Type.F32)).putInt((int) Literals.bits(random, Type.I32));
            }
        }
        int[] uniforms = {random.nextInt(8), random.nextInt()};
        return new Batch(groups, groupSize, stride, subgroupSize, present, uniforms, table.array());
    }

    int lanes() {
        return present.length;
    }

    int globalIndex(int lane) {
        return lane / stride * groupSize + lane % stride;
    }

    int bytes(Region region) {
        return 4 * region.words * (region.perLane ? groups * groupSize : 1);
    }
}
