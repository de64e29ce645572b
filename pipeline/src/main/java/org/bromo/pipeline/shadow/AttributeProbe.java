package org.bromo.pipeline.shadow;

import java.util.List;
import org.bromo.pipeline.abi.Ports;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.runtime.LiveLanes;
import org.bromo.pipeline.runtime.RegisterFile;

/** The probe of the vertex attribute at one location (Vulkan, "Vertex Input Address Calculation"). */
public final class AttributeProbe extends TaintProbe {
    private static final Port VERTEX = Port.varying("vertex", Type.I32, 1);
    private static final Port INSTANCE = Port.varying("instance", Type.I32, 2);

    private final AccessSite site;
    private final int location;

    private AttributeProbe(AccessSite site, int location) {
        super(1);
        this.site = site;
        this.location = location;
    }

    /** Inserts a probe, and returns the attribute's taint. */
    public static Value insert(Builder b, AccessSite site, int location) {
        List<Value> indices = List.of(b.input(Ports.VERTEX_INDEX), b.input(Ports.INSTANCE_INDEX));
        return b.call(new AttributeProbe(site, location), true, b.i64(0), b.i64(0), indices)
                .getFirst();
    }

    @Override
    boolean follow(AccessRecorder recorder, CommandShadow command, RegisterFile registers, LiveLanes lanes) {
        CommandShadow.Attribute attribute = location < command.attributes.length ? command.attributes[location] : null;
        if (attribute == null) {
            return false;
        }
        int[] mask = registers.ints[Port.ACTIVE.number()];
        int[] given = registers.ints[(attribute.divisor() < 0 ? VERTEX : INSTANCE).number()];
        int count = 0;
        for (int range = 0, used = lanes.ranges(); range < used; range += 2) {
            for (int i = lanes.bounds[range], end = lanes.bounds[range + 1]; i < end; i++) {
                long offset = element(attribute, given[i]) * attribute.stride();
                if (mask[i] != 0 && offset >= 0 && offset <= attribute.size() - attribute.bytes()) {
                    recorder.addresses[count] = attribute.address() + offset;
                    recorder.indices[count++] = i;
                }
            }
        }
        return count > 0
                && recorder.follow(
                        command, new AccessRecorder.Access(site, count, attribute.bytes(), 1, Backing.NO_VIEW, false));
    }

    private static long element(CommandShadow.Attribute attribute, int index) {
        if (attribute.divisor() < 0 || attribute.divisor() == 1) {
            return Integer.toUnsignedLong(index);
        }
        long since = Integer.toUnsignedLong(index - attribute.firstInstance());
        return Integer.toUnsignedLong(attribute.firstInstance())
                + (attribute.divisor() == 0 ? 0 : since / attribute.divisor());
    }

    @Override
    public List<Port> inputs() {
        return List.of(VERTEX, INSTANCE);
    }
}
