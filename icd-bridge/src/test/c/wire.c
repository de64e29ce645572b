/* Programs whose calls are awkward to carry to another process, and whose messages must find their way back. */
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "rig.h"

#define COMMAND(name) ((PFN_##name)vkGetInstanceProcAddr(rig.client.instance, #name))
#define DANGLING ((void *)8)

static Rig rig;
static atomic_int heard;
static atomic_bool exits;
static _Thread_local int heard_here;

static VkBool32 hear(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
                     const VkDebugUtilsMessengerCallbackDataEXT *data, void *user) {
    (void)severity, (void)types, (void)user;
    if (strncmp(data->pMessage, "bromo: ", 7) == 0) {
        /* A wait that did not cover the delivery would return during this pause. */
        usleep(50000);
        if (exits) {
            exit(EXIT_SUCCESS);
        }
        heard++;
        heard_here++;
    }
    return VK_FALSE;
}

static void open_with_messenger(void) {
    rig.client = open_instance(1, (const char *[]){"VK_EXT_debug_utils"});
    VkDebugUtilsMessengerCreateInfoEXT info = {TYPE(DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT), .pfnUserCallback = hear,
                                               .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                               .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT};
    MUST(COMMAND(vkCreateDebugUtilsMessengerEXT), rig.client.instance, &info, NULL, &(VkDebugUtilsMessengerEXT){0});
    open_device(&rig.client, NULL, NULL);
    rig = furnish(rig.client);
}

static void *poll_once(void *unused) {
    EXPECT(vkGetFenceStatus(rig.client.device, rig.client.fence) == VK_NOT_READY && heard_here == 0);
    return unused;
}

static void commands_tell_their_own_thread(void) {
    open_with_messenger();
    EXPECT(vkGetFenceStatus(rig.client.device, (VkFence)0x999) == VK_ERROR_UNKNOWN && heard_here == 1);
    vkDestroySampler(rig.client.device, (VkSampler)0x999, NULL);
    EXPECT(heard_here == 2);
    /* Another thread's call carries this mistake to the renderer. */
    vkCmdDispatch(begin_commands(&rig.client), 1, 1, 1);
    pthread_join(start(poll_once, NULL), NULL);
    EXPECT(vkEndCommandBuffer(rig.client.commands) == VK_ERROR_UNKNOWN && heard_here == 3 && heard == 3);
}

static void *record_a_mistake(void *unused) {
    vkCmdDispatch(begin_commands(&rig.client), 1, 1, 1);
    return unused;
}

static void thread_that_ends_a_buffer_hears_of_its_mistake(void) {
    open_with_messenger();
    pthread_join(start(record_a_mistake, NULL), NULL);
    EXPECT(vkEndCommandBuffer(rig.client.commands) == VK_ERROR_UNKNOWN && heard_here == 1);
}

static void destroy_everything(void) {
    vkDeviceWaitIdle(rig.client.device);
    vkDestroyDevice(rig.client.device, NULL);
    vkDestroyInstance(rig.client.instance, NULL);
}

static void messenger_exits_on_the_calling_thread(void) {
    open_with_messenger();
    atexit(destroy_everything);
    exits = true;
    vkGetFenceStatus(rig.client.device, (VkFence)0x999);
    EXPECT(false);
}

static void messenger_exits_on_the_librarys_thread(void) {
    open_with_messenger();
    atexit(destroy_everything);
    Buffer gone = make_buffer(&rig.client, 4, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    vkCmdFillBuffer(begin_commands(&rig.client), gone.handle, 0, 4, 0);
    MUST(vkEndCommandBuffer, rig.client.commands);
    free_buffer(&rig.client, gone);
    exits = true;
    VkSubmitInfo submission = {TYPE(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &rig.client.commands};
    vkQueueSubmit(rig.client.queue, 1, &submission, VK_NULL_HANDLE);
    pause();
}

static void exit_in_handler(int number) {
    (void)number;
    exit(EXIT_SUCCESS);
}

/* The fault comes while the library copies the command's data, and so holds its lock. */
static void signal_handler_exits_inside_a_command(void) {
    rig = furnish(open_client());
    atexit(destroy_everything);
    signal(SIGSEGV, exit_in_handler);
    vkCmdUpdateBuffer(begin_commands(&rig.client), rig.words.handle, 0, 64, DANGLING);
    EXPECT(false);
}

static void every_refused_device_gets_its_line(void) {
    setenv("BROMO_THREADS", "many", true);
    Client client = open_instance(0, NULL);
    for (int i = 0; i < 200; i++) {
        EXPECT(vkCreateDevice(client.physical, &(VkDeviceCreateInfo){TYPE(DEVICE_CREATE_INFO)}, NULL, &client.device) < 0);
    }
}

static void broken_stderr_raises_no_signal(void) {
    int ends[2];
    EXPECT(pipe(ends) == 0 && dup2(ends[1], STDERR_FILENO) >= 0 && close(ends[0]) == 0);
    signal(SIGPIPE, SIG_DFL);
    setenv("BROMO_MISSPELT", "1", true);
    work();
}

static VkQueryPool timestamps;
static uint64_t results[4];

static void *await_timestamps(void *unused) {
    MUST(vkGetQueryPoolResults, rig.client.device, timestamps, 0, 2, sizeof results, results, 16, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    return unused;
}

static void query_results_leave_their_gaps_alone(void) {
    Client client = rig.client = open_client();
    VkQueryPoolCreateInfo info = {TYPE(QUERY_POOL_CREATE_INFO), .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2};
    MUST(vkCreateQueryPool, client.device, &info, NULL, &timestamps);
    pthread_t waiter = start(await_timestamps, NULL);
    usleep(100000);
    results[1] = results[3] = 42;
    vkCmdWriteTimestamp(begin_commands(&client), VK_PIPELINE_STAGE_TRANSFER_BIT, timestamps, 0);
    vkCmdWriteTimestamp(client.commands, VK_PIPELINE_STAGE_TRANSFER_BIT, timestamps, 1);
    run_commands(&client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    pthread_join(waiter, NULL);
    EXPECT(results[0] > 0 && results[1] == 42 && results[2] >= results[0] && results[3] == 42);
}

static void last_mistake_is_printed_at_exit(void) {
    vkDestroySampler(open_client().device, (VkSampler)0x999, NULL);
}

static off_t size_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : 0;
}

/* The log's path is relative, and the program ends without another word to the renderer. */
static void findings_come_before_the_wait_ends(void) {
    open_with_messenger();
    point_at(&rig, make_buffer(&rig.client, 1, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT).handle);
    record_dispatch(&rig, compute_pipeline(&rig, "count.comp", 0), (uint64_t[]){0, 0}, 1);
    run_commands(&rig.client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    EXPECT(heard == 1 && size_of("findings") > 0 && size_of("findings") == size_of("/proc/self/fd/2"));
    _exit(EXIT_SUCCESS);
}

static void *wait_in_thread(void *unused) {
    MUST(vkWaitForFences, rig.client.device, 1, &rig.client.fence, VK_TRUE, UINT64_MAX);
    return unused;
}

static void release_many_waiters(void) {
    pthread_t waiters[20];
    for (size_t i = 0; i < COUNT(waiters); i++) {
        waiters[i] = start(wait_in_thread, NULL);
    }
    usleep(100000);
    MUST(vkQueueSubmit, rig.client.queue, 0, NULL, rig.client.fence);
    for (size_t i = 0; i < COUNT(waiters); i++) {
        pthread_join(waiters[i], NULL);
    }
}

static void waits_hold_up_no_other_thread(void) {
    rig = furnish(open_client());
    release_many_waiters();
}

static void limit_descriptors(rlim_t most) {
    EXPECT(setrlimit(RLIMIT_NOFILE, &(struct rlimit){most, most}) == 0);
}

static void waits_need_no_free_descriptor(void) {
    rig = furnish(open_client());
    limit_descriptors(256);
    while (dup(STDERR_FILENO) >= 0) {
    }
    release_many_waiters();
}

static void threads_leave_the_host_its_descriptors(void) {
    limit_descriptors(48);
    rig = furnish(open_client());
    release_many_waiters();
    int left = 0;
    while (dup(STDERR_FILENO) >= 0) {
        left++;
    }
    EXPECT(left >= 32);
}

static atomic_int recorded;

static void *record_much(void *first) {
    uint32_t block[1024];
    for (uint32_t i = 0; i < 500; i++) {
        block[0] = *(uint32_t *)first + i;
        vkCmdUpdateBuffer(rig.client.commands, rig.words.handle, 0, sizeof block, block);
        recorded++;
    }
    return NULL;
}

/* Threads take turns with one command buffer, and its many batches go over several sockets. */
static void commands_keep_their_order(void) {
    waits_hold_up_no_other_thread();
    MUST(vkResetFences, rig.client.device, 1, &rig.client.fence);
    begin_commands(&rig.client);
    for (uint32_t first = 0; first <= 4000; first += 1000) {
        pthread_join(start(record_much, &first), NULL);
    }
    run_commands(&rig.client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    EXPECT(*(uint32_t *)rig.words.data == 4499);
}

/* A waiter holds the only socket. The renderer is stopped, so the thread that records must stop at its first batch. */
static void relayed_batches_do_not_pile_up(void) {
    limit_descriptors(31);
    rig = furnish(open_client());
    pthread_t waiter = start(wait_in_thread, NULL);
    usleep(500000);
    begin_commands(&rig.client);
    EXPECT(kill(renderer_pid(), SIGSTOP) == 0);
    pthread_t recorder = start(record_much, &(uint32_t){0});
    usleep(200000);
    int ahead = recorded;
    kill(renderer_pid(), SIGCONT);
    EXPECT(ahead < 16);
    pthread_join(recorder, NULL);
    MUST(vkEndCommandBuffer, rig.client.commands);
    VkSubmitInfo submission = {TYPE(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &rig.client.commands};
    MUST(vkQueueSubmit, rig.client.queue, 1, &submission, rig.client.fence);
    pthread_join(waiter, NULL);
    EXPECT(*(uint32_t *)rig.words.data == 499);
}

static void expect_count(void) {
    *(uint32_t *)rig.words.data = 0;
    record_dispatch(&rig, compute_pipeline(&rig, "count.comp", 0), (uint64_t[]){0, 0}, 1);
    run_commands(&rig.client, VK_NULL_HANDLE, VK_NULL_HANDLE);
    EXPECT(*(uint32_t *)rig.words.data == 1);
}

static void ignored_pointers_may_dangle(void) {
    rig = furnish(open_client());
    VkDevice device = rig.client.device;
    VkBufferCreateInfo buffer = {TYPE(BUFFER_CREATE_INFO), .size = 4, .usage = 1, .queueFamilyIndexCount = 2, .pQueueFamilyIndices = DANGLING};
    MUST(vkCreateBuffer, device, &buffer, NULL, &(VkBuffer){0});
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL, DANGLING};
    VkDescriptorSetLayoutCreateInfo set = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = 1, .pBindings = &binding};
    MUST(vkCreateDescriptorSetLayout, device, &set, NULL, &(VkDescriptorSetLayout){0});
    MUST(vkBeginCommandBuffer, rig.client.commands, &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO), .pInheritanceInfo = DANGLING});
    VkPipelineShaderStageCreateInfo stage = load_stage(&rig, "cover.vert", VK_SHADER_STAGE_VERTEX_BIT);
    VkPipelineRasterizationStateCreateInfo rasterization = {TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .rasterizerDiscardEnable = VK_TRUE};
    VkGraphicsPipelineCreateInfo info = {
        TYPE(GRAPHICS_PIPELINE_CREATE_INFO), .stageCount = 1, .pStages = &stage, .layout = rig.layout, .renderPass = rig.pass,
        .pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO)},
        .pDynamicState = &(VkPipelineDynamicStateCreateInfo){
            TYPE(PIPELINE_DYNAMIC_STATE_CREATE_INFO), .dynamicStateCount = 3,
            .pDynamicStates = (VkDynamicState[]){VK_DYNAMIC_STATE_VERTEX_INPUT_EXT, VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR}},
        .pRasterizationState = &rasterization, .pVertexInputState = DANGLING, .pTessellationState = DANGLING,
        .pViewportState = DANGLING, .pMultisampleState = DANGLING, .pDepthStencilState = DANGLING, .pColorBlendState = DANGLING};
    MUST(vkCreateGraphicsPipelines, device, VK_NULL_HANDLE, 1, &info, NULL, &(VkPipeline){0});
    rasterization.rasterizerDiscardEnable = VK_FALSE;
    info.pViewportState = &(VkPipelineViewportStateCreateInfo){TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), NULL, 0, 1, DANGLING, 1, DANGLING};
    info.pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO), .rasterizationSamples = 1};
    info.pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO), .attachmentCount = 1,
                                                                   .pAttachments = &(VkPipelineColorBlendAttachmentState){0}};
    MUST(vkCreateGraphicsPipelines, device, VK_NULL_HANDLE, 1, &info, NULL, &(VkPipeline){0});
    rig.words = make_buffer(&rig.client, 4, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET), NULL, rig.set, 0, 0, 1, binding.descriptorType, DANGLING,
                                  &(VkDescriptorBufferInfo){rig.words.handle, 0, VK_WHOLE_SIZE}, DANGLING};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    expect_count();
}

/* The entry lies far from the pointer, and nothing between them is mapped. */
static void template_reaches_across_a_gap(void) {
    rig = furnish(open_client());
    rig.words = make_buffer(&rig.client, 4, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    VkDescriptorBufferInfo data = {rig.words.handle, 0, VK_WHOLE_SIZE};
    VkDescriptorUpdateTemplateEntry entry = {0, 0, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, (uintptr_t)&data - (uintptr_t)DANGLING, 0};
    VkDescriptorUpdateTemplateCreateInfo info = {TYPE(DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO), .descriptorUpdateEntryCount = 1,
                                                 .pDescriptorUpdateEntries = &entry, .descriptorSetLayout = rig.set_layout};
    VkDescriptorUpdateTemplate template;
    MUST(vkCreateDescriptorUpdateTemplate, rig.client.device, &info, NULL, &template);
    vkUpdateDescriptorSetWithTemplate(rig.client.device, rig.set, template, DANGLING);
    vkDestroyDescriptorUpdateTemplate(rig.client.device, template, NULL);
    expect_count();
}

static void vast_data_is_refused_unread(void) {
    rig = furnish(open_client());
    VkShaderModuleCreateInfo info = {TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = 1ull << 33, .pCode = DANGLING};
    EXPECT(vkCreateShaderModule(rig.client.device, &info, NULL, &(VkShaderModule){0}) == VK_ERROR_OUT_OF_HOST_MEMORY);
    draw_and_check(&rig, 1);
}

/* Device memory is a file, whose size the limit bounds. Going past it must raise no SIGXFSZ. */
static void file_size_is_limited(void) {
    EXPECT(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, 1 << 20}) == 0);
    rig = furnish(open_client());
    VkMemoryAllocateInfo info = {TYPE(MEMORY_ALLOCATE_INFO), .allocationSize = 2 << 20};
    EXPECT(vkAllocateMemory(rig.client.device, &info, NULL, &(VkDeviceMemory){0}) == VK_ERROR_OUT_OF_DEVICE_MEMORY);
    draw_and_check(&rig, 1);
}

static uint64_t private_data(VkObjectType type, void *object, VkPrivateDataSlot slot) {
    uint64_t data = 1;
    COMMAND(vkGetPrivateDataEXT)(rig.client.device, type, (uintptr_t)object, slot, &data);
    return data;
}

static void private_data_belongs_to_one_slot_and_one_object(void) {
    rig.client = open_instance(0, NULL);
    open_device(&rig.client, "VK_EXT_private_data", NULL);
    Client client = rig.client;
    VkPrivateDataSlot slots[2];
    for (size_t i = 0; i < COUNT(slots); i++) {
        MUST(COMMAND(vkCreatePrivateDataSlotEXT), client.device, &(VkPrivateDataSlotCreateInfo){TYPE(PRIVATE_DATA_SLOT_CREATE_INFO)}, NULL, &slots[i]);
    }
    MUST(COMMAND(vkSetPrivateDataEXT), client.device, VK_OBJECT_TYPE_QUEUE, (uintptr_t)client.queue, slots[0], 42);
    MUST(COMMAND(vkSetPrivateDataEXT), client.device, VK_OBJECT_TYPE_FENCE, (uintptr_t)client.fence, slots[0], 43);
    EXPECT(private_data(VK_OBJECT_TYPE_QUEUE, client.queue, slots[0]) == 42);
    EXPECT(private_data(VK_OBJECT_TYPE_FENCE, client.fence, slots[0]) == 43);
    EXPECT(private_data(VK_OBJECT_TYPE_QUEUE, client.queue, slots[1]) == 0);
    vkDestroyFence(client.device, client.fence, NULL);
    MUST(vkCreateFence, client.device, &(VkFenceCreateInfo){TYPE(FENCE_CREATE_INFO)}, NULL, &client.fence);
    EXPECT(private_data(VK_OBJECT_TYPE_FENCE, client.fence, slots[0]) == 0);
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {
        SCENARIO(commands_tell_their_own_thread),
        SCENARIO(thread_that_ends_a_buffer_hears_of_its_mistake),
        SCENARIO(messenger_exits_on_the_calling_thread),
        SCENARIO(messenger_exits_on_the_librarys_thread),
        SCENARIO(signal_handler_exits_inside_a_command),
        SCENARIO(every_refused_device_gets_its_line),
        SCENARIO(broken_stderr_raises_no_signal),
        SCENARIO(query_results_leave_their_gaps_alone),
        SCENARIO(last_mistake_is_printed_at_exit),
        SCENARIO(findings_come_before_the_wait_ends),
        SCENARIO(waits_hold_up_no_other_thread),
        SCENARIO(waits_need_no_free_descriptor),
        SCENARIO(threads_leave_the_host_its_descriptors),
        SCENARIO(commands_keep_their_order),
        SCENARIO(relayed_batches_do_not_pile_up),
        SCENARIO(ignored_pointers_may_dangle),
        SCENARIO(template_reaches_across_a_gap),
        SCENARIO(vast_data_is_refused_unread),
        SCENARIO(file_size_is_limited),
        SCENARIO(private_data_belongs_to_one_slot_and_one_object),
    };
    return run_scenario(scenarios, COUNT(scenarios), arguments[count - 1]);
}
