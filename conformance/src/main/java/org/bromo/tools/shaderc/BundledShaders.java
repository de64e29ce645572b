package org.bromo.tools.shaderc;

import java.util.Map;
import org.bromo.tools.cli.BundledFiles;

/** Compiles the GLSL that the tools carry as resources. */
public final class BundledShaders {
    private BundledShaders() {}

    /** Both files lie beside the class {@code owner}. The shader may include {@code header}. */
    public static int[] compile(Class<?> owner, String file, SourceStage stage, String header) {
        ShaderText source = new ShaderText(
                Language.GLSL,
                BundledFiles.text(owner, file),
                file,
                1,
                Map.of(header, BundledFiles.text(owner, header)));

        return ShaderCompiler.compile(source, stage, "main", stage.fit(TargetEnvironment.named("vulkan1.1")));
    }
}
