package org.bromo.device.handles;

/** The application's debug messengers, which the bridge keeps. */
public interface Messengers {
    /**
     * Gives a {@code VkDebugUtilsMessengerCallbackDataEXT} to each messenger of the physical device's instance that
     * wants it.
     */
    void deliver(long physicalDevice, int severity, int types, long data);

    static void install(Messengers messengers) {
        Message.deliverTo(messengers);
    }
}
