package org.bromo.tools.cts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.client.Job;
import org.bromo.tools.client.Manifests;
import org.jspecify.annotations.Nullable;

/** The CTS's deqp-vk, set up for one driver. It runs in its own folder, where its data lies. */
final class Deqp {
    private static final Pattern RESERVED = Pattern.compile(
            "(-[nfq]|--quiet|--deqp-(case|caselist|caselist-file|caselist-resource|stdin-caselist|log-filename|runmode))(=.*)?");
    private static final Pattern PLAIN_WORD = Pattern.compile("[\\w./=:,+@-]+");

    private static final String DEVICE_CASE = "dEQP-VK.info.device";
    private static final Pattern DEVICE_NAME = Pattern.compile("deviceName: ([^<\\n]*)");

    private final Path binary;
    private final Path manifest;
    private final Map<String, String> variables;
    private final @Nullable Path shaderCache;
    private final List<String> arguments;
    private final Duration timeout;
    private final Path output;
    private final AtomicInteger processes = new AtomicInteger();
    private final BitSet cachesInUse = new BitSet();

    Deqp(Path binary, ProcessOptions options, List<String> arguments, Path output) throws IOException {
        if (!Files.isRegularFile(binary) || !Files.isExecutable(binary)) {
            throw Failure.badInput((Files.exists(binary) ? binary + " is not a program" : "no such file: " + binary)
                    + "; --deqp takes the CTS's deqp-vk, see docs/conformance.md");
        }
        for (String argument : arguments) {
            if (RESERVED.matcher(argument).matches()) {
                throw Failure.badInput("cannot pass " + argument
                        + " to deqp-vk: bromo cts chooses the cases and reads the output and the log itself");
            }
        }
        this.binary = binary.toRealPath();
        this.manifest = Path.of(Manifests.value(options.manifest()));
        this.variables = options.otherVariables();
        this.shaderCache =
                options.shaderCache == null ? null : Files.createDirectories(options.shaderCache.toAbsolutePath());
        this.arguments = arguments;
        this.timeout = options.timeout();
        this.output = output.toAbsolutePath();
    }

    /** A checksum of all that a resumed run must share with the interrupted one. */
    String identity(List<String> cases) {
        CRC32 sum = new CRC32();
        List<String> entries =
                variables.entrySet().stream().map(Object::toString).toList();
        Stream.of(List.of(binary.toString(), manifest.toString()), entries, arguments, cases)
                .flatMap(List::stream)
                .forEach(text -> sum.update((text + "\n").getBytes(UTF_8)));
        return Long.toHexString(sum.getValue());
    }

    /** Asks the binary for its cases. The patterns spare it from building the other groups. */
    List<String> list(List<String> patterns) throws IOException, InterruptedException {
        String stem = reserve(0);
        List<String> cases = new ArrayList<>();
        Transcript transcript = new Transcript(List.of(), stem + ".log", timeout, _ -> {});
        int code = monitor(
                stem,
                List.of("--deqp-runmode=stdout-caselist", "--deqp-case=" + String.join(",", patterns)),
                line -> {
                    if (line.startsWith("TEST: ")) {
                        cases.add(line.substring(6).strip());
                    } else {
                        transcript.accept(line);
                    }
                },
                // The whole suite takes minutes to list, so each case found extends the time.
                () -> transcript.deadline() + TimeUnit.MILLISECONDS.toNanos(cases.size()));
        if (code != 0) {
            transcript.exited(code);
            throw cannot("list its cases", transcript);
        }
        discard(stem, false);
        return cases;
    }

    /** Fails unless deqp-vk gets through a run of no case, which creates a device and no more. */
    void checkStart() throws IOException, InterruptedException {
        Transcript transcript = run(List.of("dEQP-VK.no_such_case"), 0, _ -> {}, _ -> false);
        if (!transcript.isDone()) {
            throw cannot("start on " + manifest, transcript);
        }
    }

    String deviceName() throws IOException, InterruptedException {
        Path log = QpaLog.file(output, DEVICE_CASE);
        Files.deleteIfExists(log);
        Transcript transcript = run(List.of(DEVICE_CASE), 0, _ -> {}, _ -> true);
        Matcher name = DEVICE_NAME.matcher(Files.exists(log) ? Files.readString(log) : "");
        if (!name.find()) {
            throw cannot("name its device on " + manifest, transcript);
        }
        return name.group(1);
    }

    private Failure cannot(String what, Transcript transcript) {
        return Failure.driver(binary + " cannot " + what + ": " + transcript.lastWords() + "; see "
                + output.resolve(transcript.log()));
    }

    /** Runs cases in one process, which may end before they do. The logs of the notable results are kept. */
    Transcript run(List<String> cases, int attempt, Consumer<Result> listener, Predicate<Result> notable)
            throws IOException, InterruptedException {
        String stem = reserve(attempt);
        Path list = Files.write(output.resolve(stem + ".caselist.txt"), cases);
        Transcript transcript = new Transcript(cases, stem + ".log", timeout, listener);
        try {
            transcript.exited(
                    monitor(stem, List.of("--deqp-caselist-file=" + list), transcript::accept, transcript::deadline));
        } finally {
            // This also happens if the run is interrupted, since a resumed run does not look at this process's files.
            Set<String> kept = transcript.results().values().stream()
                    .filter(notable)
                    .map(Result::name)
                    .collect(Collectors.toSet());
            QpaLog.extract(output.resolve(stem + ".qpa"), kept, output);
            boolean explainsMissing = transcript.results().isEmpty() && (attempt > 0 || !transcript.isDone());
            discard(stem, !kept.isEmpty() || explainsMissing);
        }
        return transcript;
    }

    /** The shell command that runs one case as this run did. */
    String repeatCommand(String name) {
        return shell(command("repeat", List.of("--deqp-case=" + name), null));
    }

    private int monitor(String stem, List<String> selection, Consumer<String> lines, LongSupplier deadline)
            throws IOException, InterruptedException {
        int job = takeCache();
        try {
            Path cache = shaderCache == null ? null : shaderCache.resolve("t" + job + ".shader_cache");
            List<String> command = command(stem, selection, cache);
            Path log = Files.writeString(output.resolve(stem + ".log"), "command: " + shell(command) + "\n");
            ProcessBuilder builder = new ProcessBuilder(command)
                    .directory(binary.resolveSibling("").toFile());
            Manifests.select(manifest, builder);
            builder.environment().putAll(variables);
            return ProcessMonitor.run(builder, log, lines, deadline);
        } finally {
            returnCache(job);
        }
    }

    /** Processes cannot share a shader cache's file, so each takes the first that no other is using. */
    private synchronized int takeCache() {
        int job = cachesInUse.nextClearBit(0);
        cachesInUse.set(job);
        return job;
    }

    private synchronized void returnCache(int job) {
        cachesInUse.clear(job);
    }

    private List<String> command(String stem, List<String> selection, @Nullable Path cache) {
        List<String> command = new ArrayList<>(List.of(binary.toString()));
        List<String> defaults = cache == null
                ? List.of("--deqp-shadercache=disable")
                : List.of("--deqp-shadercache-filename=" + cache, "--deqp-shadercache-truncate=disable");
        for (String option : defaults) {
            // deqp-vk refuses an option that comes twice.
            String name = option.substring(0, option.indexOf('='));
            if (arguments.stream().noneMatch(argument -> argument.matches(name + "(=.*)?"))) {
                command.add(option);
            }
        }
        command.addAll(arguments);
        command.add("--deqp-log-filename=" + output.resolve(stem + ".qpa"));
        command.addAll(selection);
        return command;
    }

    private String shell(List<String> command) {
        Map<String, String> shown = new TreeMap<>(System.getenv());
        shown.keySet().removeIf(name -> !name.matches("(BROMO|VK)_\\w+") || name.equals(Job.VARIABLE));
        // The shell that repeats the command may hold the same filters.
        List<String> filters =
                Manifests.FILTERS.stream().filter(System.getenv()::containsKey).toList();
        filters.forEach(shown::remove);
        Manifests.VARIABLES.forEach(name -> shown.put(name, manifest.toString()));
        shown.putAll(variables);
        StringBuilder text =
                new StringBuilder("(cd " + quote(binary.resolveSibling("").toString()) + " &&");
        filters.forEach(name -> text.append(" unset ").append(name).append(" &&"));
        shown.forEach((name, value) ->
                text.append(' ').append(quote(name)).append('=').append(quote(value)));
        command.forEach(word -> text.append(' ').append(quote(word)));
        return text.append(')').toString();
    }

    private static String quote(String word) {
        return PLAIN_WORD.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    /** Returns a name for a process's files that no earlier run in this folder has left behind. */
    private String reserve(int attempt) {
        while (true) {
            String stem = "c" + processes.incrementAndGet() + ".r" + attempt;
            if (!Files.exists(output.resolve(stem + ".log"))) {
                return stem;
            }
        }
    }

    private void discard(String stem, boolean keepLog) throws IOException {
        for (String ending : keepLog ? List.of(".qpa") : List.of(".qpa", ".log", ".caselist.txt")) {
            Files.deleteIfExists(output.resolve(stem + ending));
        }
    }
}
