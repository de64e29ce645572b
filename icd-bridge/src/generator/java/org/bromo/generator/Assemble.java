package org.bromo.generator;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.LocalDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Builds {@code target/driver}: one jar, the manifest, and the programs and library of {@link NativeBuild}. The
 * arguments are the module's folder and the driver's class path.
 */
public final class Assemble {
    static final String MANIFEST = "bromo_icd.json";
    static final String SCHEMA = "calls.schema";

    private static final List<String> COPIED = List.of(SCHEMA, MANIFEST);
    private static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));

    private final Path sources;
    private final Path generated;
    private final Path objects;
    private final Path driver;

    private Assemble(Path module) throws IOException {
        sources = module.resolve("src/main/c");
        generated = module.resolve("target/generated-sources/c");
        objects = Files.createDirectories(module.resolve("target/objects"));
        driver = Files.createDirectories(module.resolve("target/driver"));
    }

    public static void main(String[] arguments)
            throws IOException, InterruptedException, NoSuchAlgorithmException, ReflectiveOperationException {
        Path module = Path.of(arguments[0]).toAbsolutePath();
        Assemble build = new Assemble(module);
        byte[] jar = merge(arguments[1].split(File.pathSeparator, -1));
        String options = JvmOptions.header(module.resolve("src/main/jvm.options"));
        BuildFiles.write(build.generated.resolve("jvm_options.h"), options);
        // HotSpot has run old code from a stale cache, so the names say which code and flags the files are for.
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        digest.update((JAVA_HOME + " " + Runtime.version() + options).getBytes(StandardCharsets.UTF_8));
        String hash = HexFormat.of().formatHex(digest.digest(jar), 0, 8);
        build.install(hash, "jar", jar);
        build.install(hash, "vector", vectorApi());
        BuildFiles.write(
                build.driver.resolve("bromo-" + hash + ".directives"),
                Files.readString(build.sources.resolve("renderer/jit_directives.json")));
        new NativeBuild(module, build.objects, build.driver).install(hash);
        for (String name : COPIED) {
            BuildFiles.write(build.driver.resolve(name), Files.readString(build.generated.resolve(name)));
        }
        for (Path file : BuildFiles.under(build.driver, "")) {
            String name = file.getFileName().toString();
            if (!name.contains(hash) && !COPIED.contains(name) && !NativeBuild.OUTPUTS.contains(name)) {
                Files.delete(file);
            }
        }
    }

    private void install(String hash, String extension, byte[] bytes) throws IOException {
        Path installed = driver.resolve("bromo-" + hash + "." + extension);
        if (!Files.exists(installed)) {
            Files.move(Files.write(objects.resolve(extension), bytes), installed, ATOMIC_MOVE);
        }
    }

    /** HotSpot keeps an incubator module out of an AOT cache, but takes the same classes from the boot class path. */
    private static byte[] vectorApi() throws IOException {
        Map<String, byte[]> entries = new TreeMap<>();
        collect(Path.of(URI.create("jrt:/jdk.incubator.vector")), entries);
        return archive(entries);
    }

    @SuppressWarnings("unchecked")
    private static Map<String, byte[]> kernels() throws ReflectiveOperationException {
        return (Map<String, byte[]>) Class.forName("org.bromo.pipeline.emit.CommonKernels")
                .getMethod("classFiles")
                .invoke(null);
    }

    private static byte[] merge(String[] classPath) throws IOException, ReflectiveOperationException {
        Map<String, byte[]> entries = new TreeMap<>(kernels());
        for (String element : classPath) {
            if (Files.isDirectory(Path.of(element))) {
                collect(Path.of(element), entries);
            } else {
                try (FileSystem archive = FileSystems.newFileSystem(Path.of(element))) {
                    collect(archive.getPath("/"), entries);
                }
            }
        }
        return archive(entries);
    }

    /** The entries are stored, since inflating them would slow every start that has no cache. */
    private static byte[] archive(Map<String, byte[]> entries) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream jar = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, byte[]> file : entries.entrySet()) {
                CRC32 checksum = new CRC32();
                checksum.update(file.getValue());
                ZipEntry entry = new ZipEntry(file.getKey());
                entry.setMethod(ZipEntry.STORED);
                entry.setSize(file.getValue().length);
                entry.setCrc(checksum.getValue());
                entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
                jar.putNextEntry(entry);
                jar.write(file.getValue());
            }
        }
        return bytes.toByteArray();
    }

    private static void collect(Path root, Map<String, byte[]> entries) throws IOException {
        for (Path file : BuildFiles.under(root, "")) {
            String name = root.relativize(file).toString();
            if (!name.startsWith("META-INF/") && !name.endsWith("-info.class")) {
                byte[] bytes = Files.readAllBytes(file);
                entries.put(name, name.endsWith(".class") ? withStackMaps(bytes) : bytes);
            }
        }
    }

    /** ASM ships in Java 5's format, which HotSpot verifies slowly and keeps out of an AOT cache. */
    private static byte[] withStackMaps(byte[] bytes) {
        ClassModel model = ClassFile.of().parse(bytes);
        if (model.majorVersion() >= ClassFile.JAVA_7_VERSION) {
            return bytes;
        }
        ClassFile upgrader = ClassFile.of(
                ClassFile.StackMapsOption.GENERATE_STACK_MAPS,
                ClassFile.ClassHierarchyResolverOption.of(
                        ClassHierarchyResolver.ofResourceParsing(Assemble.class.getClassLoader())));
        ClassTransform newVersion = (builder, element) -> builder.with(
                element instanceof ClassFileVersion ? ClassFileVersion.of(ClassFile.JAVA_7_VERSION, 0) : element);
        return upgrader.transformClass(
                model, newVersion.andThen(ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)));
    }
}
