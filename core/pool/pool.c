#include "core/pool/pool.h"

#include "core/base/error.h"
#include "core/base/lock.h"
#include "core/base/waiting.h"
#include "core/stream/await.h"

#include <inttypes.h>
#include <stdlib.h>

// A block that another queue may still use would make its new owner wait for that queue, so a new
// one is allocated instead, unless its class has this many such blocks.
enum { MAX_BUSY_BLOCKS_OF_A_CLASS = 4 };

void pool_init(connection *device, queue_list *queues, pool *out) {
    out->device = device;
    out->queues = queues;
    out->limit_bytes = device->capabilities.memory_bytes;

    mutex_init(&out->lock);
    TAILQ_INIT(&out->cache);
    for (int i = 0; i < SIZE_CLASS_COUNT; i++) TAILQ_INIT(&out->classes[i]);
}

// Twice the most that has been in use, which holds the blocks of a steady loop but not those of
// one whose sizes keep growing. A CPU's memory is also the program's own, so its share is smaller.
// The lock is held.
static uint64_t cache_limit(const pool *blocks) {
    const lw_capabilities *capabilities = &blocks->device->capabilities;
    uint64_t least = capabilities->memory_bytes / 64;
    uint64_t most = capabilities->memory_bytes / (capabilities->gpu ? 2 : 4);

    uint64_t limit = 2 * blocks->peak_used_bytes;
    if (limit < least) return least;
    return limit < most ? limit : most;
}

// The lock is held.
static void note_peak(pool *blocks) {
    uint64_t used_bytes = blocks->held_bytes - blocks->cached_bytes;
    if (used_bytes > blocks->peak_used_bytes) blocks->peak_used_bytes = used_bytes;
}

static block_list *class_list(pool *blocks, uint64_t size) {
    return &blocks->classes[size_class_of(size).index];
}

// The lock is held.
static void remove_from_cache(pool *blocks, block *cached) {
    block_list *peers = class_list(blocks, cached->size);
    TAILQ_REMOVE(peers, cached, in_class);
    TAILQ_REMOVE(&blocks->cache, cached, in_cache);
    blocks->cached_bytes -= cached->size;
}

// True if the cache is now beyond its limit.
static bool add_to_cache(pool *blocks, block *unused) {
    LOCK(&blocks->lock);
    block_list *peers = class_list(blocks, unused->size);
    TAILQ_INSERT_HEAD(peers, unused, in_class);
    TAILQ_INSERT_TAIL(&blocks->cache, unused, in_cache);
    blocks->cached_bytes += unused->size;
    return blocks->cached_bytes > cache_limit(blocks);
}

// The lock is held.
static block *choose_cached(pool *blocks, uint64_t size, const queue *target) {
    block *oldest_busy = NULL;
    int busy_count = 0;

    block *candidate = NULL;
    TAILQ_FOREACH(candidate, class_list(blocks, size), in_class) {
        if (candidate->size < size) continue; // It was made when memory was short.
        if (candidate->size > size && blocks->device->switches.exact_blocks) continue;
        if (history_is_before(&candidate->history, target)) return candidate;

        oldest_busy = candidate;
        busy_count++;
    }
    return busy_count >= MAX_BUSY_BLOCKS_OF_A_CLASS ? oldest_busy : NULL;
}

static block *take_cached(pool *blocks, uint64_t size, const queue *target) {
    LOCK(&blocks->lock);
    if (blocks->held_bytes > blocks->limit_bytes) return NULL; // The limit has been lowered.

    block *chosen = choose_cached(blocks, size, target);
    if (!chosen) return NULL;

    remove_from_cache(blocks, chosen);
    note_peak(blocks);
    return chosen;
}

typedef enum eviction {
    EVICT_FINISHED_EXCESS, // Never waits.
    EVICT_EXCESS,
    EVICT_ALL,
} eviction;

// Takes the oldest cached block out of the pool, if `kind` asks for that.
static block *next_to_evict(pool *blocks, eviction kind) {
    LOCK(&blocks->lock);
    block *oldest = TAILQ_FIRST(&blocks->cache);
    if (!oldest) return NULL;
    if (kind != EVICT_ALL && blocks->cached_bytes <= cache_limit(blocks)) return NULL;
    if (kind == EVICT_FINISHED_EXCESS && !history_is_finished(&oldest->history)) return NULL;

    remove_from_cache(blocks, oldest);
    blocks->held_bytes -= oldest->size;
    return oldest;
}

static void free_block(const connection *device, block *unused) {
    announce_wait();
    if (unused->source.release) {
        unused->source.release(unused->source.context, unused->memory, unused->size);
    } else {
        device->driver->memory_free(device->handle, unused->memory);
    }
    history_free(&unused->history);
    free(unused);
}

static lw_status evict(pool *blocks, eviction kind) {
    for (block *evicted; (evicted = next_to_evict(blocks, kind));) {
        // After a failed wait nothing runs on the device any more, so the block goes either way.
        lw_status status = history_synchronize(&evicted->history);
        free_block(blocks->device, evicted);
        TRY(status);
    }
    return LW_OK;
}

void pool_destroy(pool *blocks) {
    for (block *evicted; (evicted = next_to_evict(blocks, EVICT_ALL));) {
        history_drain_unseen(&evicted->history);
        free_block(blocks->device, evicted);
    }
    mutex_destroy(&blocks->lock);
}

// Counts `size` more bytes as held, if the limit allows, and says where to get them.
static lw_status reserve(pool *blocks, uint64_t size, lw_allocator *source) {
    LOCK(&blocks->lock);
    if (blocks->held_bytes + size > blocks->limit_bytes) {
        bool is_limited = blocks->limit_bytes < blocks->device->capabilities.memory_bytes;
        return FAIL(LW_ERROR_MEMORY, "%" PRIu64 " of %s %" PRIu64 " bytes are in use",
                    blocks->held_bytes, is_limited ? "the pool's limit of" : "its",
                    blocks->limit_bytes);
    }

    blocks->held_bytes += size;
    *source = blocks->source;
    return LW_OK;
}

static void end_reservation(pool *blocks, uint64_t size, bool was_allocated) {
    LOCK(&blocks->lock);
    if (was_allocated) {
        note_peak(blocks);
    } else {
        blocks->held_bytes -= size;
    }
}

static lw_status ask_driver(const connection *device, block *empty) {
    lw_driver_error error = {0};
    lw_status status =
        device->driver->memory_allocate(device->handle, empty->size, &empty->memory, &error);
    return driver_result(NULL, status, &error);
}

static lw_status check_given_memory(const connection *device, const block *given) {
    if (device->capabilities.addresses && (uintptr_t)given->memory % BLOCK_ALIGNMENT != 0) {
        return FAIL(LW_ERROR_ARGUMENT, "the allocator's memory is not aligned to %d bytes",
                    BLOCK_ALIGNMENT);
    }

    lw_driver_error error = {0};
    lw_status status =
        device->driver->memory_check(device->handle, given->memory, 0, given->size, &error);
    return driver_result("the allocator's memory", status, &error);
}

static lw_status ask_source(const connection *device, block *empty) {
    const lw_allocator *source = &empty->source;
    empty->memory = source->allocate(source->context, empty->size);
    if (!empty->memory) return FAIL(LW_ERROR_MEMORY, "the allocator has no memory left");

    lw_status status = check_given_memory(device, empty);
    if (status != LW_OK) source->release(source->context, empty->memory, empty->size);
    return status;
}

static lw_status create_block(connection *device, const lw_allocator *source, uint64_t size,
                              block **out) {
    announce_wait();
    block *created = allocate(sizeof *created);
    if (!created) return LW_ERROR_MEMORY;
    created->size = size;
    created->source = *source;

    lw_status status = source->allocate ? ask_source(device, created) : ask_driver(device, created);
    if (status != LW_OK) {
        free(created);
        return status;
    }

    // A caching allocator hands out memory on which its own stream still has work.
    if (source->allocate && can_follow_context(device)) created->history.unseen_work_on = device;

    connection_count(device, COUNTER_DRIVER_ALLOCATIONS, 1);
    *out = created;
    return LW_OK;
}

static lw_status add_block(pool *blocks, uint64_t size, block **out) {
    lw_allocator source;
    TRY(reserve(blocks, size, &source));

    lw_status status = create_block(blocks->device, &source, size, out);
    end_reservation(blocks, size, status == LW_OK);
    return status;
}

static uint64_t rounded_size(const pool *blocks, uint64_t size) {
    if (blocks->device->switches.exact_blocks) return size;

    uint64_t rounded = size_class_of(size).size;
    return rounded <= blocks->device->capabilities.max_buffer_bytes ? rounded : size;
}

static lw_status take_new(pool *blocks, uint64_t size, block **out) {
    TRY(evict(blocks, EVICT_EXCESS));
    lw_status status = add_block(blocks, rounded_size(blocks, size), out);

    if (status == LW_ERROR_MEMORY) {
        TRY(queues_await(blocks->queues));
        TRY(queues_synchronize(blocks->queues));
        TRY(evict(blocks, EVICT_ALL));
        status = add_block(blocks, size, out);
    }

    if (status == LW_OK) return LW_OK;
    return FAIL(status, "%s %s %" PRIu64 " bytes: %s", blocks->device->name,
                status == LW_ERROR_MEMORY ? "is out of memory and cannot give" : "did not give",
                size, error_cause());
}

lw_status pool_take(pool *blocks, uint64_t size, const queue *target, block **out) {
    *out = take_cached(blocks, size, target);
    if (!*out) {
        saved_error saved = error_save();
        TRY(error_settle(saved, take_new(blocks, size, out)));
    }

    atomic_store_explicit(&(*out)->references, 1, memory_order_relaxed);
    return LW_OK;
}

// Nothing could order the next owner after another library's work. The driver can: OpenCL keeps a
// released buffer alive for the commands that use it.
static void discard(pool *blocks, block *exposed) {
    uint64_t size = exposed->size;
    history_drain(&exposed->history);
    free_block(blocks->device, exposed);
    end_reservation(blocks, size, false);
}

void pool_put(pool *blocks, block *unused) {
    if (unused->history.unseen_work_on && !can_follow_context(blocks->device)) {
        discard(blocks, unused);
        return;
    }

    bool has_excess = add_to_cache(blocks, unused);
    if (has_excess) evict(blocks, EVICT_FINISHED_EXCESS);
}

void pool_release(pool *blocks, block *released) {
    if (released && reference_drop(&released->references)) pool_put(blocks, released);
}

lw_status pool_trim(pool *blocks) {
    return evict(blocks, EVICT_ALL);
}

void pool_set_limit(pool *blocks, uint64_t limit_bytes) {
    LOCK(&blocks->lock);
    blocks->limit_bytes = limit_bytes;
}

void pool_set_source(pool *blocks, const lw_allocator *source) {
    LOCK(&blocks->lock);
    blocks->source = *source;
}

pool_statistics pool_measure(pool *blocks) {
    LOCK(&blocks->lock);
    return (pool_statistics){blocks->held_bytes, blocks->cached_bytes, blocks->peak_used_bytes,
                             blocks->limit_bytes};
}
