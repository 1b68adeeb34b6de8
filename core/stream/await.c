#include "core/stream/await.h"

#include "core/base/error.h"
#include "core/base/interrupt.h"
#include "core/base/waiting.h"

#include <sched.h>
#include <time.h>

// A wait spins at first, as the drivers' own do. Later it sleeps for this part of the time that has
// passed, which bounds how late it ends.
enum { SPIN_NANOSECONDS = 2 * 1000 * 1000, SLEEP_DIVISOR = 128, LONGEST_SLEEP = 10 * 1000 * 1000 };

static void rest(int64_t waited) {
    int64_t sleep = waited / SLEEP_DIVISOR;
    if (waited < SPIN_NANOSECONDS) {
        sched_yield();
    } else {
        nanosleep(&(struct timespec){.tv_nsec = sleep < LONGEST_SLEEP ? sleep : LONGEST_SLEEP},
                  NULL);
    }
}

static lw_status poll_until(lw_status (*query)(const void *subject, int32_t *reached),
                            const void *subject) {
    announce_wait();
    int64_t start = nanoseconds_by(CLOCK_MONOTONIC);
    int64_t last_check = 0;
    for (;;) {
        int32_t reached = 0;
        TRY(query(subject, &reached));
        if (reached) return LW_OK;

        int64_t waited = nanoseconds_by(CLOCK_MONOTONIC) - start;
        if (waited - last_check >= INTERRUPT_PERIOD_NANOSECONDS) {
            TRY(check_interrupt());
            last_check = waited;
        }
        rest(waited);
    }
}

static lw_status query_event(const void *event, int32_t *reached) {
    return queue_event_query(event, reached);
}

static lw_status query_queue(const void *subject, int32_t *idle) {
    queue *target = (queue *)subject;
    uint64_t ticket = target->submitted;

    lw_driver_error error = {0};
    lw_status status = target->device->driver->stream_query(target->handle, idle, &error);
    TRY(connection_result(target->device, status, &error));

    if (*idle) ticket_advance(&target->finished, ticket);
    return LW_OK;
}

lw_status queue_event_await(const queue_event *event) {
    bool can_poll = interrupt_check() && event->source->device->driver->event_query;
    return can_poll ? poll_until(query_event, event) : LW_OK;
}

static lw_status poll_queue(queue *target) {
    const lw_driver *driver = target->device->driver;
    if (driver->stream_query && !target->is_borrowed) return poll_until(query_queue, target);
    if (!driver->event_query || !queue_begin_visit(target)) return LW_OK;

    queue_event end;
    lw_status status = queue_record(target, &end);
    queue_end_visit(target);
    TRY(status);

    status = poll_until(query_event, &end);
    queue_event_destroy(&end);
    return status;
}

static bool is_idle(const queue *target) {
    return target->finished == target->submitted;
}

static bool are_idle(const queue_list *queues) {
    const queue *each = queues->first;
    while (each && is_idle(each)) each = each->next;
    return !each;
}

// A borrowed stream may hold any work of the application's.
lw_status queue_await(queue_list *queues, queue *target) {
    if (!interrupt_check()) return LW_OK;

    connection *device = target->device;
    uint64_t backlog = device->backlog;
    bool is_long = backlog >= LONG_BACKLOG && !is_idle(target);
    if (is_long || target->is_borrowed) TRY(poll_queue(target));

    if (backlog >= LONG_BACKLOG && are_idle(queues))
        atomic_compare_exchange_strong(&device->backlog, &backlog, 0);
    return LW_OK;
}

lw_status queues_await(queue_list *queues) {
    for (queue *each = queues->first; each; each = each->next) TRY(queue_await(queues, each));
    return LW_OK;
}

static lw_status marks_await(queue_list *queues, const mark_list *marks) {
    for (const mark *position = marks->first; position; position = position->next)
        if (!mark_is_finished(position)) TRY(queue_await(queues, position->queue));
    return LW_OK;
}

lw_status history_await(queue_list *queues, const history *past) {
    TRY(marks_await(queues, &past->writes));
    return marks_await(queues, &past->reads);
}
