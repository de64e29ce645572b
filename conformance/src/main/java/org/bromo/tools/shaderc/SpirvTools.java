package org.bromo.tools.shaderc;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.List;
import org.bromo.tools.cli.Failure;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.util.shaderc.Shaderc;

/** The assembler, validator and optimiser of SPIRV-Tools, which shaderc's library exports and LWJGL does not bind. */
@SuppressWarnings("restricted")
public final class SpirvTools implements AutoCloseable {
    private static final int MAX_ARGUMENTS = 6;

    /** The options {@code INDENT}, {@code NO_HEADER} and {@code FRIENDLY_NAMES} of {@code spvBinaryToText}. */
    private static final int READABLE = 1 << 3 | 1 << 5 | 1 << 6;

    /** Every parameter and result here travels in an integer register, so one signature serves all functions. */
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    private final Arena arena = Arena.ofConfined();
    private final MemorySegment binary = arena.allocate(ADDRESS);
    private final MemorySegment diagnostic = arena.allocate(ADDRESS);
    private final int environment;
    private final long context;

    /** The contents of a {@code spv_diagnostic_t}. Lines of text count from 0, and instructions from 1. */
    private record Diagnostic(int line, int instruction, String message) {}

    private SpirvTools(TargetEnvironment target) {
        MemorySegment parsed = arena.allocate(JAVA_INT);
        call("spvParseTargetEnv", arena.allocateFrom(target.name()).address(), parsed.address());
        environment = parsed.get(JAVA_INT, 0);
        context = call("spvContextCreate", environment);
    }

    static int[] assemble(ShaderText source, TargetEnvironment target) {
        try (SpirvTools tools = new SpirvTools(target)) {
            MemorySegment text = tools.arena.allocateFrom(source.text());
            long length = text.byteSize() - 1;
            long result = call(
                    "spvTextToBinary",
                    tools.context,
                    text.address(),
                    length,
                    tools.binary.address(),
                    tools.diagnostic.address());
            if ((int) result != 0) {
                Diagnostic error = tools.diagnostic();
                throw Failure.badInput(error.message).at(source.file(), source.firstLine() + error.line);
            }
            return tools.words();
        }
    }

    public static String disassemble(int[] module) {
        try (SpirvTools tools = new SpirvTools(TargetEnvironment.of(module))) {
            long code = tools.arena.allocateFrom(JAVA_INT, module).address();
            MemorySegment text = tools.arena.allocate(JAVA_LONG);
            long result = call(
                    "spvBinaryToText",
                    tools.context,
                    code,
                    module.length,
                    READABLE,
                    text.address(),
                    tools.diagnostic.address());
            if ((int) result != 0) {
                return "; This module cannot be disassembled: " + tools.diagnostic().message + "\n";
            }
            String assembly = MemoryUtil.memUTF8(MemoryUtil.memGetAddress(text.get(JAVA_LONG, 0)));
            call("spvTextDestroy", text.get(JAVA_LONG, 0));
            return assembly;
        }
    }

    /** Refuses an invalid module, on which a driver might crash. */
    public static void validate(int[] module, TargetEnvironment target) {
        validate(module, target, "", List.of());
    }

    /** Refuses an invalid module, and names the faulty instruction's line if {@code lines} has an entry for it. */
    static void validate(int[] module, TargetEnvironment target, String file, List<Integer> lines) {
        try (SpirvTools tools = new SpirvTools(target)) {
            long options = call("spvValidatorOptionsCreate");
            call("spvValidatorOptionsSetSkipBlockLayout", options, 1);
            call("spvValidatorOptionsSetAllowLocalSizeId", options, 1);
            // The validator's rules for variable pointers are newer than many modules that drivers run.
            call("spvValidatorOptionsSetRelaxLogicalPointer", options, 1);
            long code = tools.arena.allocateFrom(JAVA_INT, module).address();
            long input =
                    tools.arena.allocateFrom(JAVA_LONG, code, module.length).address();
            long result = call("spvValidateWithOptions", tools.context, options, input, tools.diagnostic.address());
            call("spvValidatorOptionsDestroy", options);
            if ((int) result != 0) {
                Diagnostic error = tools.diagnostic();
                Failure failure = Failure.badInput("invalid SPIR-V: " + error.message);
                boolean known = error.instruction > 0 && error.instruction <= lines.size();
                throw known ? failure.at(file, lines.get(error.instruction - 1)) : failure;
            }
        }
    }

    /** Runs the passes that these {@code spirv-opt} flags name over a valid module. */
    public static int[] optimize(int[] module, TargetEnvironment target, List<String> flags) {
        try (SpirvTools tools = new SpirvTools(target)) {
            long optimizer = call("spvOptimizerCreate", tools.environment);
            long options = call("spvOptimizerOptionsCreate");
            try {
                for (String flag : flags) {
                    long name = tools.arena.allocateFrom(flag).address();
                    if ((byte) call("spvOptimizerRegisterPassFromFlag", optimizer, name) == 0) {
                        throw Failure.badInput("unknown optimisation '" + flag + "'");
                    }
                }
                call("spvOptimizerOptionsSetRunValidator", options, 0);
                long code = tools.arena.allocateFrom(JAVA_INT, module).address();
                if ((int) call("spvOptimizerRun", optimizer, code, module.length, tools.binary.address(), options)
                        != 0) {
                    throw Failure.badInput("the optimisations " + flags + " failed on this shader");
                }
                return tools.words();
            } finally {
                call("spvOptimizerOptionsDestroy", options);
                call("spvOptimizerDestroy", optimizer);
            }
        }
    }

    private int[] words() {
        MemorySegment fields = binary.get(ADDRESS, 0).reinterpret(16);
        return fields.get(ADDRESS, 0).reinterpret(4 * fields.get(JAVA_LONG, 8)).toArray(JAVA_INT);
    }

    private Diagnostic diagnostic() {
        MemorySegment fields = diagnostic.get(ADDRESS, 0).reinterpret(32);
        if (fields.address() == 0) {
            return new Diagnostic(0, 0, "the SPIR-V tools refused the shader");
        }
        String message = MemoryUtil.memUTF8(fields.get(JAVA_LONG, 24)).strip().replaceAll("\\s*\n\\s*", " ");
        return new Diagnostic(fields.get(JAVA_INT, 0), fields.get(JAVA_INT, 16), message);
    }

    private static long call(String function, long... arguments) {
        long[] a = Arrays.copyOf(arguments, MAX_ARGUMENTS);
        long address = Shaderc.getLibrary().getFunctionAddress(function);
        try {
            return (long) CALL.invokeExact(MemorySegment.ofAddress(address), a[0], a[1], a[2], a[3], a[4], a[5]);
        } catch (Throwable e) {
            throw new IllegalStateException("cannot call " + function, e);
        }
    }

    @Override
    public void close() {
        call("spvBinaryDestroy", binary.get(JAVA_LONG, 0));
        call("spvDiagnosticDestroy", diagnostic.get(JAVA_LONG, 0));
        call("spvContextDestroy", context);
        arena.close();
    }
}
