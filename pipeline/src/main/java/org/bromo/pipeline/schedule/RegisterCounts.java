package org.bromo.pipeline.schedule;

/**
 * How many registers of each kind a routine needs beside its ports.
 *
 * @param depth of nested sets of live lanes, the whole batch included
 */
public record RegisterCounts(int ints, int floats, int longs, int doubles, int uniforms, int depth) {}
