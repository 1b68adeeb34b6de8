#include "tests/core/lazy_driver.h"

#include "core/base/lock.h"
#include "tests/support/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define UNUSED __attribute__((unused))

lazy_state lazy;

// Guards all streams and memory, as one stream's work can run another's.
STATIC_MUTEX(work_lock);

struct lw_driver_memory {
    uint64_t size;
    int pending_uses;
    char bytes[];
};

struct lw_driver_event {
    lw_driver_stream *stream;
    uint64_t position;
};

// A wait for `awaited`, or else a copy to `destination` from `source` or from `data`.
typedef struct work {
    struct work *next;
    lw_driver_event awaited;
    lw_driver_memory *destination;
    lw_driver_memory *source;
    uint64_t destination_offset;
    uint64_t source_offset;
    uint64_t size;
    char *data;
} work;

struct lw_driver_stream {
    work *first;
    work *last;
    uint64_t queued;
    uint64_t done;
};

struct lw_driver_module {
    lw_driver_event last_launch;
};

static void *create(size_t size) {
    void *object = calloc(1, size);
    if (!object) abort();
    return object;
}

static void require(bool holds) {
    if (!holds) lazy.violations++;
}

static lw_status refuse(lw_status status, const char *reason, lw_driver_error *error) {
    (void)snprintf(error->message, sizeof error->message, "%s", reason);
    return status;
}

static void run_copy(const work *copy) {
    const char *from = copy->source ? copy->source->bytes + copy->source_offset : copy->data;
    memmove(copy->destination->bytes + copy->destination_offset, from, copy->size);

    copy->destination->pending_uses--;
    if (copy->source) copy->source->pending_uses--;
}

static void run_up_to(lw_driver_stream *stream, uint64_t position) {
    while (stream->done < position) {
        work *next = stream->first;
        if (next->awaited.stream) {
            run_up_to(next->awaited.stream, next->awaited.position);
        } else {
            run_copy(next);
        }

        stream->first = next->next;
        stream->done++;
        free(next->data);
        free(next);
    }
}

static void append(lw_driver_stream *stream, work item) {
    work *added = create(sizeof *added);
    *added = item;

    *(stream->first ? &stream->last->next : &stream->first) = added;
    stream->last = added;
    stream->queued++;
}

static lw_status queue_copy(lw_driver_stream *stream, work copy) {
    LOCK(&work_lock);
    lazy.operations++;
    require(copy.size > 0 && copy.destination_offset + copy.size <= copy.destination->size);
    require(!copy.source || copy.source_offset + copy.size <= copy.source->size);

    copy.destination->pending_uses++;
    if (copy.source) copy.source->pending_uses++;
    append(stream, copy);
    return LW_OK;
}

static lw_status device_count(UNUSED int32_t gpus_only, int32_t *count,
                              UNUSED lw_driver_error *error) {
    *count = LAZY_DEVICE_COUNT;
    return LW_OK;
}

static lw_status device_open(UNUSED int32_t index, lw_driver_device **out,
                             lw_capabilities *capabilities, UNUSED lw_driver_error *error) {
    *capabilities = (lw_capabilities){
        .size = sizeof *capabilities,
        .model = "Lazy",
        .float64 = 1,
        .memory_bytes = LAZY_MEMORY_BYTES,
        .max_group_size = 1024,
    };
    (void)snprintf(capabilities->identity, sizeof capabilities->identity, "%s",
                   lazy.identity ? lazy.identity : "lazy");

    lazy.opens++;
    lazy.devices++;
    *out = create(1);
    return LW_OK;
}

static void device_close(lw_driver_device *closed) {
    lazy.devices--;
    free(closed);
}

static lw_status memory_allocate(UNUSED lw_driver_device *owner, uint64_t size,
                                 lw_driver_memory **out, lw_driver_error *error) {
    require(size > 0);
    if (lazy.free_bytes && lazy.bytes + (int64_t)size > lazy.free_bytes) {
        return refuse(LW_ERROR_MEMORY, "lazyAllocate: LAZY_FULL", error);
    }

    *out = create(sizeof **out + size);
    (*out)->size = size;
    lazy.bytes += (int64_t)size;
    return LW_OK;
}

static void memory_free(UNUSED lw_driver_device *owner, lw_driver_memory *memory) {
    LOCK(&work_lock);
    require(memory->pending_uses == 0);
    lazy.bytes -= (int64_t)memory->size;
    if (memory->pending_uses == 0) free(memory);
}

static lw_status memory_fill(lw_driver_stream *stream, lw_driver_memory *memory, uint64_t offset,
                             const void *pattern, uint64_t pattern_size, uint64_t size,
                             UNUSED lw_driver_error *error) {
    char *data = create(size);
    for (uint64_t at = 0; at < size; at += pattern_size) memcpy(data + at, pattern, pattern_size);

    return queue_copy(
        stream,
        (work){.destination = memory, .destination_offset = offset, .size = size, .data = data});
}

static lw_status memory_write(lw_driver_stream *stream, lw_driver_memory *memory, uint64_t offset,
                              const void *source, uint64_t size, lw_driver_error *error) {
    return memory_fill(stream, memory, offset, source, size, size, error);
}

static lw_status memory_read(lw_driver_stream *stream, lw_driver_memory *memory, uint64_t offset,
                             void *destination, uint64_t size, UNUSED lw_driver_error *error) {
    LOCK(&work_lock);
    lazy.operations++;
    require(size > 0 && offset + size <= memory->size);

    run_up_to(stream, stream->queued);
    memcpy(destination, memory->bytes + offset, size);
    return LW_OK;
}

static lw_status memory_copy(lw_driver_stream *stream, lw_driver_memory *destination,
                             uint64_t destination_offset, lw_driver_memory *source,
                             uint64_t source_offset, uint64_t size, UNUSED lw_driver_error *error) {
    return queue_copy(stream, (work){
                                  .destination = destination,
                                  .source = source,
                                  .destination_offset = destination_offset,
                                  .source_offset = source_offset,
                                  .size = size,
                              });
}

static lw_status stream_create(UNUSED lw_driver_device *owner, lw_driver_stream **out,
                               UNUSED lw_driver_error *error) {
    lazy.streams++;
    *out = create(sizeof **out);
    return LW_OK;
}

static void stream_destroy(lw_driver_stream *stream) {
    require(stream->done == stream->queued);
    lazy.streams--;
    free(stream);
}

static lw_status stream_synchronize(lw_driver_stream *stream, UNUSED lw_driver_error *error) {
    LOCK(&work_lock);
    lazy.host_waits++;
    run_up_to(stream, stream->queued);
    return LW_OK;
}

static lw_status stream_wait(lw_driver_stream *stream, lw_driver_event *event,
                             UNUSED lw_driver_error *error) {
    LOCK(&work_lock);
    lazy.stream_waits++;
    append(stream, (work){.awaited = *event});
    return LW_OK;
}

static lw_status event_record(lw_driver_stream *stream, lw_driver_event **out,
                              UNUSED lw_driver_error *error) {
    LOCK(&work_lock);
    lazy.events++;
    lazy.live_events++;

    *out = create(sizeof **out);
    **out = (lw_driver_event){stream, stream->queued};
    return LW_OK;
}

static void event_destroy(lw_driver_event *event) {
    lazy.live_events--;
    free(event);
}

static lw_status event_synchronize(lw_driver_event *event, UNUSED lw_driver_error *error) {
    LOCK(&work_lock);
    lazy.host_waits++;
    run_up_to(event->stream, event->position);
    return LW_OK;
}

// Each piece of work takes a second.
static lw_status event_elapsed(lw_driver_event *start, lw_driver_event *end, double *seconds,
                               UNUSED lw_driver_error *error) {
    LOCK(&work_lock);
    require(start->stream->done >= start->position && end->stream->done >= end->position);
    *seconds = (double)end->position - (double)start->position;
    return LW_OK;
}

static lw_status compile(UNUSED lw_driver_device *owner, const lw_driver_source *request,
                         lw_driver_bytes *binary, lw_driver_bytes *log, lw_driver_error *error) {
    if (lazy.during_compile) lazy.during_compile();

    const char *source = request->text;
    bool is_faulty = strncmp(source, "error", strlen("error")) == 0;
    lw_driver_bytes *copy = is_faulty ? log : binary;
    copy->size = strlen(source);
    copy->data = memcpy(create(copy->size), source, copy->size);
    return is_faulty ? refuse(LW_ERROR_COMPILE, "lazyCompile: LAZY_BAD_SOURCE", error) : LW_OK;
}

static lw_status module_load(UNUSED lw_driver_device *owner, UNUSED const void *binary,
                             uint64_t size, lw_driver_module **out, lw_driver_error *error) {
    require(size > 0);
    if (lazy.loads_to_refuse > 0) {
        lazy.loads_to_refuse--;
        return refuse(LW_ERROR_DRIVER, "lazyLoad: LAZY_BAD_BINARY", error);
    }

    lazy.modules++;
    *out = create(sizeof **out);
    return LW_OK;
}

static void note_launch(lw_driver_module *module, lw_driver_stream *stream) {
    LOCK(&work_lock);
    module->last_launch = (lw_driver_event){stream, stream->queued};
}

static void module_unload(lw_driver_module *module) {
    LOCK(&work_lock);
    const lw_driver_event *last = &module->last_launch;
    require(!last->stream || last->stream->done >= last->position);
    lazy.modules--;
    free(module);
}

static lw_status kernel_find(lw_driver_module *module, const char *name, lw_driver_kernel **out,
                             lw_driver_limits *limits, lw_driver_error *error) {
    if (strcmp(name, "missing") == 0) return refuse(LW_ERROR_ARGUMENT, "no such kernel", error);

    *out = (lw_driver_kernel *)module;
    limits->max_group_size = LAZY_KERNEL_GROUP_SIZE;
    return LW_OK;
}

static lw_status launch_kernel(lw_driver_stream *stream, lw_driver_kernel *kernel,
                               const lw_driver_launch *launch, lw_driver_error *error) {
    if (lazy.launches_fail) return refuse(LW_ERROR_DRIVER, "lazyLaunch: LAZY_BROKEN", error);

    const lw_driver_argument *arguments = launch->arguments;
    for (int i = 0; i < 3; i++) require(launch->groups[i] > 0 && launch->group_size[i] > 0);
    for (uint32_t i = 0; i < launch->argument_count; i++) {
        require(arguments[i].value || (arguments[i].memory && arguments[i].offset == 0));
    }

    if (launch->argument_count < 2 || !arguments[0].memory || !arguments[1].memory) return LW_OK;
    lw_status status =
        memory_copy(stream, arguments[0].memory, 0, arguments[1].memory, 0, sizeof(int32_t), error);
    note_launch((lw_driver_module *)kernel, stream);
    return status;
}

lw_driver lazy_driver(const char *name) {
    return (lw_driver){
        .size = sizeof(lw_driver),
        .abi = LW_DRIVER_ABI,
        .name = name,
        .prelude = "",
        .device_count = device_count,
        .device_open = device_open,
        .device_close = device_close,
        .memory_allocate = memory_allocate,
        .memory_free = memory_free,
        .memory_write = memory_write,
        .memory_read = memory_read,
        .memory_copy = memory_copy,
        .memory_fill = memory_fill,
        .stream_create = stream_create,
        .stream_destroy = stream_destroy,
        .stream_synchronize = stream_synchronize,
        .stream_wait = stream_wait,
        .event_record = event_record,
        .event_destroy = event_destroy,
        .event_synchronize = event_synchronize,
        .event_elapsed = event_elapsed,
        .compile = compile,
        .module_load = module_load,
        .module_unload = module_unload,
        .kernel_find = kernel_find,
        .launch = launch_kernel,
    };
}

int open_lazy_device(void **state) {
    static bool is_registered;
    lw_driver driver = lazy_driver("lazy");
    if (!is_registered) assert_ok(lw_backend_register(&driver));
    is_registered = true;

    lazy = (lazy_state){0};
    setenv("LANEWISE_BACKEND", "lazy", 1);
    setenv("LANEWISE_CACHE_DIR", "", 1);
    setenv("LANEWISE_CAPABILITIES", *state ? *state : "", 1);
    return open_device(state);
}

int close_lazy_device(void **state) {
    close_device(state);

    assert_int_equal(lazy.violations, 0);
    assert_int_equal(lazy.devices, 0);
    assert_int_equal(lazy.streams, 0);
    assert_int_equal(lazy.live_events, 0);
    assert_int_equal(lazy.modules, 0);
    assert_int_equal(lazy.bytes, 0);
    return 0;
}
