package org.bromo.tools.amber;

import static org.bromo.tools.amber.StateParser.words;

import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.client.DeviceStructure.Geometry;
import org.bromo.tools.client.DeviceStructure.Placement;

/** Parses the rest of an ACCELERATION_STRUCTURE statement. Each list of flags is in the order of Vulkan's bits. */
final class StructureParser {
    private static final List<String> GEOMETRY_FLAGS = words("OPAQUE NO_DUPLICATE_ANY_HIT");
    private static final List<String> INSTANCE_FLAGS = words("TRIANGLE_FACING_CULL_DISABLE TRIANGLE_FLIP_FACING"
            + " FORCE_OPAQUE FORCE_NO_OPAQUE FORCE_OPACITY_MICROMAP_2_STATE DISABLE_OPACITY_MICROMAPS");
    private static final FloatBuffer IDENTITY = FloatBuffer.wrap(new float[] {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0});
    private static final int MAX_24_BITS = (1 << 24) - 1;

    private final Tokens tokens;
    private final SymbolTable declared;

    StructureParser(Tokens tokens, SymbolTable declared) {
        this.tokens = tokens;
        this.declared = declared;
    }

    void parse() {
        int line = tokens.line();
        boolean isTop = tokens.choice(words("BOTTOM_LEVEL TOP_LEVEL")) == 1;
        String name = tokens.word("a name");
        tokens.endLine();
        List<Geometry> geometries = new ArrayList<>();
        List<ScriptStructure.Instance> instances = new ArrayList<>();
        while (tokens.inBlock("ACCELERATION_STRUCTURE", line)) {
            if (isTop) {
                instances.add(instance());
            } else {
                geometries.add(geometry());
                if (geometries.getLast().boxes() != geometries.getFirst().boxes()) {
                    throw Failure.badInput("a structure holds either triangles or boxes");
                }
            }
            ScriptLimits.check(
                    geometries.size() + instances.size(), ScriptLimits.STRUCTURE_PARTS, "geometries or instances");
        }
        declared.structures(isTop).add(name, new ScriptStructure(name, line, isTop, geometries, instances));
    }

    private Geometry geometry() {
        int line = tokens.line();
        tokens.expect("GEOMETRY");
        boolean boxes = tokens.choice(words("TRIANGLES AABBS")) == 1;
        int flags = 0;
        DoubleStream.Builder numbers = DoubleStream.builder();
        while (tokens.inBlock("GEOMETRY", line)) {
            if (tokens.accept("FLAGS")) {
                flags |= flags(tokens, GEOMETRY_FLAGS, 0, 0xff);
            } else {
                numbers.add(tokens.real("a coordinate"));
            }
        }
        Geometry geometry = new Geometry(boxes, flags, floats(numbers));
        int count = geometry.coordinates().limit();
        if (count == 0 || count % geometry.coordinatesEach() != 0) {
            throw Failure.badInput("the geometry has " + count + " coordinates, but each "
                    + (boxes ? "box" : "triangle") + " takes " + geometry.coordinatesEach());
        }
        return geometry;
    }

    private static FloatBuffer floats(DoubleStream.Builder numbers) {
        double[] all = numbers.build().toArray();
        FloatBuffer floats = FloatBuffer.allocate(all.length);
        for (double number : all) {
            floats.put((float) number);
        }
        return floats.flip();
    }

    /**
     * Takes what follows FLAGS: names or numbers up to the line's end or, if that line has none, up to END.
     *
     * @param firstBit the bit of the first name
     */
    static int flags(Tokens tokens, List<String> names, int firstBit, int largest) {
        int line = tokens.line();
        boolean isBlock = tokens.atLineEnd();
        int flags = 0;
        while (isBlock ? tokens.inBlock("FLAGS", line) : !tokens.atLineEnd() && !tokens.accept("END")) {
            flags |= tokens.atNumber() ? tokens.integer("flags", 0, largest) : 1 << (firstBit + tokens.choice(names));
        }
        return flags;
    }

    private ScriptStructure.Instance instance() {
        int line = tokens.line();
        boolean isBlock = tokens.choice(words("BLAS_INSTANCE BOTTOM_LEVEL_INSTANCE")) == 1;
        if (!isBlock) {
            tokens.expect("USE");
        }
        ScriptStructure bottom = declared.structures(false).next(tokens);
        FloatBuffer transform = IDENTITY;
        int index = 0;
        int mask = 0xff;
        int offset = 0;
        int flags = 0;
        while (isBlock && tokens.inBlock("BOTTOM_LEVEL_INSTANCE", line)) {
            switch (tokens.choice(words("INDEX MASK OFFSET FLAGS TRANSFORM"))) {
                case 0 -> index = tokens.integer("INDEX", 0, MAX_24_BITS);
                case 1 -> mask = tokens.integer("MASK", 0, 0xff);
                case 2 -> offset = tokens.integer("OFFSET", 0, MAX_24_BITS);
                case 3 -> flags = flags(tokens, INSTANCE_FLAGS, 0, 0xff);
                default -> transform = transform();
            }
        }
        return new ScriptStructure.Instance(bottom, new Placement(transform, index, mask, offset, flags));
    }

    private FloatBuffer transform() {
        DoubleStream.Builder numbers = DoubleStream.builder();
        for (int line = tokens.line(); tokens.inBlock("TRANSFORM", line); ) {
            numbers.add(tokens.real("an element of the matrix"));
        }
        FloatBuffer transform = floats(numbers);
        if (transform.limit() != IDENTITY.limit()) {
            throw Failure.badInput("a TRANSFORM has " + IDENTITY.limit() + " numbers, not " + transform.limit());
        }
        return transform;
    }
}
