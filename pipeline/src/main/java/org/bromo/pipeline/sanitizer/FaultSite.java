package org.bromo.pipeline.sanitizer;

/**
 * One mistake in a program, however often it happens.
 *
 * @param place a source line, or an instruction
 * @param identity a text that is equal for the same mistake, also in another pipeline or another call of its function
 */
public record FaultSite(Category category, String place, String identity) {}
