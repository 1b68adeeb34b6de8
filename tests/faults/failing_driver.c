#include "tests/faults/failing_driver.h"

#include "tests/faults/heap/heap.h"

#include <lanewise/driver.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

countdown driver_countdown;
lw_status driver_failure;

static lw_driver wrapped = {.size = sizeof wrapped};

typedef enum object { DEVICE, MEMORY, PINNED, STREAM, EVENT, MODULE, GRAPH, OBJECT_COUNT } object;

static const char *const object_names[OBJECT_COUNT] = {
    "devices", "memory", "pinned memory", "streams", "events", "modules", "graphs"};
static _Atomic int64_t live[OBJECT_COUNT];

const char *failing_driver_leak(void) {
    for (object kind = 0; kind < OBJECT_COUNT; kind++)
        if (live[kind] != 0) return object_names[kind];
    return NULL;
}

static bool fails(const char *slot, lw_driver_error *error) {
    if (!countdown_fails(&driver_countdown)) return false;

    snprintf(error->message, sizeof error->message, INJECTED "%s", slot);
    return true;
}

static lw_status count_made(lw_status status, object kind) {
    if (status == LW_OK) live[kind]++;
    return status;
}

// Slots that only pass their call on

typedef lw_driver_device device;
typedef lw_driver_memory memory;
typedef lw_driver_stream stream;
typedef lw_driver_event event;
typedef lw_driver_module module;
typedef lw_driver_graph graph;

#define SPREAD(...) __VA_ARGS__
#define FORWARD(slot, arguments)                                                                   \
    (fails(#slot, error) ? driver_failure : wrapped.slot(SPREAD arguments, error))

// X(slot, its parameters but for the error, those as arguments)
// clang-format off
#define EACH_PLAIN_SLOT(X)                                                                         \
    X(device_count, (int32_t a, int32_t *b), (a, b))                                               \
    X(memory_write, (stream *a, memory *b, uint64_t c, const void *d, uint64_t e),                 \
      (a, b, c, d, e))                                                                             \
    X(memory_read, (stream *a, memory *b, uint64_t c, void *d, uint64_t e), (a, b, c, d, e))       \
    X(memory_copy, (stream *a, memory *b, uint64_t c, memory *d, uint64_t e, uint64_t f),          \
      (a, b, c, d, e, f))                                                                          \
    X(memory_fill, (stream *a, memory *b, uint64_t c, const void *d, uint64_t e, uint64_t f),      \
      (a, b, c, d, e, f))                                                                          \
    X(stream_wait, (stream *a, event *b), (a, b))                                                  \
    X(event_elapsed, (event *a, event *b, double *c), (a, b, c))                                   \
    X(kernel_find, (module *a, const char *b, lw_driver_kernel **c, lw_driver_limits *d),          \
      (a, b, c, d))                                                                                \
    X(launch, (stream *a, lw_driver_kernel *b, const lw_driver_launch *c), (a, b, c))              \
    X(module_global, (module *a, const char *b, memory **c, uint64_t *d), (a, b, c, d))            \
    X(memory_copy_box,                                                                             \
      (stream *a, const lw_driver_place *b, const lw_driver_place *c, const uint64_t *d),          \
      (a, b, c, d))                                                                                \
    X(memory_prefetch, (stream *a, memory *b, uint64_t c, uint64_t d, int32_t e), (a, b, c, d, e)) \
    X(memory_available, (device *a, uint64_t *b), (a, b))                                          \
    X(event_query, (event *a, int32_t *b), (a, b))                                                 \
    X(memory_check, (device *a, memory *b, uint64_t c, uint64_t d), (a, b, c, d))                  \
    X(graph_set, (graph *a, uint64_t b, lw_driver_kernel *c, const lw_driver_launch *d),           \
      (a, b, c, d))                                                                                \
    X(graph_launch, (stream *a, graph *b), (a, b))                                                 \
    X(product_prepare, (device *a, lw_dtype b), (a, b))                                            \
    X(product, (stream *a, const lw_driver_product *b), (a, b))

// X(slot, its parameters but for the error, those as arguments, what it makes)
#define EACH_MAKING_SLOT(X)                                                                        \
    X(device_open, (int32_t a, device **b, lw_capabilities *c), (a, b, c), DEVICE)                 \
    X(memory_allocate, (device *a, uint64_t b, memory **c), (a, b, c), MEMORY)                     \
    X(shared_allocate, (device *a, uint64_t b, memory **c), (a, b, c), MEMORY)                     \
    X(pinned_allocate, (device *a, uint64_t b, memory **c, void **d), (a, b, c, d), PINNED)        \
    X(stream_create, (device *a, stream **b), (a, b), STREAM)                                      \
    X(stream_adopt, (device *a, void *b, stream **c), (a, b, c), STREAM)                           \
    X(event_record, (stream *a, event **b), (a, b), EVENT)                                         \
    X(graph_create, (device *a, uint64_t b, graph **c), (a, b, c), GRAPH)                          \
    X(function_wrap,                                                                               \
      (device *a, lw_driver_function *b, const void *c, module **d, lw_driver_kernel **e,          \
       lw_driver_limits *f), (a, b, c, d, e, f), MODULE)                                           \
    X(module_load, (device *a, const void *b, uint64_t c, module **d), (a, b, c, d), MODULE)

// X(slot, its parameters, those as arguments, what it destroys)
#define EACH_DESTROYING_SLOT(X)                                                                    \
    X(device_close, (device *a), (a), DEVICE)                                                      \
    X(memory_free, (device *a, memory *b), (a, b), MEMORY)                                         \
    X(pinned_free, (device *a, memory *b, void *c), (a, b, c), PINNED)                             \
    X(stream_destroy, (stream *a), (a), STREAM)                                                    \
    X(event_destroy, (event *a), (a), EVENT)                                                       \
    X(graph_destroy, (graph *a), (a), GRAPH)                                                       \
    X(module_unload, (module *a), (a), MODULE)
// clang-format on

#define DEFINE_PLAIN(slot, parameters, arguments)                                                  \
    static lw_status slot(SPREAD parameters, lw_driver_error *error) {                             \
        return FORWARD(slot, arguments);                                                           \
    }

#define DEFINE_MAKING(slot, parameters, arguments, kind)                                           \
    static lw_status slot(SPREAD parameters, lw_driver_error *error) {                             \
        return count_made(FORWARD(slot, arguments), kind);                                         \
    }

#define DEFINE_DESTROYING(slot, parameters, arguments, kind)                                       \
    static void slot parameters {                                                                  \
        wrapped.slot arguments;                                                                    \
        live[kind]--;                                                                              \
    }

EACH_PLAIN_SLOT(DEFINE_PLAIN)
EACH_MAKING_SLOT(DEFINE_MAKING)
EACH_DESTROYING_SLOT(DEFINE_DESTROYING)

// Even a wait that fails leaves no work running.

static lw_status stream_synchronize(stream *awaited, lw_driver_error *error) {
    lw_status status = wrapped.stream_synchronize(awaited, error);
    return fails(__func__, error) ? driver_failure : status;
}

static lw_status event_synchronize(event *awaited, lw_driver_error *error) {
    lw_status status = wrapped.event_synchronize(awaited, error);
    return fails(__func__, error) ? driver_failure : status;
}

static lw_status memory_share(device *owner, void *address, uint64_t size, memory **shared,
                              lw_driver_error *error) {
    lw_status status = FORWARD(memory_share, (owner, address, size, shared));
    return (void *)*shared == address ? status : count_made(status, MEMORY);
}

// Compiling. Each portable source is compiled once, however often the caches fail to find it.

typedef struct compiled {
    const char *text;
    lw_driver_bytes binary;
    struct compiled *earlier;
} compiled;

static _Atomic(compiled *) latest;

static void remember(const char *text, const lw_driver_bytes *binary) {
    compiled entry = {heap_keep_copy(text, strlen(text) + 1),
                      {heap_keep_copy(binary->data, binary->size), binary->size},
                      latest};
    latest = heap_keep_copy(&entry, sizeof entry);
}

static lw_status recall(const compiled *known, lw_driver_bytes *binary, lw_driver_error *error) {
    void *copy = malloc(known->binary.size);
    if (!copy) {
        snprintf(error->message, sizeof error->message, "the host is out of memory");
        return LW_ERROR_MEMORY;
    }

    *binary = known->binary;
    binary->data = memcpy(copy, known->binary.data, known->binary.size);
    return LW_OK;
}

static lw_status compile(device *owner, const lw_driver_source *source, lw_driver_bytes *binary,
                         lw_driver_bytes *log, lw_driver_error *error) {
    if (fails("compile", error)) return driver_failure;

    for (const compiled *known = latest; known; known = known->earlier)
        if (strcmp(known->text, source->text) == 0) return recall(known, binary, error);

    lw_status status = wrapped.compile(owner, source, binary, log, error);
    if (status == LW_OK && !source->native) remember(source->text, binary);
    return status;
}

bool failing_driver_register(const char *path) {
    void *plugin = dlopen(path, RTLD_NOW);
    if (!plugin) return false;
    ((void (*)(lw_driver *))dlsym(plugin, "lw_plugin_init"))(&wrapped);

    lw_driver table = wrapped;
    table.name = "failing";
#define REPLACE(slot, ...)                                                                         \
    if (wrapped.slot) table.slot = slot;
    EACH_PLAIN_SLOT(REPLACE)
    EACH_MAKING_SLOT(REPLACE)
    EACH_DESTROYING_SLOT(REPLACE)
    REPLACE(stream_synchronize, )
    REPLACE(event_synchronize, )
    REPLACE(memory_share, )
    REPLACE(compile, )

    lw_driver bare = table;
    bare.name = "failing-bare";
    bare.size = offsetof(lw_driver, launch) + sizeof bare.launch;
    return lw_backend_register(&table) == LW_OK && lw_backend_register(&bare) == LW_OK;
}
