package org.bromo.tools.shaderc;

import java.util.Arrays;
import java.util.stream.Collectors;
import org.bromo.tools.cli.BundledFiles;

/** Compiles the GLSL that the tools carry as resources. */
public final class BundledShaders {
    private BundledShaders() {}

    /** All files lie beside the class {@code owner}. The shader may include the {@code headers}. */
    public static int[] compile(Class<?> owner, String file, SourceStage stage, String... headers) {
        ShaderText source = new ShaderText(
                Language.GLSL,
                BundledFiles.text(owner, file),
                file,
                1,
                Arrays.stream(headers).collect(Collectors.toMap(name -> name, name -> BundledFiles.text(owner, name))));

        return ShaderCompiler.compile(source, stage, "main", stage.fit(TargetEnvironment.named("vulkan1.1")));
    }
}
