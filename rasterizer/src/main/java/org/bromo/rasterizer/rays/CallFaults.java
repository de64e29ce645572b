package org.bromo.rasterizer.rays;

import java.util.function.Supplier;
import org.bromo.pipeline.abi.BindingBlock;
import org.bromo.pipeline.abi.RayPorts;
import org.bromo.pipeline.jdk.Native;
import org.bromo.pipeline.rays.RayFault;
import org.bromo.pipeline.runtime.ShaderCall;
import org.bromo.pipeline.sanitizer.Category;
import org.bromo.pipeline.sanitizer.FaultSite;
import org.bromo.pipeline.sanitizer.Findings;
import org.bromo.pipeline.spirv.Stage;
import org.jspecify.annotations.Nullable;

/** Tells the sanitizer what goes wrong between the shaders of a dispatch. Without {@code BROMO_CHECK} it does nothing. */
final class CallFaults {
    private final RayShaders shaders;
    private final boolean isOn;
    private final int command;

    CallFaults(RayShaders shaders, long resources) {
        this.shaders = shaders;
        isOn = !shaders.all().isEmpty() && shaders.all().getFirst().checks().robustness() != null;
        command = Native.getInt(resources + BindingBlock.COMMAND);
    }

    private void add(Category category, String place, String subject, Call call, Supplier<String> text) {
        long key = call.launchKey();
        FaultSite site = new FaultSite(category, place, category + " " + place + " " + subject);
        Findings.add(command, site, key, 1, () -> text.get() + "; " + RayPorts.launchName(key));
    }

    /** A record lies outside its table's stated size, or outside all memory. */
    void strayRecord(String place, Call call, BindingTable table, int index) {
        if (!isOn) {
            return;
        }
        add(Category.OUT_OF_BOUNDS, place, table.name(), call, () -> {
            String record = record(table, index);
            if (table.address() != 0) {
                return record + " lies outside its " + Long.toUnsignedString(table.size()) + " bytes, at a stride of "
                        + Long.toUnsignedString(table.stride());
            }
            return table.deviceAddress() == 0
                    ? record + " is needed, but the command has no such table"
                    : record + " is needed, but address 0x" + Long.toHexString(table.deviceAddress())
                            + " lies in no live allocation";
        });
    }

    private static String record(BindingTable table, int index) {
        return "record " + Integer.toUnsignedString(index) + " of the " + table.name() + " table";
    }

    /** A record has no shader of a stage, but something else: one of another stage, or garbage. */
    void wrongHandle(String place, Call call, BindingTable table, int index, Stage wanted, @Nullable RayShader found) {
        if (isOn) {
            add(
                    Category.OUT_OF_BOUNDS,
                    place,
                    table.name() + " handle",
                    call,
                    () -> record(table, index)
                            + (found == null
                                    ? " holds no handle of the bound pipeline"
                                    : " leads to the " + found.shader.stage() + " stage, where the " + wanted
                                            + " stage must run"));
        }
    }

    void tooDeep(ShaderCall site, Call launch, int depth, boolean isDropped) {
        if (!isOn) {
            return;
        }
        String text = !isDropped
                ? "a ray has recursion depth " + depth + ", where maxPipelineRayRecursionDepth is "
                        + shaders.declaredDepth
                : (depth > RayShaders.MAX_RECURSION
                                ? "a ray passes the recursion depth of " + RayShaders.MAX_RECURSION
                                : "shader calls overflow the stack of " + CallStack.MAX_LEVELS + " levels")
                        + ", so this call and the launch's later ones are dropped";
        // A launch has one finding for a ray past the declared depth, which is that of the shallowest such ray.
        if (isDropped || depth == shaders.declaredDepth + 1) {
            add(Category.OUT_OF_BOUNDS, site.place, "depth " + isDropped, launch, () -> text);
        }
    }

    void checkPayload(ShaderCall site, Call call, RayShader callee) {
        int declared = callee.sizes.incomingBytes;
        if (isOn && call.payloadBytes < declared) {
            add(
                    Category.OUT_OF_BOUNDS,
                    site.place,
                    "payload",
                    call,
                    () -> "the " + callee.shader.stage() + " shader takes a payload of " + declared
                            + " bytes, and the one passed has " + call.payloadBytes);
        }
    }

    void ofRay(ShaderCall site, Call call) {
        if (isOn) {
            RayFault fault = RayFault.values()[call.ray.fault];
            Category category = fault.isOfMemory() ? Category.OUT_OF_BOUNDS : Category.UNDEFINED;
            add(category, site.place, fault.name(), call, fault::message);
        }
    }
}
