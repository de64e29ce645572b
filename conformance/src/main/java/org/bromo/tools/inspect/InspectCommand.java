package org.bromo.tools.inspect;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.bromo.pipeline.host.Settings;
import org.bromo.pipeline.spirv.SpirvException;
import org.bromo.pipeline.spirv.SpirvModule;
import org.bromo.tools.cli.ExitStatus;
import org.bromo.tools.cli.Failure;
import org.bromo.tools.shaderc.LargeStack;
import org.bromo.tools.shaderc.ShaderCompiler;
import org.bromo.tools.shaderc.SourceStage;
import org.bromo.tools.shaderc.TargetEnvironment;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Parses the options of {@code bromo inspect}, and runs it. */
@Command(
        name = "inspect",
        description = "Shows a shader's entry points, with their properties, resources and warnings.",
        sortOptions = false,
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {"0:the shader compiles, perhaps with warnings", "2:it is malformed or unsupported"})
public final class InspectCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Parameters(
            paramLabel = "SHADER",
            description = "A SPIR-V binary, assembly (.spvasm), GLSL (.vert, .tesc, .tese, .geom, .frag, .comp,"
                    + " .task, .mesh, .rgen, .rint, .rahit, .rchit, .rmiss, .rcall) or HLSL (.frag.hlsl).")
    @SuppressWarnings("NullAway.Init")
    Path file;

    @Option(names = "--ir", description = "Also print the optimised IR, with source lines.")
    boolean ir;

    @Option(names = "--bytecode", description = "Also print the generated JVM instructions.")
    boolean bytecode;

    @Option(names = "--line-numbers", description = "As --bytecode, with the classes' line tables.")
    boolean lineNumbers;

    @Option(names = "--json", description = "Print the properties, resources and warnings as JSON.")
    boolean json;

    @Option(
            names = "--stage",
            paramLabel = "STAGE",
            description = "vertex, tessellation_control, tessellation_evaluation, geometry, fragment, compute, task or"
                    + " mesh, for a source file whose name does not say.")
    @Nullable
    SourceStage stage;

    @Option(
            names = "--entry",
            paramLabel = "NAME",
            description = "Only this entry point; for HLSL the default is main.")
    @Nullable
    String entry;

    @Option(
            names = "--target-env",
            paramLabel = "ENV",
            description = "What a source file is compiled for: spv1.0 to spv1.6, or vulkan1.0 to vulkan1.4; spv1.3"
                    + " by default, and spv1.4 for task and mesh shaders.")
    @Nullable
    String targetEnvironment;

    @Override
    public Integer call() {
        if (json && (ir || bytecode || lineNumbers)) {
            throw Failure.badInput("--json holds no code; ask for --ir or --bytecode on its own");
        }
        SourceStage known = stage == null ? SourceStage.ofSuffix(file) : stage;
        String usual = known == null
                ? "spv1.3"
                : known.fit(TargetEnvironment.named("spv1.3")).name();
        TargetEnvironment target = TargetEnvironment.named(targetEnvironment == null ? usual : targetEnvironment);
        int[] words = ShaderCompiler.compile(file, stage, entry == null ? "main" : entry, target);
        try {
            return LargeStack.get(() -> {
                report(SpirvModule.parse(words));
                return ExitStatus.PASSED.code();
            });
        } catch (SpirvException e) {
            String message = String.valueOf(e.getMessage());
            throw Failure.badInput(message.startsWith(file + ":") ? message : file + ": " + message);
        } catch (Settings.InvalidSettingException e) {
            throw Failure.badInput(String.valueOf(e.getMessage()));
        }
    }

    private void report(SpirvModule module) {
        List<Inspection> inspections = module.entryPoints().stream()
                .filter(each -> entry == null || each.name().equals(entry))
                .map(each -> Inspection.of(module, each))
                .toList();
        if (inspections.isEmpty()) {
            throw Failure.badInput("no entry point is named '" + entry + "'").at(file.toString(), 0);
        }
        String version = "1." + ((module.version() >>> 8) & 0xff);
        PrintWriter out = spec.commandLine().getOut();
        if (json) {
            out.println(InspectionJson.of(file.toString(), version, inspections));
            return;
        }
        out.println(file + ": SPIR-V " + version);
        InspectionText text = new InspectionText(out);
        for (Inspection inspection : inspections) {
            out.println();
            text.summary(inspection);
            if (ir) {
                text.ir(inspection);
            }
            if (bytecode || lineNumbers) {
                text.bytecode(inspection, lineNumbers);
            }
        }
        out.flush();
    }
}
