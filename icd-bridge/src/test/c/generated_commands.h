/* The part of VK_EXT_device_generated_commands that the tests use. Debian 12's vulkan.h lacks the extension. */
#pragma once

#include <vulkan/vulkan.h>

enum {
    FEATURES_TYPE = 1000572000,
    REQUIREMENTS_TYPE = 1000572002,
    SET_TYPE,
    STREAM_TYPE,
    LAYOUT_TYPE = 1000572006,
    TOKEN_TYPE,
    WRITE_TYPE,
    PIPELINES_TYPE = 1000572010
};

enum { SET_TOKEN, PUSH_TOKEN, NUMBER_TOKEN, INDICES_TOKEN, VERTICES_TOKEN, DRAW_INDEXED_TOKEN, DRAW_TOKEN,
       DRAW_COUNT_TOKEN = 8, DISPATCH_TOKEN };

#define HEADER uint32_t sType; const void *pNext

typedef struct { HEADER; VkBool32 deviceGeneratedCommands, dynamicGeneratedPipelineLayout; } Features;
typedef struct { HEADER; uint32_t type; const void *data; uint32_t offset; } Token;
typedef struct {
    HEADER;
    uint32_t flags, shaderStages, indirectStride;
    VkPipelineLayout pipelineLayout;
    uint32_t tokenCount;
    const Token *pTokens;
} LayoutInfo;
typedef struct { HEADER; VkPipeline initialPipeline; uint32_t maxPipelineCount; } PipelinesInfo;
typedef struct { HEADER; uint32_t type; const void *info; } SetInfo;
typedef struct { HEADER; uint32_t index; VkPipeline pipeline; } PipelineWrite;
typedef struct { HEADER; uint64_t set, layout; uint32_t maxSequenceCount, maxDrawCount; } RequirementsInfo;
typedef struct {
    HEADER;
    uint32_t shaderStages;
    uint64_t set, layout, address, size, preprocessAddress, preprocessSize;
    uint32_t maxSequenceCount;
    uint64_t countAddress;
    uint32_t maxDrawCount;
} StreamInfo;

typedef VkResult CreateIndirectCommandsLayout(VkDevice, const LayoutInfo *, const void *, uint64_t *);
typedef VkResult CreateIndirectExecutionSet(VkDevice, const SetInfo *, const void *, uint64_t *);
typedef void UpdateIndirectExecutionSetPipeline(VkDevice, uint64_t, uint32_t, const PipelineWrite *);
typedef void GetGeneratedCommandsMemoryRequirements(VkDevice, const RequirementsInfo *, VkMemoryRequirements2 *);
typedef void CmdPreprocessGeneratedCommands(VkCommandBuffer, const StreamInfo *, VkCommandBuffer);
typedef void CmdExecuteGeneratedCommands(VkCommandBuffer, VkBool32, const StreamInfo *);

#define EXT(device, name) ((name *)vkGetDeviceProcAddr(device, "vk" #name "EXT"))
