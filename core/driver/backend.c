#include "core/driver/backend.h"

#include "core/base/errand.h"
#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/base/fork.h"
#include "core/base/lock.h"
#include "core/driver/plugin.h"
#include "core/driver/shipping.h"

#include <lanewise/device.h>

#include <string.h>

typedef struct known_backend {
    backend_name name;
    struct known_backend *next;
    bool is_loaded; // From then on `driver` never changes.
    lw_driver driver;
    bool was_counted[2]; // With all devices, and with GPUs only.
} known_backend;

// The list only grows at its end, so an index keeps its meaning. It starts with the standard ones.
static known_backend backends[] = {
    {.name = {"cuda"}, .next = &backends[1]},
    {.name = {"opencl"}, .next = &backends[2]},
    {.name = {"host"}},
};
STATIC_MUTEX(backends_lock);

bool backend_name_parse(const char *given, size_t length, backend_name *out) {
    if (length > MAX_BACKEND_NAME_LENGTH) return false;

    // Not tolower, whose answer for 'I' depends on the locale.
    *out = (backend_name){0};
    for (size_t i = 0; i < length; i++) {
        bool is_capital = given[i] >= 'A' && given[i] <= 'Z';
        out->text[i] = (char)(is_capital ? given[i] - 'A' + 'a' : given[i]);
    }
    return is_backend_name(out->text, length);
}

lw_status backend_name_read(const char *given, backend_name *out) {
    if (backend_name_parse(given, strlen(given), out)) return LW_OK;
    return FAIL(LW_ERROR_ARGUMENT, "\"%s\" is not the name of a backend", given);
}

// The lock is held.
static known_backend *find(const char *name) {
    known_backend *entry = backends;
    while (entry && strcmp(entry->name.text, name) != 0) entry = entry->next;
    return entry;
}

// The lock is held.
static known_backend *find_or_append(const char *name) {
    known_backend *entry = find(name);
    if (entry) return entry;

    entry = allocate(sizeof *entry);
    if (!entry) return NULL;
    memcpy(entry->name.text, name, strlen(name));

    known_backend *last = backends;
    while (last->next) last = last->next;
    last->next = entry;
    return entry;
}

static lw_status add_name(const char *name) {
    LOCK(&backends_lock);
    return find_or_append(name) ? LW_OK : LW_ERROR_MEMORY;
}

static bool is_listed(const char *name) {
    LOCK(&backends_lock);
    return find(name) != NULL;
}

static const lw_driver *loaded_driver(const char *name) {
    LOCK(&backends_lock);
    const known_backend *entry = find(name);
    return entry && entry->is_loaded ? &entry->driver : NULL;
}

// Keeps a copy of `driver` unless its backend has a table already. Gives the table that stands.
static const lw_driver *install(const lw_driver *driver, bool *was_first) {
    LOCK(&backends_lock);
    known_backend *entry = find_or_append(driver->name);
    if (!entry) return NULL;

    *was_first = !entry->is_loaded;
    if (*was_first) entry->driver = *driver;
    entry->is_loaded = true;
    return &entry->driver;
}

static lw_status load(const char *name, const lw_driver **out) {
    *out = loaded_driver(name);
    if (*out) return LW_OK;

    KEEP_FLOAT_MODE();
    lw_driver driver;
    TRY(plugin_load(name, &driver));

    bool was_first = false;
    *out = install(&driver, &was_first);
    return *out ? LW_OK : LW_ERROR_MEMORY;
}

typedef struct census {
    const lw_driver *driver;
    bool gpus_only;
    int32_t count;
} census;

static lw_status take_census(void *context) {
    census *own = context;
    const lw_driver *driver = own->driver;
    lw_driver_error error = {0};
    lw_status status = shipping_is_in_use() && driver->device_count_for_saved
                           ? driver->device_count_for_saved(own->gpus_only, &own->count, &error)
                           : driver->device_count(own->gpus_only, &own->count, &error);
    return driver_result(NULL, status, &error);
}

static bool is_first_census(const census *wanted) {
    LOCK(&backends_lock);
    bool *was_counted = &find(wanted->driver->name)->was_counted[wanted->gpus_only];
    bool is_first = !*was_counted;
    *was_counted = true;
    return is_first;
}

// The first count starts the vendor's library and its threads.
static lw_status take_first_census(census *wanted) {
    BLOCK_SIGNALS();
    watch_for_forks(wanted->driver);
    return errand_run(take_census, NULL, wanted);
}

static lw_status count_devices(const lw_driver *driver, bool gpus_only, int32_t *count) {
    *count = 0;
    TRY(check_driver(driver));

    census wanted = {driver, gpus_only};
    TRY(is_first_census(&wanted) ? take_first_census(&wanted) : take_census(&wanted));
    *count = wanted.count;
    return LW_OK;
}

lw_status backend_start(const char *name, bool gpus_only, const lw_driver **driver,
                        int32_t *count) {
    if (!is_listed(name) && !plugin_exists(name)) {
        return FAIL(LW_ERROR_UNAVAILABLE, "there is no backend \"%s\"", name);
    }
    if (load(name, driver) != LW_OK || count_devices(*driver, gpus_only, count) != LW_OK) {
        return FAIL(LW_ERROR_UNAVAILABLE, "backend \"%s\" is unusable: %s", name, error_cause());
    }
    return LW_OK;
}

lw_status lw_backend_register(const lw_driver *driver) {
    ENTER();
    if (!driver) return FAIL(LW_ERROR_ARGUMENT, "the driver is NULL");

    lw_driver checked;
    TRY(driver_table_read(driver, &checked));

    bool was_first = false;
    if (!install(&checked, &was_first)) return LW_ERROR_MEMORY;
    if (!was_first) {
        return FAIL(LW_ERROR_ARGUMENT, "backend \"%s\" has been loaded already", checked.name);
    }
    return LW_OK;
}

int32_t lw_backend_count(void) {
    ENTER();
    if (plugins_visit(add_name) != LW_OK) return 0;

    LOCK(&backends_lock);
    int32_t count = 0;
    for (const known_backend *entry = backends; entry; entry = entry->next) count++;
    return count;
}

const char *lw_backend_name(int32_t index) {
    ENTER();
    int32_t count = lw_backend_count();
    if (count == 0) return NULL;
    if (index < 0 || index >= count) {
        return FAIL_NULL(LW_ERROR_INDEX, "there are %d backends, so none has the index %d", count,
                         index);
    }

    LOCK(&backends_lock);
    const known_backend *entry = backends;
    for (; index > 0 && entry->next; index--) entry = entry->next;
    return entry->name.text;
}

lw_status lw_backend_device_count(const char *backend, int32_t *count) {
    ENTER();
    if (!backend) return fail_earlier();
    if (!count) return FAIL(LW_ERROR_ARGUMENT, "the place for the count is NULL");
    *count = 0;

    backend_name name;
    TRY(backend_name_read(backend, &name));

    const lw_driver *driver = NULL;
    TRY(backend_start(name.text, false, &driver, count));
    if (*count <= 0) return FAIL(LW_ERROR_UNAVAILABLE, "backend \"%s\" has no device", name.text);
    return LW_OK;
}
