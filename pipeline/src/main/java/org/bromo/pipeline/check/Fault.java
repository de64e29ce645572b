package org.bromo.pipeline.check;

/**
 * One mistake in a program, however often it happens.
 *
 * @param place a source line, or an instruction
 * @param identity equal for the same mistake, also in another pipeline or another call of its function
 */
public record Fault(Category category, String place, String identity) {}
