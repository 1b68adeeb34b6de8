// Work in parts, and how threads share those out.
//
// The parts are cut into one stretch for each thread. A thread starts on its own, and then helps
// with the others'. So in a loop of jobs, each processor mostly finds its data in its own caches.
#ifndef LANEWISE_BACKENDS_HOST_JOB_H
#define LANEWISE_BACKENDS_HOST_JOB_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

// Any further threads share stretches.
enum { MAX_STRETCHES = 32, LINE_BYTES = 64, WORK_STACK_BYTES = 3 << 19 };

// For work that asks for it. The pool's threads have more.
enum { DEEP_STACK_BYTES = 6 << 20 };

// Does the parts from `first` up to `end`. It has WORK_STACK_BYTES of stack, and the default
// floating-point mode whatever the caller's is. A part that has started may wait for one that
// started earlier, since that runs to its end unless all are stopped.
typedef void work_function(const void *context, uint64_t first, uint64_t end);

// How much of a job the thread that brings it may be held up by.
typedef enum callers_share { SHARE_TO_THE_END, SHARE_BRIEFLY, SHARE_NOTHING } callers_share;

typedef struct stretch {
    _Alignas(LINE_BYTES) _Atomic uint64_t next;
    uint64_t end;
} stretch;

// Its owner sets the first group of fields, and keeps it in place until it has ended.
typedef struct job {
    work_function *work;
    const void *context;
    uint64_t part_count;
    callers_share share;
    bool needs_deep_stack;
    bool only_computes; // It takes no lock or memory, so it can be stopped at any instruction.
    uint64_t number;    // Not zero, and new each time that the job is used again.

    _Atomic uint64_t dropped_number;
    uint64_t run_length; // The most parts that a thread takes at a time.
    uint32_t stretch_count;

    // The pool's.
    _Alignas(LINE_BYTES) _Atomic uint32_t helper_count;
    struct job *earlier;

    stretch stretches[MAX_STRETCHES];
} job;

// Makes the job ready for so many threads, which is from 1 to the number of its parts.
void job_divide(job *task, uint32_t thread_count);

// Does parts until none is left to start or, for its caller, until the job's share is done. `seat`
// tells the threads apart, from 0.
void job_take_parts(job *task, uint32_t seat, bool is_caller);

bool job_has_parts_left(const job *task);

static inline int64_t nanoseconds_by(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * 1000 * 1000 * 1000 + time.tv_nsec;
}

#endif
