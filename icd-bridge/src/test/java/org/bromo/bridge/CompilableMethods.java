package org.bromo.bridge;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bromo.pipeline.abi.Bindings;
import org.bromo.pipeline.analysis.Analysis;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.runtime.JitTarget;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Specialization;
import org.bromo.pipeline.spirv.SpirvModule;
import org.bromo.pipeline.spirv.Stage;

/** The methods that the driver's JVM may compile: those of its jar, of {@code java.base} and of a compiled shader. */
final class CompilableMethods {
    private static final String SHADER = """
            #version 450
            layout(location = 0) out vec4 color;
            void main() { color = gl_FragCoord * gl_FragCoord.yzwx + 0.5; }
            """;

    /** The keys are the classes' internal names, such as {@code java/lang/String}. */
    private final Map<String, Supplier<byte[]>> classFiles = new HashMap<>();

    CompilableMethods() throws IOException {
        Path base = Path.of(URI.create("jrt:/java.base"));
        for (Path file : classesUnder(base)) {
            String name = base.relativize(file).toString();
            classFiles.put(name.substring(0, name.lastIndexOf('.')), () -> read(file));
        }
        try (DirectoryStream<Path> jars = Files.newDirectoryStream(Program.MANIFEST.getParent(), "*.jar");
                FileSystem jar = FileSystems.newFileSystem(jars.iterator().next())) {
            classesUnder(jar.getPath("/")).forEach(file -> add(read(file)));
        }
        generatedClasses().forEach(this::add);
    }

    /**
     * Follows HotSpot's {@code MethodMatcher}: the class is the one that declares the method, a star at either end of a
     * name stands for any text, and a signature is a prefix of the descriptor.
     *
     * @param pattern has the form in which HotSpot prints it, {@code package/Class.method(signature)}
     */
    boolean anyMatches(String pattern) {
        String[] parts = pattern.split("\\.|(?=\\()");
        Predicate<String> name = glob(parts[1]);
        String signature = parts.length > 2 ? parts[2] : "";
        return classFiles.keySet().stream()
                .filter(glob(parts[0]))
                .flatMap(owner -> ClassFile.of().parse(classFiles.get(owner).get()).methods().stream())
                .anyMatch(method -> method.code().isPresent()
                        && name.test(method.methodName().stringValue())
                        && method.methodType().stringValue().startsWith(signature));
    }

    private static Predicate<String> glob(String name) {
        return Pattern.compile(Pattern.quote(name).replace("*", "\\E.*\\Q")).asMatchPredicate();
    }

    private void add(byte[] classFile) {
        ClassModel model = ClassFile.of().parse(classFile);
        classFiles.put(model.thisClass().asInternalName(), () -> classFile);
    }

    private static List<byte[]> generatedClasses() throws IOException {
        Path source = Files.writeString(Program.MODULE.resolve("target/test-patterns.frag"), SHADER);
        Path binary = source.resolveSibling("test-patterns.spv");
        Program.Outcome outcome = Program.of("glslangValidator").run("-V", "-o", binary.toString(), source.toString());
        assertEquals(0, outcome.status(), outcome.toString());
        IntBuffer buffer =
                ByteBuffer.wrap(read(binary)).order(ByteOrder.nativeOrder()).asIntBuffer();
        int[] words = new int[buffer.remaining()];
        buffer.get(words);
        SpirvModule module = SpirvModule.parse(words);
        return Shader.compile(
                        Analysis.of(module, module.entryPoint(Stage.FRAGMENT, "main")),
                        Specialization.NONE,
                        new Bindings(List.of()),
                        new Shader.Options(8),
                        new JitTarget(Settings.Jit.AUTO, 128))
                .routine()
                .classFiles();
    }

    private static List<Path> classesUnder(Path root) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            return files.filter(file -> file.toString().endsWith(".class")).toList();
        }
    }

    private static byte[] read(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
