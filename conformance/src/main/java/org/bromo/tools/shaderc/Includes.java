package org.bromo.tools.shaderc;

import static org.lwjgl.system.MemoryUtil.memFree;
import static org.lwjgl.system.MemoryUtil.memUTF8;
import static org.lwjgl.util.shaderc.Shaderc.shaderc_compile_options_set_include_callbacks;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.cli.InputFiles;
import org.lwjgl.util.shaderc.ShadercIncludeResolve;
import org.lwjgl.util.shaderc.ShadercIncludeResult;
import org.lwjgl.util.shaderc.ShadercIncludeResultRelease;

/** Answers the {@code #include} directives of one compilation: from virtual files first, then from the disk. */
final class Includes implements AutoCloseable {
    private static final int MAX_DEPTH = 64;

    private final Map<String, String> virtualFiles;
    private final List<Runnable> allocations = new ArrayList<>();

    Includes(long options, Map<String, String> virtualFiles) {
        this.virtualFiles = virtualFiles;
        ShadercIncludeResolve resolve = ShadercIncludeResolve.create(
                (_, name, _, includer, depth) -> answer(memUTF8(name), memUTF8(includer), depth));
        ShadercIncludeResultRelease release = ShadercIncludeResultRelease.create((_, _) -> {});
        allocations.add(resolve::free);
        allocations.add(release::free);
        shaderc_compile_options_set_include_callbacks(options, resolve, release, 0);
    }

    private long answer(String name, String includer, long depth) {
        try {
            if (depth > MAX_DEPTH) {
                throw Failure.badInput("includes are nested deeper than the limit of " + MAX_DEPTH);
            }
            Path path = InputFiles.sibling(includer, name).normalize();
            for (String candidate :
                    List.of(path.toString(), Path.of(name).normalize().toString())) {
                String text = virtualFiles.get(candidate);
                if (text != null) {
                    return result(candidate, text);
                }
            }
            return result(path.toString(), InputFiles.text(path));
        } catch (Failure e) {
            // To shaderc, a result without a name is an error whose content is the message.
            return result("", String.valueOf(e.getMessage()));
        }
    }

    private long result(String name, String content) {
        ShadercIncludeResult result = ShadercIncludeResult.calloc();
        allocations.add(result::free);
        return result.source_name(copy(name)).content(copy(content)).address();
    }

    private ByteBuffer copy(String text) {
        ByteBuffer bytes = memUTF8(text, true);
        allocations.add(() -> memFree(bytes));
        return bytes.slice(0, bytes.capacity() - 1);
    }

    @Override
    public void close() {
        allocations.forEach(Runnable::run);
    }
}
