#include "array/faults/flags.h"

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/base/lock.h"
#include "core/device/device.h"
#include "core/device/stream.h"
#include "core/memory/buffer.h"
#include "kernels/ir/pass.h"

#include <stdlib.h>
#include <sys/queue.h>
#include <time.h>

enum { FLAG_BYTES = 2 * sizeof(uint64_t) * MAX_FLAG_WORDS, PAGE_FLAGS = 128 };

typedef struct page page;

typedef struct slot {
    page *page;
    bool is_taken;
} slot;

// Lives while any of its slots is taken.
struct page {
    LIST_ENTRY(page) link;
    lw_device *device;
    lw_buffer *buffer;
    int32_t taken_count;
    bool has_merged;
    slot slots[PAGE_FLAGS];
};

STATIC_MUTEX(lock);
static LIST_HEAD(, page) pages = LIST_HEAD_INITIALIZER(pages);

// The time keeps these apart from the stamps that other processes have left in the same memory.
static uint64_t next_stamp(void) {
    static atomic_uint_fast64_t last;

    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t parts[] = {atomic_fetch_add(&last, 1), (uint64_t)now.tv_sec, (uint64_t)now.tv_nsec};
    return hash_bytes(parts, sizeof parts);
}

static void page_free(page *unused) {
    lw_buffer_release(unused->buffer);
    lw_device_release(unused->device);
    free(unused);
}

// Stamps make clearing needless. But on a CPU it is free, and keeps memory checkers quiet.
static page *page_create(lw_device *device) {
    page *made = allocate(sizeof *made);
    if (!made) return NULL;

    uint64_t size = (uint64_t)PAGE_FLAGS * FLAG_BYTES;
    made->device = lw_device_retain(device);
    made->buffer = lw_buffer_create(device, size);
    if (made->buffer &&
        (device_capabilities(device)->gpu ||
         lw_buffer_fill(made->buffer, 0, &(uint8_t){0}, 1, size, stream_of(device)) == LW_OK))
        return made;

    page_free(made);
    return NULL;
}

// `fresh`, unless NULL, joins the pages first.
static slot *take_slot(const lw_device *device, page *fresh) {
    LOCK(&lock);
    if (fresh) LIST_INSERT_HEAD(&pages, fresh, link);

    page *found;
    LIST_FOREACH(found, &pages, link) {
        if (stream_of(found->device) == stream_of(device) && found->taken_count < PAGE_FLAGS) break;
    }
    if (!found) return NULL;

    slot *vacant = found->slots;
    while (vacant->is_taken) vacant++;
    *vacant = (slot){found, true};
    found->taken_count++;
    return vacant;
}

// True if that was the page's last.
static bool vacate(slot *taken) {
    LOCK(&lock);
    taken->is_taken = false;
    if (--taken->page->taken_count > 0) return false;

    LIST_REMOVE(taken->page, link);
    return true;
}

// A kernel may still raise the old flag, but does so before any later one on the same stream runs.
static void give_back(void *taken) {
    page *own = ((slot *)taken)->page;
    if (vacate(taken)) page_free(own);
}

lw_status fault_flag_create(lw_device *device, fault_flag *out) {
    slot *taken = take_slot(device, NULL);
    if (!taken) {
        page *fresh = page_create(device);
        if (!fresh) return fail_earlier();
        taken = take_slot(device, fresh);
    }

    uint64_t offset = (uint64_t)(taken - taken->page->slots) * FLAG_BYTES;
    *out = (fault_flag){buffer_alias(taken->page->buffer, offset, FLAG_BYTES, give_back, taken),
                        next_stamp()};
    if (out->buffer) return LW_OK;

    give_back(taken);
    return fail_earlier();
}

bool is_first_merge(const lw_device *device) {
    LOCK(&lock);
    for (page *each = LIST_FIRST(&pages); each; each = LIST_NEXT(each, link)) {
        if (stream_of(each->device) != stream_of(device)) continue;

        bool is_first = !each->has_merged;
        each->has_merged = true;
        return is_first;
    }
    return false;
}
