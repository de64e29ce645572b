package org.bromo.tools.amber;

import java.util.List;
import org.bromo.tools.client.DeviceStructure.Geometry;
import org.bromo.tools.client.DeviceStructure.Placement;

/** An ACCELERATION_STRUCTURE block. One of the bottom level has no instances, and one of the top level no geometries. */
public record ScriptStructure(
        String name, int line, boolean isTop, List<Geometry> geometries, List<Instance> instances) {
    public record Instance(ScriptStructure bottom, Placement placement) {}
}
