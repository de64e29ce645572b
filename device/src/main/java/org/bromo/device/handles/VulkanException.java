package org.bromo.device.handles;

/** Ends a command with a {@code VkResult}, and a message for the user that names the cause. */
public final class VulkanException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int result;

    public VulkanException(int result, String message) {
        super(message);
        this.result = result;
    }

    public int result() {
        return result;
    }
}
