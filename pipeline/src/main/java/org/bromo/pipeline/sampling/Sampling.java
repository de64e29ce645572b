package org.bromo.pipeline.sampling;

import static org.bromo.pipeline.sampling.Axis.FRACTION_BITS;
import static org.bromo.pipeline.sampling.Axis.MAGIC;
import static org.bromo.pipeline.sampling.Axis.MAGIC_BITS;
import static org.bromo.pipeline.sampling.Axis.ONE;
import static org.lwjgl.vulkan.VK12.VK_SAMPLER_REDUCTION_MODE_WEIGHTED_AVERAGE;

import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Label;
import org.bromo.pipeline.ir.Memory;
import org.bromo.pipeline.ir.Type;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.ir.Variable;
import org.bromo.pipeline.sampling.ImageOperation.Kind;
import org.bromo.pipeline.sampling.ImageType.Shape;
import org.bromo.pipeline.sampling.LevelOfDetail.Footprint;
import org.jspecify.annotations.Nullable;

/** Builds the body of a routine that takes a sampler. It chooses the mip levels, and the filter for each. */
final class Sampling {
    private final Builder b;
    private final ImageOperation operation;
    private final View view;
    private final ViewState state;
    private final SamplerState sampler;
    private final Memory record;
    private final @Nullable Cube cube;
    private final Value[] coordinates;
    private final TexelReader reader;
    private final LevelFilter filter;
    private final boolean filters;

    Sampling(Builder b, ImageOperation operation, View view, ViewState state, SamplerState sampler) {
        this(b, operation, view, state, sampler, operation.vector(b, Argument.S, operation.shape().coordinates));
    }

    /** Samples at other coordinates than the instruction's. */
    Sampling(Builder b, ImageOperation operation, View view, ViewState state, SamplerState sampler, Value[] given) {
        this.b = b;
        this.operation = operation;
        this.view = view;
        this.state = state;
        this.sampler = sampler;
        record = View.record(b, operation.get(b, Argument.SAMPLER), SamplerRecord.BYTES);
        cube = operation.shape() == Shape.CUBE ? new Cube(b, given) : null;
        coordinates = cube == null ? given : cube.coordinates();
        reader = new TexelReader(b, operation, state.format(), sampler, record);
        Value face = cube == null ? b.i32(0) : cube.face();
        filter = new LevelFilter(b, operation, view, state, sampler, reader, firstLayer(b, operation, view), face);
        filters = !state.format().isInteger();
    }

    Value[] results() {
        if (operation.kind() == Kind.GATHER) {
            Value[][] texels = filter.gather(coordinates);
            int[] order = {2, 3, 1, 0};
            Value[] results = new Value[order.length];
            for (int i = 0; i < order.length; i++) {
                results[i] = state.component(b, texels[order[i]], operation.component());
                // A gather reads the first level, which the view's minimum hides.
                results[i] = state.hasMinLevel() ? b.constant(results[i].type, 0) : results[i];
            }
            return results;
        }
        LevelOfDetail detail = new LevelOfDetail(b, view, coordinates.length);
        Footprint footprint = footprint(detail);
        Value lod = lod(detail, footprint);
        if (operation.has(Argument.TRACED)) {
            new TapTrace(b, operation, state.format()).lod(lod);
        }
        if (operation.kind() == Kind.QUERY_LOD) {
            Value level = sampler.blendsLevels() ? clamped(lod) : b.shl(nearestLevel(lod), FRACTION_BITS);
            return new Value[] {TexelReader.fraction(b, level), TexelReader.fraction(b, lod)};
        }
        return state.swizzle(b, footprint == null ? probe(coordinates, lod) : probes(footprint, lod));
    }

    /** Returns the first layer of the nearest array element, with ties to even. */
    private static Value firstLayer(Builder b, ImageOperation operation, View view) {
        if (!operation.has(Argument.ELEMENT)) {
            return b.i32(0);
        }
        Value stride = b.i32(operation.shape() == Shape.CUBE ? Cube.FACES : 1);
        Value sum = b.add(b.max(operation.get(b, Argument.ELEMENT), b.f32(0)), MAGIC);
        Value last = b.add(b.udiv(view.size(b.i32(0), 2), stride), -1);
        return b.mul(b.min(b.add(b.rawBits(sum), -MAGIC_BITS), last), stride);
    }

    private @Nullable Footprint footprint(LevelOfDetail detail) {
        boolean averages = filters && sampler.reduction() == VK_SAMPLER_REDUCTION_MODE_WEIGHTED_AVERAGE;
        if (!sampler.isAnisotropic() || !averages || operation.shape() != Shape.PLANE || operation.has(Argument.LOD)) {
            return null;
        }
        return detail.anisotropic(derivative(0), derivative(1), b.load(Type.F32, record, SamplerRecord.ANISOTROPY));
    }

    /** Returns the derivative of the coordinates along the framebuffer's x or y. */
    private Value[] derivative(int direction) {
        int count = operation.shape().coordinates;
        Value[] change = operation.has(Argument.DS_DX)
                ? operation.vector(b, direction == 0 ? Argument.DS_DX : Argument.DS_DY, count)
                : LevelOfDetail.difference(b, operation.vector(b, Argument.S, count), direction + 1, direction + 1);
        return cube == null ? change : cube.derivative(change);
    }

    /**
     * Returns the level of detail of Vulkan's "LOD Operation" in 256ths, with its bias and before the sampler's clamps.
     */
    private Value lod(LevelOfDetail detail, @Nullable Footprint footprint) {
        boolean biased = sampler.isBiased() || operation.has(Argument.BIAS);
        Value lod;
        if (operation.has(Argument.LOD)) {
            lod = LevelOfDetail.fixed(b, operation.get(b, Argument.LOD));
        } else {
            Value scale;
            if (footprint != null) {
                scale = footprint.squaredScale();
            } else if (cube != null || operation.has(Argument.DS_DX) || operation.hasVaryingView()) {
                scale = detail.squaredScale(derivative(0), derivative(1));
            } else {
                scale = detail.squaredScale(coordinates);
            }
            lod = detail.fromSquaredScale(scale, biased || blendsLevels() || operation.kind() == Kind.QUERY_LOD);
        }
        if (biased) {
            Value bias = b.add(b.load(Type.F32, record, SamplerRecord.LOD_BIAS), operation.getOrZero(b, Argument.BIAS));
            Value limit = b.f32(SamplerRecord.MAX_LOD_BIAS);
            lod = b.add(lod, LevelOfDetail.fixed(b, b.clamp(bias, b.neg(limit), limit)));
        }
        return operation.has(Argument.MIN_LOD)
                ? b.max(lod, LevelOfDetail.fixed(b, operation.get(b, Argument.MIN_LOD)))
                : lod;
    }

    /** Clamps a level of detail to the sampler's limits and the view's levels. */
    private Value clamped(Value lod) {
        return b.clamp(lod, limit(SamplerRecord.MIN_LOD), limit(SamplerRecord.MAX_LOD));
    }

    private Value limit(int field) {
        Value last = b.shl(b.add(view.field(ViewRecord.LEVELS), -1), FRACTION_BITS);
        Value first = state.hasMinLevel() ? b.shl(view.field(ViewRecord.MIN_LEVEL), FRACTION_BITS) : b.i32(0);
        return b.clamp(LevelOfDetail.fixed(b, b.load(Type.F32, record, field)), first, last);
    }

    private boolean readsOneLevel() {
        return state.hasOneLevel() || (sampler.readsOneLevel() && !state.hasMinLevel());
    }

    private boolean blendsLevels() {
        return sampler.blendsLevels() && filters && !readsOneLevel();
    }

    private Value nearestLevel(Value lod) {
        Value low = rounded(limit(SamplerRecord.MIN_LOD));
        return readsOneLevel() ? b.i32(0) : b.clamp(rounded(lod), low, rounded(limit(SamplerRecord.MAX_LOD)));
    }

    /** Rounds to the nearest level. A tie rounds down, as Vulkan's "Image Level(s) Selection" prefers. */
    private Value rounded(Value lod) {
        return b.sar(b.add(lod, ONE / 2 - 1), FRACTION_BITS);
    }

    /** The mean of evenly spaced probes. */
    private Value[] probes(Footprint footprint, Value lod) {
        Value step = b.div(b.f32(1), footprint.probes());
        Variable place = b.variable(b.fma(step, b.f32(0.5f), b.f32(-0.5f)));
        Value zero = b.f32(0);
        Variable[] sums = Vectors.variables(b, new Value[] {zero, zero, zero, zero});
        Label done = b.beginBlock();
        b.beginLoop();
        Value[] at = new Value[coordinates.length];
        for (int i = 0; i < at.length; i++) {
            Value moved = b.fma(footprint.axis()[i], b.get(place), coordinates[i]);
            at[i] = b.select(b.eq(step, b.f32(1)), coordinates[i], moved);
        }
        Value[] texel = probe(at, lod);
        for (int i = 0; i < sums.length; i++) {
            b.set(sums[i], b.add(b.get(sums[i]), texel[i]));
        }
        b.set(place, b.add(b.get(place), step));
        b.exitIf(b.gt(b.get(place), b.f32(0.5f)), done);
        b.endLoop();
        b.endBlock(done);
        Value[] mean = Vectors.get(b, sums);
        for (int i = 0; i < mean.length; i++) {
            mean[i] = b.div(mean[i], footprint.probes());
        }
        return mean;
    }

    private Value[] probe(Value[] at, Value lod) {
        boolean linear = filters && sampler.minifiesLinearly();
        if (linear == (filters && sampler.magnifiesLinearly())) {
            return levels(at, lod, linear);
        }
        b.beginIf(b.gt(lod, b.i32(0)));
        Variable[] texel = Vectors.variables(b, levels(at, lod, linear));
        b.beginElse();
        Vectors.set(b, texel, filter.sample(at, state.hasMinLevel() ? nearestLevel(lod) : b.i32(0), !linear));
        b.endIf();
        return Vectors.get(b, texel);
    }

    private Value[] levels(Value[] at, Value lod, boolean linear) {
        if (!blendsLevels()) {
            return filter.sample(at, nearestLevel(lod), linear);
        }
        Value level = b.shr(clamped(lod), FRACTION_BITS);
        Value weight = b.and(clamped(lod), ONE - 1);
        Value[] first = filter.sample(at, level, linear);
        Variable[] texel = Vectors.variables(b, first);
        b.beginIf(b.ne(weight, b.i32(0)));
        Vectors.set(b, texel, reader.combine(first, filter.sample(at, b.add(level, 1), linear), weight));
        b.endIf();
        return Vectors.get(b, texel);
    }
}
