package org.bromo.device.hazards;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bromo.pipeline.shadow.AccessSite;
import org.bromo.pipeline.shadow.Actor;
import org.bromo.pipeline.shadow.Footprint;
import org.bromo.pipeline.shadow.PageBits;

/**
 * The last write and the reads since then of each byte, as far as they can still matter. A page has a few
 * <em>layers</em>, each with the bytes of one access.
 */
final class History {
    /** A page forgets its oldest access beyond this many. */
    private static final int MOST_LAYERS = 32;

    private record Layer(Stretch.Access access, Footprint.Page page) {}

    /** The range of addresses in which two accesses are known to be ordered, or to have been reported. */
    private static final class Proof {
        long first;
        long end;
    }

    private record Pair(Actor earlier, Actor later) {}

    private final OrderLog log;
    private final Hazards.Witness witness;
    private final Map<Long, List<Layer>> pages = new HashMap<>();

    History(OrderLog log, Hazards.Witness witness) {
        this.log = log;
        this.witness = witness;
    }

    /** Drops the pages that lie wholly in a range. */
    void forget(long address, long bytes) {
        long first = (address + PageBits.BYTES - 1) & -PageBits.BYTES;
        for (long at = first; at + PageBits.BYTES <= address + bytes; at += PageBits.BYTES) {
            pages.remove(at >>> PageBits.SHIFT);
        }
    }

    /** Checks what a stretch has touched, and enters it. Two commands get at most one finding. */
    void add(Stretch stretch, List<Footprint> footprints) {
        Set<Pair> reported = new HashSet<>();
        for (Footprint footprint : footprints) {
            Stretch.Access access = new Stretch.Access(footprint.site, stretch);
            IdentityHashMap<Stretch.Access, Proof> proofs = new IdentityHashMap<>(4);
            for (Footprint.Page page : footprint.pages()) {
                Layer added = new Layer(access, page);
                List<Layer> layers = pages.computeIfAbsent(page.address >>> PageBits.SHIFT, _ -> new ArrayList<>(2));
                layers.removeIf(layer -> stretch.hasAwaited(layer.access.stretch()));
                for (Layer layer : layers) {
                    if (needsOrder(layer.access, access)) {
                        check(layer, added, proofs.computeIfAbsent(layer.access, _ -> new Proof()), reported);
                    }
                }
                layers.removeIf(
                        layer -> replaces(access, layer.access) && !PageBits.subtract(layer.page.bits, page.bits));
                if (layers.size() == MOST_LAYERS) {
                    layers.removeFirst();
                }
                layers.add(added);
            }
        }
    }

    /** Whatever orders a read also orders the earlier ones in the same stage of its queue. */
    private static boolean replaces(Stretch.Access later, Stretch.Access earlier) {
        return later.site().type().writes()
                || (!earlier.site().type().writes()
                        && earlier.site().stages() == later.site().stages()
                        && earlier.stretch().queue() == later.stretch().queue());
    }

    private static boolean needsOrder(Stretch.Access earlier, Stretch.Access later) {
        AccessSite one = earlier.site();
        AccessSite other = later.site();
        Stretch before = earlier.stretch();
        Stretch now = later.stretch();
        if ((!one.type().writes() && !other.type().writes()) || before.serial() == now.serial()) {
            return false;
        }
        // An attachment's footprint is only a rectangle, which would make a feedback loop's two halves meet.
        if (one.order() == AccessSite.Order.RASTERIZATION || other.order() == AccessSite.Order.RASTERIZATION) {
            return now.subpass() == 0 || before.subpass() != now.subpass();
        }
        // A queue's transitions happen in the order of their submission (Vulkan, "Image Layout Transitions").
        if (earlier.isTransition() && later.isTransition()) {
            return before.queue() != now.queue();
        }
        return one.order() == AccessSite.Order.NONE || one.order() != other.order();
    }

    private void check(Layer earlier, Layer later, Proof proof, Set<Pair> reported) {
        long start = later.page.address;
        int from = proof.first <= start ? Math.clamp(proof.end - start, 0, PageBits.BYTES) : 0;
        while ((from = PageBits.nextInBoth(earlier.page.bits, later.page.bits, from)) < PageBits.BYTES) {
            proof.first = start + from;
            proof.end = log.orderedUntil(earlier.access, later.access, proof.first);
            if (proof.end == 0) {
                proof.end = Long.MAX_VALUE;
                if (reported.add(new Pair(earlier.page.actor(from), later.page.actor(from)))) {
                    witness.hazard(party(earlier, from), party(later, from), proof.first);
                }
            }
            from = Math.clamp(proof.end - start, 0, PageBits.BYTES);
        }
    }

    private static Hazards.Party party(Layer layer, int at) {
        return new Hazards.Party(
                layer.access.site(),
                layer.page.actor(at),
                layer.access.stretch().queue());
    }
}
