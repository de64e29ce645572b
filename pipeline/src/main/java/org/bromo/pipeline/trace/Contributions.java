package org.bromo.pipeline.trace;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.bromo.pipeline.trace.InvocationTrace.Lead;
import org.bromo.pipeline.trace.InvocationTrace.Lookup;
import org.bromo.pipeline.trace.InvocationTrace.Made;
import org.bromo.pipeline.trace.InvocationTrace.Note;
import org.bromo.pipeline.trace.InvocationTrace.Place;
import org.bromo.pipeline.trace.InvocationTrace.Source;
import org.bromo.pipeline.trace.InvocationTrace.Tap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the read that each number of one invocation mostly comes from. A sum goes back to its largest term, and a product
 * to the factor that another pass is most likely to have made. A NaN counts as larger than anything.
 *
 * <p>Numbers are known by their values. A move keeps its value, so variables, calls and composites need no probes, at the
 * price that two equal numbers pass for the later one.
 */
public final class Contributions {
    /** How likely a read is to lead to another pass, from least to most. */
    private enum Promise {
        NONE,
        CONSTANT,
        INPUT,
        RESOURCE
    }

    /** What a number goes back to. */
    record Origin(@Nullable Source source, Promise promise, List<Made> made) {}

    /**
     * One term of a sum.
     *
     * @param factors its factors, without those that are constants of the code
     */
    public record Term(double value, List<Double> factors) {}

    /** An endless loop may compute any number of values. */
    private static final int MAX_VALUES = 1 << 16;

    private static final int MAX_MADE = 4;

    private final Map<Double, Origin> origins = new LinkedHashMap<>();

    /** Orders numbers by their size, with NaN last. */
    public static double size(Object value) {
        return value instanceof Number number ? Math.abs(number.doubleValue()) : 0;
    }

    @Nullable
    Origin origin(Object value) {
        return value instanceof Number number ? origins.get(number.doubleValue()) : null;
    }

    void inherit(Object value, @Nullable Origin origin) {
        if (origin != null && value instanceof Number number) {
            origins.remove(number.doubleValue());
            origins.put(number.doubleValue(), origin);
            if (origins.size() > MAX_VALUES) {
                origins.remove(origins.keySet().iterator().next());
            }
        }
    }

    void read(Note note, boolean isConstant) {
        boolean interpolated = note.slot() >= 0 && note.storage().locations().isEmpty();
        Promise promise = isConstant ? Promise.CONSTANT : interpolated ? Promise.INPUT : Promise.RESOURCE;
        // The first of equal channels is the one that is named.
        for (int i = note.value().size() - 1; i >= 0; i--) {
            Object value = note.value().get(i);
            Origin known = origin(value);
            if (known == null || known.promise.compareTo(promise) <= 0) {
                inherit(value, new Origin(source(note, i), promise, List.of()));
            }
        }
    }

    private static Source source(Note note, int scalar) {
        Lookup lookup = note.lookup();
        List<Tap> taps = lookup == null ? List.of() : lookup.taps();
        return taps.stream()
                .filter(tap -> !tap.value().isEmpty())
                .max(Comparator.comparingDouble(tap -> tap.weight() * size(channel(tap, scalar))))
                .map(tap -> new Source(note.name(), channel(tap, scalar), -1, scalar, tap.location()))
                .orElse(new Source(
                        note.name(),
                        note.value().get(scalar),
                        note.slot(),
                        scalar,
                        note.storage().location(scalar)));
    }

    private static Object channel(Tap tap, int scalar) {
        return tap.value().get(Math.min(scalar, tap.value().size() - 1));
    }

    /** Notes one scalar result of arithmetic. */
    public void compute(Place place, double result, List<Term> terms) {
        Origin best = null;
        double largest = -1;
        double worstFactor = 0;
        for (Term term : terms) {
            Origin origin = leading(term.factors);
            if (origin != null && Double.compare(Math.abs(term.value), largest) > 0) {
                best = origin;
                largest = Math.abs(term.value);
            }
            for (double factor : term.factors) {
                worstFactor = Math.max(worstFactor, Math.abs(factor));
            }
        }
        if (Double.isNaN(result)
                ? !Double.isNaN(worstFactor)
                : Double.isInfinite(result) && Double.isFinite(worstFactor)) {
            List<Made> made = new ArrayList<>(best == null ? List.of() : best.made);
            if (made.size() < MAX_MADE) {
                made.add(new Made(place, result));
            }
            best = best == null ? new Origin(null, Promise.NONE, made) : new Origin(best.source, best.promise, made);
        }
        inherit(result, best);
    }

    private @Nullable Origin leading(List<Double> factors) {
        return factors.stream()
                .filter(origins::containsKey)
                .max(Comparator.<Double>comparingDouble(factor -> Double.isFinite(factor) ? 0 : Math.abs(factor))
                        .thenComparing(factor -> Objects.requireNonNull(origins.get(factor)).promise)
                        .thenComparingDouble(Math::abs))
                .map(origins::get)
                .orElse(null);
    }

    List<Lead> leads(List<Object> value) {
        List<Lead> leads = new ArrayList<>();
        for (int i = 0; i < value.size(); i++) {
            Origin origin = origin(value.get(i));
            if (origin != null) {
                leads.add(new Lead(i, origin.source, origin.made));
            }
        }
        return leads;
    }
}
