/* Gives the renderer's messages to stderr, to BROMO_CHECK_LOG and to the application's messengers. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "connection.h"

enum { COLOR_BYTES = 16, MOST_INSTANCES = 64 };

/* A command's message waits here until its thread has an answer from the renderer, and then calls the messengers. */
typedef struct Parked {
    struct Parked *next;
    uint64_t caller;
    uint64_t subject;
    Notice notice;
    char *text;
} Parked;

static void log_finding(const char *line) {
    const char *path = setting_of("BROMO_CHECK_LOG");
    int file = path ? open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666) : -1;
    if (path && (file < 0 || !write_line(file, line))) {
        report(0, "BROMO_CHECK_LOG cannot be written: %s: %s", path, strerror(errno));
    }
    if (file >= 0) {
        close(file);
    }
}

static char *line_of(const Notice *notice, char *text) {
    return text + COLOR_BYTES * (notice->queue_labels + notice->command_labels);
}

static char *after(char *string) {
    return string + strlen(string) + 1;
}

static VkDebugUtilsMessengerCallbackDataEXT callback_data(const char *line) {
    return (VkDebugUtilsMessengerCallbackDataEXT){.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CALLBACK_DATA_EXT,
                                                  .pMessageIdName = "Bromo",
                                                  .pMessage = (char *)line};
}

static void deliver(Connection *connection, const Notice *notice, char *text) {
    VkDebugUtilsMessengerCallbackDataEXT data = callback_data(line_of(notice, text));
    VkDebugUtilsObjectNameInfoEXT object = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                            .objectType = (uint32_t)notice->object_type,
                                            .pObjectName = after(data.pMessage)};
    if (notice->object && (object.objectHandle = local_handle(connection, notice->object))) {
        data.objectCount = 1;
        data.pObjects = &object;
    }
    size_t count = notice->queue_labels + notice->command_labels;
    VkDebugUtilsLabelEXT *labels = count ? calloc(count, sizeof *labels) : NULL;
    if (labels) {
        char *name = object.pObjectName;
        for (size_t i = 0; i < count; i++) {
            labels[i].sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT;
            labels[i].pLabelName = name = after(name);
            memcpy(labels[i].color, text + COLOR_BYTES * i, COLOR_BYTES);
        }
        data.queueLabelCount = (uint32_t)notice->queue_labels;
        data.pQueueLabels = data.queueLabelCount ? labels : NULL;
        data.cmdBufLabelCount = (uint32_t)notice->command_labels;
        data.pCmdBufLabels = data.cmdBufLabelCount ? labels + data.queueLabelCount : NULL;
    }
    tell_messengers(notice->physical_device, (uint32_t)notice->severity, VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT, &data);
    free(labels);
}

static bool park(Connection *connection, const Request *request, char *text) {
    Parked *parked = malloc(sizeof *parked);
    if (parked) {
        *parked = (Parked){NULL, request->caller, request->subject, request->notice, text};
        pthread_mutex_lock(&tables_lock);
        Parked **link = &connection->parked;
        while (*link) {
            link = &(*link)->next;
        }
        *link = parked;
        pthread_mutex_unlock(&tables_lock);
    }
    return parked != NULL;
}

void handle_notice(Connection *connection, const Request *request, char *text) {
    const Notice *notice = &request->notice;
    write_line(STDERR_FILENO, line_of(notice, text));
    if (notice->is_finding) {
        log_finding(line_of(notice, text));
    }
    if (notice->physical_device && any_messengers()) {
        if (request->caller && park(connection, request, text)) {
            return;
        }
        deliver(connection, notice, text);
    }
    free(text);
}

static Parked *unpark(Connection *connection, uint64_t subject) {
    pthread_mutex_lock(&tables_lock);
    Parked **link = &connection->parked;
    while (*link && subject != ANY_SUBJECT && (*link)->subject != subject && (*link)->caller != (uint64_t)pthread_self()) {
        link = &(*link)->next;
    }
    Parked *parked = *link;
    *link = parked ? parked->next : NULL;
    pthread_mutex_unlock(&tables_lock);
    return parked;
}

void deliver_parked(Connection *connection, uint64_t subject) {
    for (Parked *parked; (parked = unpark(connection, subject));) {
        deliver(connection, &parked->notice, parked->text);
        free(parked->text);
        free(parked);
    }
}

void tell_of_loss(Connection *connection, const char *line, bool prints) {
    if (prints) {
        write_line(STDERR_FILENO, line);
    }
    VkPhysicalDevice instances[MOST_INSTANCES];
    size_t count = 0;
    pthread_mutex_lock(&tables_lock);
    for (Device *device = connection->devices; device && count < MOST_INSTANCES; device = device->next) {
        size_t i = 0;
        for (instances[count] = device->physical; instances[i] != device->physical;) {
            i++;
        }
        count += i == count;
    }
    pthread_mutex_unlock(&tables_lock);
    VkDebugUtilsMessengerCallbackDataEXT data = callback_data(line);
    for (size_t i = 0; i < count; i++) {
        tell_messengers(instances[i], VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                        VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT, &data);
    }
}
