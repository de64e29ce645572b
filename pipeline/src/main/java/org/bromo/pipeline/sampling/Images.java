package org.bromo.pipeline.sampling;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Space;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.sampling.ImageOperation.Kind;
import org.bromo.pipeline.sampling.ImageType.Shape;
import org.jspecify.annotations.Nullable;

/**
 * Builds the IR of SPIR-V's image instructions on one image. A view or a sampler is the {@code I64} address of its
 * record, as a descriptor holds it; it may be zero, and it may vary between lanes.
 */
public final class Images {
    private final Builder b;
    private final ImageType type;
    private final Value view;
    private final @Nullable TexelRange range;
    private @Nullable Value watchedLane;
    private @Nullable Value taint;

    /** The place of a texel. The offset of one that does not exist lies outside the memory. */
    public record Pointer(Memory memory, Value offset) {}

    public Images(Builder b, ImageType type, Value view) {
        this(b, type, view, null);
    }

    /** A texel buffer may bring a range, which replaces the view's own texels. */
    public Images(Builder b, ImageType type, Value view, @Nullable TexelRange range) {
        this.range = range;
        this.b = b;
        this.type = type;
        this.view = view;
    }

    /** Shows the sanitizer the texels of the instructions to come, given the lane's index or a negative number. */
    public void watch(Value lane) {
        watchedLane = lane;
    }

    /** Returns the taint of the texels that have been read while they were watched. */
    public Value taint() {
        return taint == null ? b.i32(0) : taint;
    }

    /** Samples the image, and returns four components, or one for a depth comparison. */
    public List<Value> sample(Value sampler, ImageOperands operands) {
        boolean implicit = operands.lod == null && operands.gradientX.isEmpty();
        return call(Kind.SAMPLE, type.texel(), 0, false, filtered(sampler, operands, implicit));
    }

    /** Gathers one component of four texels, or four depth comparisons. */
    public List<Value> gather(Value sampler, ImageOperands operands, int component) {
        Map<Argument, Value> arguments = filtered(sampler, operands, false);
        if (operands.offset.size() < 8) {
            return call(Kind.GATHER, type.texel(), component & 3, false, arguments);
        }
        List<Value> results = new ArrayList<>();
        for (int i = 0; i < 8; i += 2) {
            put(arguments, Argument.OFFSET_X, operands.offset.subList(i, i + 2), 2);
            List<Value> gathered = call(Kind.GATHER, type.texel(), component & 3, false, arguments);
            results.add(gathered.get(3));
            put(arguments, Argument.RESIDENCY, operands.reportsResidency ? gathered.getLast() : null);
        }
        if (operands.reportsResidency) {
            results.add(Objects.requireNonNull(arguments.get(Argument.RESIDENCY)));
        }
        return results;
    }

    /** Returns the level that a sample would read, and its level of detail before any clamp. */
    public List<Value> queryLod(Value sampler, List<Value> coordinates) {
        return call(Kind.QUERY_LOD, Type.F32, 0, false, filtered(sampler, new ImageOperands(coordinates), true));
    }

    /** Fetches a texel of a sampled image or a uniform texel buffer. */
    public List<Value> fetch(ImageOperands operands) {
        return load(Kind.FETCH, false, operands);
    }

    /** Reads a texel of a storage image, a storage texel buffer or an input attachment. */
    public List<Value> read(ImageOperands operands) {
        return load(Kind.READ, operands.isVolatile, operands);
    }

    private List<Value> load(Kind kind, boolean isVolatile, ImageOperands operands) {
        Map<Argument, Value> arguments = unfiltered(operands);
        List<Value> texel = typed(call(kind, Type.I32, 0, isVolatile, arguments));
        if (range != null && operands.reportsResidency) {
            Value x = arguments.getOrDefault(Argument.X, b.i32(0));
            texel.set(texel.size() - 1, range.residency(b, new View(b, view, Space.CONSTANT), x));
        }
        return texel;
    }

    /** Writes a texel. Components that are not given are written as zero. */
    public void write(ImageOperands operands, List<Value> texel) {
        Map<Argument, Value> arguments = unfiltered(operands);
        for (int i = 0; i < Math.min(texel.size(), 4); i++) {
            arguments.put(Argument.RED.plus(i), b.bits(texel.get(i)));
        }
        if (b.isReachable()) {
            call(Kind.WRITE, Type.I32, 0, false, arguments);
        }
    }

    /** Returns where an atomic operation finds a texel of this many bytes. */
    public Pointer pointer(ImageOperands operands, int bytes) {
        Map<Argument, Value> arguments = unfiltered(operands);
        Value zero = b.i32(0);
        Value[] position = new Value[3];
        for (int i = 0; i < position.length; i++) {
            position[i] = arguments.getOrDefault(Argument.X.plus(i), zero);
        }
        View record = new View(b, view, Space.GLOBAL);
        Value sample = arguments.getOrDefault(Argument.SAMPLE, zero);
        return new Pointer(texels(Space.GLOBAL), TexelAccess.offset(b, record, position, zero, sample, bytes, 1, 1));
    }

    /** Returns the extent of a level, and then the number of array elements. */
    public List<Value> size(Value level) {
        View record = new View(b, view, Space.CONSTANT);
        List<Value> size = new ArrayList<>();
        for (int axis = 0; axis < type.shape().axes; axis++) {
            size.add(size(record, level, axis));
        }
        if (type.arrayed()) {
            Value layers = record.size(b.i32(0), 2);
            size.add(type.shape() == Shape.CUBE ? b.udiv(layers, b.i32(Cube.FACES)) : layers);
        }
        return size;
    }

    /** The coordinates of the texel that a fetch, a read or a write names, with the layer last. */
    public List<Value> position(ImageOperands operands) {
        Map<Argument, Value> arguments = unfiltered(operands);
        return axes(arguments).stream()
                .map(axis -> Objects.requireNonNull(arguments.get(Argument.X.plus(axis))))
                .toList();
    }

    /** Returns the level, the x, the y and the layer of that texel. Those that the instruction lacks are zero. */
    public List<Value> address(ImageOperands operands) {
        Map<Argument, Value> arguments = unfiltered(operands);
        return Stream.of(Argument.LEVEL, Argument.X, Argument.X.plus(1), Argument.LAYER)
                .map(argument -> arguments.getOrDefault(argument, b.i32(0)))
                .toList();
    }

    /** Returns the bound that each coordinate of the {@link #position} must stay below. */
    public List<Value> extent(ImageOperands operands) {
        Map<Argument, Value> arguments = unfiltered(operands);
        View record = new View(b, view, Space.CONSTANT);
        Value level = arguments.getOrDefault(Argument.LEVEL, b.i32(0));
        return axes(arguments).stream().map(axis -> size(record, level, axis)).toList();
    }

    private Value size(View record, Value level, int axis) {
        return range != null && axis == 0 ? range.count(b, record) : record.size(level, axis);
    }

    private static List<Integer> axes(Map<Argument, Value> arguments) {
        return List.of(0, 1, 2).stream()
                .filter(axis -> arguments.containsKey(Argument.X.plus(axis)))
                .toList();
    }

    public Value view() {
        return view;
    }

    public Memory texels() {
        return texels(Space.CONSTANT);
    }

    private Memory texels(Space space) {
        View record = new View(b, view, space);
        return range == null ? record.texels() : range.memory(b, record, space);
    }

    public Value levels() {
        return new View(b, view, Space.CONSTANT).field(ViewRecord.LEVELS);
    }

    public Value samples() {
        return new View(b, view, Space.CONSTANT).field(ViewRecord.SAMPLES);
    }

    private Map<Argument, Value> filtered(Value sampler, ImageOperands operands, boolean readsQuad) {
        Map<Argument, Value> arguments = new TreeMap<>();
        int count = type.shape().coordinates;
        List<Value> given = operands.coordinates;
        Value last = given.size() > count ? given.get(count) : null;
        Value divisor = operands.projective && last != null ? last : b.f32(1);
        for (int i = 0; i < Math.min(count, given.size()); i++) {
            Value coordinate = b.div(given.get(i), divisor);
            // This swizzle moves nothing. It gives lanes that are masked off a defined value, for their quad to read.
            arguments.put(Argument.S.plus(i), readsQuad ? b.quadSwizzle(coordinate, 0, 1, 2, 3) : coordinate);
        }
        arguments.put(Argument.SAMPLER, sampler);
        put(arguments, Argument.ELEMENT, type.arrayed() ? last : null);
        put(arguments, Argument.REFERENCE, operands.reference == null ? null : b.div(operands.reference, divisor));
        put(arguments, Argument.LOD, operands.lod);
        put(arguments, Argument.TRACED, operands.traced);
        put(arguments, Argument.RESIDENCY, operands.reportsResidency ? b.i32(0) : null);
        put(arguments, Argument.BIAS, operands.bias);
        put(arguments, Argument.MIN_LOD, operands.minLod);
        put(arguments, Argument.DS_DX, operands.gradientX, count);
        put(arguments, Argument.DS_DY, operands.gradientY, count);
        put(arguments, Argument.OFFSET_X, operands.offset, type.shape().axes);
        return arguments;
    }

    /**
     * Collects the arguments of an instruction without a sampler. A cube's third integer coordinate already counts
     * faces and elements together.
     */
    private Map<Argument, Value> unfiltered(ImageOperands operands) {
        Map<Argument, Value> arguments = new TreeMap<>();
        int count = type.shape() == Shape.CUBE ? 3 : Math.min(type.coordinates(), 3);
        for (int i = 0; i < Math.min(count, operands.coordinates.size()); i++) {
            Value coordinate = operands.coordinates.get(i);
            boolean isLayer = i >= type.shape().axes;
            boolean moves = !isLayer && i < operands.offset.size();
            arguments.put(
                    isLayer ? Argument.LAYER : Argument.X.plus(i),
                    moves ? b.add(coordinate, operands.offset.get(i)) : coordinate);
        }
        put(arguments, Argument.LEVEL, operands.lod == null || operands.lod.is(0) ? null : operands.lod);
        put(arguments, Argument.SAMPLE, operands.sample);
        if (range != null) {
            Memory texels = texels();
            arguments.put(Argument.TEXELS, texels.base());
            arguments.put(Argument.TEXEL_BYTES, texels.limit());
        }
        put(arguments, Argument.RESIDENCY, operands.reportsResidency ? b.i32(0) : null);
        return arguments;
    }

    private static void put(Map<Argument, Value> arguments, Argument argument, @Nullable Value value) {
        if (value != null) {
            arguments.put(argument, value);
        }
    }

    private static void put(Map<Argument, Value> arguments, Argument first, List<Value> vector, int count) {
        for (int i = 0; i < Math.min(count, vector.size()); i++) {
            arguments.put(first.plus(i), vector.get(i));
        }
    }

    /** Gives texels their declared type. Unfiltered texels travel as bits, so that a NaN keeps its own. */
    private List<Value> typed(List<Value> bits) {
        List<Value> texel = new ArrayList<>(bits);
        for (int i = 0; i < 4 && type.texel() == Type.F32; i++) {
            texel.set(i, b.fromBits(bits.get(i)));
        }
        return texel;
    }

    /**
     * Calls the routine with the arguments in the order of their ports. The map is not an {@code EnumMap}, which would
     * load reflection at start-up.
     */
    private List<Value> call(Kind kind, Type result, int component, boolean isVolatile, Map<Argument, Value> given) {
        boolean watched = watchedLane != null && kind != Kind.QUERY_LOD;
        put(given, Argument.WATCHED, watched ? watchedLane : null);
        long present = Argument.VIEW.bit();
        List<Value> arguments = new ArrayList<>(List.of(visible(view)));
        long uniform = arguments.getFirst().varying ? 0 : present;
        for (Map.Entry<Argument, Value> entry : given.entrySet()) {
            Argument argument = entry.getKey();
            arguments.add(visible(entry.getValue()));
            present |= argument.bit();
            uniform |= argument.mayBeUniform() && !arguments.getLast().varying ? argument.bit() : 0;
        }
        List<Value> results = new ImageOperation(kind, type.shape(), result, component, present, uniform)
                .call(b, isVolatile || watched || given.containsKey(Argument.TRACED), arguments);
        if (!watched || kind == Kind.WRITE) {
            return results;
        }
        taint = b.umax(taint(), results.getLast());
        return results.subList(0, results.size() - 1);
    }

    /**
     * Returns a value as code at this point sees it, since one that has left a loop may vary. The conversion itself
     * changes nothing.
     */
    private Value visible(Value value) {
        return b.convert(value.type, value);
    }
}
