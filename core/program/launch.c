#include "core/program/launch.h"

#include "core/base/error.h"
#include "core/program/request.h"

#include <inttypes.h>

enum { LOCAL_ALIGNMENT = 16 };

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

static lw_status submit(queue *target, kernel *launched, const launch_shape *shape, size_t count,
                        const launch_argument *arguments) {
    lw_driver_argument bound[MAX_LAUNCH_ARGUMENTS];
    memory_use uses[MAX_LAUNCH_ARGUMENTS];
    size_t use_count = 0;
    for (size_t i = 0; i < count; i++) {
        history *past = bind_argument(&arguments[i], &bound[i]);
        if (past) uses[use_count++] = (memory_use){past, arguments[i].written};
    }
    launch_step step = {launched};
    request_fill(shape, count, arguments, bound, &step.request);

    TRY(uses_begin(target, use_count, uses));
    lw_status status = request_send(target, &step);
    lw_status ended = uses_end(target, use_count, uses);
    return ended == LW_OK ? status : ended;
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
