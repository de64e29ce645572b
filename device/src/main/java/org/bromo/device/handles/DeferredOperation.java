package org.bromo.device.handles;

/** A {@code VkDeferredOperationKHR}. Bromo defers no command, so every operation is complete. */
public final class DeferredOperation extends VulkanObject {}
