package org.bromo.pipeline.spirv;

/**
 * A compute shader in assembly, of which a test gives only the middle. Each of four invocations finds its index in
 * {@code %id} and its word of binding 0 in {@code %x}, and stores {@code %result} there.
 */
public final class Assembly {
    private static final String TEMPLATE = """
            OpCapability Shader
            HEADER
            %glsl = OpExtInstImport "GLSL.std.450"
            OpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %main "main" %index_in
            OpExecutionMode %main LocalSize 4 1 1
            %file = OpString "test.comp"
            ANNOTATIONS
            OpDecorate %index_in BuiltIn LocalInvocationIndex
            OpDecorate %words ArrayStride 4
            OpDecorate %Block Block
            OpMemberDecorate %Block 0 Offset 0
            OpDecorate %buffer DescriptorSet 0
            OpDecorate %buffer Binding 0
            %void = OpTypeVoid
            %action = OpTypeFunction %void
            %bool = OpTypeBool
            %uint = OpTypeInt 32 0
            %float = OpTypeFloat 32
            %uvec2 = OpTypeVector %uint 2
            %words = OpTypeRuntimeArray %uint
            %Block = OpTypeStruct %words
            %to_block = OpTypePointer StorageBuffer %Block
            %to_word = OpTypePointer StorageBuffer %uint
            %to_input = OpTypePointer Input %uint
            %buffer = OpVariable %to_block StorageBuffer
            %index_in = OpVariable %to_input Input
            %true = OpConstantTrue %bool
            %u0 = OpConstant %uint 0
            %u1 = OpConstant %uint 1
            %u2 = OpConstant %uint 2
            %u3 = OpConstant %uint 3
            %u10 = OpConstant %uint 10
            DECLARATIONS
            %main = OpFunction %void None %action
            %entry = OpLabel
            %id = OpLoad %uint %index_in
            %own = OpAccessChain %to_word %buffer %u0 %id
            %x = OpLoad %uint %own
            BODY
            OpStore %own %result
            OpReturn
            OpFunctionEnd
            """;

    private final String text;

    private Assembly(String text) {
        this.text = text;
    }

    public static Assembly body(String body) {
        return new Assembly(TEMPLATE.replace("BODY", body));
    }

    /** Adds capabilities, extensions and instruction sets. */
    public Assembly header(String header) {
        return new Assembly(text.replace("HEADER", header));
    }

    public Assembly annotations(String annotations) {
        return new Assembly(text.replace("ANNOTATIONS", annotations));
    }

    /** Adds types, constants, variables and then functions. */
    public Assembly declarations(String declarations) {
        return new Assembly(text.replace("DECLARATIONS", declarations));
    }

    public Assembly replace(String old, String replacement) {
        return new Assembly(text.replace(old, replacement));
    }

    public int[] words() {
        return words(3);
    }

    public int[] words(int minor) {
        return Sources.assemble(text.replaceAll("HEADER|ANNOTATIONS|DECLARATIONS", ""), minor);
    }
}
