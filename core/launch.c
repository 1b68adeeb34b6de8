#include "core/launch.h"

#include "core/buffer_block.h"
#include "core/error.h"
#include "core/fork.h"
#include "core/module.h"

#include <inttypes.h>

enum { POINTER_SIZE = 8 };

// A launch's arguments, as the driver and the histories take them.
typedef struct binding {
    lw_driver_argument arguments[MAX_LAUNCH_ARGUMENTS];
    memory_use uses[MAX_LAUNCH_ARGUMENTS];
    size_t use_count;
} binding;

static lw_status check_group(const kernel *launched, const uint64_t group_size[3]) {
    uint64_t items = 1;
    bool overflows = false;
    for (int i = 0; i < 3; i++) overflows |= __builtin_mul_overflow(items, group_size[i], &items);
    if (!overflows && items >= 1 && items <= launched->max_group_size) return LW_OK;

    return FAIL(LW_ERROR_ARGUMENT,
                "kernel \"%s\" takes groups of 1 to %" PRIu64 " items on %s, not %" PRIu64
                " x %" PRIu64 " x %" PRIu64,
                launched->name, launched->max_group_size, launched->device->name, group_size[0],
                group_size[1], group_size[2]);
}

static lw_status check_grid(const connection *device, const uint64_t groups[3]) {
    for (int i = 0; i < 3; i++) {
        if (groups[i] <= device->capabilities.max_groups[i]) continue;
        return FAIL(LW_ERROR_ARGUMENT,
                    "the grid has %" PRIu64 " groups in dimension %d, and %s takes %" PRIu64,
                    groups[i], i, device->name, device->capabilities.max_groups[i]);
    }
    return LW_OK;
}

static lw_status check_argument(const connection *device, const launch_argument *argument,
                                size_t index) {
    if (argument->value) {
        if (argument->size > 0 && argument->size <= UINT32_MAX) return LW_OK;
        return FAIL(LW_ERROR_ARGUMENT, "argument %zu has %zu bytes", index, argument->size);
    }
    if (!argument->buffer) {
        return FAIL(LW_ERROR_ARGUMENT, "argument %zu is neither a value nor a buffer", index);
    }
    return connection_check_owner(device, "a buffer", &argument->buffer->shared->connection);
}

static lw_status check_arguments(const connection *device, size_t count,
                                 const launch_argument *arguments) {
    if (count > MAX_LAUNCH_ARGUMENTS) {
        return FAIL(LW_ERROR_UNSUPPORTED, "a launch takes %d arguments, not %zu",
                    MAX_LAUNCH_ARGUMENTS, count);
    }

    uint64_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        TRY(check_argument(device, &arguments[i], i));
        bytes += arguments[i].value ? arguments[i].size : POINTER_SIZE;
    }

    if (bytes > device->capabilities.max_argument_bytes) {
        return FAIL(LW_ERROR_UNSUPPORTED,
                    "the arguments have %" PRIu64 " bytes, and %s takes %" PRIu64, bytes,
                    device->name, device->capabilities.max_argument_bytes);
    }
    return LW_OK;
}

static lw_driver_argument bind_argument(const launch_argument *argument, binding *bound) {
    static const uint64_t null_pointer = 0;
    if (argument->value) return (lw_driver_argument){argument->value, argument->size};

    block *memory = argument->buffer->block;
    if (!memory) return (lw_driver_argument){&null_pointer, POINTER_SIZE};

    bound->uses[bound->use_count++] = (memory_use){&memory->history, argument->written};
    return (lw_driver_argument){.memory = memory->memory};
}

static lw_status submit(queue *target, const kernel *launched, const launch_shape *shape,
                        size_t count, const launch_argument *arguments) {
    binding bound; // Too large to clear for each launch.
    bound.use_count = 0;
    for (size_t i = 0; i < count; i++) bound.arguments[i] = bind_argument(&arguments[i], &bound);

    lw_driver_launch request = {
        .size = sizeof request, .argument_count = (uint32_t)count, .arguments = bound.arguments};
    for (int i = 0; i < 3; i++) {
        request.groups[i] = (uint32_t)shape->groups[i];
        request.group_size[i] = (uint32_t)shape->group_size[i];
    }

    TRY(uses_begin(target, bound.use_count, bound.uses));

    lw_driver_error error;
    error.message[0] = '\0';
    lw_status status =
        target->device->driver->launch(target->handle, launched->handle, &request, &error);

    uses_end(target, bound.use_count, bound.uses);
    return connection_result(target->device, status, &error);
}

lw_status launch(lw_stream *stream, kernel *launched, const launch_shape *shape, size_t count,
                 const launch_argument *arguments) {
    TRY(check_not_forked());

    connection *device = stream->queue->device;
    TRY(connection_check_owner(device, "the kernel", launched->device));
    TRY(check_group(launched, shape->group_size));
    TRY(check_grid(device, shape->groups));
    TRY(check_arguments(device, count, arguments));
    if (shape->groups[0] == 0 || shape->groups[1] == 0 || shape->groups[2] == 0) return LW_OK;

    TRY(submit(stream->queue, launched, shape, count, arguments));
    connection_count(device, COUNTER_LAUNCHES, 1);
    return LW_OK;
}
