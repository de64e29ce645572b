package org.bromo.tools.amber.runner;

import org.bromo.tools.amber.ScriptCommand;

/** The vertices of DRAW_RECT and DRAW_GRID. Their order and rounding are those of Amber's own runner. */
final class RectVertices {
    /** The corners, as x and y from 0 to 1, of a strip and of a cell's two triangles. */
    private static final int[] STRIP = {0, 1, 0, 0, 1, 1, 1, 0};

    private static final int[] CELL = {1, 1, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0};

    private RectVertices() {}

    /** Returns pairs of x and y in clip space. */
    static float[] vertices(ScriptCommand.DrawArea draw) {
        ScriptCommand.Area area = draw.area();
        float frameWidth = (float) draw.pipeline().width();
        float frameHeight = (float) draw.pipeline().height();
        int columns = Math.max(1, draw.columns());
        int rows = Math.max(1, draw.rows());
        float left = (float) area.x() / frameWidth * 2 - 1;
        float top = (float) area.y() / frameHeight * 2 - 1;
        float cellWidth = (float) area.width() / frameWidth * 2 / (float) columns;
        float cellHeight = (float) area.height() / frameHeight * 2 / (float) rows;
        int[] corners = draw.columns() == 0 ? STRIP : CELL;
        float[] vertices = new float[columns * rows * corners.length];
        for (int i = 0; i < vertices.length; i += 2) {
            int cell = i / corners.length;
            int column = cell % columns + corners[i % corners.length];
            int row = cell / columns + corners[i % corners.length + 1];
            vertices[i] = left + cellWidth * (float) column;
            vertices[i + 1] = top + cellHeight * (float) row;
        }
        return vertices;
    }
}
