package org.bromo.pipeline.spirv;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.util.spvc.Spv.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.bromo.pipeline.jit.Routine;
import org.bromo.pipeline.shader.Shader;
import org.bromo.pipeline.shader.Shaders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.lwjgl.util.spvc.Spv;

class ParserTest {
    private static final Assembly COPY = Assembly.body("%result = OpCopyObject %uint %x");

    private static void assertRefused(boolean unsupported, String cause, Executable attempt) {
        SpirvException error = assertThrows(SpirvException.class, attempt);
        assertTrue(error.getMessage().contains(cause), error.getMessage());
        assertEquals(unsupported, error.isUnsupported(), error.getMessage());
    }

    private static void assertMalformed(String cause, int[] words) {
        assertRefused(false, cause, () -> Shaders.compile(words));
    }

    private static void assertUnsupported(String cause, int[] words) {
        assertRefused(true, cause, () -> Shaders.compile(words));
    }

    private static int[] with(int index, int word) {
        int[] words = COPY.words();
        words[index] = word;
        return words;
    }

    @Test
    void aModuleThatIsCutAnywhereIsMalformed() {
        int[] whole = COPY.words();
        for (int length = 0; length < whole.length; length++) {
            assertMalformed("malformed SPIR-V", Arrays.copyOf(whole, length));
        }
    }

    @Test
    void aWrongHeaderIsNamed() {
        assertMalformed("magic number", with(0, 0x12345678));
        assertMalformed("wrong order", with(0, Integer.reverseBytes(SpvMagicNumber)));
        assertUnsupported("SPIR-V 1.7", with(1, 0x10700));
        assertUnsupported("more than 4194303 IDs", with(3, -1));
        assertMalformed("out of bounds", with(3, 2));
        assertMalformed("length of 0", with(5, SpvOpCapability));
    }

    @Test
    void everyVersionFromOneZeroToOneSixRuns() {
        for (int minor = 0; minor <= 6; minor++) {
            int[] words = Sources.glsl("v.comp", Shaders.compute("", "words[id] = id > 1 ? id * 3 : 7;"), minor);
            assertEquals(0x10000 | minor << 8, SpirvModule.parse(words).version());
            assertArrayEquals(new int[] {7, 7, 6, 9}, Shaders.run(words, 0, 0, 0, 0));
        }
    }

    @Test
    void anUnsupportedCapabilityIsNamed() {
        assertUnsupported(
                "capability UntypedPointersKHR;",
                COPY.header("OpCapability UntypedPointersKHR").words());
        assertUnsupported("capability 99999;", with(6, 99_999));
    }

    @Test
    void theNamesOfUnsupportedCapabilitiesAreThoseOfTheHeaders() throws ReflectiveOperationException {
        for (String entry : SpirvCapabilities.UNSUPPORTED.strip().split(" ")) {
            String[] parts = entry.split("=");
            assertEquals(
                    Spv.class.getField("SpvCapability" + parts[1]).getInt(null), Integer.parseInt(parts[0]), entry);
            assertFalse(SpirvCapabilities.isSupported(Integer.parseInt(parts[0])), entry);
        }
    }

    @Test
    void anOpcodeWithoutARowIsNamedWhateverItsShape() {
        assertOpcodeRefused(SpvOpSizeOf, "%result = OpSizeOf %uint %own");
        String rest = "\n%result = OpCopyObject %uint %x";
        assertOpcodeRefused(SpvOpLifetimeStop, "OpLifetimeStop %own 0" + rest);
        assertOpcodeRefused(SpvOpLifetimeStart, "OpLifetimeStart %own 0" + rest);
    }

    private static void assertOpcodeRefused(int opcode, String body) {
        assertUnsupported(
                "test.comp:3: Bromo does not support opcode " + opcode + " in this place;",
                Assembly.body("OpLine %file 3 0\n" + body).words());
    }

    @Test
    void anOpcodeWithoutARowIsHarmlessInAFunctionThatNothingCalls() {
        int[] words = COPY.declarations("""
                        %unused = OpFunction %void None %action
                        %start = OpLabel
                        %time = OpSizeOf %uint %u3
                        OpSelectionMerge %end None
                        OpSwitch %time %end
                        %end = OpLabel
                        OpReturn
                        OpFunctionEnd
                        """).words();
        assertArrayEquals(new int[] {7}, Shaders.run(words, 7));
    }

    @Test
    void anUnknownInstructionSetIsNamed() {
        assertUnsupported(
                "OpenCL.std",
                COPY.header("%cl = OpExtInstImport \"OpenCL.std\"").words());
    }

    @Test
    void aMissingEntryPointIsNamed() {
        SpirvModule module = SpirvModule.parse(COPY.words());
        assertRefused(false, "no fragment entry point named 'main'", () -> module.entryPoint(Stage.FRAGMENT, "main"));
    }

    @Test
    void anErrorNamesItsSourceLineOrElseItsWord() {
        String wrong = "%result = OpFAdd %uint %x %x";
        assertMalformed(
                "test.comp:14: malformed SPIR-V: type",
                Assembly.body("OpLine %file 14 0\n" + wrong).words());
        assertMalformed("(opcode 129): malformed SPIR-V", Assembly.body(wrong).words());
    }

    @Test
    void recursionIsMalformed() {
        assertMalformed(
                "recursive",
                Assembly.body("%result = OpFunctionCall %void %main").words());
    }

    @Test
    void aLoopWithoutAMergeInstructionIsMalformed() {
        assertMalformed("not structured", Assembly.body("""
                OpBranch %again
                %again = OpLabel
                %result = OpCopyObject %uint %x
                OpBranchConditional %true %again %done
                %done = OpLabel
                """).words());
    }

    @Test
    void aTypeThatContainsItselfIsMalformed() {
        assertMalformed(
                "declared before",
                COPY.declarations("%ring = OpTypeStruct %ring").words());
    }

    @Test
    void aNumberCannotPassForAnImage() {
        String types =
                "%image = OpTypeImage %float 2D 0 0 0 1 Unknown\n%ulong = OpTypeInt 64 0\n%wild = OpConstant %ulong 4096";
        for (String forge :
                List.of("OpCopyObject %image %wild", "OpBitcast %image %wild", "OpSelect %image %true %wild %wild")) {
            String body = "%forged = " + forge + "\n%result = OpImageQueryLevels %uint %forged";
            assertMalformed("type %", Assembly.body(body).declarations(types).words());
        }
    }

    @Test
    void aWorkgroupOrAnArrayPastItsLimitIsRefused() {
        assertUnsupported(
                "1024 invocations",
                COPY.replace("LocalSize 4 1 1", "LocalSize 65536 65536 1").words());
        String use = "big[words[0]] = 1; words[1] = big[words[2]];";
        assertUnsupported(
                "bytes of shared memory", Sources.glsl("a.comp", Shaders.compute("shared uint big[1 << 20];", use)));
        assertUnsupported("private arrays", Sources.glsl("a.comp", Shaders.compute("uint big[1 << 24];", use)));
    }

    @Test
    void callsThatDoubleAtEachLevelAreRefusedBeforeAnyIsInlined() {
        StringBuilder functions = new StringBuilder("uint f0(uint x) { return x + 1; }");
        for (int i = 1; i <= 60; i++) {
            functions.append("uint f%d(uint x) { return f%d(f%<d(x)); }".formatted(i, i - 1));
        }
        int[] words = Sources.glsl("a.comp", Shaders.compute(functions.toString(), "words[0] = f60(id);"));
        assertRefused(true, "instructions once calls are inlined", () -> Shaders.analyse(words));
    }

    private static int[] nestedIfs(int depth) {
        StringBuilder body = new StringBuilder("%result = OpIAdd %uint %x %u1\n");
        for (int i = 0; i < depth; i++) {
            body.append(
                    "%c# = OpUGreaterThan %bool %x %k#\nOpSelectionMerge %m# None\nOpBranchConditional %c# %t# %m#\n%t# = OpLabel\n"
                            .replace("#", Integer.toString(i)));
        }
        body.append("%far = OpAccessChain %to_word %buffer %u0 %u10\nOpStore %far %x\n");
        StringBuilder constants = new StringBuilder();
        for (int i = depth - 1; i >= 0; i--) {
            body.append("OpBranch %m#\n%m# = OpLabel\n".replace("#", Integer.toString(i)));
            constants.append("%k# = OpConstant %uint #\n".replace("#", Integer.toString(i)));
        }
        return Assembly.body(body.toString()).declarations(constants.toString()).words();
    }

    private static int[] chainedConstants(int depth) {
        StringBuilder constants = new StringBuilder("%s0 = OpSpecConstant %uint 0\n");
        for (int i = 1; i <= depth; i++) {
            constants.append("%s" + i + " = OpSpecConstantOp %uint IAdd %s" + (i - 1) + " %u1\n");
        }
        return Assembly.body("%result = OpCopyObject %uint %s" + depth)
                .declarations(constants.toString())
                .words();
    }

    @Test
    void nestingUpToTheLimitCompilesOnASmallStack() throws Exception {
        List<Shader> shaders = new ArrayList<>();
        List<int[]> modules = List.of(nestedIfs(1020), chainedConstants(1020));
        Thread.ofPlatform()
                .stackSize(256 << 10)
                .start(() -> modules.forEach(words -> shaders.add(Shaders.compile(words))))
                .join();
        assertEquals(2, shaders.size());
        FutureTask<int[]> nested =
                new FutureTask<>(() -> Shaders.run(shaders.get(0), 5, 2000, 1019, 0, 0, 0, 0, 0, 0, 0, 0));
        Thread.ofPlatform().stackSize(Routine.STACK_BYTES).start(nested);
        assertArrayEquals(new int[] {6, 2001, 1020, 1, 0, 0, 0, 0, 0, 0, 2000}, nested.get());
        assertArrayEquals(new int[] {1020}, Shaders.run(shaders.get(1), 0));
    }

    @Test
    void nestingPastTheLimitIsRefused() {
        assertUnsupported("1023 levels of control flow", nestedIfs(1100));
        assertUnsupported("1023 levels of types and constants", chainedConstants(1100));
    }
}
