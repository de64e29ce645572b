package org.bromo.pipeline.shadow;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the probes of one draw or dispatch work with. The queue fills it before the command runs. */
public final class CommandShadow {
    public final ShadowMemory memory;
    public final Actor actor;

    /** The attachment that takes the colour at each location. */
    public @Nullable ColorShadow[] colors = {};

    /** The source of the vertex attribute at each location. */
    public @Nullable Attribute[] attributes = {};

    /** The command's table, or null if it writes no memory or races are not looked for. */
    public @Nullable RaceTable races;

    final Footprints footprints;

    private @Nullable Map<Integer, Provenance> varyings;

    /**
     * The elements of one vertex attribute.
     *
     * @param size the bytes from the first element to the end of the bound range
     * @param divisor how many instances share an element, with 0 for all of them; or negative for one for each vertex
     */
    public record Attribute(long address, long size, long stride, int bytes, long divisor, int firstInstance) {}

    public CommandShadow(ShadowMemory memory, Footprints footprints, Actor actor) {
        this.memory = memory;
        this.footprints = footprints;
        this.actor = actor;
    }

    /** Notes that a stage passes an infinity or a NaN to the next at a location. */
    public synchronized void passOn(int location, Provenance origin) {
        varyings = varyings != null ? varyings : new HashMap<>();
        varyings.putIfAbsent(location, origin);
    }

    public synchronized @Nullable Provenance passedOn(int location) {
        return varyings == null ? null : varyings.get(location);
    }
}
