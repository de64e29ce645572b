package org.bromo.conformance.endtoend;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.bromo.conformance.Main;
import org.bromo.conformance.amber.Buffer;
import org.bromo.conformance.amber.Script;
import org.bromo.conformance.client.Device;
import org.bromo.conformance.client.Driver;
import org.bromo.conformance.client.Features;
import org.bromo.conformance.runner.Program;
import org.bromo.conformance.runner.Runner;
import org.bromo.conformance.shader.TargetEnvironment;

/** The process behind a {@link Host}. It takes one job a line, and ends each job's output with its status. */
final class Worker {
    static final String DONE = "-- done ";

    private static final Path MANIFEST = Path.of(System.getProperty("bromo.manifest"));

    private Worker() {}

    public static void main(String[] arguments) throws IOException {
        // With an instance open, the loader does not load the validation layer anew for each job.
        Driver.open(MANIFEST, 1, List.of());
        BufferedReader jobs = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String job = jobs.readLine(); job != null; job = jobs.readLine()) {
            int status;
            try {
                status = run(job.split("\t"));
            } catch (Exception e) {
                (e instanceof InvocationTargetException ? e.getCause() : e).printStackTrace();
                status = -1;
            }
            System.out.println(DONE + status);
        }
        System.exit(0);
    }

    private static int run(String[] job) throws Exception {
        switch (job[0]) {
            case "scenario" -> {
                try (Driver driver = Driver.open(MANIFEST, 1, List.of());
                        Device device = new Device(new Features(driver))) {
                    Class.forName(job[1])
                            .getDeclaredMethod(job[2], Device.class)
                            .invoke(null, device);
                }
            }
            case "digest" -> {
                Script script = Script.read(Path.of(job[1]));
                try (Runner runner = Runner.open(new Program(script, TargetEnvironment.named("spv1.0")), MANIFEST)) {
                    script.steps().forEach(command -> assertEquals(Optional.empty(), runner.step(command)));
                    for (String name : Arrays.copyOfRange(job, 2, job.length)) {
                        Buffer buffer = script.buffers().stream()
                                .filter(each -> each.name().equals(name))
                                .findFirst()
                                .orElseThrow();
                        byte[] digest = MessageDigest.getInstance("SHA-256")
                                .digest(runner.contents(buffer).array());
                        System.out.println(name + " " + HexFormat.of().formatHex(digest));
                    }
                }
            }
            default -> {
                return Main.commandLine().execute(job);
            }
        }
        return 0;
    }
}
