package org.bromo.pipeline.schedule;

/**
 * The number of registers of each kind that a routine needs beside its ports.
 *
 * @param depth the number of nested sets of live lanes, including that of the whole batch
 */
public record RegisterCounts(int ints, int floats, int longs, int doubles, int uniforms, int depth) {}
