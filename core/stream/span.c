#include "core/stream/span.h"

#include "core/base/lock.h"

#include <stdlib.h>
#include <string.h>

struct span {
    queue *target;
    lw_driver_event *before, *after;
    trace_event event; // It starts, so far, when it was queued.
    TAILQ_ENTRY(span) link;
    char name[];
};

static TAILQ_HEAD(, span) unwritten = TAILQ_HEAD_INITIALIZER(unwritten);
STATIC_MUTEX(spans_lock); // Also guards the queues' fields for the trace.

// NULL on failure.
static lw_driver_event *record(const queue *target) {
    lw_driver_event *event = NULL;
    lw_driver_error ignored;
    lw_status status = target->device->driver->event_record(target->handle, &event, &ignored);
    return status == LW_OK ? event : NULL;
}

static void span_free(span *over) {
    const lw_driver *driver = over->target->device->driver;
    if (over->before) driver->event_destroy(over->before);
    if (over->after) driver->event_destroy(over->after);
    free(over);
}

// A driver that cannot tell is waited for.
static bool is_running(const span *ended) {
    const lw_driver *driver = ended->target->device->driver;
    int32_t reached = 0;
    lw_driver_error ignored;
    return driver->event_query && driver->event_query(ended->after, &reached, &ignored) == LW_OK &&
           !reached;
}

static bool measure(const span *ended, double *seconds) {
    const lw_driver *driver = ended->target->device->driver;
    lw_driver_error ignored;
    return driver->event_synchronize(ended->before, &ignored) == LW_OK &&
           driver->event_synchronize(ended->after, &ignored) == LW_OK &&
           driver->event_elapsed(ended->before, ended->after, seconds, &ignored) == LW_OK;
}

// Drivers give only durations, so a span is put as early as it can have run.
static void write_span(span *ended) {
    double seconds = 0;
    if (!measure(ended, &seconds)) return;

    queue *target = ended->target;
    if (target->trace_track == 0) target->trace_track = trace_add_track(target->device->name);

    trace_event *event = &ended->event;
    event->side = TRACE_DEVICES;
    event->track = target->trace_track;
    event->duration = seconds > 0 ? (int64_t)(seconds * 1e9) : 0;
    if (event->start < target->traced_until) event->start = target->traced_until;

    target->traced_until = event->start + event->duration;
    trace_write(event);
}

// The lock is held. A span whose work still runs is dropped.
static void retire(span *listed, bool has_ended) {
    TAILQ_REMOVE(&unwritten, listed, link);
    if (has_ended) write_span(listed);
    span_free(listed);
}

// NULL stands for all devices.
void spans_finish(const connection *device) {
    if (!is_tracing()) return;

    LOCK(&spans_lock);
    for (span *each = TAILQ_FIRST(&unwritten), *next; each; each = next) {
        next = TAILQ_NEXT(each, link);
        if (!device || each->target->device == device) retire(each, device || !is_running(each));
    }
}

static void finish_all(void) {
    spans_finish(NULL);
}

// Called once a vendor's library has started, so that the exit comes here before it stops that.
static void watch_for_exit(void) {
    (void)atexit(finish_all);
}

span *span_begin(queue *target, const trace_event *what) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_exit);

    size_t name_size = strlen(what->name) + 1;
    span *begun = calloc(1, sizeof *begun + name_size);
    if (!begun) return NULL;

    begun->target = target;
    begun->event = *what;
    begun->event.name = memcpy(begun->name, what->name, name_size);
    begun->event.start = trace_now();
    begun->before = record(target);
    return begun;
}

void span_end(span *begun) {
    if (begun->before) begun->after = record(begun->target);
    if (!begun->after) {
        span_free(begun);
        return;
    }

    LOCK(&spans_lock);
    TAILQ_INSERT_TAIL(&unwritten, begun, link);
    for (span *oldest = TAILQ_FIRST(&unwritten), *next; oldest && !is_running(oldest);
         oldest = next) {
        next = TAILQ_NEXT(oldest, link);
        retire(oldest, true);
    }
}
