/* Programs that share memory, semaphores and fences through file descriptors. */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "rig.h"

#define COMMAND(name) ((PFN_##name)vkGetDeviceProcAddr(client.device, #name))

enum { BYTES = 1 << 16, OPAQUE_FD = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT, ROUNDS = 50 };

static Client client;

static void open_sharing_client(void) {
    const char *extensions[] = {"VK_KHR_external_memory_fd", "VK_KHR_external_semaphore_fd", "VK_KHR_external_fence_fd",
                                "VK_KHR_timeline_semaphore"};
    VkPhysicalDeviceTimelineSemaphoreFeatures timeline = {TYPE(PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES), NULL, VK_TRUE};
    client = open_instance(0, NULL);
    open_device_with(&client, COUNT(extensions), extensions, &(VkPhysicalDeviceFeatures2){TYPE(PHYSICAL_DEVICE_FEATURES_2), .pNext = &timeline});
}

static VkResult allocate_shared(const void *how, VkDeviceSize bytes, VkDeviceMemory *memory) {
    return vkAllocateMemory(client.device, &(VkMemoryAllocateInfo){TYPE(MEMORY_ALLOCATE_INFO), how, bytes, 0}, NULL, memory);
}

#define EXPORTED (&(VkExportMemoryAllocateInfo){TYPE(EXPORT_MEMORY_ALLOCATE_INFO), NULL, OPAQUE_FD})
#define IMPORTED(file) (&(VkImportMemoryFdInfoKHR){TYPE(IMPORT_MEMORY_FD_INFO_KHR), NULL, VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT, file})

static Buffer shared_buffer(const void *how) {
    Buffer buffer;
    VkBufferCreateInfo info = {TYPE(BUFFER_CREATE_INFO), .size = BYTES,
                               .pNext = &(VkExternalMemoryBufferCreateInfo){TYPE(EXTERNAL_MEMORY_BUFFER_CREATE_INFO), NULL, OPAQUE_FD},
                               .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    MUST(vkCreateBuffer, client.device, &info, NULL, &buffer.handle);
    MUST(allocate_shared, how, BYTES, &buffer.memory);
    MUST(vkBindBufferMemory, client.device, buffer.handle, buffer.memory, 0);
    MUST(vkMapMemory, client.device, buffer.memory, 0, BYTES, 0, &buffer.data);
    return buffer;
}

static int file_of_memory(VkDeviceMemory memory) {
    int file;
    VkMemoryGetFdInfoKHR info = {TYPE(MEMORY_GET_FD_INFO_KHR), NULL, memory, VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
    MUST(COMMAND(vkGetMemoryFdKHR), client.device, &info, &file);
    return file;
}

static VkSemaphore new_semaphore(VkSemaphoreType type) {
    VkSemaphore semaphore;
    VkSemaphoreTypeCreateInfo kind = {TYPE(SEMAPHORE_TYPE_CREATE_INFO), .semaphoreType = type,
                                      .pNext = &(VkExportSemaphoreCreateInfo){TYPE(EXPORT_SEMAPHORE_CREATE_INFO), NULL, OPAQUE_FD}};
    MUST(vkCreateSemaphore, client.device, &(VkSemaphoreCreateInfo){TYPE(SEMAPHORE_CREATE_INFO), &kind, 0}, NULL, &semaphore);
    return semaphore;
}

static int file_of_semaphore(VkSemaphore semaphore) {
    int file;
    VkSemaphoreGetFdInfoKHR info = {TYPE(SEMAPHORE_GET_FD_INFO_KHR), NULL, semaphore, VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT};
    MUST(COMMAND(vkGetSemaphoreFdKHR), client.device, &info, &file);
    return file;
}

static VkResult import_semaphore(VkSemaphore semaphore, int file) {
    VkImportSemaphoreFdInfoKHR info = {TYPE(IMPORT_SEMAPHORE_FD_INFO_KHR), NULL, semaphore, 0, VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT, file};
    return COMMAND(vkImportSemaphoreFdKHR)(client.device, &info);
}

/* In every other turn, this side's queue waits for the other's, and copies the word that it wrote one place on. */
static void take_turns(Buffer buffer, VkSemaphore timeline, uint64_t first) {
    for (uint64_t turn = first; turn < ROUNDS; turn += 2) {
        vkCmdCopyBuffer(begin_commands(&client), buffer.handle, buffer.handle, 1, &(VkBufferCopy){4 * turn, 4 * turn + 4, 4});
        MUST(vkEndCommandBuffer, client.commands);
        VkTimelineSemaphoreSubmitInfo values = {TYPE(TIMELINE_SEMAPHORE_SUBMIT_INFO), NULL, 1, &turn, 1, &(uint64_t){turn + 1}};
        VkSubmitInfo submission = {TYPE(SUBMIT_INFO), &values, 1, &timeline, &(VkPipelineStageFlags){VK_PIPELINE_STAGE_TRANSFER_BIT},
                                   1, &client.commands, 1, &timeline};
        MUST(vkQueueSubmit, client.queue, 1, &submission, client.fence);
        wait_for_fence(&client);
    }
}

static void between_two_processes(void) {
    open_sharing_client();
    Buffer buffer = shared_buffer(EXPORTED);
    VkSemaphore timeline = new_semaphore(VK_SEMAPHORE_TYPE_TIMELINE);
    int files[] = {file_of_memory(buffer.memory), file_of_semaphore(timeline)};
    *(uint32_t *)buffer.data = 77;
    pid_t child = fork();
    if (child == 0) {
        /* The inherited mapping is the child's own, unlike the one that it imports. */
        *(uint32_t *)buffer.data = 1;
        open_sharing_client();
        buffer = shared_buffer(IMPORTED(files[0]));
        MUST(import_semaphore, timeline = new_semaphore(VK_SEMAPHORE_TYPE_TIMELINE), files[1]);
        EXPECT(fcntl(files[1], F_GETFD) < 0);
        take_turns(buffer, timeline, 1);
        exit(((uint32_t *)buffer.data)[ROUNDS] != 77);
    }
    take_turns(buffer, timeline, 0);
    VkSemaphoreWaitInfo last = {TYPE(SEMAPHORE_WAIT_INFO), NULL, 0, 1, &timeline, &(uint64_t){ROUNDS}};
    MUST(COMMAND(vkWaitSemaphoresKHR), client.device, &last, UINT64_MAX);
    EXPECT(((uint32_t *)buffer.data)[ROUNDS] == 77 && *(uint32_t *)buffer.data == 77);
    int status;
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
}

static void memory_outlives_its_exporter(void) {
    open_sharing_client();
    Buffer buffer = shared_buffer(EXPORTED);
    memset(buffer.data, 3, BYTES);
    int file = file_of_memory(buffer.memory);
    free_buffer(&client, buffer);
    close_client(&client);
    open_sharing_client();
    EXPECT(((uint8_t *)shared_buffer(IMPORTED(file)).data)[BYTES - 1] == 3);
}

/* Returns a signalled fence, whose payload the client's own fence is to import. */
static VkFence export_fence(VkImportFenceFdInfoKHR *import) {
    VkFence signalled;
    VkFenceCreateInfo info = {TYPE(FENCE_CREATE_INFO), &(VkExportFenceCreateInfo){TYPE(EXPORT_FENCE_CREATE_INFO), NULL, OPAQUE_FD},
                              VK_FENCE_CREATE_SIGNALED_BIT};
    MUST(vkCreateFence, client.device, &info, NULL, &signalled);
    *import = (VkImportFenceFdInfoKHR){TYPE(IMPORT_FENCE_FD_INFO_KHR), NULL, client.fence, VK_FENCE_IMPORT_TEMPORARY_BIT,
                                       VK_EXTERNAL_FENCE_HANDLE_TYPE_OPAQUE_FD_BIT, -1};
    MUST(COMMAND(vkGetFenceFdKHR), client.device, &(VkFenceGetFdInfoKHR){TYPE(FENCE_GET_FD_INFO_KHR), NULL, signalled, import->handleType}, &import->fd);
    return signalled;
}

/* The exporter makes no further call, with which a deferred reset would travel. */
static void another_process_sees_a_reset(void) {
    open_sharing_client();
    VkImportFenceFdInfoKHR import;
    VkFence exported = export_fence(&import);
    MUST(vkResetFences, client.device, 1, &exported);
    pid_t child = fork();
    if (child == 0) {
        open_sharing_client();
        import.fence = client.fence;
        MUST(COMMAND(vkImportFenceFdKHR), client.device, &import);
        exit(vkGetFenceStatus(client.device, client.fence) != VK_NOT_READY);
    }
    int status;
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
}

static void temporary_import_ends_at_a_reset(void) {
    open_sharing_client();
    VkImportFenceFdInfoKHR import;
    VkFence signalled = export_fence(&import);
    MUST(COMMAND(vkImportFenceFdKHR), client.device, &import);
    wait_for_fence(&client);
    EXPECT(vkGetFenceStatus(client.device, client.fence) == VK_NOT_READY);
    MUST(vkGetFenceStatus, client.device, signalled);
}

/* A refused descriptor stays the program's. */
static void wrong_descriptors_are_refused(void) {
    open_sharing_client();
    int unsealed = memfd_create("own", 0);
    EXPECT(ftruncate(unsealed, 4 * BYTES) == 0);
    VkSemaphore semaphore = new_semaphore(VK_SEMAPHORE_TYPE_BINARY);
    int too_short = file_of_memory(shared_buffer(EXPORTED).memory);
    const int files[] = {-1, STDOUT_FILENO, unsealed, too_short};
    for (size_t i = 0; i < COUNT(files); i++) {
        EXPECT(allocate_shared(IMPORTED(files[i]), 2 * BYTES, &(VkDeviceMemory){0}) == VK_ERROR_INVALID_EXTERNAL_HANDLE);
        EXPECT(import_semaphore(semaphore, files[i]) == VK_ERROR_INVALID_EXTERNAL_HANDLE);
        EXPECT(files[i] < 0 || fcntl(files[i], F_GETFD) >= 0);
    }
    fill_and_check(&client);
}

static int open_files(pid_t process) {
    char command[64];
    snprintf(command, sizeof command, "exit $(ls /proc/%d/fd | wc -l)", process);
    return WEXITSTATUS(system(command));
}

static void nothing_is_left_open(void) {
    open_sharing_client();
    int before = open_files(getpid()) + open_files(renderer_pid());
    for (int i = 0; i < ROUNDS; i++) {
        Buffer buffer = shared_buffer(EXPORTED);
        free_buffer(&client, shared_buffer(IMPORTED(file_of_memory(buffer.memory))));
        free_buffer(&client, buffer);
        VkSemaphore pair[] = {new_semaphore(VK_SEMAPHORE_TYPE_BINARY), new_semaphore(VK_SEMAPHORE_TYPE_BINARY)};
        MUST(import_semaphore, pair[1], file_of_semaphore(pair[0]));
        begin_commands(&client);
        run_commands(&client, VK_NULL_HANDLE, pair[0]);
        begin_commands(&client);
        run_commands(&client, pair[1], VK_NULL_HANDLE);
        vkDestroySemaphore(client.device, pair[0], NULL);
        vkDestroySemaphore(client.device, pair[1], NULL);
    }
    MUST(vkDeviceWaitIdle, client.device);
    EXPECT(open_files(getpid()) + open_files(renderer_pid()) <= before + 2);
}

static void *wait_in_thread(void *unused) {
    MUST(vkWaitForFences, client.device, 1, &client.fence, VK_TRUE, UINT64_MAX);
    return unused;
}

/* A second thread's socket needs a descriptor in the renderer after the semaphores have had all that they may. */
static void descriptors_run_out(void) {
    EXPECT(setrlimit(RLIMIT_NOFILE, &(struct rlimit){256, 256}) == 0);
    open_sharing_client();
    close(STDERR_FILENO);
    VkSemaphoreCreateInfo info = {TYPE(SEMAPHORE_CREATE_INFO), &(VkExportSemaphoreCreateInfo){TYPE(EXPORT_SEMAPHORE_CREATE_INFO), NULL, OPAQUE_FD}, 0};
    while (vkCreateSemaphore(client.device, &info, NULL, &(VkSemaphore){0}) == VK_SUCCESS) {
    }
    pthread_t waiter = start(wait_in_thread, NULL);
    usleep(100000);
    MUST(vkQueueSubmit, client.queue, 0, NULL, client.fence);
    pthread_join(waiter, NULL);
}

int main(int count, char **arguments) {
    static const Scenario scenarios[] = {
        SCENARIO(between_two_processes),         SCENARIO(memory_outlives_its_exporter), SCENARIO(temporary_import_ends_at_a_reset),
        SCENARIO(wrong_descriptors_are_refused), SCENARIO(nothing_is_left_open),         SCENARIO(descriptors_run_out),
        SCENARIO(another_process_sees_a_reset),
    };
    return run_scenario(scenarios, COUNT(scenarios), arguments[count - 1]);
}
