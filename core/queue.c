#include "core/queue.h"

#include "core/error.h"

#include <stdlib.h>

// A parked queue that may still be working would hold up its new owner, so a new one is made
// instead, unless this many are parked.
enum { MAX_BUSY_PARKED_QUEUES = 8 };

static queue *take_parked(queue_list *queues) {
    int busy_count = 0;
    for (queue *candidate = queues->first; candidate; candidate = candidate->next) {
        if (!candidate->is_parked) continue;

        bool is_idle = candidate->finished == candidate->submitted;
        if (!is_idle && ++busy_count < MAX_BUSY_PARKED_QUEUES) continue;
        if (atomic_exchange(&candidate->is_parked, false)) return candidate;
    }
    return NULL;
}

static lw_status create_queue(queue_list *queues, connection *device, queue **out) {
    queue *created = allocate(sizeof *created);
    if (!created) return LW_ERROR_MEMORY;
    created->device = device;

    lw_driver_error error = {0};
    lw_status status = device->driver->stream_create(device->handle, &created->handle, &error);
    if (status != LW_OK) {
        free(created);
        return connection_result(device, status, &error);
    }

    while (!atomic_compare_exchange_weak(&queues->first, &created->next, created)) continue;
    *out = created;
    return LW_OK;
}

lw_status queues_take(queue_list *queues, connection *device, queue **out) {
    *out = take_parked(queues);
    return *out ? LW_OK : create_queue(queues, device, out);
}

void queue_park(queue *unused) {
    unused->is_parked = true;
}

lw_status queues_synchronize(queue_list *queues) {
    lw_status last_failure = LW_OK;
    for (queue *each = queues->first; each; each = each->next) {
        lw_status status = queue_synchronize(each);
        if (status != LW_OK) last_failure = status;
    }
    return last_failure;
}

void queues_destroy(queue_list *queues) {
    queue *each = queues->first;
    while (each) {
        queue *next = each->next;
        each->device->driver->stream_destroy(each->handle);
        marks_free(&each->awaited);
        free(each);
        each = next;
    }
}

uint64_t queue_take_ticket(queue *target) {
    return atomic_fetch_add(&target->submitted, 1) + 1;
}

lw_status queue_synchronize(queue *target) {
    const connection *device = target->device;
    uint64_t ticket = target->submitted;

    lw_driver_error error = {0};
    TRY(connection_result(device, device->driver->stream_synchronize(target->handle, &error),
                          &error));

    ticket_advance(&target->finished, ticket);
    return LW_OK;
}

lw_status queue_record(queue *source, queue_event *out) {
    const connection *device = source->device;
    *out = (queue_event){.source = source, .ticket = source->submitted};

    lw_driver_error error = {0};
    lw_status status = device->driver->event_record(source->handle, &out->handle, &error);
    return connection_result(device, status, &error);
}

void queue_event_destroy(const queue_event *event) {
    event->source->device->driver->event_destroy(event->handle);
}

lw_status queue_event_synchronize(const queue_event *event) {
    const connection *device = event->source->device;

    lw_driver_error error = {0};
    TRY(connection_result(device, device->driver->event_synchronize(event->handle, &error),
                          &error));

    ticket_advance(&event->source->finished, event->ticket);
    return LW_OK;
}

lw_status queue_wait(queue *follower, const queue_event *event) {
    if (event->source == follower) return LW_OK;

    mark *awaited = marks_get(&follower->awaited, event->source);
    if (!awaited) return LW_ERROR_MEMORY;

    const connection *device = follower->device;
    lw_driver_error error = {0};
    lw_status status = device->driver->stream_wait(follower->handle, event->handle, &error);
    TRY(connection_result(device, status, &error));

    // The wait is work too: a queue that holds one is not idle.
    queue_take_ticket(follower);
    ticket_advance(&awaited->ticket, event->ticket);
    return LW_OK;
}

bool mark_is_finished(const mark *place) {
    return place->ticket <= place->queue->finished;
}

bool queue_is_after(const queue *follower, const mark *place) {
    if (place->queue == follower || mark_is_finished(place)) return true;

    const mark *awaited = marks_find(&follower->awaited, place->queue);
    return awaited && place->ticket <= awaited->ticket;
}

lw_status queue_follow(queue *follower, const mark *place) {
    if (queue_is_after(follower, place)) return LW_OK;

    queue_event event;
    TRY(queue_record(place->queue, &event));

    lw_status status = queue_wait(follower, &event);
    queue_event_destroy(&event);
    return status;
}
