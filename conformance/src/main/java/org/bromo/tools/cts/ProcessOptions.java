package org.bromo.tools.cts;

import static org.bromo.tools.cli.Failure.require;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.bromo.tools.client.Manifests;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how each deqp-vk runs, and on which driver. */
final class ProcessOptions {
    private static final int LONGEST_TIMEOUT = 1_000_000;

    @Option(names = "--driver", paramLabel = "MANIFEST", description = "Another driver's ICD manifest, to run on that.")
    @Nullable
    Path driver;

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "The limit for one case; by default 60.")
    double timeout = 60;

    @Option(names = "--env", paramLabel = "NAME=VALUE", arity = "1..*", description = "Variables for deqp-vk.")
    Map<String, String> variables = new TreeMap<>();

    @Option(
            names = "--shader-cache-dir",
            paramLabel = "FOLDER",
            description = "Switch on deqp-vk's shader cache, with a file here for each job.")
    @Nullable
    Path shaderCache;

    @Option(
            names = "--renderer-check",
            paramLabel = "REGEX",
            description = "Run nothing unless this is found in the device's name.")
    String renderer = "";

    @Option(
            names = {"--version-check", "--extensions-check"},
            paramLabel = "VALUE",
            description = "These check OpenGL, so they do nothing in a Vulkan run, as in deqp-runner.")
    List<String> openGlChecks = new ArrayList<>();

    void check() {
        require(timeout > 0 && timeout <= LONGEST_TIMEOUT, "--timeout must be above 0 and at most " + LONGEST_TIMEOUT);
        require(!variables.containsKey(""), "--env needs a NAME before the =");
        ListFiles.expression(renderer);
    }

    Duration timeout() {
        return Duration.ofNanos((long) (timeout * 1e9));
    }

    /** Users of deqp-runner name the driver with {@code --env}. */
    Path manifest() {
        Path chosen = driver;
        for (String name : Manifests.VARIABLES) {
            String value = variables.get(name);
            if (value != null) {
                require(chosen == null || chosen.equals(Path.of(value)), "--env " + name + " names a second driver");
                chosen = Path.of(value);
            }
        }
        return Manifests.choose(chosen);
    }

    /** The variables of {@code --env} that {@link #manifest} does not stand for. */
    Map<String, String> otherVariables() {
        Map<String, String> others = new TreeMap<>(variables);
        Manifests.VARIABLES.forEach(others::remove);
        return others;
    }
}
