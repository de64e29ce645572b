package org.bromo.tools.amber;

import static org.lwjgl.vulkan.VK10.*;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.bromo.tools.amber.ScriptPipeline.Target;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.client.ImageShape;
import org.bromo.tools.client.OffscreenTarget.Role;
import org.bromo.tools.shaderc.SourceStage;

/** Settles the buffers' sizes, and then refuses whatever would be wrong on any device. */
final class ScriptChecks {
    private ScriptChecks() {}

    static void settleAndCheck(Script script) {
        for (ScriptPipeline pipeline : script.pipelines()) {
            pipeline.targets().sort(Comparator.comparing(Target::role).thenComparingInt(Target::location));
            pipeline.targets().forEach(target -> script.at(target.line(), () -> settle(pipeline, target)));
        }
        for (ScriptCommand command : script.statements()) {
            if (command instanceof ScriptCommand.Copy copy) {
                script.at(copy.line(), () -> settle(copy));
            }
        }
        long bytes = script.buffers().stream().mapToLong(ScriptBuffer::size).sum();
        script.at(0, () -> ScriptLimits.check(bytes, ScriptLimits.TOTAL_BYTES, "bytes in all buffers"));
        script.buffers().forEach(buffer -> script.at(buffer.line(), () -> checkLevels(buffer)));
        for (ScriptPipeline pipeline : script.pipelines()) {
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

    private static String name(ScriptBuffer buffer) {
        return "'" + buffer.name() + "'";
    }

    private static void requireSize(ScriptBuffer buffer) {
        require(buffer.elements() > 0, name(buffer) + " has no size");
    }

    private static void requireLevel(ScriptBuffer buffer, int level) {
        require(level < buffer.levels, name(buffer) + " has no mip level " + level);
    }

    private static void settle(ScriptPipeline pipeline, Target target) {
        ScriptBuffer buffer = target.buffer();
        buffer.requireFormat();
        requireLevel(buffer, target.level());
        boolean depth = target.role() == Role.DEPTH_STENCIL;
        require(
                buffer.type().isDepthOrStencil() == depth,
                name(buffer) + " needs a " + (depth ? "depth or stencil" : "colour") + " format");
        require(buffer.dimensions == 2, "an attachment has two dimensions, and " + name(buffer) + " has not");
        ScriptLimits.check(
                (long) Math.max(pipeline.width, pipeline.height) << target.level(), ScriptLimits.IMAGE_SIDE, "pixels");
        buffer.conform(
                pipeline.width << target.level(),
                pipeline.height << target.level(),
                1,
                "the framebuffer of '" + pipeline.name() + "'");
    }

    private static void settle(ScriptCommand.Copy copy) {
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

    private static void checkLevels(ScriptBuffer buffer) {
        ImageShape shape = buffer.shape();
        int side = Math.max(shape.width(), Math.max(shape.height(), shape.depth()));
        int most = Integer.SIZE - Integer.numberOfLeadingZeros(side);
        require(
                buffer.elements() == 0 || buffer.levels <= most,
                name(buffer) + " has room for " + most + " mip levels");
    }

    private static void check(ScriptPipeline pipeline) {
        SourceStage needed = pipeline.isGraphics() ? SourceStage.VERTEX : SourceStage.COMPUTE;
        require(
                pipeline.stages().containsKey(needed) || pipeline.rays().isPresent(),
                "'" + pipeline.name() + "' needs a " + needed.name().toLowerCase(Locale.ROOT) + " shader");
        require(
                pipeline.stages().containsKey(SourceStage.TESSELLATION_CONTROL)
                        == pipeline.stages().containsKey(SourceStage.TESSELLATION_EVALUATION),
                "tessellation needs both of its shaders");
        pipeline.pushConstants().ifPresent(ScriptChecks::requireSize);
        pipeline.indices().ifPresent(ScriptChecks::checkIndices);
        if (pipeline.isGraphics()) {
            checkTargets(pipeline);
        }
    }

    private static void checkIndices(ScriptBuffer indices) {
        requireSize(indices);
        ElementType type = indices.type();
        require(
                type.fields().size() == 1 && !type.field(0).isFloat() && type.size() <= 4,
                "index data must be integers of 8, 16 or 32 bits, not " + type.name());
    }

    private static void checkTargets(ScriptPipeline pipeline) {
        List<Target> colors = pipeline.targets(Role.COLOR);
        int samples = colors.getFirst().buffer().samples;
        Set<ScriptBuffer> seen = new HashSet<>();
        for (Target target : pipeline.targets()) {
            ScriptBuffer buffer = target.buffer();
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

    private static void check(ScriptPipeline.Bound bound) {
        for (ScriptPipeline.Element element : bound.elements()) {
            ScriptBuffer buffer = element.buffer();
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

    private static void check(ScriptCommand command) {
        if (command instanceof ScriptCommand.Expectation expectation) {
            requireSize(expectation.buffer());
        }
        switch (command) {
            case ScriptCommand.DrawArray draw -> check(draw);
            case ScriptCommand.ExpectValues expect -> check(expect);
            case ScriptCommand.ExpectColor expect -> check(expect);
            case ScriptCommand.ExpectBuffer expect -> check(expect);
            default -> {}
        }
    }

    private static void check(ScriptCommand.DrawArray draw) {
        ScriptPipeline pipeline = draw.pipeline();
        require(!draw.indexed() || pipeline.indices().isPresent(), "INDEXED needs INDEX_DATA in the pipeline");
        require(
                pipeline.stages().containsKey(SourceStage.TESSELLATION_CONTROL)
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

    private static void check(ScriptCommand.ExpectValues expect) {
        ScriptBuffer buffer = expect.buffer();
        ElementType type = expect.type();
        int stride = buffer.type().size();
        require(
                expect.offset() % stride == 0,
                "IDX is a byte offset, and " + expect.offset() + " is no multiple of the element's " + stride
                        + " bytes");
        long elements = Math.ceilDiv(expect.values().size(), type.fields().size());
        require(
                expect.offset() + (elements - 1) * type.size() + type.texelBytes() <= buffer.size(),
                "the values reach past the " + buffer.size() + " bytes of " + name(buffer));
    }

    private static void check(ScriptCommand.ExpectColor expect) {
        ScriptBuffer buffer = expect.buffer();
        buffer.requireFormat();
        require(buffer.type().channel('R').isPresent(), name(buffer) + " has no colour");
        ImageShape shape = buffer.shape();
        ScriptCommand.Area area = expect.area();
        require(
                (long) area.x() + area.width() <= shape.width() && (long) area.y() + area.height() <= shape.height(),
                "the area leaves the " + shape.width() + "x" + shape.height() + " pixels of " + name(buffer));
    }

    private static void check(ScriptCommand.ExpectBuffer expect) {
        ElementType type = expect.buffer().type();
        ElementType otherType = expect.other().type();
        require(
                type.fields().equals(otherType.fields())
                        && type.size() == otherType.size()
                        && expect.buffer().size() == expect.other().size(),
                name(expect.buffer()) + " and " + name(expect.other()) + " differ in type or size");
        require(
                expect.metric() != ScriptCommand.Metric.EQ_HISTOGRAM_EMD_BUFFER
                        || type.fields().stream().allMatch(field -> field.bits() == Byte.SIZE),
                "a histogram needs 8-bit channels");
    }
}
