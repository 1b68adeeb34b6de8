#include "core/program/request.h"

#include "core/base/error.h"
#include "core/base/interrupt.h"
#include "core/program/tiers.h"
#include "core/stream/span.h"

// Rough, as they only decide whether a wait polls.
enum { ELEMENTS_PER_THREAD = 1024, GPU_SPEEDUP = 64 };

uint64_t request_weight(const connection *device, const lw_driver_launch *request) {
    if (request->has_loops) return LONG_BACKLOG;

    uint64_t bytes = 0;
    for (uint32_t i = 0; i < request->argument_count; i++) bytes += request->arguments[i].size;

    const uint32_t *groups = request->groups, *size = request->group_size;
    double threads = (double)groups[0] * groups[1] * groups[2] * (size[0] * size[1] * size[2]);
    double work = threads * ELEMENTS_PER_THREAD + (double)bytes;

    if (device->capabilities.gpu) work /= GPU_SPEEDUP;
    return work < LONG_BACKLOG ? (uint64_t)work : LONG_BACKLOG;
}

static lw_status send_to(const kernel *launched, const char *kind, queue *target,
                         launch_step *step) {
    TRACE_SPAN(target, kind, step->operations ? step->operations : launched->name,
               launched->owner->number, step->bytes);

    lw_driver_launch *request = &step->request;
    connection *device = target->device;
    request->is_interrupted = interrupt_check();

    lw_driver_error error;
    error.message[0] = '\0';
    lw_status status = device->driver->launch(target->handle, launched->handle, request, &error);

    if (request->is_interrupted) connection_add_backlog(device, request_weight(device, request));
    return connection_result(device, status, &error);
}

static lw_status send_to_a_tier(tiers *own, queue *target, launch_step *step) {
    const uint32_t *groups = step->request.groups;
    int64_t start = 0;
    if (!own->compiled)
        TRY(tiers_begin_launch(own, (uint64_t)groups[0] * groups[1] * groups[2], &start));

    const kernel *compiled = own->compiled;
    if (compiled) return send_to(compiled, "kernel", target, step);

    TRY(send_to(step->launched, "interpreted", target, step));
    connection_count(target->device, COUNTER_INTERPRETED_LAUNCHES, 1);
    tiers_end_launch(own, start);
    return LW_OK;
}

lw_status request_send(queue *target, launch_step *step) {
    tiers *own = step->launched->owner->tiers;
    bool has_two = own && own->given.write_source;
    return has_two ? send_to_a_tier(own, target, step)
                   : send_to(step->launched, "kernel", target, step);
}
