package org.bromo.pipeline.stage;

import static org.lwjgl.util.spvc.Spv.SpvOpEmitMeshTasksEXT;

import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.lower.Pointer;
import org.bromo.pipeline.spirv.Instruction;

/** The interface of a task shader (Vulkan, "Task Shader Output"). Its payload is a part of its shared memory. */
final class TaskInterface extends MeshShadingInterface {
    private int payloadOffset;
    private int payloadBytes;

    TaskInterface(Lowering l) {
        super(l, SpvOpEmitMeshTasksEXT, 3);
    }

    @Override
    public Pointer declarePayload(Instruction variable) {
        Pointer pointer = l.storage().declare(variable);
        payloadOffset = l.storage().offset(variable);
        payloadBytes = (int) pointer.type.bytes;
        return pointer;
    }

    @Override
    public StageResult finish() {
        refuseOutputs();
        writeCounts();
        return new StageResult.Task(payloadOffset, payloadBytes);
    }
}
