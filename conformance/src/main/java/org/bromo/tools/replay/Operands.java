package org.bromo.tools.replay;

import static org.lwjgl.vulkan.VK10.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.bromo.pipeline.format.Format;
import org.bromo.pipeline.format.Surface;
import org.bromo.tools.amber.ElementType;
import org.bromo.tools.amber.Field;
import org.bromo.tools.replay.Operand.Role;
import org.bromo.tools.replay.ShaderVariables.Variable;
import org.jspecify.annotations.Nullable;

/** Finds what an action reads and may write. */
public final class Operands {
    private final Catalogue catalogue;
    private final Resources resources;
    private final Addresses addresses;
    private final IdentityHashMap<Structure, ShaderVariables> modules = new IdentityHashMap<>();
    private final Map<String, ElementType> types = new HashMap<>();

    Operands(Catalogue catalogue, Resources resources, Addresses addresses) {
        this.catalogue = catalogue;
        this.resources = resources;
        this.addresses = addresses;
    }

    public boolean usesAddresses(Action action) {
        return action.kind() != Action.Kind.TRANSFER
                && new Bindings(action, catalogue)
                        .shaders().stream().anyMatch(each -> variables(each).usesAddresses());
    }

    public ShaderVariables variables(Bindings.Shader shader) {
        return modules.computeIfAbsent(shader.module(), _ -> new ShaderVariables(shader.words()));
    }

    /** Returns each part once. If it is both read and written, it counts as written. */
    public List<Operand> of(Action action) {
        List<Operand> all = new ArrayList<>();
        Pass pass = action.pass();
        if (pass != null) {
            pass.attachments().forEach(attachment -> addAttachment(action.phase(), attachment, all));
        }
        if (action.kind() != Action.Kind.TRANSFER) {
            addBound(action, new Bindings(action, catalogue), all);
        } else if (pass == null) {
            Structure call = action.call();
            addTransfer(call.name().endsWith("2") ? call.get(Target.subject(call)) : call, all);
        }
        Map<Part, Operand> distinct = new LinkedHashMap<>();
        all.stream()
                .filter(each -> each.width() > 0)
                .forEach(each -> distinct.merge(each.part(), each, (a, b) -> a.isWritten() || !b.isWritten() ? a : b));
        return List.copyOf(distinct.values());
    }

    private void addAttachment(Pass.Phase phase, Pass.Attachment attachment, List<Operand> all) {
        boolean isColour = attachment.aspect() == VK_IMAGE_ASPECT_COLOR_BIT;
        String use = isColour
                ? "location " + attachment.location()
                : attachment.aspect() == VK_IMAGE_ASPECT_DEPTH_BIT ? "depth" : "stencil";
        if (phase == Pass.Phase.RESOLVE && attachment.resolved() != 0) {
            all.addAll(view(Role.INPUT, use, attachment.view(), attachment.aspect()));
            all.addAll(view(Role.ATTACHMENT, use, attachment.resolved(), attachment.aspect()));
        } else if (phase == Pass.Phase.DRAW || (phase == Pass.Phase.CLEAR && attachment.isCleared())) {
            all.addAll(view(Role.ATTACHMENT, use, attachment.view(), attachment.aspect()));
        }
    }

    private void addBound(Action action, Bindings bindings, List<Operand> all) {
        for (Bindings.Shader shader : bindings.shaders()) {
            for (Variable variable : variables(shader).descriptors()) {
                bindings.descriptors(variable.set(), variable.binding())
                        .values()
                        .forEach(descriptor -> all.addAll(described(variable, descriptor)));
            }
        }
        if (usesAddresses(action)) {
            Role role =
                    bindings.shaders().stream().anyMatch(each -> variables(each).storesToAddresses())
                            ? Role.OUTPUT
                            : Role.INPUT;
            addresses
                    .reached(bindings.pushConstants(), all)
                    .forEach(buffer ->
                            all.add(bytes(role, Addresses.USE, "", resources.range(buffer, 0, -1), type("R32_UINT"))));
        }
        bindings.feedbackBuffers()
                .forEach((number, bound) -> all.add(bytes(
                        Role.OUTPUT,
                        "transform feedback " + number,
                        "",
                        resources.range(bound.buffer(), bound.offset(), bound.size()),
                        type("R32_SFLOAT"))));
        action.after().stream()
                .flatMapToLong(call -> Arrays.stream(call.handles("pCounterBuffers")))
                .forEach(own -> all.add(bytes(Role.INTERNAL, "", "", resources.range(own, 0, -1), type("R32_UINT"))));
    }

    /** Returns what a descriptor leads to, or nothing if that has been destroyed, as it may if it is not used. */
    public List<Operand> described(Variable variable, Descriptor descriptor) {
        if (!catalogue.has(descriptor.object())) {
            return List.of();
        }
        String use = "set " + variable.set() + ", binding " + variable.binding();
        Role role = descriptor.isStorage() && !variable.isReadOnly() ? Role.OUTPUT : Role.INPUT;
        Structure info = catalogue.info(descriptor.object());
        if (Descriptor.isTexelBuffer(descriptor.type())) {
            Part.Bytes range = resources.range(info.number("buffer"), info.number("offset"), info.number("range"));
            return List.of(bytes(role, use, "", range, type(format(info))));
        }
        if (!Descriptor.isBuffer(descriptor.type())) {
            return resources.exists(info.number("image"))
                    ? view(
                            role,
                            use,
                            descriptor.object(),
                            info.get("subresourceRange").integer("aspectMask"))
                    : List.of();
        }
        Part.Bytes bound = resources.range(descriptor.object(), descriptor.offset(), descriptor.range());
        List<Operand> members = new ArrayList<>();
        for (ShaderVariables.Run run : variable.runs()) {
            long room = Math.max(0, bound.size() - run.offset());
            long size = run.count() < 0
                    ? room
                    : Math.min(room, (long) run.count() * run.type().size());
            Part.Bytes part = new Part.Bytes(bound.resource(), bound.offset() + run.offset(), (int) size);
            members.add(bytes(run.isReadOnly() ? Role.INPUT : role, use, run.name(), part, run.type())
                    .at(run.offset()));
        }
        return members;
    }

    private void addTransfer(Structure call, List<Operand> all) {
        for (Structure range : call.list("pRanges")) {
            long image = call.number("image");
            int first = range.integer("baseMipLevel");
            long end = Math.min(
                    first + Integer.toUnsignedLong(range.integer("levelCount")),
                    resources.info(image).integer("mipLevels"));
            for (int level = first; level < end; level++) {
                all.addAll(image(Role.OUTPUT, "destination", image, range.with("mipLevel", level), null));
            }
        }
        List<Structure> regions = call.declares("pRegions") ? call.list("pRegions") : List.of(call);
        for (Structure region : regions) {
            addSide(Role.INPUT, "src", call, region, all);
            addSide(Role.OUTPUT, "dst", call, region, all);
        }
    }

    private void addSide(Role role, String side, Structure call, Structure region, List<Operand> all) {
        String use = role == Role.INPUT ? "source" : "destination";
        if (call.on(side + "Image")) {
            Structure layers =
                    region.get(region.declares("imageSubresource") ? "imageSubresource" : side + "Subresource");
            all.addAll(image(role, use, call.number(side + "Image"), layers, null));
        } else if (call.on(side + "Buffer") && region.declares("bufferOffset")) {
            Format format = format(resources.info(call.number("srcImage") | call.number("dstImage")))
                    .plane(region.get("imageSubresource").integer("aspectMask"));
            long size = copiedBytes(format, region);
            Part.Bytes range = resources.range(call.number(side + "Buffer"), region.number("bufferOffset"), size);
            all.add(bytes(role, use, "", range, type(format)));
        } else if (call.on(side + "Buffer")) {
            long size = region.number("size") | region.number("dataSize");
            Part.Bytes range = resources.range(call.number(side + "Buffer"), region.number(side + "Offset"), size);
            all.add(bytes(role, use, "", range, type(range.size() % Integer.BYTES == 0 ? "R32_UINT" : "R8_UINT")));
        }
    }

    private static long copiedBytes(Format format, Structure region) {
        Structure extent = region.get("imageExtent");
        int layers = region.get("imageSubresource").integer("layerCount");
        return layers < 0
                ? -1
                : Surface.inBuffer(
                                format,
                                0,
                                extent.integer("width"),
                                extent.integer("height"),
                                extent.integer("depth") * layers,
                                region.integer("bufferRowLength"),
                                region.integer("bufferImageHeight"))
                        .bytes();
    }

    /** The part is cut to whole elements. */
    private Operand bytes(Role role, String use, String member, Part.Bytes part, ElementType type) {
        int count = part.size() / type.size();
        String name = (member.isEmpty() ? "" : member + " in ") + catalogue.name(part.resource()) + " (" + use + ")";
        Part whole = new Part.Bytes(part.resource(), part.offset(), count * type.size());
        return new Operand(role, use, name, whole, 0, type, count, 1);
    }

    /** Returns the first level of a view. */
    private List<Operand> view(Role role, String use, long view, int aspects) {
        Structure info = catalogue.info(view);
        Structure range = info.get("subresourceRange");
        Structure layers = range.with("mipLevel", range.number("baseMipLevel")).with("aspectMask", aspects);
        return image(role, use, info.number("image"), layers, format(info));
    }

    private List<Operand> image(Role role, String use, long image, Structure layers, @Nullable Format viewed) {
        Structure info = resources.info(image);
        boolean isVolume = info.integer("imageType") == VK_IMAGE_TYPE_3D;
        int first = isVolume ? 0 : layers.integer("baseArrayLayer");
        int count = (int)
                Math.min(Integer.toUnsignedLong(layers.integer("layerCount")), info.integer("arrayLayers") - first);
        int level = layers.integer("mipLevel");
        List<Operand> aspects = new ArrayList<>();
        for (int rest = layers.integer("aspectMask") & format(info).aspects(); rest != 0; rest &= rest - 1) {
            Part.Texels part = new Part.Texels(image, Integer.lowestOneBit(rest), level, first, count);
            String name = catalogue.name(image)
                    + (level > 0 ? ", level " + level : "")
                    + (first > 0 ? ", layer " + first : "")
                    + " (" + use + ")";
            Format format = viewed != null && viewed.isColor() ? viewed : part.format(info);
            aspects.add(new Operand(role, use, name, part, 0, type(format), part.columns(info), part.rows(info)));
        }
        return aspects;
    }

    private static Format format(Structure info) {
        return Objects.requireNonNull(Format.of(info.integer("format")));
    }

    private ElementType type(String format) {
        return type(Format.valueOf(format));
    }

    /** A texel of three channels is not padded. A block or a texel that has no plain channels counts as its bytes. */
    public ElementType type(Format format) {
        return types.computeIfAbsent(
                format.name(),
                name -> ElementType.ofFormat(name)
                        .map(type ->
                                new ElementType(name, format.bytes(), type.fields(), type.channels(), type.format()))
                        .orElseGet(() -> {
                            List<Field> bytes = IntStream.range(0, format.bytes())
                                    .mapToObj(i -> new Field('R', Byte.SIZE * i, Byte.SIZE, Field.Kind.UINT))
                                    .toList();
                            return new ElementType(name, format.bytes(), bytes, bytes, VK_FORMAT_UNDEFINED);
                        }));
    }
}
