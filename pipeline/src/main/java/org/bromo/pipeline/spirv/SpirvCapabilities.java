package org.bromo.pipeline.spirv;

import static org.lwjgl.util.spvc.Spv.*;

/** The capabilities that a module may declare. */
final class SpirvCapabilities {
    /**
     * The names of unsupported capabilities for messages, each after its number. As one string they cost nothing in a
     * process that never needs them.
     */
    static final String UNSUPPORTED = " 4=Addresses 5=Linkage 6=Kernel 7=Vector16 8=Float16Buffer 18=Groups"
            + " 21=AtomicStorage 36=ImageRect 37=SampledRect 38=GenericPointer"
            + " 4166=TileImageColorReadAccessEXT 4212=Float8EXT"
            + " 4422=FragmentShadingRateKHR 4465=DenormFlushToZero"
            + " 4468=RoundingModeRTZ 4473=UntypedPointersKHR"
            + " 5008=Float16ImageAMD 5009=ImageGatherBiasLodAMD 5010=FragmentMaskAMD"
            + " 5015=ImageReadWriteLodAMD 5116=BFloat16TypeKHR"
            + " 5128=DescriptorHeapEXT 5265=FragmentFullyCoveredEXT 5266=MeshShadingNV"
            + " 5284=FragmentBarycentricKHR 5291=FragmentDensityEXT"
            + " 5297=GroupNonUniformPartitionedEXT 5340=RayTracingNV"
            + " 5372=FragmentShaderShadingRateInterlockEXT"
            + " 5425=LongVectorEXT 5426=Shader64BitIndexingEXT"
            + " 5616=AtomicFloat16MinMaxEXT 6095=AtomicFloat16AddEXT ";

    private SpirvCapabilities() {}

    static void require(int capability) {
        if (!isSupported(capability)) {
            String number = Integer.toUnsignedString(capability);
            int at = UNSUPPORTED.indexOf(" " + number + "=");
            String name =
                    at < 0 ? number : UNSUPPORTED.substring(at + number.length() + 2, UNSUPPORTED.indexOf(' ', at + 1));
            throw SpirvException.unsupported("capability " + name);
        }
    }

    static boolean isSupported(int capability) {
        return within(capability, SpvCapabilityMatrix, SpvCapabilityTessellation)
                || within(capability, SpvCapabilityFloat16, SpvCapabilityInt64Atomics)
                || within(capability, SpvCapabilityInt16, SpvCapabilityImageGatherExtended)
                || within(capability, SpvCapabilityStorageImageMultisample, SpvCapabilitySampleRateShading)
                || within(capability, SpvCapabilityInt8, SpvCapabilityGeometryStreams)
                || within(capability, SpvCapabilityStorageImageReadWithoutFormat, SpvCapabilityMultiViewport)
                || within(capability, SpvCapabilityGroupNonUniform, SpvCapabilityUniformDecoration)
                || within(capability, SpvCapabilityDrawParameters, SpvCapabilitySubgroupVoteKHR)
                || within(capability, SpvCapabilityStorageBuffer16BitAccess, SpvCapabilityDeviceGroup)
                || within(capability, SpvCapabilityVariablePointersStorageBuffer, SpvCapabilityVariablePointers)
                || within(capability, SpvCapabilityStorageBuffer8BitAccess, SpvCapabilityStoragePushConstant8)
                || within(
                        capability,
                        SpvCapabilityShaderNonUniform,
                        SpvCapabilityStorageTexelBufferArrayNonUniformIndexing)
                || within(capability, SpvCapabilityVulkanMemoryModel, SpvCapabilityPhysicalStorageBufferAddresses)
                || within(capability, SpvCapabilityDotProductInputAll, SpvCapabilityDotProduct)
                || within(capability, SpvCapabilityReplicatedCompositesEXT, SpvCapabilityGroupNonUniformRotateKHR)
                || isSupportedAlone(capability);
    }

    private static boolean isSupportedAlone(int capability) {
        return switch (capability) {
            case SpvCapabilitySubgroupBallotKHR, SpvCapabilityMultiView, SpvCapabilityStencilExportEXT -> true;
            case SpvCapabilityDenormPreserve, SpvCapabilitySignedZeroInfNanPreserve -> true;
            case SpvCapabilityRoundingModeRTE, SpvCapabilityFloatControls2, SpvCapabilityFMAKHR -> true;
            case SpvCapabilityInt64ImageEXT, SpvCapabilityShaderViewportIndexLayerEXT -> true;
            case SpvCapabilityDemoteToHelperInvocation, SpvCapabilityExpectAssumeKHR, SpvCapabilityMeshShadingEXT ->
                true;
            case SpvCapabilityAtomicFloat32AddEXT, SpvCapabilityAtomicFloat32MinMaxEXT -> true;
            case SpvCapabilityAtomicFloat64AddEXT, SpvCapabilityAtomicFloat64MinMaxEXT -> true;
            case SpvCapabilityFragmentShaderSampleInterlockEXT, SpvCapabilityFragmentShaderPixelInterlockEXT -> true;
            case SpvCapabilityComputeDerivativeGroupQuadsKHR, SpvCapabilityComputeDerivativeGroupLinearKHR -> true;
            case SpvCapabilitySampleMaskPostDepthCoverage, SpvCapabilityShaderClockKHR -> true;
            case SpvCapabilityQuadControlKHR, SpvCapabilityCooperativeMatrixKHR -> true;
            case SpvCapabilityRayQueryKHR, SpvCapabilityRayQueryPositionFetchKHR -> true;
            case SpvCapabilityRayTraversalPrimitiveCullingKHR, SpvCapabilityRayCullMaskKHR -> true;
            case SpvCapabilityRayTracingKHR, SpvCapabilityRayTracingPositionFetchKHR -> true;
            default -> false;
        };
    }

    private static boolean within(int capability, int first, int last) {
        return capability >= first && capability <= last;
    }
}
