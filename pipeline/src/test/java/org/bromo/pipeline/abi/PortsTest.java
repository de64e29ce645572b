package org.bromo.pipeline.abi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Type;
import org.junit.jupiter.api.Test;

class PortsTest {
    @Test
    void noTwoPortsThatOneRoutineCouldUseShareANumber() throws IllegalAccessException {
        List<Port> ports = new ArrayList<>(List.of(Port.ACTIVE));
        for (Field field : Ports.class.getFields()) {
            if (field.get(null) instanceof Port port) {
                ports.add(port);
            } else if (field.get(null) instanceof List<?> vector) {
                vector.forEach(component -> ports.add((Port) component));
            }
        }
        assertTrue(ports.containsAll(List.of(Ports.EMITTED, Ports.WORKGROUP_COUNT.get(2))));
        for (int word = 0; word < VertexRecord.WORDS; word++) {
            ports.add(Ports.flat(word));
            ports.add(Ports.vertexOutput(word));
        }
        PortAllocator spare = Ports.spare();
        ports.addAll(spare.varyings("spare", Type.I32, 4));
        ports.addAll(spare.uniforms("spare", Type.I32, 4));
        Map<String, Port> registers = new HashMap<>();
        for (Port port : ports) {
            assertNull(registers.put(port.varying() + " " + port.number(), port), port.name());
        }
    }

    @Test
    void anAllocatorRefusesToReachTheRegistersOfAStagesInputs() {
        PortAllocator spare = Ports.spare();
        List<Port> given = new ArrayList<>();
        assertThrows(IllegalStateException.class, () -> {
            while (true) {
                given.add(spare.varying("spare", Type.I32));
            }
        });
        assertEquals(Ports.attribute(0, 0).number() - 1, given.getLast().number());
    }
}
