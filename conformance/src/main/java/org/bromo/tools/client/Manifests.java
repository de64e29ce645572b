package org.bromo.tools.client;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.cli.InputFiles;
import org.jspecify.annotations.Nullable;

/** Chooses the driver that a tool runs on, by its ICD manifest. */
public final class Manifests {
    /** The variables in which the Khronos loader looks for manifests. The second is for loaders older than 1.3.207. */
    public static final List<String> VARIABLES = List.of("VK_DRIVER_FILES", "VK_ICD_FILENAMES");

    /**
     * These variables add another driver or hide a device, whatever {@link #VARIABLES} say. The launcher has the same
     * list.
     */
    public static final List<String> FILTERS = List.of(
            "VK_ADD_DRIVER_FILES",
            "VK_LOADER_DRIVERS_SELECT",
            "VK_LOADER_DRIVERS_DISABLE",
            "VK_LOADER_VENDOR_ID_FILTER",
            "VK_LOADER_DEVICE_ID_FILTER",
            "VK_LOADER_DRIVER_ID_FILTER",
            "__VK_LAYER_NV_optimus");

    private static final String OWN = "bromo.manifest";

    private Manifests() {}

    /** Returns the manifest that the user gave, or else Bromo's. */
    public static Path choose(@Nullable Path given) {
        if (given != null) {
            return given;
        }
        String own = System.getProperty(OWN);
        if (own == null) {
            throw Failure.badInput("no driver is known; start this tool with the bromo launcher, or give --driver");
        }
        return Path.of(own);
    }

    public static boolean isBromo(Path manifest) {
        String own = System.getProperty(OWN);
        return own != null
                && manifest.toAbsolutePath()
                        .normalize()
                        .equals(Path.of(own).toAbsolutePath().normalize());
    }

    /** Returns the library that an ICD manifest names, or nothing if the file is not such a manifest. */
    public static Optional<String> libraryPath(Path manifest) {
        try {
            return JsonParser.parseString(InputFiles.text(manifest)) instanceof JsonObject root
                            && root.get("ICD") instanceof JsonObject icd
                            && icd.get("library_path") instanceof JsonPrimitive path
                    ? Optional.of(path.getAsString()).filter(text -> !text.isEmpty() && text.indexOf(0) < 0)
                    : Optional.empty();
        } catch (JsonParseException e) {
            return Optional.empty();
        }
    }

    /** The loader blames a lack of memory for a file that is not JSON, so that case gets words of its own. */
    public static Failure cannotStart(Path manifest, String cause) {
        boolean isManifest = libraryPath(manifest).isPresent();
        return Failure.badInput("cannot start the driver " + manifest + ": "
                + (isManifest ? cause : "it is not an ICD manifest, which is JSON with a library_path"));
    }

    /** Gives a program the user's environment, in which the loader finds this driver and no other. */
    public static void select(Path manifest, ProcessBuilder program) {
        Map<String, String> environment = program.environment();
        UserEnvironment.restore(environment);
        FILTERS.forEach(environment::remove);
        VARIABLES.forEach(name -> environment.put(name, value(manifest)));
    }

    /** Returns the value for the {@link #VARIABLES}, and fails if the manifest does not exist. */
    public static String value(Path manifest) {
        if (!Files.isRegularFile(manifest)) {
            throw Failure.badInput("no driver manifest at " + manifest);
        }
        return manifest.toAbsolutePath().toString();
    }
}
