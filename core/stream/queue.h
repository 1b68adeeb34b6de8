// A driver's stream, and what is known of how far its work has come.
//
// An operation takes its ticket after the driver has accepted it, and an event or a wait reads the
// latest ticket before it calls the driver. So a ticket is never thought covered too early,
// whatever other threads do.
//
// A queue lives as long as its device. That of a released stream is parked and serves a later
// one, so memory can name the queues that used it without keeping anything alive. A borrowed
// queue gives its stream back instead, once that is idle, and serves a later borrowed stream.
#ifndef LANEWISE_CORE_STREAM_QUEUE_H
#define LANEWISE_CORE_STREAM_QUEUE_H

#include "core/driver/connection.h"
#include "core/stream/mark.h"

struct queue {
    connection *device;
    lw_driver_stream *handle;

    _Atomic uint64_t submitted; // The latest ticket.
    _Atomic uint64_t finished;  // The host has seen the work up to this ticket end.
    mark_list awaited;          // Work of other queues that later work on this one starts after.

    bool is_borrowed;
    atomic_bool has_stream;
    atomic_int visitors; // Threads that use a borrowed stream without holding a handle to it.

    int32_t trace_track;  // Zero until its first span: see span.h.
    int64_t traced_until; // The end of its last.

    atomic_bool is_parked;
    queue *next;
};

// All the queues of a device. Zeroed, it is empty.
typedef struct queue_list {
    _Atomic(queue *) first;
} queue_list;

// A driver's event, which follows the work on `source` up to `ticket`.
typedef struct queue_event {
    lw_driver_event *handle;
    queue *source;
    uint64_t ticket;
} queue_event;

// Each gives a queue that is the caller's alone until queue_park.
lw_status queues_take(queue_list *queues, connection *device, queue **out);
lw_status queues_borrow(queue_list *queues, connection *device, void *native, queue **out);

// Keeps the queue's stream until queue_end_visit. False if it has none, and so no work either.
bool queue_begin_visit(queue *visited);
void queue_end_visit(queue *visited);

// Waits for a borrowed queue.
void queue_park(queue *unused);

// Waits for all of them, also after one has failed.
lw_status queues_synchronize(queue_list *queues);

// The same for a release, which has nobody to tell of a failure.
void queues_drain(queue_list *queues);

// The queues are idle.
void queues_destroy(queue_list *queues);

// The ticket for an operation that the driver has just been given.
uint64_t queue_take_ticket(queue *target);

lw_status queue_synchronize(queue *target);

// The caller destroys the event.
lw_status queue_record(queue *source, queue_event *out);
void queue_event_destroy(const queue_event *event);
lw_status queue_event_synchronize(const queue_event *event);
lw_status queue_event_query(const queue_event *event, int32_t *reached);

// Makes later work on `follower` start after `event`.
lw_status queue_wait(queue *follower, const queue_event *event);

// Whether the work up to `position` is known to have ended.
bool mark_is_finished(const mark *position);

// Whether later work on `follower` is sure to start after `position`.
bool queue_is_after(const queue *follower, const mark *position);

// Makes that so, if it is not, by waiting for all that the other queue has been given by now.
lw_status queue_follow(queue *follower, const mark *position);

// The context holds all work on the device, that of other libraries too. The next two need a driver
// that can wait for it.
static inline bool can_follow_context(const connection *device) {
    return device->driver->device_synchronize;
}

lw_status context_synchronize(const connection *device);

// Makes later work on the queue start after all that the context has been given, and the reverse.
// They wait where the driver has no other way.
lw_status queue_follow_context(queue *follower);
lw_status queue_lead_context(queue *leader);

#endif
