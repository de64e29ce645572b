package org.bromo.pipeline.jit;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.bromo.pipeline.emit.EmittedRoutine;
import org.bromo.pipeline.emit.GeneratedClasses;
import org.bromo.pipeline.emit.Kernel;
import org.bromo.pipeline.emit.LoopEmitter;
import org.bromo.pipeline.emit.RoutineEmitter;
import org.bromo.pipeline.ir.Atomic;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jdk.VectorModule;
import org.bromo.pipeline.runtime.AtomicUpdates;
import org.bromo.pipeline.runtime.CallRunner;
import org.bromo.pipeline.runtime.GroupRunner;
import org.bromo.pipeline.runtime.JitTarget;
import org.bromo.pipeline.runtime.RoutineCode;
import org.bromo.pipeline.runtime.VectorLoop;
import org.bromo.pipeline.schedule.Fusion;
import org.bromo.pipeline.schedule.Schedule;
import org.bromo.pipeline.schedule.Step;

/** Loads the class files that the emitter writes, and gives their instances the objects that they refer to. */
final class RoutineLinker {
    private RoutineLinker() {}

    /** Emits and links a routine. Routines with equal bytecode share their classes, but not their tables. */
    static RoutineCode routine(Schedule schedule, JitTarget target) {
        EmittedRoutine emitted = RoutineEmitter.emit(schedule);
        GeneratedClasses loader = Kernel.newLoader();
        for (Map.Entry<String, byte[]> file : emitted.classFiles().entrySet()) {
            loader.add(file.getKey(), file.getValue());
        }
        RoutineCode code = loader.share().instantiate(emitted.mainClass(), RoutineCode.class);
        EmittedRoutine.Tables tables = emitted.tables();
        code.setConstants(tables.constants);
        code.groups = new GroupRunner[tables.groups.size()];
        for (int i = 0; i < code.groups.length; i++) {
            code.groups[i] = new TieredGroup(schedule, tables.groups.get(i), target);
        }
        code.sites = new CallRunner[tables.calls.size()];
        for (int i = 0; i < code.sites.length; i++) {
            code.sites[i] = CallSite.of(tables.calls.get(i), target);
        }
        code.atomics = new AtomicUpdates[tables.atomics.size()];
        for (int i = 0; i < code.atomics.length; i++) {
            Value atomic = tables.atomics.get(i);
            code.atomics[i] = new AtomicUpdates(
                    Atomic.values()[(int) atomic.immediate], atomic.type, atomic.space() != Space.GLOBAL);
        }
        code.fields = tables.fields.toArray(new int[0][]);
        code.loops = tables.loops.toArray(new String[0]);
        return code;
    }

    /**
     * Emits and links the fused loop of a fusion group.
     *
     * @param open which of the shape's constants are arguments of the loop, and not part of its code
     */
    static VectorLoop loop(Schedule schedule, Step.FusionGroup group, BitSet open, int lanes) {
        VectorModule.require();
        GeneratedClasses loader = Kernel.newLoader();
        String name = LoopEmitter.className(schedule, group);
        loader.add(name, LoopEmitter.classFile(schedule, group, open, lanes));
        return loader.instantiate(name, VectorLoop.class);
    }

    /** Returns the routine's own classes, and then the fused loop of each fusion group, without loading any. */
    static List<byte[]> classFiles(Schedule schedule, JitTarget target) {
        EmittedRoutine emitted = RoutineEmitter.emit(schedule);
        List<byte[]> files = new ArrayList<>(emitted.classFiles().values());
        for (Step.FusionGroup group : emitted.tables().groups) {
            files.add(LoopEmitter.classFile(schedule, group, new BitSet(), Fusion.loopLanes(group, target.lanes())));
        }
        return files;
    }
}
