package org.bromo.rasterizer.geometry;

import static org.lwjgl.vulkan.VK10.VK_QUERY_PIPELINE_STATISTIC_VERTEX_SHADER_INVOCATIONS_BIT;

import java.util.List;
import org.bromo.pipeline.analysis.ShaderProperty;
import org.bromo.pipeline.runtime.RegisterFile;
import org.bromo.pipeline.shader.BindingUsage;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.spirv.Stage;
import org.bromo.rasterizer.state.Statistics;
import org.bromo.rasterizer.state.Streams;
import org.bromo.rasterizer.workers.Arena;
import org.bromo.rasterizer.workers.PerWorker;
import org.jspecify.annotations.Nullable;

/**
 * One worker's front end. It takes a chunk's pieces in <em>gangs</em>: neighbours that look alike to their vertex
 * and geometry shaders, and so can share their batches.
 */
public final class FrontEnd {
    private static final PerWorker<FrontEnd> ALL = new PerWorker<>() {
        @Override
        protected FrontEnd create(RegisterFile registers) {
            return new FrontEnd(registers);
        }
    };

    /** From so many draws in a chunk on, a second form of their shader is worth compiling. */
    private static final int MANY_DRAWS = 64;

    private final PrimitiveList lists = new PrimitiveList();
    private final ShadedVertices vertices = new ShadedVertices();
    private final Binner binner = new Binner();
    private final ClipAndCull primitives;
    private final VertexStage stage;
    private final RegisterFile registers;
    private @Nullable GeometryStage geometry;

    /** The first of the pieces that the fragment stage cannot tell from the one at hand. */
    private int contextPiece;

    private FrontEnd(RegisterFile registers) {
        this.registers = registers;
        primitives = new ClipAndCull(registers, lists, vertices, binner);
        stage = new VertexStage(registers, lists, vertices);
    }

    /**
     * @param constants what the pieces' vertex and geometry shaders read of their resources
     */
    public static void run(RegisterFile registers, Chunk chunk, Arena constants, int columns, int tiles) {
        FrontEnd frontEnd = ALL.get(registers);
        frontEnd.binner.begin(chunk, columns, tiles);
        frontEnd.run(chunk, constants);
    }

    private void run(Chunk chunk, Arena constants) {
        List<DrawSlice> pieces = chunk.pieces;
        contextPiece = 0;
        for (int first = 0, end; first < pieces.size(); first = end) {
            end = gangEnd(pieces, first, pieces.size(), constants.address(), true);
            boolean many = pieces.get(first)
                            .plan()
                            .state
                            .shaders()
                            .require(Stage.VERTEX)
                            .hasFormForManyDraws()
                    && end - first < MANY_DRAWS
                    && first + MANY_DRAWS <= pieces.size()
                    && gangEnd(pieces, first, first + MANY_DRAWS, constants.address(), false) == first + MANY_DRAWS;
            if (many) {
                end = gangEnd(pieces, first, pieces.size(), constants.address(), false);
            }
            list(pieces, first, end);
            shade(chunk, pieces.get(first), many, constants);
        }
    }

    private void shade(Chunk chunk, DrawSlice leader, boolean many, Arena constants) {
        Shader shader = leader.plan().state.shaders().get(Stage.GEOMETRY);
        if (shader != null) {
            if (geometry == null) {
                geometry = new GeometryStage(registers, lists, new StripAssembly(lists, vertices, primitives));
            }
            geometry.inputs.reset();
            stage.run(leader, many, constants, geometry.inputs);
            geometry.run(chunk, leader, shader, geometryConstants(leader, constants.address()));
            return;
        }
        stage.run(leader, many, constants, chunk.records);
        Streams streams = leader.streams();
        if (streams != null) {
            chunk.captures().add(streams, leader.plan(), 0, lists, vertices);
        }
        if (leader.plan().rasterizes) {
            primitives.add(chunk, leader);
        }
    }

    private static long geometryConstants(DrawSlice slice, long constants) {
        return constants
                + slice.constants()
                + slice.plan()
                        .state
                        .shaders()
                        .require(Stage.VERTEX)
                        .bindingUsage()
                        .packedBytes();
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean shareGeometryBatches(DrawSlice a, DrawSlice b, long constants) {
        Shader shader = a.plan().state.shaders().get(Stage.GEOMETRY);
        return shader == null
                || (a.statistics() == b.statistics()
                        && !shader.properties().has(ShaderProperty.USES_SUBGROUPS)
                        && shader.bindingUsage()
                                .agreePacked(geometryConstants(a, constants), geometryConstants(b, constants), true));
    }

    @SuppressWarnings("ReferenceEquality")
    private static int gangEnd(
            List<DrawSlice> pieces, int first, int limit, long constants, boolean samePushConstants) {
        DrawSlice leader = pieces.get(first);
        BindingUsage footprint =
                leader.plan().state.shaders().require(Stage.VERTEX).bindingUsage();
        int end = first + 1;
        for (; end < limit; end++) {
            DrawSlice slice = pieces.get(end);
            if (slice.plan() != leader.plan()
                    || slice.view() != leader.view()
                    || slice.streams() != leader.streams()
                    || !shareGeometryBatches(leader, slice, constants)
                    || leader.plan().state.rasterization().lines().stipple() != null
                    || !leader.plan().linkage.sharesBatches(leader.draw(), slice.draw())
                    || !footprint.agreePacked(
                            constants + leader.constants(), constants + slice.constants(), samePushConstants)) {
                break;
            }
        }
        return end;
    }

    private void list(List<DrawSlice> pieces, int first, int end) {
        lists.clear();
        for (int index = first; index < end; index++) {
            DrawSlice slice = pieces.get(index);
            DrawSlice alike = pieces.get(contextPiece);
            if (slice.number() != alike.number() || slice.view() != alike.view()) {
                contextPiece = index;
            }
            int added = lists.add(slice, Chunk.context(contextPiece, 0, slice.view()));
            Statistics statistics = slice.statistics();
            if (statistics != null) {
                statistics.add(VK_QUERY_PIPELINE_STATISTIC_VERTEX_SHADER_INVOCATIONS_BIT, added);
            }
        }
    }
}
