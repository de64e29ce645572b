package org.bromo.pipeline.sanitizer;

import static org.lwjgl.util.spvc.Spv.*;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.bromo.pipeline.abi.Robustness;
import org.bromo.pipeline.analysis.ShaderProperty;
import org.bromo.pipeline.ir.Builder;
import org.bromo.pipeline.ir.Value;
import org.bromo.pipeline.lower.DataType;
import org.bromo.pipeline.lower.DataType.Kind;
import org.bromo.pipeline.lower.Lowering;
import org.bromo.pipeline.runtime.Probe;
import org.bromo.pipeline.sampling.ImageOperands;
import org.bromo.pipeline.sampling.Images;
import org.bromo.pipeline.sampling.SamplerRecord;
import org.bromo.pipeline.shadow.AccessProbe;
import org.bromo.pipeline.shadow.AccessRecorder;
import org.bromo.pipeline.shadow.AccessSite;
import org.bromo.pipeline.shadow.AccessType;
import org.bromo.pipeline.spirv.Instruction;
import org.jspecify.annotations.Nullable;

/** Checks image instructions. A descriptor may be loaded and never used, so it is checked where it is used. */
final class CheckedImages {
    /** How many components each {@code ImageFormat} keeps, as one digit. An unknown format keeps at least the first. */
    private static final String COMPONENTS = "144144223144221142211444122211444142221111";

    private record Source(
            @Nullable PointerOrigin view, @Nullable PointerOrigin sampler) {}

    private static final Source UNKNOWN = new Source(null, null);

    private final ShaderSanitizer s;
    private final Lowering l;
    private final Builder b;
    private final Map<Integer, Source> sources = new HashMap<>();

    /** The image of the instruction that is being lowered. */
    private @Nullable Images images;

    private @Nullable ImageOperands texel;
    private @Nullable Instruction instruction;
    private @Nullable AccessSite site;

    CheckedImages(ShaderSanitizer s) {
        this.s = s;
        l = s.l;
        b = l.b;
    }

    static boolean handles(int opcode) {
        return (opcode >= SpvOpSampledImage && opcode <= SpvOpImageQuerySamples) || opcode == SpvOpImageTexelPointer;
    }

    void before(Instruction at) {
        instruction = at;
    }

    /** Notes the image of the instruction that is being lowered, and has its routine show the texels that it touches. */
    void decoded(Images image) {
        images = image;
        texel = null;
        Instruction at = Objects.requireNonNull(instruction);
        if (at.opcode > SpvOpSampledImage && at.opcode <= SpvOpImageWrite) {
            AccessSite own = site(at);
            site = own;
            Probe.insertForBatch(
                    b, b.bool(true), List.of(), _ -> AccessRecorder.ofThread().setImageSite(own));
            image.watch(s.resources.lane());
        }
    }

    private AccessSite site(Instruction at) {
        String name = name(sources.getOrDefault(at.image(), UNKNOWN));
        boolean polled = l.analysis.properties().has(ShaderProperty.SPINS)
                && l.analysis.variables().isCoherentImage(at.image());
        if (at.opcode == SpvOpImageWrite) {
            return s.resources.site(at, "a store to", name, AccessType.SHADER_WRITE, polled);
        }
        if (at.opcode != SpvOpImageRead) {
            return s.resources.site(
                    at,
                    at.opcode == SpvOpImageFetch ? "a load from" : "a sample of",
                    name,
                    AccessType.SAMPLED_READ,
                    false);
        }
        boolean isAttachment = declaration(l.typeOf(at.image())).dimension() == SpvDimSubpassData;
        return s.resources.site(
                at,
                "a load from",
                name,
                isAttachment ? AccessType.INPUT_ATTACHMENT_READ : AccessType.SHADER_READ,
                polled);
    }

    /** Notes the one texel that the instruction names. */
    void addressed(ImageOperands operands) {
        texel = operands;
    }

    void loaded(Instruction load, PointerOrigin origin) {
        define(load.result, new Source(origin, origin));
    }

    void alias(int id, int original) {
        define(id, sources.getOrDefault(original, UNKNOWN));
    }

    private void define(int id, Source source) {
        boolean nonUniform = l.decorations.isNonUniform(id);
        sources.put(id, nonUniform ? new Source(nonUniform(source.view), nonUniform(source.sampler)) : source);
    }

    private static @Nullable PointerOrigin nonUniform(@Nullable PointerOrigin origin) {
        if (origin == null) {
            return null;
        }
        PointerOrigin copy = origin.copy();
        copy.nonUniform = true;
        return copy;
    }

    void after(Instruction at) {
        int id = at.image();
        Source source = sources.getOrDefault(id, UNKNOWN);
        switch (at.opcode) {
            case SpvOpSampledImage -> {
                define(at.result, new Source(source.view, sources.getOrDefault(at.sampler(), UNKNOWN).sampler));
                s.shadows.define(at, s.shadows.joined(at, false));
            }
            case SpvOpImage -> {
                define(at.result, source);
                s.shadows.define(at, s.shadows.joined(at, false));
            }
            case SpvOpImageTexelPointer -> {
                PointerOrigin image = s.pointers.of(id, at).copy();
                image.nonUniform |= l.decorations.isNonUniform(at.result);
                check(at, "an atomic operation on", new Source(image, null), l.pointer(id).type);
                PointerOrigin pointer =
                        new PointerOrigin(null, image.name, s.shadows.joined(at, false)[0]);
                pointer.texel = atomicTarget(l.pointer(at.result).type.scalar().bytes());
                s.pointers.define(at.result, pointer);
            }
            case SpvOpImageWrite -> write(at, source, l.typeOf(id));
            default -> read(at, source, l.typeOf(id));
        }
    }

    private AccessProbe.Target atomicTarget(int bytes) {
        Images image = Objects.requireNonNull(images);
        Images.Pointer place = image.pointer(Objects.requireNonNull(texel), bytes);
        return new AccessProbe.Target(place.memory(), place.offset(), bytes, 1, image.view(), null);
    }

    private Value firstTexel() {
        return Objects.requireNonNull(images).texels().base();
    }

    private void write(Instruction at, Source source, DataType type) {
        s.sink(
                at,
                "an address",
                s.taints.join(s.shadows.of(at.image(), at)),
                s.taints.join(s.shadows.of(at.coordinate(), at)));
        check(at, "a store to", source, type);
        int format = declaration(type).imageFormat();
        Value[] shadow = s.shadows.of(at.texel(), at);
        int kept = format >= 0 && format < COMPONENTS.length() ? COMPONENTS.charAt(format) - '0' : 1;
        s.sink(
                at,
                "a store to " + name(source),
                Arrays.copyOf(shadow, Math.min(kept, shadow.length)),
                l.scalars(at.texel()),
                firstTexel());
        s.notFinite.storedInImage(at, name(source), shadow, l.scalars(at.texel()));
    }

    private void read(Instruction at, Source source, DataType type) {
        boolean query = at.opcode >= SpvOpImageQueryFormat;
        s.sink(at, "an address", s.shadows.of(at.image(), at));
        Value valid = check(at, query ? "a query of" : texel != null ? "a load from" : "a sample of", source, type);
        Value[] shadow = s.shadows.joined(at, false);
        Value taint = shadow[0];
        if (texel != null) {
            s.sink(at, "an address", taint);
        } else if (source.sampler != null && (!query || at.opcode == SpvOpImageQueryLod)) {
            Value record = l.scalars(at.image())[1];
            s.pointers.checkDescriptor(
                    at,
                    "a sample with",
                    source.sampler,
                    b.select(valid, record, b.i64(1)),
                    b.and(valid, SamplerRecord.isCleared(b, record)));
        }
        Value[] result = Shadows.filled(
                shadow.length,
                s.taints.join(taint, Objects.requireNonNull(images).taint()));
        if (at.reportsResidency()) {
            result[0] = taint;
        }
        if (!query) {
            s.notFinite.loaded(at, result, name(source), site);
        }
        s.shadows.define(at, result);
    }

    private Instruction declaration(DataType type) {
        return (type.kind == Kind.SAMPLED_IMAGE ? l.type(type.declaration.imageType()) : type).declaration;
    }

    private static String name(Source source) {
        return source.view == null ? "an image" : source.view.name;
    }

    /** Checks the descriptor and the texel's position, and returns the lanes that have an image. */
    private Value check(Instruction at, String verb, Source source, DataType type) {
        Images image = Objects.requireNonNull(images);
        Value isStale = b.eq(image.levels(), b.i32(0));
        Value valid = source.view == null
                ? b.not(isStale)
                : s.pointers.checkDescriptor(at, verb, source.view, image.view(), isStale);
        Instruction declaration = declaration(type);
        boolean robust = s.robustness.has(
                declaration.dimension() != SpvDimBuffer
                        ? Robustness.Kind.IMAGES
                        : declaration.isStorageImage()
                                ? Robustness.Kind.STORAGE_BUFFERS
                                : Robustness.Kind.UNIFORM_BUFFERS);
        if (texel != null && !robust) {
            String subject = verb + " " + name(source);
            Value zero = b.i32(0);
            Value level = Objects.requireNonNullElse(texel.lod, zero);
            Value inside = within(at, subject, "level", List.of(level), List.of(image.levels()), valid);
            Value sample = Objects.requireNonNullElse(texel.sample, zero);
            inside = within(at, subject, "sample", List.of(sample), List.of(image.samples()), inside);
            within(at, subject, "texel", image.position(texel), image.extent(texel), inside);
        }
        return valid;
    }

    private Value within(Instruction at, String subject, String noun, List<Value> given, List<Value> ends, Value when) {
        Value outside = b.bool(false);
        for (int i = 0; i < given.size(); i++) {
            outside = b.or(outside, given.get(i).is(0) ? b.bool(false) : b.ule(ends.get(i), given.get(i)));
        }
        s.outOfBoundsOf(
                firstTexel(),
                at,
                subject,
                b.and(when, outside),
                subject + " names " + noun + " ",
                MessageTemplate.tuple(given.stream().map(MessageValue::signed).toList(), ", "),
                ", where the view has ",
                MessageTemplate.tuple(ends.stream().map(MessageValue::signed).toList(), " x "));
        return b.and(when, b.not(outside));
    }
}
