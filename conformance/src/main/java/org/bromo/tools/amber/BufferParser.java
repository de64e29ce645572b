package org.bromo.tools.amber;

import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.MemoryCacheImageInputStream;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.cli.InputFiles;

/** Parses the rest of a BUFFER or IMAGE statement. Both take the same options, in any order. */
final class BufferParser {
    private static final List<String> OPTIONS =
            List.of("WIDTH", "HEIGHT", "DEPTH", "SIZE", "MIP_LEVELS", "SAMPLES", "DIM_1D", "DIM_2D", "DIM_3D");
    private static final List<String> WORDS = Stream.concat(
                    Stream.of("DATA_TYPE", "FORMAT", "STD140", "STD430", "DATA", "FILL", "SERIES_FROM", "FILE"),
                    OPTIONS.stream())
            .toList();
    private static final int MAX_SAMPLES = 64;

    private final Tokens tokens;
    private final String file;
    private final ScriptBuffer buffer;
    private final ElementType type;

    private BufferParser(Tokens tokens, String file, ScriptBuffer buffer) {
        this.tokens = tokens;
        this.file = file;
        this.buffer = buffer;
        type = buffer.type();
    }

    static ScriptBuffer parse(Tokens tokens, Types types, String file) {
        int line = tokens.line();
        String name = tokens.word("a name");
        Map<String, Integer> options = new HashMap<>();
        String typeName = null;
        String initializer = null;
        while (initializer == null && !tokens.atLineEnd()) {
            String word = WORDS.get(tokens.choice(WORDS));
            switch (word) {
                case "DATA_TYPE" -> typeName = tokens.word("a data type");
                case "FORMAT" ->
                    typeName = Types.format(tokens.word("a format")).name();
                case "DATA", "FILL", "SERIES_FROM", "FILE" -> initializer = word;
                case "STD140", "STD430" -> options.put("STD", Integer.parseInt(word.substring(3)));
                case "DIM_1D", "DIM_2D", "DIM_3D" -> options.put("DIM", word.charAt(4) - '0');
                case "SIZE" -> options.put(word, tokens.integer(word, 1, ScriptLimits.BUFFER_BYTES));
                default -> options.put(word, tokens.integer(word, 1, ScriptLimits.IMAGE_SIDE));
            }
        }
        if (typeName == null) {
            throw Failure.badInput("'" + name + "' needs a DATA_TYPE or a FORMAT");
        }
        ScriptBuffer buffer =
                new ScriptBuffer(name, line, types.dataType(typeName, options.getOrDefault("STD", 0) == 140));
        BufferParser parser = new BufferParser(tokens, file, buffer);
        parser.shape(options);
        if (initializer != null) {
            parser.initialize(initializer, options.containsKey("WIDTH"));
        }
        return buffer;
    }

    private void shape(Map<String, Integer> options) {
        buffer.dimensions = options.getOrDefault("DIM", 2);
        buffer.levels = options.getOrDefault("MIP_LEVELS", 1);
        buffer.samples = options.getOrDefault("SAMPLES", 1);
        if (Integer.bitCount(buffer.samples) != 1 || buffer.samples > MAX_SAMPLES) {
            throw Failure.badInput("SAMPLES must be a power of two up to " + MAX_SAMPLES);
        }
        if (buffer.samples > 1 && (buffer.dimensions != 2 || buffer.levels > 1)) {
            throw Failure.badInput("a multisampled image has two dimensions and one level");
        }
        for (int axis = 0; axis < 3; axis++) {
            String side = OPTIONS.get(axis);
            if (axis < options.getOrDefault("DIM", 0) && !options.containsKey(side)) {
                throw Failure.badInput("DIM_" + buffer.dimensions + "D needs a " + side);
            }
            if (axis >= buffer.dimensions && options.getOrDefault(side, 1) > 1) {
                throw Failure.badInput("an image of DIM_" + buffer.dimensions + "D has no " + side);
            }
        }
        int width = options.getOrDefault("WIDTH", options.getOrDefault("SIZE", 0));
        buffer.resize(width, options.getOrDefault("HEIGHT", 1), options.getOrDefault("DEPTH", 1));
    }

    private void initialize(String how, boolean shaped) {
        switch (how) {
            case "DATA" -> {
                int line = tokens.line();
                listed(values(tokens, () -> tokens.inBlock("DATA", line)), buffer.elements() > 0);
            }
            case "FILL" -> fill();
            case "SERIES_FROM" -> series();
            default -> load(shaped);
        }
    }

    private long[] values(Tokens source, BooleanSupplier more) {
        LongStream.Builder values = LongStream.builder();
        for (int count = 0; more.getAsBoolean(); count++) {
            values.add(type.parse(source, count));
        }
        return values.build().toArray();
    }

    private void listed(long[] values, boolean sized) {
        int perElement = type.fields().size();
        if (values.length == 0 || values.length % perElement != 0) {
            throw Failure.badInput("'" + buffer.name() + "' has " + values.length + " values, but each " + type.name()
                    + " takes " + perElement);
        }
        hold(values.length / perElement, sized);
        buffer.initializer = bytes -> {
            for (int i = 0; i < values.length; i++) {
                type.field(i).write(bytes, type.elementOf(i), values[i]);
            }
        };
    }

    private void hold(int elements, boolean sized) {
        if (!sized) {
            buffer.resize(elements, 1, 1);
        } else if (elements != buffer.elements()) {
            throw Failure.badInput("'" + buffer.name() + "' has room for " + buffer.elements()
                    + " elements, but the data has " + elements);
        }
        buffer.settled = true;
    }

    private void fill() {
        String word = tokens.word("a value");
        ByteBuffer element = ByteBuffer.allocate(type.size());
        type.fields().forEach(field -> field.write(element, 0, field.parse(new Tokens(word))));
        buffer.initializer = bytes -> {
            for (int at = 0; at < bytes.limit(); at += type.size()) {
                bytes.put(at, element.array());
            }
        };
    }

    private void series() {
        if (type.fields().size() != 1) {
            throw Failure.badInput("SERIES_FROM needs a scalar type, not " + type.name());
        }
        Field field = type.field(0);
        long start = field.parse(tokens);
        tokens.expect("INC_BY");
        long step = field.parse(tokens);
        buffer.initializer = bytes -> {
            long value = start;
            for (int at = 0; at < bytes.limit(); at += type.size()) {
                field.write(bytes, at, value);
                value = field.isFloat()
                        ? Double.doubleToLongBits(field.toDouble(value) + field.toDouble(step))
                        : value + step;
            }
        };
    }

    private void load(boolean shaped) {
        if (tokens.accept("TEXT")) {
            Path path = path();
            Tokens source = new Tokens(InputFiles.text(path));
            long[] values;
            try {
                values = values(source, source::nextLine);
            } catch (Failure e) {
                throw e.at(path.toString(), source.line());
            }
            listed(values, shaped);
            return;
        }
        byte[] contents;
        if (tokens.accept("BINARY")) {
            contents = InputFiles.bytes(path());
            if (contents.length == 0 || contents.length % type.size() != 0) {
                throw Failure.badInput("the file has " + contents.length + " bytes, but each " + type.name() + " takes "
                        + type.size());
            }
            hold(contents.length / type.size(), shaped);
        } else {
            tokens.accept("PNG");
            contents = picture(path());
        }
        buffer.initializer = bytes -> bytes.put(0, contents);
    }

    private Path path() {
        return InputFiles.sibling(file, tokens.word("a file name"));
    }

    private byte[] picture(Path path) {
        if (type.size() != 4 || type.channels().size() != 4 || type.fields().size() != 4) {
            throw Failure.badInput("a PNG needs a format of four 8-bit channels, such as R8G8B8A8_UNORM");
        }
        ImageReader reader = ImageIO.getImageReadersByFormatName("png").next();
        reader.setInput(new MemoryCacheImageInputStream(new ByteArrayInputStream(InputFiles.bytes(path))));
        BufferedImage picture;
        try {
            buffer.resize(reader.getWidth(0), reader.getHeight(0), 1);
            picture = reader.read(0);
        } catch (IOException e) {
            throw Failure.badInput("cannot read " + path + " as a PNG: " + e.getMessage());
        }
        buffer.settled = true;
        return Pictures.texels(picture, type);
    }
}
