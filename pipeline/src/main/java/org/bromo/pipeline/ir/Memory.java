package org.bromo.pipeline.ir;

/**
 * A range of native memory. Every access is checked against it: a load outside gives zero, and a store is dropped.
 *
 * @param base an {@code I64} address
 * @param limit an unsigned {@code I32} size in bytes
 */
public record Memory(Space space, Value base, Value limit) {}
