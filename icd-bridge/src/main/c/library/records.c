/* Finds the library's records of a device's objects by their handles. */
#include <search.h>

#include "connection.h"

pthread_mutex_t tables_lock = PTHREAD_MUTEX_INITIALIZER;

static int by_handle(const void *first, const void *second) {
    uint64_t one = ((const Record *)first)->handle;
    uint64_t other = ((const Record *)second)->handle;
    return (one > other) - (one < other);
}

Record *record_in(void **tree, uint64_t handle) {
    Record **found = tfind(&(Record){.handle = handle}, tree, by_handle);
    return found ? *found : NULL;
}

bool add_record(void **tree, Record *record) {
    pthread_mutex_lock(&tables_lock);
    Record **entered = tsearch(record, tree, by_handle);
    bool is_new = entered && *entered == record;
    pthread_mutex_unlock(&tables_lock);
    return is_new;
}

Record *take_record(void **tree, uint64_t handle) {
    pthread_mutex_lock(&tables_lock);
    Record *record = record_in(tree, handle);
    if (record) {
        tdelete(record, tree, by_handle);
    }
    pthread_mutex_unlock(&tables_lock);
    return record;
}

void *find_record(Device *device, uint64_t handle, void (*release)(Device *, Record *)) {
    pthread_mutex_lock(&tables_lock);
    Record *record = record_in(&device->records, handle);
    pthread_mutex_unlock(&tables_lock);
    return record && record->release == release ? record : NULL;
}

void release_record(Device *device, uint64_t handle, void (*release)(Device *, Record *)) {
    if (find_record(device, handle, release)) {
        release(device, take_record(&device->records, handle));
    }
}

VkResult keep_record(VkDevice device, Record *record, VkResult result, uint64_t *handle, const void *allocator,
                     void (*destroy)(VkDevice, uint64_t, const void *)) {
    if (result == VK_SUCCESS) {
        record->handle = *handle;
        if (add_record(&device_of(device)->records, record)) {
            return VK_SUCCESS;
        }
        destroy(device, *handle, allocator);
        *handle = 0;
        result = VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    record->release(device_of(device), record);
    return result;
}

static void keep(void *token) {
    (void)token;
}

void release_records(Device *device) {
    /* A tree's node begins with the pointer to its record. */
    while (device->records) {
        Record *record = take_record(&device->records, (*(Record **)device->records)->handle);
        record->release(device, record);
    }
    /* The callbacks of a forgotten object may no longer work, so its token stays the application's leak. */
    tdestroy(device->tokens, keep);
}
