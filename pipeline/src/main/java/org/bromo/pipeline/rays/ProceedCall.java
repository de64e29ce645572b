package org.bromo.pipeline.rays;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.runtime.LiveLanes;
import org.bromo.pipeline.runtime.PlainCallee;
import org.bromo.pipeline.runtime.RegisterFile;

/**
 * Takes the ray of each lane to its next candidate, for {@code OpRayQueryProceedKHR}. It is a pure function, so the shader
 * keeps a query's state in ordinary variables, and the optimiser drops those that it never reads.
 *
 * <p>Its outputs are the {@link HitWord}s of the candidate, then those of the closest hit that this call has committed, and
 * then a {@link RayFault}. Only the state is written of a hit whose type is {@link Hit#NONE}.
 */
public final class ProceedCall implements PlainCallee {
    public static final ProceedCall INSTANCE = new ProceedCall();

    /** The indices of the outputs. */
    public static final int CANDIDATE = 0;

    public static final int COMMITTED = HitWord.COUNT;
    public static final int FAULT = 2 * HitWord.COUNT;

    // These are the numbers of the input ports, in their order.
    private static final int TABLE = 1;
    private static final int TABLE_BYTES = 2;
    private static final int STRUCTURE = 3;
    private static final int FLAGS = 4;
    private static final int CULL_MASK = 5;
    private static final int ORIGIN = 6;
    private static final int DIRECTION = 9;
    private static final int T_MIN = 12;
    private static final int T_MAX = 13;
    private static final int LAST_INSTANCE = 14;
    private static final int LAST_PRIMITIVE = 15;
    private static final int OUTPUTS = 16;

    private final List<Port> inputs = new ArrayList<>();
    private final List<Port> outputs = new ArrayList<>();

    private ProceedCall() {
        inputs.add(Port.uniform("allocations", Type.I64, TABLE));
        inputs.add(Port.uniform("allocationsBytes", Type.I32, TABLE_BYTES));
        inputs.add(Port.varying("structure", Type.I64, STRUCTURE));
        inputs.addAll(Port.varyings("flagsAndMask", Type.I32, FLAGS, 2));
        inputs.addAll(Port.varyings("ray", Type.F32, ORIGIN, LAST_INSTANCE - ORIGIN));
        inputs.addAll(Port.varyings("lastCandidate", Type.I32, LAST_INSTANCE, 2));
        HitWord[] words = HitWord.values();
        for (int i = 0; i < FAULT; i++) {
            outputs.add(Port.varying("hit", words[i % words.length].type, OUTPUTS + i));
        }
        outputs.add(Port.varying("fault", Type.I32, OUTPUTS + FAULT));
    }

    @Override
    public void run(RegisterFile registers, LiveLanes lanes, int wanted) {
        Traversal traversal = Traversal.ofThisThread();
        long[] uniforms = registers.uniforms;
        traversal.prepare(uniforms[TABLE], uniforms[TABLE_BYTES], registers.watchdog, lanes.count());
        Object[] results = new Object[outputs.size()];
        Object unwanted = registers.orUnwanted(null);
        for (int i = 0; i < results.length; i++) {
            Object[] table = outputs.get(i).type() == Type.F32 ? registers.floats : registers.ints;
            results[i] = (wanted >> i & 1) != 0 ? table[OUTPUTS + i] : unwanted;
        }
        Ray ray = new Ray();
        int[] mask = registers.ints[Port.ACTIVE.number()];
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            for (int lane = lanes.bounds[range], end = lanes.bounds[range + 1]; lane < end; lane++) {
                if (mask[lane] != 0) {
                    proceed(traversal, ray, registers, lane, results);
                }
            }
        }
    }

    private static void proceed(Traversal traversal, Ray ray, RegisterFile registers, int lane, Object[] results) {
        int[][] ints = registers.ints;
        float[][] floats = registers.floats;
        ray.structure = registers.longs[STRUCTURE][lane];
        ray.flags = ints[FLAGS][lane];
        ray.cullMask = ints[CULL_MASK][lane];
        ray.originX = floats[ORIGIN][lane];
        ray.originY = floats[ORIGIN + 1][lane];
        ray.originZ = floats[ORIGIN + 2][lane];
        ray.directionX = floats[DIRECTION][lane];
        ray.directionY = floats[DIRECTION + 1][lane];
        ray.directionZ = floats[DIRECTION + 2][lane];
        ray.tMin = floats[T_MIN][lane];
        ray.tMax = floats[T_MAX][lane];
        ray.begin();
        ray.candidate.instance = ints[LAST_INSTANCE][lane];
        ray.candidate.primitive = ints[LAST_PRIMITIVE][lane];
        ray.cursor = traversal.ofLanes[lane];
        if (traversal.proceed(ray)) {
            traversal.ofLanes[lane] = ray.cursor;
        }
        write(ray.candidate, results, CANDIDATE, lane);
        write(ray.committed, results, COMMITTED, lane);
        Native.setWord(results[FAULT], lane, ray.fault);
    }

    /** Writes the {@link HitWord}s in their order. */
    private static void write(Hit hit, Object[] results, int first, int lane) {
        if (hit.type == Hit.NONE) {
            Native.setWord(results[first], lane, Hit.NONE);
            return;
        }
        int state = hit.type | (hit.front ? HitWord.FRONT : 0) | (hit.opaque ? HitWord.OPAQUE : 0);
        Native.setWord(results[first], lane, state);
        Native.setWord(results[first + 1], lane, Float.floatToRawIntBits(hit.t));
        Native.setWord(results[first + 2], lane, Float.floatToRawIntBits(hit.u));
        Native.setWord(results[first + 3], lane, Float.floatToRawIntBits(hit.v));
        Native.setWord(results[first + 4], lane, hit.primitiveIndex);
        Native.setWord(results[first + 5], lane, hit.geometryIndex);
        Native.setWord(results[first + 6], lane, hit.instance);
        Native.setWord(results[first + 7], lane, hit.primitive);
    }

    @Override
    public List<Port> inputs() {
        return inputs;
    }

    @Override
    public List<Port> outputs() {
        return outputs;
    }

    @Override
    public Space space() {
        return Space.CONSTANT;
    }

    @Override
    public boolean writes() {
        return false;
    }

    @Override
    public String toString() {
        return "proceed";
    }
}
