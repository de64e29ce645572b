package org.bromo.pipeline.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.jit.Routine;
import org.junit.jupiter.api.Test;

class ProbeTest {
    @Test
    void aProbeSeesTheLanesThatReachItAndMeetItsCondition() {
        List<String> seen = new ArrayList<>();
        Builder b = new Builder("test");
        b.beginIf(b.lt(b.i32(17), b.lane()));
        Value odd = b.eq(b.and(b.lane(), 1), b.i32(1));
        Probe.insert(
                b,
                odd,
                List.of(b.convert(Type.F32, b.lane()), b.i64(-7)),
                (values, lane) ->
                        seen.add(Float.intBitsToFloat((int) values.bits(0, lane)) + " " + values.bits(1, lane)));
        b.endIf();
        RegisterFile registers = new RegisterFile();
        registers.activate(23);
        Routine.compile(b.finish(), new JitTarget(Settings.Jit.KERNELS, 0)).run(registers);
        assertEquals(List.of("19.0 -7", "21.0 -7"), seen);
    }
}
