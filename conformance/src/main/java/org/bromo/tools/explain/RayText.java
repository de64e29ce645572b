package org.bromo.tools.explain;

import static org.bromo.tools.explain.InvocationText.numbers;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.bromo.pipeline.trace.RayEvent;

/** Puts the steps of a ray into words. */
final class RayText {
    /** The names of SPIR-V's "Ray Flags", from the lowest bit up. */
    private static final List<String> FLAGS = List.of(
            "Opaque",
            "NoOpaque",
            "TerminateOnFirstHit",
            "SkipClosestHitShader",
            "CullBackFacingTriangles",
            "CullFrontFacingTriangles",
            "CullOpaque",
            "CullNoOpaque",
            "SkipTriangles",
            "SkipAABBs");

    private RayText() {}

    static String of(RayEvent event) {
        return switch (event) {
            case RayEvent.Start ray ->
                "ray from " + numbers(ray.origin()) + " along " + numbers(ray.direction()) + ", t from " + ray.tMin()
                        + " to " + ray.tMax() + ", mask 0x" + Integer.toHexString(ray.cullMask()) + flags(ray.flags());
            case RayEvent.Hit hit -> hit(hit);
            case RayEvent.NoHit miss -> "no hit" + (miss.record() == null ? "" : "; miss record " + miss.record());
            case RayEvent.Fault fault -> "fault: " + fault.message();
        };
    }

    private static String flags(int flags) {
        return flags == 0
                ? ""
                : IntStream.range(0, Integer.SIZE)
                        .filter(bit -> (flags >>> bit & 1) != 0)
                        .mapToObj(bit -> bit < FLAGS.size() ? FLAGS.get(bit) : "0x" + Integer.toHexString(1 << bit))
                        .collect(Collectors.joining(" | ", ", ", ""));
    }

    private static String hit(RayEvent.Hit hit) {
        return ExplanationText.words(hit.state()) + " hit" + (hit.t() == null ? "" : " at t = " + hit.t()) + ": "
                + (hit.isBox() ? "box " : "triangle ") + hit.primitive() + " of geometry " + hit.geometry()
                + " of instance " + hit.instance() + " (custom index " + hit.customIndex() + ")"
                + (hit.isBox()
                        ? ""
                        : (Boolean.TRUE.equals(hit.frontFacing()) ? ", front" : ", back") + " face, barycentrics "
                                + numbers(hit.barycentrics()))
                + (hit.record() == null ? "" : "; hit record " + hit.record());
    }
}
