package org.bromo.tools.cts;

import static org.bromo.tools.cli.Failure.require;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bromo.tools.cli.Failure;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that narrow the listed cases, in the order in which they apply. */
final class SelectionOptions {
    private static final Pattern SHARD = Pattern.compile("([1-9]\\d{0,8})/([1-9]\\d{0,8})");

    @Option(
            names = {"-t", "--include-tests"},
            paramLabel = "REGEX",
            arity = "1..*",
            description = "Run only the cases in whose names one of these is found.")
    List<String> included = new ArrayList<>();

    @Option(
            names = "--exclude-tests",
            paramLabel = "REGEX",
            arity = "1..*",
            description = "Leave out the cases in whose names one of these is found.")
    List<String> excluded = new ArrayList<>();

    @Option(
            names = "--sample",
            paramLabel = "N|sqrt",
            description = "Run N of the cases, drawn at random. With sqrt, draw the square root of the size of each"
                    + " group, such as dEQP-VK.api.buffer, and at least 8 cases of each of its subgroups.")
    @Nullable
    String sample;

    @Option(names = "--seed", paramLabel = "S", description = "The seed of --sample; by default 0.")
    @Nullable
    Long seed;

    @Option(names = "--shard", paramLabel = "I/N", description = "Run part I of N, counted from 1.")
    String shard = "1/1";

    @Option(names = "--fraction", paramLabel = "N", description = "Run one case of every N.")
    int fraction = 1;

    @Option(names = "--fraction-start", paramLabel = "I", description = "Begin --fraction at case I, counted from 1.")
    int fractionStart = 1;

    private UnaryOperator<List<String>> sampler = UnaryOperator.identity();
    private int shardIndex;
    private int shardCount;
    private List<Pattern> inclusions = List.of();
    private List<Pattern> exclusions = List.of();

    /** Checks and parses the options. It must run before {@link #narrow}, and before the slow listing of the cases. */
    void check() {
        if (sample != null) {
            sampler = sampler(sample, seed == null ? 0 : seed);
        }
        require(seed == null || sample != null, "--seed needs --sample");
        require(fraction > 0 && fractionStart > 0, "--fraction and --fraction-start must be at least 1");
        Matcher part = SHARD.matcher(shard);
        String wrongShard = "--shard must be I/N with I from 1 to N, not " + shard;
        require(part.matches(), wrongShard);
        shardIndex = Integer.parseInt(part.group(1));
        shardCount = Integer.parseInt(part.group(2));
        require(shardIndex <= shardCount, wrongShard);
        inclusions = included.stream().map(ListFiles::expression).toList();
        exclusions = excluded.stream().map(ListFiles::expression).toList();
    }

    private static UnaryOperator<List<String>> sampler(String size, long seed) {
        if (size.equalsIgnoreCase("sqrt")) {
            return cases -> Selection.sampleSquareRoots(cases, seed);
        }
        try {
            int count = Integer.parseInt(size);
            require(count > 0, "--sample must be at least 1");
            return cases -> Selection.sample(cases, count, seed);
        } catch (NumberFormatException e) {
            throw Failure.badInput("--sample must be a number of cases or sqrt, not " + size);
        }
    }

    List<String> narrow(List<String> listed) {
        List<String> cases = listed;
        if (!inclusions.isEmpty()) {
            cases = cases.stream().filter(ListFiles.anyFound(inclusions)).toList();
            require(!cases.isEmpty(), "no case matches --include-tests " + String.join(" ", included));
        }
        if (!exclusions.isEmpty()) {
            cases = cases.stream()
                    .filter(ListFiles.anyFound(exclusions).negate())
                    .toList();
            require(!cases.isEmpty(), "no case is left by --exclude-tests " + String.join(" ", excluded));
        }
        cases = sampler.apply(cases);
        return Selection.shard(Selection.shard(cases, shardIndex, shardCount), fractionStart, fraction);
    }
}
