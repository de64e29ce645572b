package org.bromo.tools.cts;

import static org.bromo.tools.cli.Failure.require;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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

    @Option(names = "--sample", paramLabel = "N", description = "Run N of the cases, drawn at random.")
    @Nullable
    Integer sample;

    @Option(names = "--seed", paramLabel = "S", description = "The seed of --sample; by default 0.")
    @Nullable
    Long seed;

    @Option(names = "--shard", paramLabel = "I/N", description = "Run part I of N, counted from 1.")
    String shard = "1/1";

    @Option(names = "--fraction", paramLabel = "N", description = "Run one case of every N.")
    int fraction = 1;

    @Option(names = "--fraction-start", paramLabel = "I", description = "Begin --fraction at case I, counted from 1.")
    int fractionStart = 1;

    private int shardIndex;
    private int shardCount;
    private List<Pattern> expressions = List.of();

    /** This comes before {@link #narrow}, and before the minutes that listing the cases may take. */
    void check() {
        require(sample == null || sample > 0, "--sample must be at least 1");
        require(seed == null || sample != null, "--seed needs --sample");
        require(fraction > 0 && fractionStart > 0, "--fraction and --fraction-start must be at least 1");
        Matcher part = SHARD.matcher(shard);
        String wrongShard = "--shard must be I/N with I from 1 to N, not " + shard;
        require(part.matches(), wrongShard);
        shardIndex = Integer.parseInt(part.group(1));
        shardCount = Integer.parseInt(part.group(2));
        require(shardIndex <= shardCount, wrongShard);
        expressions = included.stream().map(ListFiles::expression).toList();
    }

    List<String> narrow(List<String> listed) {
        List<String> cases = listed;
        if (!expressions.isEmpty()) {
            cases = cases.stream().filter(ListFiles.anyFound(expressions)).toList();
            require(!cases.isEmpty(), "no case matches --include-tests " + String.join(" ", included));
        }
        if (sample != null) {
            cases = Selection.sample(cases, sample, seed == null ? 0 : seed);
        }
        return Selection.shard(Selection.shard(cases, shardIndex, shardCount), fractionStart, fraction);
    }
}
