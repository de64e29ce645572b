package org.bromo.tools.bench;

import java.util.List;

/** The median and the range of the values that repeated runs gave for one figure. */
record Spread(double median, double least, double greatest) {
    /** The list must not be empty. The median of an even number of values is the mean of the middle two. */
    static Spread of(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        double median = (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
        return new Spread(median, sorted.getFirst(), sorted.getLast());
    }
}
