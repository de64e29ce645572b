package org.bromo.tools.cli;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.imageio.ImageIO;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** A file that a tool will write. Its path is checked at once, before any long work. */
public record OutputFile(Path path) {
    public OutputFile {
        Path folder = path.toAbsolutePath().getParent();
        if (folder == null || Files.isDirectory(path)) {
            throw Failure.badInput("cannot write " + path + ": it is a folder");
        }
        if (!Files.isDirectory(folder)) {
            throw Failure.badInput("cannot write " + path + ": there is no folder " + folder);
        }
        if (InputFiles.isNamedLikeScript(path)) {
            throw Failure.badInput("will not write a picture over the script " + path);
        }
    }

    /** Writes a PNG. */
    public void write(BufferedImage picture) {
        write(png(picture));
    }

    public static byte[] png(BufferedImage picture) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (var stream = new MemoryCacheImageOutputStream(bytes)) {
            ImageIO.write(picture, "png", stream);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    public void write(byte[] bytes) {
        try {
            Files.write(path, bytes);
        } catch (IOException e) {
            throw Failure.badInput("cannot write " + path + ": " + e);
        }
    }
}
