package org.bromo.conformance.amber;

import static org.lwjgl.vulkan.VK10.*;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.bromo.conformance.amber.Pipeline.Target;
import org.bromo.conformance.client.ImageShape;
import org.bromo.conformance.client.RenderTarget.Role;
import org.bromo.conformance.shader.Stage;
import org.bromo.conformance.status.Failure;

/** Settles the buffers' sizes, and then refuses whatever would be wrong on any device. */
final class ScriptChecks {
    private ScriptChecks() {}

    static void settleAndCheck(Script script) {
        for (Pipeline pipeline : script.pipelines()) {
            pipeline.targets().sort(Comparator.comparing(Target::role).thenComparingInt(Target::location));
            pipeline.targets().forEach(target -> script.at(target.line(), () -> settle(pipeline, target)));
        }
        for (Command command : script.statements()) {
            if (command instanceof Command.Copy copy) {
                script.at(copy.line(), () -> settle(copy));
            }
        }
        long bytes = script.buffers().stream().mapToLong(Buffer::size).sum();
        script.at(0, () -> Limits.check(bytes, Limits.TOTAL_BYTES, "bytes in all buffers"));
        script.buffers().forEach(buffer -> script.at(buffer.line(), () -> checkLevels(buffer)));
        for (Pipeline pipeline : script.pipelines()) {
            script.at(pipeline.line(), () -> check(pipeline));
            pipeline.bindings().values().forEach(bound -> script.at(bound.line(), () -> check(bound)));
            pipeline.vertexData().values().forEach(data -> script.at(data.line(), () -> requireSize(data.buffer())));
        }
        script.statements().forEach(command -> script.at(command.line(), () -> check(command)));
    }

    private static void require(boolean condition, String cause) {
        if (!condition) {
            throw Failure.badInput(cause);
        }
    }

    private static String name(Buffer buffer) {
        return "'" + buffer.name() + "'";
    }

    private static void requireSize(Buffer buffer) {
        require(buffer.elements() > 0, name(buffer) + " has no size");
    }

    private static void requireLevel(Buffer buffer, int level) {
        require(level < buffer.levels, name(buffer) + " has no mip level " + level);
    }

    private static void settle(Pipeline pipeline, Target target) {
        Buffer buffer = target.buffer();
        buffer.requireFormat();
        requireLevel(buffer, target.level());
        boolean depth = target.role() == Role.DEPTH_STENCIL;
        require(
                buffer.type().isDepthOrStencil() == depth,
                name(buffer) + " needs a " + (depth ? "depth or stencil" : "colour") + " format");
        require(buffer.dimensions == 2, "an attachment has two dimensions, and " + name(buffer) + " has not");
        Limits.check((long) Math.max(pipeline.width, pipeline.height) << target.level(), Limits.IMAGE_SIDE, "pixels");
        buffer.conform(
                pipeline.width << target.level(),
                pipeline.height << target.level(),
                1,
                "the framebuffer of '" + pipeline.name() + "'");
    }

    private static void settle(Command.Copy copy) {
        requireSize(copy.from());
        require(!copy.from().equals(copy.to()), "a buffer cannot be copied to itself");
        require(
                copy.from().type().size() == copy.to().type().size(),
                name(copy.from()) + " and " + name(copy.to()) + " have elements of different sizes");
        if (copy.to().elements() != copy.from().elements()) {
            ImageShape shape = copy.from().shape();
            copy.to().dimensions = shape.dimensions();
            copy.to().conform(shape.width(), shape.height(), shape.depth(), name(copy.from()));
        }
        copy.from().settled = true;
        copy.to().settled = true;
    }

    private static void checkLevels(Buffer buffer) {
        ImageShape shape = buffer.shape();
        int side = Math.max(shape.width(), Math.max(shape.height(), shape.depth()));
        int most = Integer.SIZE - Integer.numberOfLeadingZeros(side);
        require(
                buffer.elements() == 0 || buffer.levels <= most,
                name(buffer) + " has room for " + most + " mip levels");
    }

    private static void check(Pipeline pipeline) {
        Stage needed = pipeline.isGraphics() ? Stage.VERTEX : Stage.COMPUTE;
        require(
                pipeline.stages().containsKey(needed),
                "'" + pipeline.name() + "' needs a " + needed.name().toLowerCase(Locale.ROOT) + " shader");
        require(
                pipeline.stages().containsKey(Stage.TESSELLATION_CONTROL)
                        == pipeline.stages().containsKey(Stage.TESSELLATION_EVALUATION),
                "tessellation needs both of its shaders");
        pipeline.pushConstants().ifPresent(ScriptChecks::requireSize);
        pipeline.indices().ifPresent(ScriptChecks::checkIndices);
        if (pipeline.isGraphics()) {
            checkTargets(pipeline);
        }
    }

    private static void checkIndices(Buffer indices) {
        requireSize(indices);
        ElementType type = indices.type();
        require(
                type.fields().size() == 1 && !type.field(0).isFloat() && type.size() <= 4,
                "index data must be integers of 8, 16 or 32 bits, not " + type.name());
    }

    private static void checkTargets(Pipeline pipeline) {
        List<Target> colors = pipeline.targets(Role.COLOR);
        int samples = colors.getFirst().buffer().samples;
        Set<Buffer> seen = new HashSet<>();
        for (Target target : pipeline.targets()) {
            Buffer buffer = target.buffer();
            require(seen.add(buffer), name(buffer) + " is attached twice");
            int wanted = target.role() == Role.RESOLVE ? 1 : samples;
            require(
                    buffer.samples == wanted,
                    name(buffer) + " has " + buffer.samples + " samples, and needs " + wanted);
            if (target.role() == Role.RESOLVE) {
                require(
                        samples > 1
                                && target.location() < colors.size()
                                && colors.get(target.location()).buffer().type().format()
                                        == buffer.type().format(),
                        "no multisampled colour attachment of its format resolves to " + name(buffer));
            }
        }
    }

    private static void check(Pipeline.Bound bound) {
        for (Pipeline.Element element : bound.elements()) {
            Buffer buffer = element.buffer();
            if (buffer == null) {
                continue;
            }
            requireSize(buffer);
            requireLevel(buffer, element.level());
            if (bound.type() < VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER) {
                buffer.requireFormat();
            }
            long start = (long) element.dynamicOffset() + element.offset();
            require(
                    element.range() != 0 && start + Math.max(1, element.range()) <= buffer.size(),
                    "the bound range is empty or leaves the " + buffer.size() + " bytes of " + name(buffer));
        }
    }

    private static void check(Command command) {
        if (command instanceof Command.Expectation expectation) {
            requireSize(expectation.buffer());
        }
        switch (command) {
            case Command.DrawArray draw -> check(draw);
            case Command.ExpectValues expect -> check(expect);
            case Command.ExpectColor expect -> check(expect);
            case Command.ExpectBuffer expect -> check(expect);
            default -> {}
        }
    }

    private static void check(Command.DrawArray draw) {
        Pipeline pipeline = draw.pipeline();
        require(!draw.indexed() || pipeline.indices().isPresent(), "INDEXED needs INDEX_DATA in the pipeline");
        require(
                pipeline.stages().containsKey(Stage.TESSELLATION_CONTROL)
                        == (draw.topology() == VK_PRIMITIVE_TOPOLOGY_PATCH_LIST),
                "PATCH_LIST and tessellation shaders need each other");
        int available = draw.available();
        if (available == 0 && !draw.indexed()) {
            require(draw.count() > 0, "without vertex data, DRAW_ARRAY needs a COUNT");
            return;
        }
        require(
                draw.drawn() > 0 && (long) draw.first() + draw.drawn() <= available,
                "the draw reaches past the " + available + (draw.indexed() ? " indices" : " vertices"));
    }

    private static void check(Command.ExpectValues expect) {
        Buffer buffer = expect.buffer();
        int stride = buffer.type().size();
        require(
                expect.offset() % stride == 0,
                "IDX is a byte offset, and " + expect.offset() + " is no multiple of the element's " + stride
                        + " bytes");
        long elements =
                Math.ceilDiv(expect.values().size(), buffer.type().fields().size());
        require(
                expect.offset() + elements * stride <= buffer.size(),
                "the values reach past the " + buffer.size() + " bytes of " + name(buffer));
    }

    private static void check(Command.ExpectColor expect) {
        Buffer buffer = expect.buffer();
        buffer.requireFormat();
        require(buffer.type().channel('R').isPresent(), name(buffer) + " has no colour");
        ImageShape shape = buffer.shape();
        Command.Area area = expect.area();
        require(
                (long) area.x() + area.width() <= shape.width() && (long) area.y() + area.height() <= shape.height(),
                "the area leaves the " + shape.width() + "x" + shape.height() + " pixels of " + name(buffer));
    }

    private static void check(Command.ExpectBuffer expect) {
        ElementType type = expect.buffer().type();
        ElementType otherType = expect.other().type();
        require(
                type.fields().equals(otherType.fields())
                        && type.size() == otherType.size()
                        && expect.buffer().size() == expect.other().size(),
                name(expect.buffer()) + " and " + name(expect.other()) + " differ in type or size");
        require(
                expect.metric() != Command.Metric.EQ_HISTOGRAM_EMD_BUFFER
                        || type.fields().stream().allMatch(field -> field.bits() == Byte.SIZE),
                "a histogram needs 8-bit channels");
    }
}
