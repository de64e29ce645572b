package org.bromo.device.handles;

/** A {@code VkPrivateDataSlot}. It can have a name and private data itself, so it needs a handle like any object. */
public final class PrivateDataSlot extends VulkanObject {}
