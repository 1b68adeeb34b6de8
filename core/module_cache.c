#include "core/module_cache.h"

#include "core/error.h"
#include "core/fork.h"
#include "core/lock.h"
#include "core/module.h"
#include "core/shared_device.h"

static module *find_loaded(shared_device *shared, const kernel_request *request) {
    LOCK(&shared->modules_lock);
    return hash_table_find(&shared->modules, request->key, request->key_size);
}

// Keeps `created` unless another thread has been first. Gives the module that stands, or fails.
static module *keep_first(shared_device *shared, const kernel_request *request, module *created) {
    LOCK(&shared->modules_lock);
    module *first = hash_table_find(&shared->modules, request->key, request->key_size);
    if (first) return first;

    TRY_NULL(hash_table_add(&shared->modules, request->key, request->key_size, created));
    return created;
}

static lw_status load_new(shared_device *shared, const kernel_request *request, module **out) {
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
    TRY(check_not_forked());

    shared_device *shared = device->stream->shared;
    module *program = find_loaded(shared, request);
    if (program) {
        connection_count(&shared->connection, COUNTER_MEMORY_CACHE_HITS, 1);
    } else {
        TRY(load_new(shared, request, &program));
    }

    return module_kernel(program, request->name, out);
}
