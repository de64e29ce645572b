package org.bromo.pipeline.shader;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.bromo.pipeline.abi.Bindings;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.abi.Robustness;
import org.bromo.pipeline.ir.Program;
import org.bromo.pipeline.lower.BatchLayout;
import org.bromo.pipeline.lower.DescriptorPointer;
import org.bromo.pipeline.lower.FunctionLowering;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.lower.LoweringObserver;
import org.bromo.pipeline.lower.RelaxedPrecision;
import org.bromo.pipeline.lower.VariableStorage;
import org.bromo.pipeline.sanitizer.ShaderSanitizer;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvException;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.pipeline.stage.StageInterface;
import org.bromo.pipeline.stage.StageResult;
import org.bromo.pipeline.tracer.ShaderTracer;
import org.bromo.pipeline.tracer.Tracing;

/**
 * Lowers one entry point to IR. It joins the stage's interface and the observers to a {@link Lowering}, declares the
 * global variables, and lowers the code.
 */
public final class EntryPointLowering {
    private final Lowering l;
    private final StageInterface stage;
    private final Bindings bindings;
    private final List<LoweringObserver> observers = new ArrayList<>();

    private EntryPointLowering(CompileRequest request, Set<Integer> inMemory) {
        Shader.Options options = request.options();
        l = new Lowering(
                request.analysis(),
                new Lowering.Target(
                        request.name(),
                        request.specialization(),
                        options.subgroupSize(),
                        options.viewIsDevice(),
                        options.acrossRows(),
                        request.bindings().usesDescriptorBuffers()));
        stage = StageInterface.of(l);
        bindings = request.bindings();
        l.attach(stage, inMemory);
        // The rounding comes first, so that the other observers see the values that the shader goes on with.
        if (options.checks().relaxes()) {
            observers.add(new RelaxedPrecision(l));
        }
        Robustness robustness = options.checks().robustness();
        if (robustness != null) {
            observers.add(new ShaderSanitizer(l, stage, robustness, bindings));
        }
        Tracing tracing = options.tracing();
        if (tracing != null) {
            observers.add(new ShaderTracer(l, stage, tracing));
        }
        l.observe(observers);
    }

    /**
     * Returns the IR of a shader, or throws {@link SpirvException}.
     *
     * @param inMemory the IDs of small arrays that go in private memory although they would fit in registers
     */
    public static LoweredShader lower(CompileRequest request, Set<Integer> inMemory) {
        return new EntryPointLowering(request, inMemory).lower();
    }

    private LoweredShader lower() {
        for (Instruction variable : l.analysis.variables().globals()) {
            try {
                declare(variable);
            } catch (SpirvException e) {
                throw variable.locate(e);
            }
        }
        stage.begin();
        for (LoweringObserver observer : observers) {
            observer.begin();
        }
        FunctionLowering.lowerEntryPoint(l);
        VariableStorage storage = l.storage();
        BatchLayout batch = storage.batch;
        for (LoweringObserver observer : observers) {
            observer.finish();
            batch = observer.reserve(batch);
        }
        l.b.setLine(null);
        StageResult result = stage.finish();
        Program program = l.b.finish();
        program.laneGroups = batch.laneGroups(l.analysis.properties(), l.subgroupSize);
        if (l.stage == Stage.COMPUTE && observers.isEmpty()) {
            program.steadyPorts = Ports.steadyInDispatch();
        }
        return new LoweredShader(program, batch, storage.tables(), result, storage.selected);
    }

    private void declare(Instruction variable) {
        l.b.setLine(variable.line());
        l.define(
                variable.result,
                switch (variable.storageClass()) {
                    case SpvStorageClassInput -> stage.declareInput(variable);
                    case SpvStorageClassOutput -> stage.declareOutput(variable);
                    case SpvStorageClassTaskPayloadWorkgroupEXT -> stage.declarePayload(variable);
                    case SpvStorageClassRayPayloadKHR,
                            SpvStorageClassIncomingRayPayloadKHR,
                            SpvStorageClassCallableDataKHR,
                            SpvStorageClassIncomingCallableDataKHR,
                            SpvStorageClassHitAttributeKHR,
                            SpvStorageClassShaderRecordBufferKHR -> stage.declareRayVariable(variable);
                    case SpvStorageClassPrivate, SpvStorageClassWorkgroup ->
                        l.storage().declare(variable);
                    default -> DescriptorPointer.declare(l, bindings, variable);
                });
        for (LoweringObserver observer : observers) {
            observer.declared(variable);
        }
    }
}
