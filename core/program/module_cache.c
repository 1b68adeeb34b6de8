#include "core/program/module_cache.h"

#include "core/base/error.h"
#include "core/device/shared_device.h"
#include "core/module/module.h"
#include "core/stream/await.h"

#include <stdlib.h>
#include <string.h>

// Unloading waits for the device, so this part of the limit goes at a time.
enum { EVICTED_DIVISOR = 4 };

// The lock is held.
static module *use(shared_device *shared, module *program) {
    module_add_use(program);
    TAILQ_INSERT_TAIL(&shared->modules_by_use, program, by_use);
    return program;
}

// The lock is held.
static module *use_if_loaded(shared_device *shared, const kernel_request *request) {
    module *program = hash_table_find(&shared->modules, request->key, request->key_size);
    if (!program) return NULL;

    TAILQ_REMOVE(&shared->modules_by_use, program, by_use);
    return use(shared, program);
}

static module *find_loaded(shared_device *shared, const kernel_request *request) {
    LOCK(&shared->modules_lock);
    return use_if_loaded(shared, request);
}

// Keeps `created` unless another thread has been first. Gives the module that stands, or fails.
static module *keep_first(shared_device *shared, const kernel_request *request, module *created) {
    LOCK(&shared->modules_lock);
    module *first = use_if_loaded(shared, request);
    if (first) return first;

    TRY_NULL(hash_table_add(&shared->modules, request->key, request->key_size, created));
    created->is_cached = true;
    connection_count(&shared->connection, COUNTER_MEMORY_CACHE_MISSES, 1);
    return use(shared, created);
}

static bool is_full(shared_device *shared) {
    LOCK(&shared->modules_lock);
    return shared->modules.count >= shared->connection.switches.loaded_modules;
}

// Moves the modules that were used least lately to `evicted`, but none that is about to be
// launched.
static void take_oldest(shared_device *shared, module_list *evicted) {
    LOCK(&shared->modules_lock);
    uint64_t limit = shared->connection.switches.loaded_modules;
    uint64_t kept = limit - 1 - limit / EVICTED_DIVISOR;

    module *next = TAILQ_FIRST(&shared->modules_by_use);
    while (next && shared->modules.count > kept) {
        module *oldest = next;
        next = TAILQ_NEXT(oldest, by_use);
        if (oldest->users > 0) continue;

        hash_table_remove(&shared->modules, oldest);
        TAILQ_REMOVE(&shared->modules_by_use, oldest, by_use);
        TAILQ_INSERT_TAIL(evicted, oldest, by_use);
    }
}

static lw_status make_room(shared_device *shared) {
    if (!is_full(shared)) return LW_OK;
    TRY(queues_await(&shared->queues));

    module_list evicted = TAILQ_HEAD_INITIALIZER(evicted);
    graph_cache_clear(&shared->graphs);
    take_oldest(shared, &evicted);
    queues_drain(&shared->queues);

    for (module *each = TAILQ_FIRST(&evicted), *next; each; each = next) {
        next = TAILQ_NEXT(each, by_use);
        module_destroy(each);
    }
    return LW_OK;
}

// Takes over the use of `program`.
static lw_status take_kernel(module *program, const kernel_request *request, kernel **out) {
    lw_status status = module_kernel(program, request->name, out);
    if (status != LW_OK) module_end_use(program);
    return status;
}

// Fills the gaps in `out` whose modules are loaded, and counts the rest.
static lw_status take_loaded(shared_device *shared, size_t count, const kernel_request *requests,
                             kernel **out, size_t *gaps, size_t *failed) {
    *gaps = 0;
    for (size_t i = 0; i < count; i++) {
        module *program = out[i] ? NULL : find_loaded(shared, &requests[i]);
        *gaps += !out[i] && !program;
        if (!program) continue;

        *failed = i;
        connection_count(&shared->connection, COUNTER_MEMORY_CACHE_HITS, 1);
        TRY(take_kernel(program, &requests[i], &out[i]));
    }
    return LW_OK;
}

// The programs that are to be built, each for the first request with its key.
typedef struct missing {
    size_t count;
    size_t *askers;
    text *sources;
    module **built;
} missing;

static void missing_free(missing *over) {
    for (size_t i = 0; i < over->count; i++) text_free(&over->sources[i]);
    free(over->askers);
    free(over->sources);
    free(over->built);
}

static lw_status missing_init(size_t capacity, missing *out) {
    out->askers = allocate(capacity * sizeof(size_t));
    out->sources = allocate(capacity * sizeof(text));
    out->built = allocate(capacity * sizeof(module *));
    return out->askers && out->sources && out->built ? LW_OK : LW_ERROR_MEMORY;
}

static lw_status missing_add(missing *wanted, const kernel_request *requests, size_t asker) {
    const kernel_request *request = &requests[asker];
    for (size_t i = 0; i < wanted->count; i++) {
        const kernel_request *listed = &requests[wanted->askers[i]];
        bool is_as_long = listed->key_size == request->key_size;
        if (is_as_long && memcmp(listed->key, request->key, request->key_size) == 0) return LW_OK;
    }

    text *source = &wanted->sources[wanted->count];
    wanted->askers[wanted->count++] = asker;
    request->write_source(request->context, source);
    return text_check(source);
}

// Takes over `created`.
static lw_status take_new(shared_device *shared, const kernel_request *request, module *created,
                          kernel **out) {
    module *program = keep_first(shared, request, created);
    if (program != created) module_destroy(created);
    return program ? take_kernel(program, request, out) : LW_ERROR_MEMORY;
}

// Fills one gap in `out` for each key.
static lw_status load_new(shared_device *shared, size_t count, const kernel_request *requests,
                          kernel **out, size_t *failed) {
    __attribute__((cleanup(missing_free))) missing wanted = {0};
    TRY(missing_init(count, &wanted));
    for (size_t i = 0; i < count; i++) {
        *failed = i;
        if (!out[i]) TRY(missing_add(&wanted, requests, i));
    }

    *failed = wanted.askers[0];
    TRY(make_room(shared));

    size_t first = 0;
    lw_status status =
        modules_create(&shared->connection, wanted.count, wanted.sources, wanted.built, &first);
    *failed = wanted.askers[first];

    for (size_t i = 0; i < wanted.count; i++) {
        size_t asker = wanted.askers[i];
        if (status == LW_OK) {
            *failed = asker;
            status = take_new(shared, &requests[asker], wanted.built[i], &out[asker]);
        } else if (wanted.built[i]) {
            module_destroy(wanted.built[i]);
        }
    }
    return status;
}

static lw_status take_all(shared_device *shared, size_t count, const kernel_request *requests,
                          kernel **out, size_t *failed) {
    TRY(connection_check(&shared->connection));

    size_t gaps = 0;
    TRY(take_loaded(shared, count, requests, out, &gaps, failed));
    if (gaps == 0) return LW_OK;

    // The first request with a key holds its module for the others.
    TRY(load_new(shared, count, requests, out, failed));
    return take_loaded(shared, count, requests, out, &gaps, failed);
}

lw_status kernels_get(lw_device *device, size_t count, const kernel_request *requests, kernel **out,
                      size_t *failed) {
    *failed = 0;
    for (size_t i = 0; i < count; i++) out[i] = NULL;

    lw_status status = take_all(device->stream->shared, count, requests, out, failed);
    for (size_t i = 0; i < count && status != LW_OK; i++) {
        kernel_release(out[i]);
        out[i] = NULL;
    }
    return status;
}

lw_status kernel_get(lw_device *device, const kernel_request *request, kernel **out) {
    size_t failed = 0;
    return kernels_get(device, 1, request, out, &failed);
}

lw_status kernel_get_loaded(lw_device *device, const kernel_request *request, kernel **out) {
    *out = NULL;
    return take_loaded(device->stream->shared, 1, request, out, &(size_t){0}, &(size_t){0});
}

lw_status kernel_add(lw_device *device, const kernel_request *request, module *created,
                     kernel **out) {
    shared_device *shared = device->stream->shared;
    lw_status status = make_room(shared);
    if (status == LW_OK) return take_new(shared, request, created, out);

    module_destroy(created);
    return status;
}

void count_kernel_reuse(lw_device *device, int32_t count) {
    connection_count(connection_of(device), COUNTER_MEMORY_CACHE_HITS, count);
}

kernel *kernel_retain(kernel *found) {
    if (found) module_add_use(found->owner);
    return found;
}

void kernel_release(kernel *found) {
    if (found) module_end_use(found->owner);
}
