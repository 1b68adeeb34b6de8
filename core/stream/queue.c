#include "core/stream/queue.h"

#include "core/base/error.h"
#include "core/base/waiting.h"

#include <sched.h>
#include <stdlib.h>

// A parked queue that may still be working would hold up its new owner, so a new one is made
// instead, unless this many are parked.
enum { MAX_BUSY_PARKED_QUEUES = 8 };

static queue *take_parked(queue_list *queues, bool is_borrowed) {
    int busy_count = 0;
    for (queue *candidate = queues->first; candidate; candidate = candidate->next) {
        if (!candidate->is_parked || candidate->is_borrowed != is_borrowed) continue;

        bool is_idle = candidate->finished == candidate->submitted;
        if (!is_idle && ++busy_count < MAX_BUSY_PARKED_QUEUES) continue;
        if (atomic_exchange(&candidate->is_parked, false)) return candidate;
    }
    return NULL;
}

// Takes over `handle`, also on failure.
static lw_status add_queue(queue_list *queues, connection *device, lw_driver_stream *handle,
                           bool is_borrowed, queue **out) {
    queue *added = allocate(sizeof *added);
    if (!added) {
        device->driver->stream_destroy(handle);
        return LW_ERROR_MEMORY;
    }

    added->device = device;
    added->handle = handle;
    added->is_borrowed = is_borrowed;
    added->has_stream = true;
    while (!atomic_compare_exchange_weak(&queues->first, &added->next, added)) continue;
    *out = added;
    return LW_OK;
}

lw_status queues_take(queue_list *queues, connection *device, queue **out) {
    *out = take_parked(queues, false);
    if (*out) return LW_OK;

    lw_driver_stream *handle = NULL;
    lw_driver_error error = {0};
    lw_status status = device->driver->stream_create(device->handle, &handle, &error);
    TRY(connection_result(device, status, &error));
    return add_queue(queues, device, handle, false, out);
}

lw_status queues_borrow(queue_list *queues, connection *device, void *native, queue **out) {
    const lw_driver *driver = device->driver;
    TRY(driver_check_slot(driver, driver->stream_adopt, "native streams"));

    lw_driver_stream *handle = NULL;
    lw_driver_error error = {0};
    lw_status status = driver->stream_adopt(device->handle, native, &handle, &error);
    TRY(connection_result(device, status, &error));

    *out = take_parked(queues, true);
    if (!*out) return add_queue(queues, device, handle, true, out);

    (*out)->handle = handle;
    (*out)->has_stream = true;
    return LW_OK;
}

bool queue_begin_visit(queue *visited) {
    if (!visited->is_borrowed) return true;

    visited->visitors++;
    if (visited->has_stream) return true;

    visited->visitors--;
    return false;
}

void queue_end_visit(queue *visited) {
    if (visited->is_borrowed) visited->visitors--;
}

static void give_back_stream(queue *borrowed) {
    // A release has nobody to tell of a failure, after which nothing runs any more.
    saved_error saved = error_save();
    queue_synchronize(borrowed);
    error_restore(saved);
    ticket_advance(&borrowed->finished, borrowed->submitted);

    // The stream is idle, so no visit lasts long.
    borrowed->has_stream = false;
    while (borrowed->visitors > 0) sched_yield();
    borrowed->device->driver->stream_destroy(borrowed->handle);
}

void queue_park(queue *unused) {
    if (unused->is_borrowed) give_back_stream(unused);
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

void queues_drain(queue_list *queues) {
    saved_error saved = error_save();
    queues_synchronize(queues);
    error_restore(saved);
}

void queues_destroy(queue_list *queues) {
    queue *each = queues->first;
    while (each) {
        queue *next = each->next;
        if (each->has_stream) each->device->driver->stream_destroy(each->handle);
        marks_free(&each->awaited);
        free(each);
        each = next;
    }
}

uint64_t queue_take_ticket(queue *target) {
    return atomic_fetch_add(&target->submitted, 1) + 1;
}

lw_status queue_synchronize(queue *target) {
    announce_wait();
    const connection *device = target->device;
    uint64_t ticket = target->submitted;
    if (!queue_begin_visit(target)) return LW_OK;

    lw_driver_error error = {0};
    lw_status status = device->driver->stream_synchronize(target->handle, &error);
    queue_end_visit(target);
    TRY(connection_result(device, status, &error));

    ticket_advance(&target->finished, ticket);
    return LW_OK;
}

lw_status queue_record(queue *source, queue_event *out) {
    announce_wait();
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
    announce_wait();
    const connection *device = event->source->device;

    lw_driver_error error = {0};
    TRY(connection_result(device, device->driver->event_synchronize(event->handle, &error),
                          &error));

    ticket_advance(&event->source->finished, event->ticket);
    return LW_OK;
}

lw_status queue_event_query(const queue_event *event, int32_t *reached) {
    const connection *device = event->source->device;
    TRY(driver_check_slot(device->driver, device->driver->event_query, "polling events"));

    lw_driver_error error = {0};
    lw_status status = device->driver->event_query(event->handle, reached, &error);
    TRY(connection_result(device, status, &error));

    if (*reached) ticket_advance(&event->source->finished, event->ticket);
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

bool mark_is_finished(const mark *position) {
    return position->ticket <= position->queue->finished;
}

bool queue_is_after(const queue *follower, const mark *position) {
    if (position->queue == follower || mark_is_finished(position)) return true;

    const mark *awaited = marks_find(&follower->awaited, position->queue);
    return awaited && position->ticket <= awaited->ticket;
}

lw_status queue_follow(queue *follower, const mark *position) {
    if (queue_is_after(follower, position) || !queue_begin_visit(position->queue)) return LW_OK;

    queue_event event;
    lw_status status = queue_record(position->queue, &event);
    queue_end_visit(position->queue);
    TRY(status);

    status = queue_wait(follower, &event);
    queue_event_destroy(&event);
    return status;
}

lw_status context_synchronize(const connection *device) {
    announce_wait();
    lw_driver_error error = {0};
    lw_status status = device->driver->device_synchronize(device->handle, &error);
    return connection_result(device, status, &error);
}

lw_status queue_follow_context(queue *follower) {
    connection *device = follower->device;
    connection_add_backlog(device, LONG_BACKLOG);

    lw_driver_error error = {0};
    lw_status status = device->driver->stream_follow_context
                           ? device->driver->stream_follow_context(follower->handle, &error)
                           : LW_ERROR_UNSUPPORTED;
    return status == LW_ERROR_UNSUPPORTED ? context_synchronize(device)
                                          : connection_result(device, status, &error);
}

lw_status queue_lead_context(queue *leader) {
    const connection *device = leader->device;
    lw_driver_error error = {0};
    lw_status status = device->driver->stream_lead_context
                           ? device->driver->stream_lead_context(leader->handle, &error)
                           : LW_ERROR_UNSUPPORTED;
    return status == LW_ERROR_UNSUPPORTED ? queue_synchronize(leader)
                                          : connection_result(device, status, &error);
}
