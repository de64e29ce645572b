package org.bromo.tools.endtoend;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.bromo.tools.Main;
import org.bromo.tools.client.Driver;
import org.bromo.tools.client.Features;
import org.bromo.tools.client.LogicalDevice;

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
                        LogicalDevice device = new LogicalDevice(new Features(driver))) {
                    Class.forName(job[1])
                            .getDeclaredMethod(job[2], LogicalDevice.class)
                            .invoke(null, device);
                }
            }
            default -> {
                return Main.commandLine().execute(job);
            }
        }
        return 0;
    }
}
