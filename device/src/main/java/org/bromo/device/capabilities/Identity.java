package org.bromo.device.capabilities;

import static org.lwjgl.vulkan.VK10.VK_UUID_SIZE;

import org.bromo.pipeline.host.RenderingVersion;
import org.bromo.pipeline.rays.StructureLayout;

/**
 * The UUIDs that Bromo reports, each of sixteen ASCII characters. Bromo has no vendor, device or driver ID from
 * Khronos, and reports zero for them.
 */
public final class Identity {
    public static final String PIPELINE_CACHE_UUID = "Bromo pipeline 1";

    /** Each release and each rendering version has its own, and refuses the shader binaries of all others. */
    public static final String SHADER_BINARY_UUID =
            ("Bromo " + RenderingVersion.RELEASE + " r" + RenderingVersion.CURRENT + "..").substring(0, VK_UUID_SIZE);

    /** The version of those binaries' format. */
    public static final int SHADER_BINARY_VERSION = 1;

    /** Each release, rendering version and layout has its own, and refuses the serialised structures of all others. */
    public static final String STRUCTURE_UUID = ("BVH" + StructureLayout.VERSION + " " + RenderingVersion.RELEASE + " r"
                    + RenderingVersion.CURRENT + "...")
            .substring(0, VK_UUID_SIZE);

    static final String DEVICE_UUID = "Bromo CPU device";

    /**
     * Programs share memory and semaphores only between drivers with the same UUID. So its number must grow whenever
     * the layout of an image or of a shared payload changes, which {@code SharedLayoutTest} notices.
     */
    public static final String DRIVER_UUID = "Bromo layout 001";

    private Identity() {}
}
