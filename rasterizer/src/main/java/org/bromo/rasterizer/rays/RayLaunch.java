package org.bromo.rasterizer.rays;

/** The parameters of one command that traces rays. The size has three unsigned numbers. */
@SuppressWarnings("ArrayRecordComponent")
public record RayLaunch(
        BindingTable generation, BindingTable miss, BindingTable hit, BindingTable callable, int[] size) {}
