package org.bromo.rasterizer.rays;

import org.bromo.pipeline.abi.RayPorts;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.rays.Hit;
import org.bromo.pipeline.rays.Ray;
import org.bromo.pipeline.rays.Traversal;
import org.bromo.pipeline.runtime.LiveLanes;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.runtime.ShaderCall;
import org.bromo.pipeline.spirv.Stage;

/**
 * Takes the rays of one level's batch through their traversal (Vulkan, "Ray Traversal"). It goes in rounds: each ray runs
 * on to the next candidate that needs a shader, and then those shaders run, each once for all of its rays.
 */
final class RayTracer {
    private final CallLevel level;

    /** The calls that the shaders of this round are working on. */
    private final Call[] unfinished = new Call[RegisterFile.MAX_LANES];

    RayTracer(CallLevel level) {
        this.level = level;
    }

    /** Traces the rays of the first so many calls that the level has made. */
    void trace(ShaderCall site, RegisterFile arguments, int count) {
        CallStack stack = level.stack;
        RayDispatch dispatch = stack.dispatch();
        int attributes = stack.push(2 * count * dispatch.shaders.attributeBytes);
        beginRays(arguments, count, attributes);
        Traversal traversal = Traversal.ofThisThread();
        for (int left = count; left > 0; ) {
            traversal.prepare(dispatch.resources, stack.watchdog, left);
            int stopped = 0;
            for (int i = 0; i < left; i++) {
                Call call = unfinished[i];
                if (advance(site, traversal, call)) {
                    unfinished[stopped++] = call;
                }
            }
            left = stopped;
            level.runWaiting(site, level.depth + 1);
            for (int i = 0; i < left; i++) {
                settleTriangle(unfinished[i]);
            }
        }
        for (int i = 0; i < count; i++) {
            conclude(site, level.made[i]);
        }
        level.runWaiting(site, level.depth + 1);
        stack.top = attributes;
    }

    private void beginRays(RegisterFile arguments, int count, int attributes) {
        RayShaders shaders = level.stack.dispatch().shaders;
        long[] structures = arguments.longs[ShaderCall.STRUCTURE.number()];
        int[][] ints = arguments.ints;
        float[][] floats = arguments.floats;
        int first = ShaderCall.RAY.getFirst().number();
        for (int i = 0; i < count; i++) {
            Call call = level.made[i];
            int lane = call.lane;
            call.flags = ints[ShaderCall.FLAGS.number()][lane];
            call.recordOffset = ints[ShaderCall.RECORD_OFFSET.number()][lane];
            call.recordStride = ints[ShaderCall.RECORD_STRIDE.number()][lane];
            call.candidateAttributes = attributes + 2 * i * shaders.attributeBytes;
            Ray ray = call.ray;
            ray.structure = structures[lane];
            ray.flags = call.flags | shaders.rayFlags;
            ray.cullMask = ints[ShaderCall.CULL_MASK.number()][lane];
            ray.originX = floats[first][lane];
            ray.originY = floats[first + 1][lane];
            ray.originZ = floats[first + 2][lane];
            ray.tMin = floats[first + 3][lane];
            ray.directionX = floats[first + 4][lane];
            ray.directionY = floats[first + 5][lane];
            ray.directionZ = floats[first + 6][lane];
            ray.tMax = floats[first + 7][lane];
            ray.begin();
            unfinished[i] = call;
        }
    }

    /** Goes on until the call waits for a shader, and returns false if the ray has ended instead. */
    private boolean advance(ShaderCall site, Traversal traversal, Call call) {
        RayDispatch dispatch = level.stack.dispatch();
        Ray ray = call.ray;
        while (true) {
            boolean stopped = traversal.proceed(ray);
            if (ray.fault != 0) {
                dispatch.faults.ofRay(site, call);
            }
            if (dispatch.watch != null) {
                Hit hit = stopped ? ray.candidate : ray.committed;
                int index = hit.type == Hit.NONE ? call.index : hitRecord(call, hit);
                dispatch.watch.proceeded(call.launch.lane, traversal, ray, stopped, index);
            }
            if (!stopped) {
                return false;
            }
            Hit candidate = ray.candidate;
            int record = hitRecord(call, candidate);
            call.hit = candidate;
            call.attributes = call.candidateAttributes;
            if (candidate.type == Hit.BOX) {
                call.t = ray.tMax;
                call.kind = 0;
                if (level.schedule(site, call, Stage.INTERSECTION, record)) {
                    call.anyHit = candidate.opaque ? null : dispatch.shaderAt(site.place, call, Stage.ANY_HIT, record);
                    return true;
                }
            } else if (level.schedule(site, call, Stage.ANY_HIT, record)) {
                showTriangle(call);
                call.verdict = RayPorts.ACCEPTED;
                return true;
            } else {
                ray.confirm();
            }
        }
    }

    private static int hitRecord(Call call, Hit hit) {
        return hit.bindingTableOffset + hit.geometryIndex * call.recordStride + call.recordOffset;
    }

    private void showTriangle(Call call) {
        Hit triangle = call.hit;
        call.t = triangle.t;
        call.kind = Call.kindOf(triangle);
        long attributes = level.stack.address() + call.attributes;
        Native.putFloat(attributes, triangle.u);
        Native.putFloat(attributes + Float.BYTES, triangle.v);
    }

    /** Carries out an any-hit shader's verdict on a triangle. What a box has given is settled by now. */
    private static void settleTriangle(Call call) {
        if (call.hit.type == Hit.TRIANGLE && call.verdict != RayPorts.IGNORED) {
            call.ray.confirm();
            if (call.verdict == RayPorts.TERMINATED) {
                call.ray.terminate();
            }
        }
    }

    /** Lets the call of a ray that has ended wait for its miss or its closest-hit shader. */
    private void conclude(ShaderCall site, Call call) {
        Hit committed = call.ray.committed;
        call.t = call.ray.tMax;
        if (committed.type == Hit.NONE) {
            level.schedule(site, call, Stage.MISS, call.index);
        } else if ((call.flags & Ray.SKIP_CLOSEST_HIT) == 0) {
            call.hit = committed;
            call.attributes = call.candidateAttributes + level.stack.dispatch().shaders.attributeBytes;
            call.kind = call.committedKind;
            if (committed.type == Hit.TRIANGLE) {
                showTriangle(call);
            }
            level.schedule(site, call, Stage.CLOSEST_HIT, hitRecord(call, committed));
        }
    }

    /** Judges the hits that the level's intersection shader reports (Vulkan, "Ray Intersection Confirmation"). */
    void report(ShaderCall site, RegisterFile arguments, LiveLanes lanes, boolean wantsResult) {
        int[] mask = arguments.ints(Port.ACTIVE);
        float[] distances = arguments.floats(ShaderCall.HIT_T);
        int[] kinds = arguments.ints(ShaderCall.HIT_KIND);
        int count = 0;
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            for (int lane = lanes.bounds[range]; lane < lanes.bounds[range + 1]; lane++) {
                if (mask[lane] != 0) {
                    Call call = level.served[lane];
                    call.lane = lane;
                    propose(call, distances[lane], kinds[lane]);
                    unfinished[count++] = call;
                }
            }
        }
        level.runWaiting(site, level.depth);
        for (int i = 0; i < count; i++) {
            Call call = unfinished[i];
            settleReport(call);
            if (wantsResult) {
                arguments.ints(ShaderCall.VERDICT)[call.lane] = call.verdict;
            }
        }
    }

    private void propose(Call call, float t, int kind) {
        boolean inRange = t >= call.ray.tMin && t <= call.ray.tMax;
        call.t = t;
        call.kind = kind;
        call.verdict = inRange ? RayPorts.ACCEPTED : RayPorts.IGNORED;
        if (inRange && call.anyHit != null) {
            level.waiting.add(call.anyHit, call);
        }
    }

    private void settleReport(Call call) {
        if (call.verdict == RayPorts.IGNORED) {
            return;
        }
        call.ray.generate(call.t);
        call.committedKind = call.kind;
        int bytes = level.stack.dispatch().shaders.attributeBytes;
        level.stack.copy(call.candidateAttributes, call.candidateAttributes + bytes, bytes);
        if (call.verdict == RayPorts.TERMINATED || (call.flags & Ray.TERMINATE_ON_FIRST_HIT) != 0) {
            call.verdict = RayPorts.TERMINATED;
            call.ray.terminate();
        }
    }
}
