package org.bromo.pipeline.shadow;

import java.util.function.LongFunction;

/**
 * An instruction or a fixed function that touches memory. Sites are told apart by their identity.
 *
 * @param place a source line, an instruction, or the name of a fixed function
 * @param action words such as "a load from", which the subject completes
 * @param subject what a shader calls the resource, which is empty for a fixed function
 * @param module the hash of the shader's module, or zero
 * @param stages the {@code VkPipelineStageFlags2} in which it may happen
 * @param invocations names an invocation by its key
 */
public record AccessSite(
        String place,
        String action,
        String subject,
        int module,
        long stages,
        AccessType type,
        Order order,
        LongFunction<String> invocations) {
    /** What orders the access among others without a barrier. */
    public enum Order {
        NONE,

        /** It may meet other atomic accesses at any time. */
        ATOMIC,

        /** It is in a fragment shader with a critical section, which orders it with others of that kind. */
        INTERLOCK,

        /** It is to an attachment, and is in rasterization order within its subpass. */
        RASTERIZATION
    }

    public static AccessSite ofFixedFunction(String place, String action, long stages, AccessType type, Order order) {
        return new AccessSite(place, action, "", 0, stages, type, order, _ -> "");
    }

    /** Returns words such as "a load from buffer 'Lights' (set 0, binding 1)". */
    public String text() {
        return subject.isEmpty() ? action : action + " " + subject;
    }

    /** Returns a text that is equal for the same access in another pipeline. */
    public String identity() {
        return module + " " + place + " " + text();
    }
}
