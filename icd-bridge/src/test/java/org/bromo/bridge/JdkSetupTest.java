package org.bromo.bridge;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.bromo.bridge.Program.Outcome;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the ways in which the set-up finds a JDK, with shell functions in place of the package clients and curl. */
class JdkSetupTest {
    private static final String MACHINE = """
            set -euo pipefail
            source "$0/launcher/commands.sh"
            source "$0/.ci/setup.sh"
            cd "$XDG_CACHE_HOME"
            make_jdk() {
              mkdir -p "$1"/{bin,include}
              touch "$1/include/jni.h" && install /dev/null "$1/bin/javac"
              echo 'JAVA_VERSION="25.0.3"' >"$1/release"
            }
            make_jdk temurin && tar -czf temurin.tar.gz temurin
            FETCH_NEEDS=()
            find_jdk() { is_jdk debian && readlink -f debian; }
            apt_get() { [[ $1 != install ]]; }
            micromamba() { false; }
            conda() { false; }
            curl() { cp temurin.tar.gz "${@: -2:1}"; }
            """;

    private Path cache;

    @BeforeEach
    void makeCache(@TempDir Path folder) throws IOException {
        cache = folder.toRealPath();
    }

    private Outcome fetch(String differences) {
        return Program.of("bash", "-c", MACHINE + differences + "\njdk=$(fetch_jdk); echo \"$jdk\"")
                .with("XDG_CACHE_HOME", cache.toString())
                .run(Program.ROOT.toString());
    }

    private void assertJdk(String folder, Outcome outcome) {
        assertEquals(cache.resolve(folder) + "\n", outcome.out(), outcome.toString());
    }

    @Test
    void theDistributionsPackageComesFirst() {
        assertJdk("debian", fetch("apt_get() { [[ $* != 'install --yes '*openjdk-25-* ]] || make_jdk debian; }"));
    }

    @Test
    void condaFollowsAFailedMicromambaAndInstallsOnce() {
        assertJdk("bromo/conda/lib/jvm", fetch("conda() { make_jdk \"$5/lib/jvm\"; }"));
        assertJdk("bromo/conda/lib/jvm", fetch(""));
    }

    @Test
    void aJdkThatAnEarlierReleaseCachedIsFound() {
        assertJdk("bromo/openjdk-25.0.2-h1602c4f_26/lib/jvm", fetch("""
                source "$0/.ci/setup.sh"
                is_jdk() { [[ $1 == "$JDK_CACHE"/* && -x $1/bin/javac ]]; }
                make_jdk bromo/openjdk-25.0.2-h1602c4f_26/lib/jvm
                find_jdk; exit"""));
    }

    @Test
    void temurinIsTheLastResortAndMustHaveItsChecksum() {
        Outcome refused = fetch("");
        assertEquals(2, refused.status());
        assertTrue(refused.err().endsWith(".tar.gz has the wrong checksum\n"), refused.err());
        assertFalse(Files.exists(cache.resolve("bromo/jdk")));
        assertJdk("bromo/jdk", fetch("""
                TEMURIN_SHA256_X64=$(sha256sum <temurin.tar.gz | cut -c1-64)
                TEMURIN_SHA256_AARCH64=$TEMURIN_SHA256_X64"""));
    }
}
