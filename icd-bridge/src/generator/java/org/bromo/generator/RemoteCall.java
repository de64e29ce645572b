package org.bromo.generator;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.bromo.generator.Signature.Passed;

/** The library's function {@code remote_vkName}, which sends a command and its data to the renderer. */
record RemoteCall(JavaCommand command) {
    /** The urgencies, as {@code connection.h} defines them, of the commands whose valid use always succeeds. */
    private static final Map<String, String> INFALLIBLE = Map.of(
            "vkBeginCommandBuffer", "RECORDED",
            "vkResetCommandBuffer", "RECORDED",
            "vkResetCommandPool", "DEFERRED",
            "vkResetDescriptorPool", "DEFERRED",
            "vkFreeDescriptorSets", "DEFERRED",
            // Another process must see the reset of a shared fence at once.
            "vkResetFences", "device_of(device)->shares_fences ? ANSWERED : DEFERRED");

    /** The commands without a result that must not wait for a later call. */
    private static final Map<String, String> URGENT = Map.of(
            // The memory must be returned even if the program makes no further call.
            "vkFreeMemory", "POSTED",
            // The program may destroy the instance or the surface next.
            "vkDestroyDevice", "ANSWERED",
            "vkDestroySwapchainKHR", "ANSWERED");

    /** Returns whether the library may report a command's success before the renderer has run it. */
    static boolean defersResult(String name) {
        return INFALLIBLE.containsKey(name);
    }

    private Signature signature() {
        return command.signature();
    }

    private List<String> names() {
        return signature().parameterNames();
    }

    private boolean isOfDevice() {
        return signature().level().equals("DEVICE_LEVEL");
    }

    private String key(int index) {
        return command.name() + "." + names().get(index);
    }

    boolean isPointer(int index) {
        return StructLayout.isPointerName(names().get(index)) || PointerRules.COUNTS.containsKey(key(index));
    }

    boolean isCopied(int index) {
        return isPointer(index)
                && ClassFiles.usesParameter(command.method(), index)
                && !PointerRules.OPAQUE.contains(key(index));
    }

    private String resultType() {
        return signature().returnsVkResult() ? "VkResult" : signature().result().cType;
    }

    /** A command of the physical device is also told which renderer to ask. */
    String prototype() {
        List<Passed> parameters = signature().parameters();
        return IntStream.range(0, parameters.size())
                .mapToObj(i -> (isPointer(i) ? "const void *" : parameters.get(i).cType + " ") + names().get(i))
                .collect(Collectors.joining(
                        ", ",
                        resultType() + " remote_" + command.name()
                                + (isOfDevice() ? "(" : "(struct Connection *connection, "),
                        ")"));
    }

    String definition(Encoders encoders) {
        int count = names().size();
        StringBuilder copies = new StringBuilder();
        boolean hasOutput = signature().result() != Passed.VOID;
        for (int i = 0; i < count; i++) {
            if (isCopied(i)) {
                Pointer pointer = ArgumentPointers.of(signature(), i);
                hasOutput |= pointer.isOutput();
                copies.append(
                        encoders.pointer(key(i), pointer, "call->slots + " + Long.BYTES * i, names().get(i), true));
            }
        }
        String urgency = command.name().startsWith("vkCmd") ? "RECORDED" : hasOutput ? "ANSWERED" : "DEFERRED";
        String device = "device_of(" + names().getFirst() + ")";
        String end = "end_call(call, %s)".formatted(signature().returnsVkResult() ? "VK_ERROR_DEVICE_LOST" : "0");
        return """
                %s {
                %s    Slot slots[] = {%s};
                    Call *call = &(Call){0};
                    begin_call(call, %s, %s, %d, slots, %d);
                    call->device = %s;
                %s%s}
                """.formatted(
                        prototype(),
                        beforeCall(),
                        IntStream.range(0, count).mapToObj(this::slot).collect(Collectors.joining(", ")),
                        isOfDevice() ? device + "->connection" : "connection",
                        INFALLIBLE.getOrDefault(command.name(), URGENT.getOrDefault(command.name(), urgency)),
                        command.number(),
                        count,
                        isOfDevice() ? device : "NULL",
                        copies,
                        afterCall(end));
    }

    /** The device gets null for a pointer that it never uses. */
    private String slot(int index) {
        String name = names().get(index);
        if (isPointer(index)) {
            return PointerRules.OPAQUE.contains(key(index))
                    ? "{.l = (uintptr_t)" + name + "}"
                    : "{.l = ((void)" + name + ", 0)}";
        }
        if (Pointer.isDispatchable(signature().raw().getParameterTypes()[index].getSimpleName())) {
            return "{.l = remote_handle(" + name + ")}";
        }
        return "{." + signature().parameters().get(index).slotMember + " = " + name + "}";
    }

    private boolean takesCallbacks() {
        return names().contains("pAllocator") && !command.name().endsWith("Device");
    }

    /** Allocation callbacks come before the output in a command that creates, and after the handle in one that destroys. */
    private String beforeCall() {
        if (!takesCallbacks()) {
            return "";
        }
        List<String> names = names();
        int last = names.size() - 1;
        if (!signature().returnsVkResult()) {
            return "    return_token(device, %s, pAllocator);\n".formatted(names.get(last - 1));
        }
        return """
                    Record *tokens;
                    if (!reserve_tokens(&tokens, pAllocator, %s, (uint64_t *)%s)) { return VK_ERROR_OUT_OF_HOST_MEMORY; }
                """.formatted(ArgumentPointers.of(signature(), last).count(), names.get(last));
    }

    private String afterCall(String end) {
        if (signature().result() == Passed.VOID) {
            return "    " + end + ";\n";
        }
        String tokens =
                takesCallbacks() ? "    assign_tokens(tokens, device, pAllocator, " + names().getLast() + ");\n" : "";
        return "    %1$s result = (%1$s)%2$s;\n%3$s    return result;\n".formatted(resultType(), end, tokens);
    }
}
