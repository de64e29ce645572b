package org.bromo.tools.bench.scenes;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.bromo.tools.cli.Failure;

/** A small frame that leans on one feature. Its name is a path, such as {@code sweep/format/bc7}. */
public final class SweepCase {
    /** The first part of every name, which alone selects all cases. */
    public static final String SWEEP = "sweep";

    private final String name;
    private final Consumer<SweepPlan> planner;

    SweepCase(String name, Consumer<SweepPlan> planner) {
        this.name = SWEEP + "/" + name;
        this.planner = planner;
    }

    public static boolean isInSweep(String path) {
        return isWithin(path, SWEEP);
    }

    /** Returns the case of this name, or all cases of this group. */
    public static List<SweepCase> named(String path) {
        List<SweepCase> cases = SweepTable.CASES.stream()
                .filter(each -> isWithin(each.name, path))
                .toList();
        if (cases.isEmpty()) {
            List<String> neighbours = SweepTable.CASES.stream()
                    .filter(each -> isWithin(path, each.group()))
                    .map(SweepCase::name)
                    .toList();
            throw Failure.badInput("the sweep has no case '" + path + "'; use any of "
                    + (neighbours.isEmpty() ? groups() : String.join(", ", neighbours)));
        }
        return cases;
    }

    private static String groups() {
        return SweepTable.CASES.stream().map(SweepCase::group).distinct().collect(Collectors.joining(", "));
    }

    private static boolean isWithin(String path, String group) {
        return Path.of(path.toLowerCase(Locale.ROOT)).startsWith(group.toLowerCase(Locale.ROOT));
    }

    private String group() {
        return name.substring(0, name.lastIndexOf('/'));
    }

    public String name() {
        return name;
    }

    public ScenePlan plan() {
        ScenePlan plan = new ScenePlan();
        planner.accept(new SweepPlan(plan));
        return plan;
    }

    @Override
    public String toString() {
        return name;
    }
}
