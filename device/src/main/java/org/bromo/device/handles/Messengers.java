package org.bromo.device.handles;

/** The application's debug messengers, which the bridge keeps. */
public interface Messengers {
    /** Gives a {@code VkDebugUtilsMessengerCallbackDataEXT} to those of the physical device's instance that want it. */
    void deliver(long physicalDevice, int severity, int types, long data);

    static void install(Messengers messengers) {
        Message.deliverTo(messengers);
    }
}
