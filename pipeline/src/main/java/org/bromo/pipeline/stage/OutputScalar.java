package org.bromo.pipeline.stage;

import java.util.Map;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Op;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.spirv.Instruction;
import org.bromo.pipeline.spirv.SpirvException;
import org.bromo.pipeline.spirv.Stage;

/**
 * One scalar of a stage's outputs.
 *
 * @param declaration the SPIR-V variable that it is part of
 * @param variable the IR variable that holds it while the shader runs
 */
record OutputScalar(Instruction declaration, InterfaceSlot slot, Variable variable) {
    /** Whether some path to the builder's position has set it. An output that is never set gets no port. */
    boolean isSet(Builder b) {
        return b.get(variable).op != Op.UNDEFINED;
    }

    /** Notes the value that a port takes from this output, after checking that its type fits. */
    void put(Map<Port, Value> ports, Port port, Value value) {
        if (port.type() != value.type) {
            throw declaration.malformed("the output has a type that it cannot have");
        }
        ports.put(port, value);
    }

    /** Returns the error for an output that a stage does not have. */
    SpirvException unsupported(Stage stage) {
        String what = slot.builtIn() < 0 ? "a location" : "built-in " + slot.builtIn();
        return declaration.locate(SpirvException.unsupported(what + " as an output of a " + stage + " shader"));
    }
}
