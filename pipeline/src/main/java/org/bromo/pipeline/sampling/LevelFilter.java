package org.bromo.pipeline.sampling;

import static org.lwjgl.vulkan.VK10.VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER;
import static org.lwjgl.vulkan.VK10.VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
import static org.lwjgl.vulkan.VK10.VK_SAMPLER_ADDRESS_MODE_REPEAT;

import org.bromo.pipeline.compressed.BlockDecoder;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.sampling.Axis.Pair;
import org.bromo.pipeline.sampling.Axis.Tap;
import org.bromo.pipeline.sampling.ImageType.Shape;
import org.bromo.pipeline.sampling.TexelReader.Loaded;

/**
 * Finds and filters the texels around a point of one level. In a set of them, bit {@code n} of a texel's index says
 * whether it is the second along axis {@code n}.
 *
 * @param layer the first layer of the array element
 * @param face the face of a cube, and otherwise zero
 */
record LevelFilter(
        Builder b,
        ImageOperation operation,
        View view,
        ViewState state,
        SamplerState sampler,
        TexelReader reader,
        Value layer,
        Value face) {

    Value[] sample(Value[] at, Value level, boolean linear) {
        if (!linear) {
            Tap[] taps = new Tap[at.length];
            for (int i = 0; i < at.length; i++) {
                taps[i] = axis(level, i, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE).nearest(at[i]);
            }
            Loaded texel = load(level, taps);
            if (operation.has(Argument.TRACED)) {
                new TapTrace(b, operation, state.format()).nearest(level, b.add(layer, face), taps, texel);
            }
            return reader.read(texel);
        }
        if (crossesFaces()) {
            return sampleSeamless(at, level);
        }
        boolean bytes = at.length > 1 && reader.filtersBytes();
        // A texel of weight 0 must not count towards a residency code or a finding.
        boolean exact = view.isExact();
        boolean inRows = !exact && !state.format().isCompressed();
        boolean neighbours = inRows && reader.ignoresUnweighted();
        // Floats are quicker to gather in pairs even though the second must then be replaced where it has no weight.
        boolean replaces = inRows && !neighbours && gathersPairs(level);
        Pair[] pairs = new Pair[at.length];
        for (int i = 0; i < at.length; i++) {
            Axis axis = axis(level, i, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER);
            boolean paired = neighbours || (replaces && i == 0);
            pairs[i] = paired && i == 0 && axis.clampsPlainly()
                    ? axis.adjacent(at[i])
                    : axis.linear(at[i], (bytes && !exact) || paired);
        }
        Loaded[] loaded = (neighbours || replaces) && sampler.addressMode(0) == VK_SAMPLER_ADDRESS_MODE_REPEAT
                ? loadRepeating(level, pairs)
                : load(level, pairs);
        if (replaces) {
            replaceUnweighted(loaded, pairs[0].weight());
        }
        trace(level, pairs, loaded);
        if (!bytes) {
            return reduce(read(loaded), pairs, 0);
        }
        Value[][] texels = new Value[loaded.length / 4][];
        for (int i = 0; i < texels.length; i++) {
            texels[i] = reader.bilinearBytes(loaded, 4 * i, pairs[0].weight(), pairs[1].weight());
        }
        return reduce(texels, pairs, 2);
    }

    /** Filters texels along each axis from one on. */
    private Value[] reduce(Value[][] texels, Pair[] pairs, int firstAxis) {
        for (int axis = firstAxis; axis < pairs.length; axis++) {
            for (int i = 0; i < 1 << (pairs.length - 1 - axis); i++) {
                texels[i] = reader.combine(texels[2 * i], texels[2 * i + 1], pairs[axis].weight());
            }
        }
        return texels[0];
    }

    /** Filters a seamless cube. Few lanes are at an edge of their face, so a branch handles those. */
    private Value[] sampleSeamless(Value[] at, Value level) {
        Pair[] pairs = new Pair[2];
        for (int i = 0; i < pairs.length; i++) {
            pairs[i] = axis(level, i, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER).linear(at[i], false);
        }
        b.beginIf(b.or(reachesOut(pairs[0]), reachesOut(pairs[1])));
        Loaded[] around = loadOverEdges(level, pairs);
        trace(level, pairs, around);
        Variable[] texel = Vectors.variables(b, reduce(withCorners(read(around), pairs), pairs, 0));
        b.beginElse();
        boolean inRows = !view.isExact() && !state.format().isCompressed() && hasSmallTexels();
        Loaded[] inside = new Loaded[4];
        for (int i = 0; i < inside.length; i++) {
            Tap[] taps = taps(pairs, i);
            Value x = inRows ? b.add(pairs[0].low().index(), i & 1) : taps[0].index();
            inside[i] = load(level, new Value[] {x, taps[1].index(), b.add(layer, face)}, b.bool(false));
        }
        if (inRows && !reader.ignoresUnweighted()) {
            replaceUnweighted(inside, pairs[0].weight());
        }
        trace(level, pairs, inside);
        Vectors.set(b, texel, reduce(read(inside), pairs, 0));
        b.endIf();
        return Vectors.get(b, texel);
    }

    /** Whether two texels are the two or the four words that one gather can load. */
    private boolean hasSmallTexels() {
        return state.format().bytes() == 4 || state.format().bytes() == 8;
    }

    /** Whether the address mode lets a row's two texels be loaded as neighbours in memory. */
    private boolean gathersPairs(Value level) {
        return hasSmallTexels()
                && !operation.has(Argument.TRACED)
                && (sampler.addressMode(0) == VK_SAMPLER_ADDRESS_MODE_REPEAT
                        || axis(level, 0, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER)
                                .clampsPlainly());
    }

    /** Puts the first texel of each row in the place of the second, where that has no weight. */
    private void replaceUnweighted(Loaded[] texels, Value weight) {
        for (int second = 1; second < texels.length; second += 2) {
            Value[] words = texels[second].words().clone();
            for (int i = 0; i < words.length; i++) {
                words[i] = b.select(b.eq(weight, b.i32(0)), texels[second - 1].words()[i], words[i]);
            }
            texels[second] = new Loaded(words, texels[second].outside());
        }
    }

    /** The four texels that a linear filter would read in the first level. */
    Value[][] gather(Value[] at) {
        Pair[] pairs = new Pair[2];
        for (int i = 0; i < pairs.length; i++) {
            pairs[i] =
                    axis(b.i32(0), i, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER).linear(at[i % at.length], true);
        }
        Loaded[] loaded = load(b.i32(0), pairs);
        trace(b.i32(0), pairs, loaded);
        return crossesFaces() ? withCorners(read(loaded), pairs) : read(loaded);
    }

    private void trace(Value level, Pair[] pairs, Loaded[] loaded) {
        if (operation.has(Argument.TRACED)) {
            new TapTrace(b, operation, state.format()).linear(level, b.add(layer, face), pairs, loaded);
        }
    }

    private boolean crossesFaces() {
        return operation.shape() == Shape.CUBE && sampler.isSeamless();
    }

    /** Returns one axis of a level. A seamless cube ignores the sampler's address modes. */
    private Axis axis(Value level, int axis, int cubeMode) {
        return new Axis(
                b,
                crossesFaces() ? cubeMode : sampler.addressMode(axis),
                view.shrunk(level, operation.shape() == Shape.CUBE ? 0 : axis),
                state.isPowerOfTwo() && axis < 2,
                !sampler.isUnnormalized(),
                operation.getOrZero(b, Argument.OFFSET_X.plus(axis)));
    }

    private Value[][] read(Loaded[] loaded) {
        Value[][] texels = new Value[loaded.length][];
        for (int i = 0; i < texels.length; i++) {
            texels[i] = reader.read(loaded[i]);
        }
        return texels;
    }

    private Loaded[] load(Value level, Pair[] pairs) {
        if (crossesFaces()) {
            return loadOverEdges(level, pairs);
        }
        Loaded[] loaded = new Loaded[1 << pairs.length];
        for (int i = 0; i < loaded.length; i++) {
            loaded[i] = load(level, taps(pairs, i));
        }
        return loaded;
    }

    /**
     * Loads the texels of a repeating image, and gathers neighbours in memory together. Few lanes wrap around between
     * two texels, so a branch handles those.
     */
    private Loaded[] loadRepeating(Value level, Pair[] pairs) {
        Pair across = pairs[0];
        Pair[] inLine = pairs.clone();
        Tap next = new Tap(b.add(across.low().index(), 1), across.high().outside());
        inLine[0] = new Pair(across.low(), next, across.weight());
        Loaded[] loaded = load(level, inLine);
        Variable[][] seconds = new Variable[loaded.length][];
        for (int i = 1; i < loaded.length; i += 2) {
            seconds[i] = Vectors.variables(b, loaded[i].words());
        }
        b.beginIf(b.ne(across.high().index(), next.index()));
        for (int i = 1; i < loaded.length; i += 2) {
            Vectors.set(b, seconds[i], load(level, taps(pairs, i)).words());
        }
        b.endIf();
        for (int i = 1; i < loaded.length; i += 2) {
            loaded[i] = new Loaded(Vectors.get(b, seconds[i]), loaded[i].outside());
        }
        return loaded;
    }

    private static Tap[] taps(Pair[] pairs, int texel) {
        Tap[] taps = new Tap[pairs.length];
        for (int axis = 0; axis < taps.length; axis++) {
            taps[axis] = pairs[axis].tap(texel >> axis & 1);
        }
        return taps;
    }

    private Loaded load(Value level, Tap[] taps) {
        Value outside = b.bool(false);
        for (Tap tap : taps) {
            outside = b.or(outside, tap.outside());
        }
        Value y = taps.length > 1 ? taps[1].index() : b.i32(0);
        Value z = taps.length > 2 ? taps[2].index() : b.add(layer, face);
        return load(level, new Value[] {taps[0].index(), y, z}, outside);
    }

    private Loaded load(Value level, Value[] at, Value outside) {
        return load(level, at, outside, outside);
    }

    /** An {@code unused} texel is loaded, but does not count as touched. */
    private Loaded load(Value level, Value[] at, Value outside, Value unused) {
        Format format = state.format();
        Value offset = b.add(view.start(level), b.mul(view.layerPitch(level), at[2]));
        offset = b.add(offset, b.mul(view.rowPitch(level), b.udiv(at[1], b.i32(format.blockHeight()))));
        offset = b.add(offset, b.mul(b.udiv(at[0], b.i32(format.blockWidth())), format.bytes()));
        view.touch(format, offset, unused);
        return new Loaded(BlockDecoder.load(b, format, view.texels(), offset, at[0], at[1]), outside);
    }

    /** Loads texels by Vulkan's "Cube Map Edge Handling". Few lanes are at an edge, so a branch handles those. */
    private Loaded[] loadOverEdges(Value level, Pair[] pairs) {
        Variable[][] places = new Variable[4][];
        for (int i = 0; i < places.length; i++) {
            Tap[] taps = taps(pairs, i);
            places[i] = Vectors.variables(b, new Value[] {taps[0].index(), taps[1].index(), face});
        }
        b.beginIf(b.or(reachesOut(pairs[0]), reachesOut(pairs[1])));
        for (int i = 0; i < places.length; i++) {
            Tap[] taps = taps(pairs, i);
            Value outside = b.or(taps[0].outside(), taps[1].outside());
            Value size = view.shrunk(level, 0);
            Vectors.set(b, places[i], Cube.overEdge(b, taps[0].index(), taps[1].index(), face, size, outside));
        }
        b.endIf();
        Loaded[] loaded = new Loaded[places.length];
        for (int i = 0; i < loaded.length; i++) {
            Value[] at = Vectors.get(b, places[i]);
            at[2] = b.add(layer, at[2]);
            Tap[] taps = taps(pairs, i);
            Value isCorner = view.isExact() ? b.and(taps[0].outside(), taps[1].outside()) : b.bool(false);
            loaded[i] = load(level, at, b.bool(false), isCorner);
        }
        return loaded;
    }

    /**
     * Fills in a cube's corner, where only three texels meet. Their mean stands in for the fourth, or for integers the
     * face's own texel does.
     */
    private Value[][] withCorners(Value[][] texels, Pair[] pairs) {
        Variable[][] variables = new Variable[texels.length][];
        for (int i = 0; i < texels.length; i++) {
            variables[i] = Vectors.variables(b, texels[i]);
        }
        b.beginIf(b.and(reachesOut(pairs[0]), reachesOut(pairs[1])));
        for (int i = 0; i < texels.length; i++) {
            Tap[] taps = taps(pairs, i);
            Value isCorner = b.and(taps[0].outside(), taps[1].outside());
            for (int channel = 0; channel < 4; channel++) {
                Value own = texels[i ^ 3][channel];
                Value mean = own;
                if (own.type.isFloat() && !own.isConstant()) {
                    Value excess = b.add(b.sub(texels[i ^ 1][channel], own), b.sub(texels[i ^ 2][channel], own));
                    mean = b.fma(excess, b.f32(1f / 3), own);
                }
                b.set(variables[i][channel], b.select(isCorner, mean, texels[i][channel]));
            }
        }
        b.endIf();
        Value[][] result = new Value[texels.length][];
        for (int i = 0; i < texels.length; i++) {
            result[i] = Vectors.get(b, variables[i]);
        }
        return result;
    }

    private Value reachesOut(Pair pair) {
        return b.or(pair.low().outside(), pair.high().outside());
    }
}
