#include "core/program/module_cache.h"

#include "core/base/error.h"
#include "core/device/shared_device.h"
#include "core/module/module.h"
#include "core/stream/await.h"

// Unloading waits for the device, so this part of the limit goes at a time.
enum { EVICTED_DIVISOR = 4 };

// The lock is held.
static module *use(shared_device *shared, module *program) {
    atomic_fetch_add_explicit(&program->users, 1, memory_order_relaxed);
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

static void end_use(module *program) {
    atomic_fetch_sub_explicit(&program->users, 1, memory_order_release);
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
    take_oldest(shared, &evicted);
    queues_drain(&shared->queues);

    for (module *each = TAILQ_FIRST(&evicted), *next; each; each = next) {
        next = TAILQ_NEXT(each, by_use);
        module_destroy(each);
    }
    return LW_OK;
}

static lw_status load_new(shared_device *shared, const kernel_request *request, module **out) {
    TRY(make_room(shared));

    AUTO_TEXT(source);
    request->write_source(request->context, &source);
    TRY(text_check(&source));

    module *created = NULL;
    TRY(module_create(&shared->connection, text_string(&source), &created));

    *out = keep_first(shared, request, created);
    if (*out != created) module_destroy(created);
    return *out ? LW_OK : LW_ERROR_MEMORY;
}

lw_status kernel_get(lw_device *device, const kernel_request *request, kernel **out) {
    shared_device *shared = device->stream->shared;
    TRY(connection_check(&shared->connection));

    module *program = find_loaded(shared, request);
    if (program) {
        connection_count(&shared->connection, COUNTER_MEMORY_CACHE_HITS, 1);
    } else {
        TRY(load_new(shared, request, &program));
    }

    lw_status status = module_kernel(program, request->name, out);
    if (status != LW_OK) end_use(program);
    return status;
}

void kernel_release(kernel *found) {
    if (found) end_use(found->owner);
}
