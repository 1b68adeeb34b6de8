// Checks of streams, events and threads.
#include "tools/check/check.h"
#include "tools/clock.h"

#include <pthread.h>
#include <stdio.h>

enum { BUSY_BYTES = 16 << 20, ROUNDS = 16, THREADS = 4 };

// Queues work that lasts long enough for a missing wait to show, and leaves `last` in each element.
static lw_status keep_busy(lw_buffer *buffer, int64_t last, lw_stream *stream) {
    for (int64_t value = last - ROUNDS + 1; value <= last; value++)
        TRY(lw_buffer_fill(buffer, 0, &value, sizeof value, BUSY_BYTES, stream));
    return LW_OK;
}

static verdict expect_last_element(const char *what, int64_t expected, lw_buffer *buffer,
                                   lw_stream *stream) {
    int64_t seen = 0;
    MUST(lw_buffer_read(buffer, BUSY_BYTES - sizeof seen, &seen, sizeof seen, stream));
    return expect_numbers(what, &expected, &seen, 1);
}

verdict check_stream_order(lw_device *device, lw_stream *stream) {
    LW_AUTO(lw_buffer) *buffer = lw_buffer_create(device, BUSY_BYTES);
    LW_AUTO(lw_stream) *other = lw_stream_create(device);

    MUST(keep_busy(buffer, 100, other));
    STEP(expect_last_element("a read on the same stream", 100, buffer, other));

    MUST(keep_busy(buffer, 200, other));
    lw_event *filled = lw_event_record(other);
    lw_status waiting = lw_stream_wait(stream, filled);
    lw_event_release(filled);
    MUST(waiting);
    STEP(expect_last_element("a read after a wait for an event", 200, buffer, stream));

    lw_stream *brief = lw_stream_create(device);
    lw_status queued = keep_busy(buffer, 300, brief);
    lw_stream_release(brief);
    MUST(queued);
    return expect_last_element("a read after the writing stream's release", 300, buffer, stream);
}

verdict check_event_times(lw_device *device, lw_stream *stream) {
    LW_AUTO(lw_buffer) *buffer = lw_buffer_create(device, BUSY_BYTES);

    double started = now();
    LW_AUTO(lw_event) *start = lw_event_record(stream);
    MUST(keep_busy(buffer, 0, stream));
    LW_AUTO(lw_event) *end = lw_event_record(stream);

    double seconds = 0;
    MAY(lw_event_elapsed(start, end, &seconds));

    // No device fills 256 MiB in a microsecond. The two clocks need not quite agree.
    double most = 2 * (now() - started);
    if (seconds > 1e-6 && seconds < most) return PASSED;
    return fail("expected between 1e-06 and %.3g seconds and saw %.3g", most, seconds);
}

static verdict expect_reached(const char *after, lw_event *event) {
    int32_t reached = 0;
    MAY(lw_event_query(event, &reached));
    return reached ? PASSED : fail("expected a reached event after %s and saw one pending", after);
}

verdict check_event_queries(lw_device *device, lw_stream *stream) {
    LW_AUTO(lw_buffer) *buffer = lw_buffer_create(device, BUSY_BYTES);

    MUST(keep_busy(buffer, 0, stream));
    LW_AUTO(lw_event) *first = lw_event_record(stream);
    MUST(lw_stream_synchronize(stream));
    STEP(expect_reached("a wait for its stream", first));

    MUST(keep_busy(buffer, 0, stream));
    LW_AUTO(lw_event) *second = lw_event_record(stream);
    LW_AUTO(lw_event) *third = lw_event_record(stream);
    MUST(lw_event_synchronize(third));
    return expect_reached("a wait for a later one", second);
}

typedef struct worker {
    pthread_t thread;
    lw_device *device;
    bool has_own_stream;
    verdict found;
    char reason[512];
} worker;

static verdict copy_and_scan(const worker *self) {
    LW_AUTO(lw_stream) *stream =
        self->has_own_stream ? lw_stream_create(self->device) : lw_device_stream(self->device);
    LW_AUTO(lw_device) *device = lw_stream_device(stream);
    MUST(made(device));

    for (int round = 0; round < ROUNDS; round++) STEP(check_copies(device, stream));
    return check_scan(device, stream);
}

static void *work(void *context) {
    worker *self = context;
    self->found = copy_and_scan(self);
    (void)snprintf(self->reason, sizeof self->reason, "%.500s", verdict_reason());
    return NULL;
}

// Half of the threads share the device's stream.
verdict check_threads(lw_device *device, lw_stream *stream) {
    worker workers[THREADS];
    int started = 0;
    for (; started < THREADS; started++) {
        worker *next = &workers[started];
        *next = (worker){.device = device, .has_own_stream = started % 2};
        if (pthread_create(&next->thread, NULL, work, next) != 0) break;
    }

    for (int i = 0; i < started; i++) pthread_join(workers[i].thread, NULL);
    if (started < THREADS) return fail("only %d of %d threads started", started, THREADS);

    for (int i = 0; i < THREADS; i++)
        if (workers[i].found != PASSED) return fail("%s, on thread %d", workers[i].reason, i);
    MUST(lw_stream_synchronize(stream));
    return PASSED;
}
