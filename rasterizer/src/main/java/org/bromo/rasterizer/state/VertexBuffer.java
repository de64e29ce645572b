package org.bromo.rasterizer.state;

/** A bound vertex buffer, whose size is zero if there is none. Attributes beyond its size read as zero. */
public record VertexBuffer(long address, long size, int stride) {}
