package org.bromo.device.capabilities;

/**
 * The UUIDs that Bromo reports, each of sixteen ASCII characters. Bromo has no vendor, device or driver ID from
 * Khronos, and reports zero for them.
 */
public final class Identity {
    public static final String PIPELINE_CACHE_UUID = "Bromo pipeline 1";
    static final String DEVICE_UUID = "Bromo CPU device";
    static final String DRIVER_UUID = "Bromo driver 0.1";

    private Identity() {}
}
