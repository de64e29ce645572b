package org.bromo.tools.shaderc;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;

/** Compiles the GLSL that the tools carry as resources. */
public final class BundledShaders {
    private BundledShaders() {}

    /** Both files lie beside the class {@code owner}. The shader may include {@code header}. */
    public static int[] compile(Class<?> owner, String file, SourceStage stage, String header) {
        ShaderText source =
                new ShaderText(Language.GLSL, text(owner, file), file, 1, Map.of(header, text(owner, header)));
        return ShaderCompiler.compile(source, stage, "main", TargetEnvironment.named("vulkan1.1"));
    }

    /** A resource that lies beside the class. */
    public static String text(Class<?> owner, String name) {
        try (InputStream in = Objects.requireNonNull(owner.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
