package org.bromo.pipeline.ir;

/**
 * How a shader's lanes belong together, for a batch that must be split because some of them wait for others. Both kinds
 * of group are aligned ranges of lanes.
 *
 * @param inseparable the lanes that read one another and so must stay in lockstep: a subgroup, a quad or just one
 * @param workgroup the lanes that meet at a workgroup barrier; where there is none, at least those of a batch
 */
public record LaneGroups(int inseparable, int workgroup) {}
