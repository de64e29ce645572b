package org.bromo.bridge;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests WebGL through Chromium's ANGLE. The page compares every pixel with a model, and refuses any other renderer. */
class ChromiumClientIT {
    private static final String NOBODY = "65534";

    /** Chromium keeps its sandboxes on only for a user other than root, who may be unable to read the checkout. */
    @Test
    void webGlPagesDrawTheRightPixelsWithTheSandboxOn(@TempDir Path home) throws IOException {
        DriverCopy driver = DriverCopy.in(home);
        Clients.succeed(
                Program.of("cp", "-r", Clients.INSTALLED.resolve("webgl").toString(), home.toString()));
        Program chromium = Program.of("chromium", "--headless", "--use-angle=vulkan", "--ignore-gpu-blocklist")
                .and("--no-first-run", "--disable-background-networking", "--disable-component-update")
                .and("--disable-sync", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND")
                .and("--user-data-dir=" + home.resolve("profile"))
                .with("HOME", home.toString())
                .with("DBUS_SYSTEM_BUS_ADDRESS", "disabled:")
                .with("DBUS_SESSION_BUS_ADDRESS", "disabled:");
        if (new UnixSystem().getUid() == 0) {
            Clients.succeed(Program.of("chown", "-R", NOBODY, home.toString()));
            chromium = chromium.under(Program.of("setpriv", "--reuid", NOBODY, "--regid", NOBODY, "--clear-groups")
                    .and("env", "--chdir", home.toString()));
        }
        String page = Clients.succeed(driver.serving(chromium)
                .and("--dump-dom", home.resolve("webgl/index.html").toUri().toString()));
        assertEquals(
                List.of(
                        "webgl interpolation: ok",
                        "webgl mipmaps: ok",
                        "webgl depthStencilAndBlending: ok",
                        "webgl2 instancesAndUniformBlocks: ok",
                        "webgl2 volumeTextures: ok",
                        "webgl2 multisampling: ok",
                        "webgl2 transformFeedback: ok"),
                page.replaceAll("(?s).*<pre[^>]*>|</pre>.*", "").lines().toList());
    }
}
