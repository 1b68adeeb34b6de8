// A stream, whose work has run by the time its slot returns, unless that was interrupted.
//
// Whoever has the stream's turn may work. A job that takes long is left to the pool, and its caller
// gives up the turn while it waits and asks for interrupts. Whoever wants the turn next waits for
// that job first, so the order holds even if the caller has gone.
#ifndef LANEWISE_BACKENDS_HOST_STREAM_H
#define LANEWISE_BACKENDS_HOST_STREAM_H

#include "backends/host/objects.h"

// `is_interrupted` may be NULL. Nothing else makes this fail.
lw_status stream_take_turn(lw_driver_stream *stream, lw_driver_check *is_interrupted,
                           lw_driver_error *error);
void stream_end_turn(lw_driver_stream *stream);

typedef struct stream_job {
    work_function *work;
    const void *context; // Lies in the stream.
    uint64_t part_count;

    // As in lw_driver_launch.
    lw_driver_check *is_interrupted;
    bool is_disposable;
    bool has_long_parts;

    bool only_computes, needs_deep_stack; // As in a job.
} stream_job;

// Runs the job, and ends the caller's turn.
lw_status stream_run(lw_driver_stream *stream, const stream_job *wanted, lw_driver_error *error);

lw_status stream_synchronize(lw_driver_stream *stream, lw_driver_error *error);

// Has a fork wait for the streams before it runs any handler that has been installed so far.
void streams_watch_for_forks(void);

void stream_add_slots(lw_driver *table);

#endif
