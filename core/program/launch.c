#include "core/program/launch.h"

#include "core/base/error.h"
#include "core/base/interrupt.h"
#include "core/memory/buffer_block.h"
#include "core/module/module.h"

#include <inttypes.h>

enum { POINTER_SIZE = 8, LOCAL_ALIGNMENT = 16 };

// Rough, as they only decide whether a wait polls.
enum { ELEMENTS_PER_THREAD = 1024, GPU_SPEEDUP = 64 };

// A launch's arguments, as the driver and the histories take them.
typedef struct binding {
    lw_driver_argument arguments[MAX_LAUNCH_ARGUMENTS];
    memory_use uses[MAX_LAUNCH_ARGUMENTS];
    size_t use_count;
} binding;

uint64_t group_limit(const kernel *launched, bool has_no_barriers) {
    uint64_t serial = has_no_barriers ? launched->device->capabilities.serial_group_size : 0;
    return serial > launched->limits.max_group_size ? serial : launched->limits.max_group_size;
}

uint64_t dynamic_local_limit(const kernel *launched) {
    uint64_t limit = launched->limits.max_dynamic_local_bytes;
    return (limit < INT32_MAX ? limit : INT32_MAX) / LOCAL_ALIGNMENT * LOCAL_ALIGNMENT;
}

static lw_status check_group(const kernel *launched, const launch_shape *shape) {
    const uint64_t *size = shape->group_size;
    uint64_t threads = 1;
    bool overflows = false;
    for (int i = 0; i < 3; i++) overflows |= __builtin_mul_overflow(threads, size[i], &threads);

    uint64_t limit = group_limit(launched, shape->has_no_barriers);
    if (!overflows && threads >= 1 && threads <= limit) return LW_OK;

    if (!overflows && threads >= 1 && threads <= group_limit(launched, true)) {
        return FAIL(
            LW_ERROR_UNSUPPORTED,
            "the kernel has barriers, and %s runs the %" PRIu64 " items of a group one after "
            "another: launch groups of one item, or use an OpenCL device such as PoCL's CPU",
            launched->device->name, threads);
    }
    return FAIL(LW_ERROR_ARGUMENT,
                "the kernel takes groups of 1 to %" PRIu64 " items on %s, not %" PRIu64
                " x %" PRIu64 " x %" PRIu64,
                limit, launched->device->name, size[0], size[1], size[2]);
}

static lw_status check_axes(const connection *device, const launch_shape *shape) {
    for (int i = 0; i < 3; i++) {
        uint64_t most_groups = device->capabilities.max_groups[i];
        uint64_t most_threads = device->capabilities.max_group_extents[i];
        if (shape->groups[i] > most_groups) {
            return FAIL(LW_ERROR_ARGUMENT,
                        "the grid has %" PRIu64 " groups in dimension %d, and %s takes %" PRIu64,
                        shape->groups[i], i, device->name, most_groups);
        }
        if (most_threads > 0 && shape->group_size[i] > most_threads) {
            return FAIL(LW_ERROR_ARGUMENT,
                        "a group has %" PRIu64 " items in dimension %d, and %s takes %" PRIu64,
                        shape->group_size[i], i, device->name, most_threads);
        }
    }
    return LW_OK;
}

static lw_status check_offset(const connection *device, uint64_t offset, size_t index) {
    uint64_t alignment = device->capabilities.offset_alignment;
    if (offset == 0 || device->capabilities.addresses) return LW_OK;
    if (alignment > 0 && offset % alignment == 0) return LW_OK;

    return FAIL(LW_ERROR_UNSUPPORTED,
                "argument %zu starts at byte %" PRIu64 " of its memory, and native kernels on %s "
                "take multiples of %" PRIu64 ": pass the offset as a value",
                index, offset, device->name, alignment);
}

static lw_status check_argument(const connection *device, const launch_argument *argument,
                                size_t index) {
    if (argument->value || argument->role == ARGUMENT_LOCAL) {
        if (argument->size > 0 && argument->size <= UINT32_MAX) return LW_OK;
        return FAIL(LW_ERROR_ARGUMENT, "argument %zu has %zu bytes", index, argument->size);
    }
    if (!argument->buffer) {
        return FAIL(LW_ERROR_ARGUMENT, "argument %zu is neither a value nor a buffer", index);
    }

    TRY(connection_check_owner(device, "a buffer", &argument->buffer->shared->connection));
    return check_offset(device, argument->offset, index);
}

static lw_status check_local_memory(const kernel *launched, uint64_t bytes) {
    if (bytes <= dynamic_local_limit(launched)) return LW_OK;

    return FAIL(LW_ERROR_ARGUMENT,
                "the kernel takes %" PRIu64 " bytes of dynamic local memory on %s, not %" PRIu64,
                dynamic_local_limit(launched), launched->device->name, bytes);
}

static lw_status check_arguments(const kernel *launched, uint64_t local_bytes, size_t count,
                                 const launch_argument *arguments) {
    const connection *device = launched->device;
    if (count > MAX_LAUNCH_ARGUMENTS) {
        return FAIL(LW_ERROR_UNSUPPORTED, "a launch takes %d arguments, not %zu",
                    MAX_LAUNCH_ARGUMENTS, count);
    }

    TRY(check_local_memory(launched, local_bytes));

    uint64_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        TRY(check_argument(device, &arguments[i], i));
        if (arguments[i].role == ARGUMENT_IMPLICIT) continue;

        bytes += arguments[i].value ? arguments[i].size : POINTER_SIZE;
        if (arguments[i].role != ARGUMENT_LOCAL) continue;

        local_bytes += -local_bytes % LOCAL_ALIGNMENT + arguments[i].size;
        TRY(check_local_memory(launched, local_bytes));
    }

    if (bytes > device->capabilities.max_argument_bytes) {
        return FAIL(LW_ERROR_UNSUPPORTED,
                    "the arguments have %" PRIu64 " bytes, and %s takes %" PRIu64, bytes,
                    device->name, device->capabilities.max_argument_bytes);
    }
    return LW_OK;
}

lw_status launch_check(const kernel *launched, const launch_shape *shape, size_t count,
                       const launch_argument *arguments) {
    TRY(check_group(launched, shape));
    TRY(check_axes(launched->device, shape));
    return check_arguments(launched, shape->local_bytes, count, arguments);
}

static lw_driver_argument bind_argument(const launch_argument *argument, binding *bound) {
    static const uint64_t null_pointer = 0;
    if (!argument->buffer) return (lw_driver_argument){argument->value, argument->size};

    const lw_buffer *buffer = argument->buffer;
    block *memory = buffer->block;
    uint64_t size = buffer->start + buffer->size - argument->offset;
    bool is_addressable = size > 0 || buffer->shared->connection.capabilities.addresses;
    if (!memory || !is_addressable) return (lw_driver_argument){&null_pointer, POINTER_SIZE};

    bound->uses[bound->use_count++] = (memory_use){&memory->history, argument->written};
    return (lw_driver_argument){.memory = memory->memory, .offset = argument->offset, .size = size};
}

// What a launch adds to the backlog, judged by its grid and by the memory within its reach.
static uint64_t weigh(const connection *device, const lw_driver_launch *request) {
    if (request->has_loops) return LONG_BACKLOG;

    double work = ELEMENTS_PER_THREAD;
    for (int i = 0; i < 3; i++) work *= (double)request->groups[i] * request->group_size[i];
    for (uint32_t i = 0; i < request->argument_count; i++)
        work += (double)request->arguments[i].size;

    if (device->capabilities.gpu) work /= GPU_SPEEDUP;
    return work < LONG_BACKLOG ? (uint64_t)work : LONG_BACKLOG;
}

static lw_status submit(queue *target, const kernel *launched, const launch_shape *shape,
                        size_t count, const launch_argument *arguments) {
    binding bound; // Too large to clear for each launch.
    bound.use_count = 0;
    for (size_t i = 0; i < count; i++) bound.arguments[i] = bind_argument(&arguments[i], &bound);

    while (count > 0 && arguments[count - 1].role == ARGUMENT_IMPLICIT) count--;
    lw_driver_launch request = {
        .size = sizeof request,
        .argument_count = (uint32_t)count,
        .arguments = bound.arguments,
        .local_bytes = shape->local_bytes,
        .is_interrupted = interrupt_check(),
        .is_disposable = shape->is_disposable,
        .has_loops = shape->has_loops,
    };
    for (int i = 0; i < 3; i++) {
        request.groups[i] = (uint32_t)shape->groups[i];
        request.group_size[i] = (uint32_t)shape->group_size[i];
    }

    TRY(uses_begin(target, bound.use_count, bound.uses));

    lw_driver_error error;
    error.message[0] = '\0';
    lw_status status =
        target->device->driver->launch(target->handle, launched->handle, &request, &error);

    lw_status ended = uses_end(target, bound.use_count, bound.uses);
    if (request.is_interrupted)
        connection_add_backlog(target->device, weigh(target->device, &request));
    return status == LW_OK ? ended : connection_result(target->device, status, &error);
}

lw_status launch(lw_stream *stream, kernel *launched, const launch_shape *shape, size_t count,
                 const launch_argument *arguments) {
    connection *device = stream->queue->device;
    TRY(connection_check(device));
    TRY(connection_check_owner(device, "the kernel", launched->device));
    TRY(launch_check(launched, shape, count, arguments));
    if (shape->groups[0] == 0 || shape->groups[1] == 0 || shape->groups[2] == 0) return LW_OK;

    TRY(submit(stream->queue, launched, shape, count, arguments));
    connection_count(device, COUNTER_LAUNCHES, 1);
    return LW_OK;
}
