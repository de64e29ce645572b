package org.bromo.rasterizer.rays;

import org.bromo.pipeline.abi.RayInput;
import org.bromo.pipeline.abi.RayPorts;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.rays.Ray;
import org.bromo.pipeline.runtime.LiveLanes;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.runtime.ShaderCall;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.workers.ShaderRunner;

/**
 * One level of a {@link CallStack}. It runs a batch in a register file of its own. When the batch makes a call, the level
 * sorts the lanes by the shader that each needs, and has the next level run each group as a dense batch.
 */
final class CallLevel implements ShaderCall.Scheduler {
    final CallStack stack;

    /** The call that each lane of the running batch serves. */
    final Call[] served = new Call[RegisterFile.MAX_LANES];

    /** The calls that the running batch makes, without gaps. */
    final Call[] made = new Call[RegisterFile.MAX_LANES];

    /** The calls that wait for {@link #runWaiting}. */
    final CallSorter waiting = new CallSorter();

    /** The running batch's recursion depth, which is the number of traces that it lies within. */
    int depth;

    private final int number;
    private final RegisterFile registers = new RegisterFile();
    private final ShaderRunner runner = ShaderRunner.of(registers);
    private final RayTracer tracer = new RayTracer(this);

    CallLevel(CallStack stack, int number) {
        this.stack = stack;
        this.number = number;
        registers.callee().scheduler = this;
    }

    /** Forgets the calls of work that was stopped. */
    void reset() {
        registers.realign();
        waiting.clear();
    }

    /** Returns an element of an array of calls, which is made when it is first asked for. */
    static Call reuse(Call[] calls, int index) {
        if (calls[index] == null) {
            calls[index] = new Call();
        }
        return calls[index];
    }

    /** Runs a shader for the first so many of the {@link #served} calls. */
    void run(RayShader callee, int count) {
        RayDispatch dispatch = stack.dispatch();
        int frames = stack.push(count * callee.sizes.frameBytes);
        loadInputs(callee, count);
        int widened = stack.top;
        widenPayloads(callee.sizes.incomingBytes, count);
        BindingTable table = dispatch.table(callee.shader.stage());
        registers.set(RayPorts.TABLE, table.address());
        registers.set(RayPorts.TABLE_BYTES, table.available());
        registers.set(RayPorts.STACK, stack.address());
        registers.set(RayPorts.STACK_BYTES, stack.top);
        registers.set(RayPorts.FRAMES, frames);
        for (int axis = 0; axis < 3; axis++) {
            registers.set(RayPorts.LAUNCH_SIZE.get(axis), dispatch.launch.size()[axis]);
        }
        registers.watchdog = stack.watchdog;
        registers.callee().watchdog = stack.watchdog;
        registers.activate(count);
        runner.run(callee.shader, dispatch.resources, 0);
        if (stack.top > widened) {
            narrowPayloads(callee.sizes.incomingBytes, count, widened);
        }
        for (int lane = 0; callee.givesVerdict && lane < count; lane++) {
            served[lane].verdict = registers.ints(RayPorts.VERDICT)[lane];
        }
        stack.top = frames;
    }

    private void loadInputs(RayShader callee, int count) {
        for (RayInput input : callee.inputs) {
            int[] words = registers.ints(input.port);
            for (int lane = 0; lane < count; lane++) {
                words[lane] = served[lane].input(input);
            }
        }
        if (callee.readsLine) {
            loadLines(count);
        }
    }

    /** Loads the origins and the directions. Most shaders read all six words, and one visit to each ray is far faster. */
    private void loadLines(int count) {
        int[] originX = registers.ints(RayInput.ORIGIN_X.port);
        int[] originY = registers.ints(RayInput.ORIGIN_Y.port);
        int[] originZ = registers.ints(RayInput.ORIGIN_Z.port);
        int[] directionX = registers.ints(RayInput.DIRECTION_X.port);
        int[] directionY = registers.ints(RayInput.DIRECTION_Y.port);
        int[] directionZ = registers.ints(RayInput.DIRECTION_Z.port);
        for (int lane = 0; lane < count; lane++) {
            Ray ray = served[lane].ray;
            originX[lane] = Float.floatToRawIntBits(ray.originX);
            originY[lane] = Float.floatToRawIntBits(ray.originY);
            originZ[lane] = Float.floatToRawIntBits(ray.originZ);
            directionX[lane] = Float.floatToRawIntBits(ray.directionX);
            directionY[lane] = Float.floatToRawIntBits(ray.directionY);
            directionZ[lane] = Float.floatToRawIntBits(ray.directionZ);
        }
    }

    /**
     * Gives a shader that declares a larger payload than its caller a copy of that size. Programs get away with this on
     * GPUs, and here the shader would otherwise overwrite its neighbours.
     */
    private void widenPayloads(int bytes, int count) {
        for (int lane = 0; lane < count; lane++) {
            Call call = served[lane];
            if (call.payloadBytes < bytes) {
                int copy = stack.push(bytes);
                stack.copy(call.payload, copy, call.payloadBytes);
                registers.ints(RayInput.INCOMING.port)[lane] = copy;
            }
        }
    }

    private void narrowPayloads(int bytes, int count, int firstCopy) {
        for (int lane = 0, copy = firstCopy; lane < count; lane++) {
            Call call = served[lane];
            if (call.payloadBytes < bytes) {
                stack.copy(copy, call.payload, call.payloadBytes);
                copy += bytes;
            }
        }
    }

    /** Runs the {@link #waiting} calls on the next level, whose shaders have this recursion depth. */
    void runWaiting(ShaderCall site, int calleeDepth) {
        for (int group = 0; group < waiting.groups(); group++) {
            CallLevel next = stack.level(number + 1);
            next.depth = calleeDepth;
            RayShader callee = waiting.shader(group);
            stack.dispatch().faults.checkPayload(site, waiting.call(waiting.first(group)), callee);
            for (int place = waiting.first(group); place != CallSorter.END; ) {
                int count = 0;
                for (; place != CallSorter.END && count < callee.shader.maxLanes(); place = waiting.next(place)) {
                    next.served[count++] = waiting.call(place);
                }
                next.run(callee, count);
            }
        }
        waiting.clear();
    }

    @Override
    public void call(ShaderCall site, RegisterFile arguments, LiveLanes lanes, boolean wantsResult) {
        switch (site.kind) {
            case TRACE_RAY -> tracer.trace(site, arguments, makeCalls(site, arguments, lanes, depth + 1));
            case EXECUTE_CALLABLE -> executeCallables(site, makeCalls(site, arguments, lanes, depth));
            case REPORT_INTERSECTION -> tracer.report(site, arguments, lanes, wantsResult);
        }
    }

    /**
     * Begins a call in {@link #made} for each lane of the mask, and returns their number. A launch that nests too deeply
     * loses this call and all later ones, since a recursion that branches would otherwise take for ever to unwind.
     */
    private int makeCalls(ShaderCall site, RegisterFile arguments, LiveLanes lanes, int calleeDepth) {
        RayDispatch dispatch = stack.dispatch();
        // A trace needs two more levels, for an intersection shader and its any-hit shader.
        boolean tooDeep = calleeDepth > RayShaders.MAX_RECURSION || number + 2 >= CallStack.MAX_LEVELS;
        boolean undeclared = calleeDepth > depth && calleeDepth > dispatch.shaders.declaredDepth;
        int[] mask = arguments.ints(Port.ACTIVE);
        int[] payloads = arguments.ints(ShaderCall.PAYLOAD);
        int[] indices = arguments.ints(ShaderCall.INDEX);
        int count = 0;
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            for (int lane = lanes.bounds[range]; lane < lanes.bounds[range + 1]; lane++) {
                if (mask[lane] == 0 || served[lane].launch.runaway) {
                    continue;
                }
                Call launch = served[lane].launch;
                if (undeclared || tooDeep) {
                    dispatch.faults.tooDeep(site, launch, calleeDepth, tooDeep);
                    launch.runaway = tooDeep;
                }
                if (!tooDeep) {
                    Call call = reuse(made, count++);
                    call.launch = launch;
                    call.lane = lane;
                    call.payload = payloads[lane];
                    call.payloadBytes = site.payloadBytes;
                    call.index = indices[lane];
                }
            }
        }
        return count;
    }

    private void executeCallables(ShaderCall site, int count) {
        for (int i = 0; i < count; i++) {
            schedule(site, made[i], Stage.CALLABLE, made[i].index);
        }
        runWaiting(site, depth);
    }

    /** Lets a call wait for a stage's shader in one record of its table, and returns whether there is such a shader. */
    boolean schedule(ShaderCall site, Call call, Stage stage, int index) {
        RayShader callee = stack.dispatch().shaderAt(site.place, call, stage, index);
        if (callee != null) {
            waiting.add(callee, call);
        }
        return callee != null;
    }
}
