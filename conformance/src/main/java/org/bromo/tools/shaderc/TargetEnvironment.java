package org.bromo.tools.shaderc;

import java.util.List;
import org.bromo.tools.cli.Failure;

/**
 * The versions that a shader is compiled for.
 *
 * @param name the name as the SPIR-V tools spell it
 * @param vulkanMinor x in Vulkan 1.x
 * @param spirvMinor x in SPIR-V 1.x
 */
public record TargetEnvironment(String name, int vulkanMinor, int spirvMinor) {
    private static final List<TargetEnvironment> ALL = List.of(
            new TargetEnvironment("spv1.0", 0, 0),
            new TargetEnvironment("spv1.1", 1, 1),
            new TargetEnvironment("spv1.2", 1, 2),
            new TargetEnvironment("spv1.3", 1, 3),
            new TargetEnvironment("spv1.4", 2, 4),
            new TargetEnvironment("spv1.5", 2, 5),
            new TargetEnvironment("spv1.6", 3, 6),
            new TargetEnvironment("vulkan1.0", 0, 0),
            new TargetEnvironment("vulkan1.1", 1, 3),
            new TargetEnvironment("vulkan1.1spv1.4", 1, 4),
            new TargetEnvironment("vulkan1.2", 2, 5),
            new TargetEnvironment("vulkan1.3", 3, 6),
            new TargetEnvironment("vulkan1.4", 4, 6));

    /** The environment of the version in a module's header. */
    public static TargetEnvironment of(int[] module) {
        int version = module.length > 1 ? module[1] : 0;
        return ALL.stream()
                .filter(each -> version == (1 << 16 | each.spirvMinor << 8))
                .findFirst()
                .orElseThrow(() -> Failure.badInput("invalid SPIR-V: its header names no known version"));
    }

    public static TargetEnvironment named(String name) {
        for (TargetEnvironment environment : ALL) {
            if (environment.name.equals(name)) {
                return environment;
            }
        }
        throw Failure.badInput("unknown target environment '" + name + "'; use one of "
                + String.join(", ", ALL.stream().map(TargetEnvironment::name).toList()));
    }
}
