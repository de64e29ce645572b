package org.bromo.pipeline.abi;

import java.util.Locale;
import org.bromo.pipeline.ir.Port;
import org.bromo.pipeline.ir.Type;

/** The words that each lane of a ray tracing shader may read from its ports. A float comes as its bits. */
public enum RayInput {
    LAUNCH_X,
    LAUNCH_Y,
    LAUNCH_Z,
    /** The launch's y and z as {@link RayPorts#row} packs them, by which the sanitizer names an invocation. */
    LAUNCH_ROW,
    /** The lane of the launch in the batch of the ray generation shader, under which the tracer logs a called shader. */
    LAUNCH_LANE,
    /** The offset in {@link RayPorts#STACK} of the incoming payload or callable data. */
    INCOMING,
    /** The offset in {@link RayPorts#STACK} of the hit's attributes. */
    ATTRIBUTES,
    /** The offset in {@link RayPorts#TABLE} of the record that chose the shader. */
    RECORD,
    ORIGIN_X,
    ORIGIN_Y,
    ORIGIN_Z,
    DIRECTION_X,
    DIRECTION_Y,
    DIRECTION_Z,
    T_MIN,
    /** The distance of the hit in a hit shader, and elsewhere the ray's present end. */
    T_MAX,
    RAY_FLAGS,
    CULL_MASK,
    /** The two halves of the top-level structure's device address. */
    STRUCTURE_LOW,
    STRUCTURE_HIGH,
    /** The places of the instance and of the primitive within their structures. */
    INSTANCE,
    PRIMITIVE,
    PRIMITIVE_INDEX,
    GEOMETRY_INDEX,
    HIT_KIND;

    @SuppressWarnings({"EnumOrdinal", "ImmutableEnumChecker"})
    public final Port port = Ports.ownInput(name().toLowerCase(Locale.ROOT), Type.I32, ordinal());
}
