package org.bromo.tools.doctor;

import static org.lwjgl.vulkan.VK10.VK_API_VERSION_MINOR;
import static org.lwjgl.vulkan.VK10.VK_API_VERSION_PATCH;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.jdk.Cpu;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.client.Manifests;
import org.lwjgl.vulkan.VK;

/** The checks that only look at files, variables and the processor. */
final class Installation {
    static final String REINSTALL = "unpack the archive again; in a checkout, delete icd-bridge/target";

    private static final String INSTALL_LOADER = "install libvulkan1 (Debian, Ubuntu) or vulkan-loader (Fedora)";
    private static final int MINOR_VERSION = 3;

    private Installation() {}

    static Diagnosis loader() {
        int version;
        try {
            version = VK.getInstanceVersionSupported();
        } catch (LinkageError e) {
            return String.valueOf(e.getMessage()).contains("vulkan")
                    ? Diagnosis.fault("libvulkan.so.1 cannot be loaded", INSTALL_LOADER)
                    : Diagnosis.fault(e.toString(), REINSTALL);
        }
        String fact = "Vulkan 1." + VK_API_VERSION_MINOR(version) + "." + VK_API_VERSION_PATCH(version);
        return VK_API_VERSION_MINOR(version) >= MINOR_VERSION
                ? Diagnosis.ok(fact)
                : Diagnosis.note(fact + ", which hides Bromo's newer commands", "install a loader for Vulkan 1.3");
    }

    static Diagnosis manifest(Path manifest) {
        Optional<String> named;
        try {
            named = Manifests.libraryPath(manifest);
        } catch (Failure e) {
            return Diagnosis.fault(String.valueOf(e.getMessage()), REINSTALL);
        }
        if (named.isEmpty()) {
            return Diagnosis.fault(manifest + " has no library_path", REINSTALL);
        }
        Path library = manifest.resolveSibling(named.get()).normalize();
        return Files.isReadable(library)
                ? Diagnosis.ok(manifest.toString())
                : Diagnosis.fault(manifest + " names " + library + ", which cannot be read", REINSTALL);
    }

    static Diagnosis settings() {
        try {
            int threads = Settings.current().threads();
            List<String> set = System.getenv().entrySet().stream()
                    .filter(each -> each.getKey().startsWith("BROMO_"))
                    .map(each -> each.getKey() + "=" + each.getValue().strip())
                    .sorted()
                    .toList();
            return Diagnosis.ok(threads
                    + (threads == 1 ? " thread; " : " threads; ")
                    + (set.isEmpty() ? "no BROMO_* variable is set" : String.join(" ", set)));
        } catch (Settings.InvalidSettingException e) {
            return Diagnosis.fault(String.valueOf(e.getMessage()), "correct or unset it; see docs/settings.md");
        }
    }

    static Diagnosis vectors() {
        int widest = Cpu.VECTOR_LANES * Integer.SIZE;
        int chosen = Settings.current().vectorBits();
        String fact = widest + " bits, " + (Cpu.HAS_FMA ? "with" : "without") + " FMA";
        if (chosen > widest) {
            return Diagnosis.note(
                    fact + "; BROMO_VECTOR_BITS asks for " + chosen + ", which is slow", "unset BROMO_VECTOR_BITS");
        }
        return Cpu.HAS_FMA
                ? Diagnosis.ok(fact)
                : Diagnosis.note(
                        fact + "; the pictures are the same, and take longer",
                        "in a virtual machine, pass the host's AVX2 and FMA through");
    }

    /** Whether a program that is started from this environment, without {@code bromo run}, finds Bromo. */
    static Diagnosis selection(Path manifest) {
        String export = "export VK_DRIVER_FILES=\"$(bromo manifest)\", or use bromo run";
        for (String variable : Stream.concat(Manifests.VARIABLES.stream(), Stream.of("VK_ADD_DRIVER_FILES"))
                .toList()) {
            String value = System.getenv().getOrDefault(variable, "");
            if (!value.isEmpty()) {
                return Stream.of(value.split(":", -1)).map(Path::of).anyMatch(Manifests::isBromo)
                        ? unfiltered(variable + " names this Bromo")
                        : Diagnosis.note(variable + " is " + value + ", not " + manifest, export);
            }
        }
        return Diagnosis.note("no variable leads other programs to Bromo", export);
    }

    private static Diagnosis unfiltered(String fact) {
        return Manifests.FILTERS.stream()
                .filter(name -> !name.equals("VK_ADD_DRIVER_FILES"))
                .filter(name -> !System.getenv().getOrDefault(name, "").isEmpty())
                .findFirst()
                .map(name -> Diagnosis.note(fact + ", but " + name + " may hide it", "unset it, or use bromo run"))
                .orElse(Diagnosis.ok(fact));
    }

    static Diagnosis conformance() {
        String claimed =
                System.getenv().getOrDefault("BROMO_CONFORMANCE_VERSION", "").strip();
        return claimed.matches("[0.]*")
                ? Diagnosis.note(
                        "wgpu hides a driver that reports no conformance version, as Bromo does",
                        "for wgpu, export BROMO_CONFORMANCE_VERSION=1.3.0.0")
                : Diagnosis.ok("BROMO_CONFORMANCE_VERSION is set, so wgpu lists Bromo");
    }
}
