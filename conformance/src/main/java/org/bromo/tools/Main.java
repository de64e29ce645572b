package org.bromo.tools;

import java.io.PrintWriter;
import org.bromo.pipeline.host.RenderingVersion;
import org.bromo.tools.bench.BenchCommand;
import org.bromo.tools.cli.ExitStatus;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.compare.CompareCommand;
import org.bromo.tools.cts.CtsCommand;
import org.bromo.tools.doctor.DoctorCommand;
import org.bromo.tools.explain.ExplainCommand;
import org.bromo.tools.inspect.InspectCommand;
import org.bromo.tools.render.RenderCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The entry point of the tools. A command returns its exit status or throws a {@link Failure}. */
@Command(
        name = "bromo",
        description = "Bromo is a Vulkan driver that runs on the CPU.",
        version = RenderingVersion.DESCRIPTION,
        subcommands = {
            RenderCommand.class,
            ExplainCommand.class,
            CompareCommand.class,
            InspectCommand.class,
            CtsCommand.class,
            BenchCommand.class,
            DoctorCommand.class
        })
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the release and the rendering version.")
    boolean version;

    private Main() {}

    public static void main(String[] arguments) {
        try {
            System.exit(commandLine().execute(arguments));
        } catch (UnsatisfiedLinkError e) {
            System.err.println("bromo: " + e.getMessage() + "; 'bromo doctor' says what to install");
            System.exit(ExitStatus.BAD_INPUT.code());
        } catch (Error e) {
            // The JVM would end with status 1, which is that of a failed expectation.
            System.err.println("bromo: the tool's JVM failed: " + e);
            System.exit(ExitStatus.DRIVER_FAILED.code());
        }
    }

    public static CommandLine commandLine() {
        return new CommandLine(new Main())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler(Main::wrongUsage)
                .setExecutionExceptionHandler(Main::failed);
    }

    private static int wrongUsage(ParameterException error, String[] arguments) {
        CommandLine command = error.getCommandLine();
        String name = command.getCommandSpec().qualifiedName();
        command.getErr().println("bromo: " + error.getMessage() + "; see '" + name + " --help'");
        return ExitStatus.BAD_INPUT.code();
    }

    private static int failed(Exception error, CommandLine command, ParseResult parsed) {
        PrintWriter err = command.getErr();
        if (error instanceof Failure failure) {
            err.println("bromo: " + failure.getMessage());
            return failure.status().code();
        }
        err.print("bromo: internal error: ");
        error.printStackTrace(err);
        err.flush();
        return ExitStatus.DRIVER_FAILED.code();
    }
}
