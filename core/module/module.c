#include "core/module/module.h"

#include "core/base/errand.h"
#include "core/base/error.h"
#include "core/base/interrupt.h"
#include "core/module/disk_cache.h"
#include "core/module/saved_kernels.h"
#include "core/stream/trace_file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static digest digest_string(const char *string) {
    return digest_bytes(string, strlen(string));
}

static digest digest_pair(digest first, digest second) {
    const digest parts[] = {first, second};
    return digest_bytes(parts, sizeof parts);
}

// Only the compiler knows which files it would read. Options name them with @, too.
static bool may_read_files(const lw_driver_source *source) {
    for (uint32_t i = 0; i < source->option_count; i++)
        if (strstr(source->options[i], "include") || source->options[i][0] == '@') return true;
    return source->native && strstr(source->text, "include");
}

static digest digest_source(const lw_driver_source *source) {
    digest all = digest_pair(digest_string(source->native ? "native" : "portable"),
                             digest_string(source->text));
    for (uint32_t i = 0; i < source->option_count; i++)
        all = digest_pair(all, digest_string(source->options[i]));
    return all;
}

bool build_key(const connection *device, const lw_driver_source *source, digest *key) {
    const digest parts[] = {
        digest_string(lw_version()),
        digest_string(device->driver->name),
        digest_string(device->capabilities.identity),
        digest_source(source),
    };
    *key = digest_bytes(parts, sizeof parts);

    // A device that does not say what its binaries depend on can share none.
    return device->capabilities.identity[0] != '\0' && !may_read_files(source);
}

static digest log_key(digest code_key) {
    return digest_pair(code_key, digest_string("log"));
}

// Frees `bytes`, and gives their text without the blanks at its end, or NULL for none.
static char *take_log(lw_driver_bytes bytes) {
    const char *lines = bytes.data;
    size_t length = lines ? strnlen(lines, bytes.size) : 0;
    while (length > 0 && isspace((unsigned char)lines[length - 1])) length--;

    char *log = length > 0 ? strndup(lines, length) : NULL;
    free(bytes.data);
    return log;
}

static lw_status load(connection *device, const lw_driver_bytes *code, module **out) {
    module *program = allocate(sizeof *program);
    if (!program) return LW_ERROR_MEMORY;
    program->device = device;

    lw_driver_error error = {0};
    lw_status status = device->driver->module_load(device->handle, code->data, code->size,
                                                   &program->handle, &error);
    if (status != LW_OK) {
        free(program);
        return connection_result(device, status, &error);
    }

    *out = program;
    return LW_OK;
}

static bool load_cached(connection *device, digest key, lw_driver_bytes *code, module **out) {
    lw_driver_bytes stored;
    if (!disk_cache_load(key, &stored)) return false;

    saved_error before = error_save();
    bool is_loaded = load(device, &stored, out) == LW_OK;
    error_restore(before);
    if (!is_loaded) {
        free(stored.data);
        return false;
    }

    connection_count(device, COUNTER_DISK_CACHE_HITS, 1);
    *code = stored;
    return true;
}

static lw_status compile(connection *device, const lw_driver_source *source, build *out) {
    lw_driver_bytes log = {0};
    lw_driver_error error = {0};
    lw_status status = device->driver->compile(device->handle, source, &out->code, &log, &error);
    out->log = take_log(log);

    if (status == LW_OK) {
        connection_count(device, COUNTER_COMPILES, 1);
        return LW_OK;
    }

    status = connection_result(device, status, &error);
    return out->log ? FAIL(status, "%s\n%s", error_cause(), out->log) : status;
}

// A build or a load, with copies of all that it reads, since it may outlast its caller.
typedef struct order {
    connection *device;
    lw_driver_source source; // Has no text if `built.code` is only to be loaded.
    bool caches_log;
    bool is_only_saved; // It may end with nothing loaded.
    build built;
    bool has_compiled;
    module *loaded;
    const char *options[]; // The strings follow.
} order;

static order *order_create(connection *device, const lw_driver_source *source) {
    uint32_t count = source->option_count;
    size_t size = sizeof(order) + count * sizeof(char *) + strlen(source->text) + 1;
    for (uint32_t i = 0; i < count; i++) size += strlen(source->options[i]) + 1;

    order *made = allocate(size);
    if (!made) return NULL;

    char *next = (char *)(made->options + count);
    for (uint32_t i = 0; i < count; i++) {
        made->options[i] = next;
        next = stpcpy(next, source->options[i]) + 1;
    }
    stpcpy(next, source->text);

    made->device = device;
    made->source = *source;
    made->source.text = next;
    made->source.options = made->options;
    made->source.is_interrupted = interrupt_check() ? errand_is_abandoned : NULL;
    return made;
}

static void order_discard(void *unwanted) {
    order *own = unwanted;
    if (own->loaded) module_destroy(own->loaded);
    free(own->built.code.data);
    free(own->built.log);
    free(own);
}

static lw_status save_for(order *own, const char *target, digest key) {
    lw_driver_source source = own->source;
    source.target = target;
    own->has_compiled = true;

    build built = {0};
    lw_status status = compile(own->device, &source, &built);
    if (status == LW_OK) status = saved_kernel_store(own->device, target, key, &built.code);

    free(built.code.data);
    free(own->built.log);
    own->built.log = built.log;
    return status;
}

static lw_status save(order *own, digest key) {
    const connection *device = own->device;
    if (device->targets.saved[0] == '\0')
        return FAIL(LW_ERROR_UNSUPPORTED,
                    "%s does not say what its binaries depend on, so they cannot be saved",
                    device->name);

    char target[TARGET_SIZE];
    for (const char *rest = device->targets.saved; take_target(&rest, target);) {
        if (may_read_files(&own->source) || !saved_kernel_exists(device, target, key))
            TRY(save_for(own, target, key));
        TRY(saved_kernels_note_units(device, target));
    }
    return LW_OK;
}

static lw_status load_saved(order *own, digest key) {
    lw_driver_bytes code = {0};
    TRY(saved_kernel_read(own->device, key, &code));

    if (load(own->device, &code, &own->loaded) == LW_OK) {
        own->built.code = code;
        return LW_OK;
    }

    free(code.data);
    return FAIL(LW_ERROR_UNAVAILABLE, "the kernel that is saved in %s does not load here: %s",
                own->device->shipped.folder, error_cause());
}

// Fails only if saving does. A miss leaves its reason in `why_not`.
static lw_status save_and_look_up(order *own, text *why_not) {
    connection *device = own->device;
    digest key = digest_source(&own->source);
    if (device->shipped.is_saving) TRY(save(own, key));

    // The files may have changed since.
    if (has_compiler(device) && may_read_files(&own->source)) return LW_OK;
    if (own->is_only_saved && device->compile_policy == COMPILE_NEVER) return LW_OK;

    saved_error before = error_save();
    bool is_hit = load_saved(own, key) == LW_OK;
    if (!is_hit) text_add(why_not, error_cause());
    error_restore(before);

    connection_count(device, is_hit ? COUNTER_SAVED_KERNEL_HITS : COUNTER_SAVED_KERNEL_MISSES, 1);
    return LW_OK;
}

static lw_status load_or_compile(order *own) {
    build *kept = &own->built;
    free(kept->log);
    kept->log = NULL;

    digest key;
    bool is_cacheable = build_key(own->device, &own->source, &key);
    if (is_cacheable && load_cached(own->device, key, &kept->code, &own->loaded)) {
        lw_driver_bytes log;
        if (own->caches_log && disk_cache_load(log_key(key), &log)) kept->log = take_log(log);
        return LW_OK;
    }

    own->has_compiled = true;
    TRY(compile(own->device, &own->source, kept));
    TRY(load(own->device, &kept->code, &own->loaded));
    if (!is_cacheable) return LW_OK;

    if (own->caches_log && kept->log)
        disk_cache_store(log_key(key), &(lw_driver_bytes){kept->log, strlen(kept->log)});
    disk_cache_store(key, &kept->code);
    return LW_OK;
}

static lw_status find_or_compile(order *own) {
    AUTO_TEXT(why_not);
    if (uses_saved_kernels(own->device)) TRY(save_and_look_up(own, &why_not));
    if (own->loaded || own->is_only_saved) return LW_OK;

    lw_status status = load_or_compile(own);
    if (status != LW_ERROR_UNAVAILABLE || why_not.length == 0) return status;
    return FAIL(status, "%s. Nor can it be compiled on %s", text_string(&why_not), error_cause());
}

// Gives the program its number.
static uint64_t trace_build(bool has_compiled, int64_t start) {
    static _Atomic uint64_t programs;
    if (!is_tracing()) return 0;

    uint64_t number = ++programs;
    trace_write(&(trace_event){"build", has_compiled ? "compile" : "load", number,
                               .side = TRACE_HOST, .track = gettid(), .start = start,
                               .duration = trace_now() - start});
    return number;
}

static lw_status order_fill(void *wanted) {
    order *own = wanted;
    int64_t start = trace_now();
    TRY(own->source.text ? find_or_compile(own)
                         : load(own->device, &own->built.code, &own->loaded));

    if (own->loaded) own->loaded->number = trace_build(own->has_compiled, start);
    return LW_OK;
}

// Takes over `wanted`. `kept` may be NULL.
static lw_status order_run(order *wanted, build *kept, module **out) {
    lw_status status = errand_run(order_fill, order_discard, wanted);
    if (status == LW_ERROR_INTERRUPTED) return status;

    if (kept) {
        *kept = wanted->built;
        wanted->built = (build){0};
    }
    *out = wanted->loaded;
    wanted->loaded = NULL;

    order_discard(wanted);
    return status;
}

lw_status module_build(connection *device, const lw_driver_source *source, build *kept,
                       module **out) {
    order *wanted = order_create(device, source);
    if (!wanted) return LW_ERROR_MEMORY;

    wanted->caches_log = true;
    return order_run(wanted, kept, out);
}

lw_status module_load_saved(connection *device, const char *source, module **out) {
    order *wanted = order_create(device, &(lw_driver_source){sizeof(lw_driver_source), source});
    if (!wanted) return LW_ERROR_MEMORY;

    wanted->is_only_saved = true;
    return order_run(wanted, NULL, out);
}

lw_status module_load(connection *device, const lw_driver_bytes *code, module **out) {
    order *wanted = allocate(sizeof *wanted);
    void *copy = wanted ? allocate(code->size) : NULL;
    if (!copy) {
        free(wanted);
        return LW_ERROR_MEMORY;
    }

    wanted->device = device;
    wanted->built.code = (lw_driver_bytes){memcpy(copy, code->data, code->size), code->size};
    return order_run(wanted, NULL, out);
}

lw_status build_ahead(connection *device, const lw_driver_source *source, lw_driver_bytes *code,
                      uint64_t *number) {
    int64_t start = trace_now();
    build built = {0};
    lw_status status = compile(device, source, &built);
    free(built.log);
    *code = built.code;
    TRY(status);

    digest key;
    if (build_key(device, source, &key)) disk_cache_store(key, code);
    *number = trace_build(true, start);
    return LW_OK;
}

static lw_status load_order(void *wanted) {
    order *own = wanted;
    return load(own->device, &own->built.code, &own->loaded);
}

lw_status module_load_built(connection *device, const lw_driver_bytes *code, uint64_t number,
                            module **out) {
    order wanted = {device, .built.code = *code};
    TRY(errand_run(load_order, NULL, &wanted));

    wanted.loaded->number = number;
    *out = wanted.loaded;
    return LW_OK;
}

static lw_status load_order_if_cached(void *wanted) {
    order *own = wanted;
    int64_t start = trace_now();
    digest key;
    if (build_key(own->device, &own->source, &key) &&
        load_cached(own->device, key, &own->built.code, &own->loaded))
        own->loaded->number = trace_build(false, start);
    return LW_OK;
}

bool module_load_cached(connection *device, const char *source, module **out) {
    order wanted = {device, {sizeof wanted.source, source}};
    (void)errand_run(load_order_if_cached, NULL, &wanted);
    free(wanted.built.code.data);

    *out = wanted.loaded;
    return *out != NULL;
}

// Builds that several threads take in turn, until one has failed.
typedef struct order_list {
    size_t count;
    atomic_size_t taken;
    atomic_bool has_failed;
    struct listed_order {
        order *wanted;
        lw_status status;
        char *cause;
    } items[];
} order_list;

static void order_list_discard(void *unwanted) {
    order_list *list = unwanted;
    for (size_t i = 0; i < list->count; i++) {
        order_discard(list->items[i].wanted);
        free(list->items[i].cause);
    }
    free(list);
}

static order_list *order_list_create(connection *device, size_t count, const text *sources) {
    order_list *list = allocate(sizeof *list + count * sizeof *list->items);
    for (; list && list->count < count; list->count++) {
        lw_driver_source source = {sizeof source, text_string(&sources[list->count])};
        list->items[list->count].wanted = order_create(device, &source);
        if (list->items[list->count].wanted) continue;

        order_list_discard(list);
        return NULL;
    }
    return list;
}

static void fill_some_orders(void *wanted) {
    order_list *list = wanted;
    while (!list->has_failed && !errand_is_abandoned()) {
        size_t next = list->taken++;
        if (next >= list->count) return;

        struct listed_order *item = &list->items[next];
        item->status = order_fill(item->wanted);
        if (item->status == LW_OK) continue;

        item->cause = strdup(error_cause());
        list->has_failed = true;
    }
}

static lw_status order_list_fill(void *wanted) {
    order_list *list = wanted;
    errand_spread(fill_some_orders, list, list->count);
    return LW_OK;
}

static lw_status first_failure(const order_list *list, size_t *failed) {
    for (size_t i = 0; i < list->count; i++) {
        const struct listed_order *item = &list->items[i];
        if (item->status == LW_OK) continue;

        *failed = i;
        return FAIL(item->status, "%s", item->cause ? item->cause : "the host is out of memory");
    }
    return LW_OK;
}

lw_status modules_create(connection *device, size_t count, const text *sources, module **out,
                         size_t *failed) {
    *failed = 0;
    for (size_t i = 0; i < count; i++) out[i] = NULL;

    order_list *list = order_list_create(device, count, sources);
    if (!list) return LW_ERROR_MEMORY;
    TRY(errand_run(order_list_fill, order_list_discard, list));

    for (size_t i = 0; i < count; i++) {
        out[i] = list->items[i].wanted->loaded;
        list->items[i].wanted->loaded = NULL;
    }
    lw_status status = first_failure(list, failed);
    order_list_discard(list);
    return status;
}

void module_destroy(module *unused) {
    kernel *each = unused->kernels;
    while (each) {
        kernel *next = each->next;
        free(each);
        each = next;
    }

    unused->device->driver->module_unload(unused->handle);
    if (unused->tiers) unused->destroy_tiers(unused->tiers);
    free(unused);
}

static kernel *kernel_create(connection *device, const char *name) {
    size_t name_size = strlen(name) + 1;
    kernel *created = allocate(sizeof *created + name_size);
    if (!created) return NULL;

    created->device = device;
    created->limits.size = sizeof created->limits;
    memcpy(created->name, name, name_size);
    return created;
}

// Two threads may each add the same kernel. Both then work, and go with the module.
static void adopt_kernel(module *program, kernel *added) {
    added->owner = program;

    uint64_t *limit = &added->limits.max_group_size;
    uint64_t device_limit = program->device->capabilities.max_group_size;
    if (*limit == 0 || *limit > device_limit) *limit = device_limit;

    while (!atomic_compare_exchange_weak(&program->kernels, &added->next, added)) continue;
}

static lw_status add_kernel(module *program, const char *name, kernel **out) {
    connection *device = program->device;
    kernel *added = kernel_create(device, name);
    if (!added) return LW_ERROR_MEMORY;

    lw_driver_error error = {0};
    lw_status status =
        device->driver->kernel_find(program->handle, name, &added->handle, &added->limits, &error);
    if (status != LW_OK) {
        free(added);
        return connection_result(device, status, &error);
    }

    // A driver may finish compiling at the first launch.
    connection_add_backlog(device, LONG_BACKLOG);
    adopt_kernel(program, added);
    *out = added;
    return LW_OK;
}

// Around `run` and its `data` or, if that function is NULL, around the vendor's handle `data`.
static lw_status wrap(connection *device, lw_driver_function *run, void *data, const char *name,
                      module **out) {
    module *program = allocate(sizeof *program);
    kernel *only = kernel_create(device, name);
    lw_status status = LW_ERROR_MEMORY;
    if (program && only) {
        const lw_driver *driver = device->driver;
        lw_driver_error error = {0};
        status = run ? driver->function_wrap(device->handle, run, data, &program->handle,
                                             &only->handle, &only->limits, &error)
                     : driver->kernel_wrap(device->handle, data, &program->handle, &only->handle,
                                           &only->limits, &error);
        status = connection_result(device, status, &error);
    }
    if (status != LW_OK) {
        free(only);
        free(program);
        return status;
    }

    program->device = device;
    adopt_kernel(program, only);
    *out = program;
    return LW_OK;
}

lw_status module_wrap(connection *device, void *native, const char *name, module **out) {
    if (!device->driver->kernel_wrap)
        return FAIL(LW_ERROR_UNSUPPORTED, "%s has no native kernel handles", device->name);
    return wrap(device, NULL, native, name, out);
}

lw_status module_of_function(connection *device, lw_driver_function *run, void *data,
                             const char *name, module **out) {
    TRY(driver_check_slot(device->driver, device->driver->function_wrap, "stand-ins"));
    return wrap(device, run, data, name, out);
}

lw_status module_kernel(module *program, const char *name, kernel **out) {
    kernel *known = program->kernels;
    while (known && strcmp(known->name, name) != 0) known = known->next;

    *out = known;
    return known ? LW_OK : add_kernel(program, name, out);
}
