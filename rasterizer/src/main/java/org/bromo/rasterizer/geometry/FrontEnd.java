package org.bromo.rasterizer.geometry;

import static org.lwjgl.vulkan.VK10.VK_QUERY_PIPELINE_STATISTIC_VERTEX_SHADER_INVOCATIONS_BIT;

import java.util.List;
import org.bromo.pipeline.run.Frame;
import org.bromo.pipeline.shader.Footprint;
import org.bromo.pipeline.shader.Shader;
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
        protected FrontEnd create(Frame frame) {
            return new FrontEnd(frame);
        }
    };

    /** From so many draws in a chunk on, a second form of their shader is worth compiling. */
    private static final int MANY_DRAWS = 64;

    private final Corners lists = new Corners();
    private final Vertices vertices = new Vertices();
    private final Binner binner = new Binner();
    private final Primitives primitives;
    private final VertexStage stage;
    private final Frame frame;
    private @Nullable GeometryStage geometry;

    /** The first of the pieces that the fragment stage cannot tell from the one at hand. */
    private int contextPiece;

    private FrontEnd(Frame frame) {
        this.frame = frame;
        primitives = new Primitives(frame, lists, vertices, binner);
        stage = new VertexStage(frame, lists, vertices);
    }

    /**
     * @param constants what the pieces' vertex and geometry shaders read of their resources
     */
    public static void run(Frame frame, Chunk chunk, Arena constants, int columns, int tiles) {
        FrontEnd frontEnd = ALL.get(frame);
        frontEnd.binner.begin(chunk, columns, tiles);
        frontEnd.run(chunk, constants);
    }

    private void run(Chunk chunk, Arena constants) {
        List<Piece> pieces = chunk.pieces;
        contextPiece = 0;
        for (int first = 0, end; first < pieces.size(); first = end) {
            end = gangEnd(pieces, first, pieces.size(), constants.address(), true);
            boolean many = pieces.get(first).plan().state.vertex().hasFormForManyDraws()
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

    private void shade(Chunk chunk, Piece leader, boolean many, Arena constants) {
        Shader shader = leader.plan().state.geometry();
        if (shader != null) {
            if (geometry == null) {
                geometry = new GeometryStage(frame, lists, new Strips(lists, vertices, primitives));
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

    private static long geometryConstants(Piece piece, long constants) {
        return constants
                + piece.constants()
                + piece.plan().state.vertex().footprint().packedBytes();
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean shareGeometryBatches(Piece a, Piece b, long constants) {
        Shader shader = a.plan().state.geometry();
        return shader == null
                || (a.statistics() == b.statistics()
                        && !shader.properties().usesSubgroups()
                        && shader.footprint()
                                .agreePacked(geometryConstants(a, constants), geometryConstants(b, constants), true));
    }

    @SuppressWarnings("ReferenceEquality")
    private static int gangEnd(List<Piece> pieces, int first, int limit, long constants, boolean samePushConstants) {
        Piece leader = pieces.get(first);
        Footprint footprint = leader.plan().state.vertex().footprint();
        int end = first + 1;
        for (; end < limit; end++) {
            Piece piece = pieces.get(end);
            if (piece.plan() != leader.plan()
                    || piece.view() != leader.view()
                    || piece.streams() != leader.streams()
                    || !shareGeometryBatches(leader, piece, constants)
                    || leader.plan().state.rasterization().stipple() != null
                    || !leader.plan().linkage.sharesBatches(leader.draw(), piece.draw())
                    || !footprint.agreePacked(
                            constants + leader.constants(), constants + piece.constants(), samePushConstants)) {
                break;
            }
        }
        return end;
    }

    private void list(List<Piece> pieces, int first, int end) {
        lists.clear();
        for (int index = first; index < end; index++) {
            Piece piece = pieces.get(index);
            Piece alike = pieces.get(contextPiece);
            if (piece.number() != alike.number() || piece.view() != alike.view()) {
                contextPiece = index;
            }
            int added = lists.add(piece, Chunk.context(contextPiece, 0, piece.view()));
            Statistics statistics = piece.statistics();
            if (statistics != null) {
                statistics.add(VK_QUERY_PIPELINE_STATISTIC_VERTEX_SHADER_INVOCATIONS_BIT, added);
            }
        }
    }
}
