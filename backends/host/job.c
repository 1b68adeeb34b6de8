#include "backends/host/job.h"

#include "core/base/float_mode.h"

enum {
    // Long runs keep the prefetcher going; many for each thread even out a late or slow one.
    RUNS_PER_THREAD = 16,
    BRIEF_NANOSECONDS = 20 * 1000 * 1000,
};

void job_divide(job *task, uint32_t thread_count) {
    uint32_t count = thread_count < MAX_STRETCHES ? thread_count : MAX_STRETCHES;
    task->stretch_count = count;
    task->run_length = 1 + task->part_count / ((uint64_t)thread_count * RUNS_PER_THREAD);

    uint64_t length = task->part_count / count;
    uint64_t longer_count = task->part_count % count;
    uint64_t end = 0;
    for (uint32_t i = 0; i < count; i++) {
        atomic_init(&task->stretches[i].next, end);
        end += length + (i < longer_count);
        task->stretches[i].end = end;
    }
}

static bool is_dropped(const job *task) {
    return atomic_load_explicit(&task->dropped_number, memory_order_relaxed) == task->number;
}

static bool is_taken(const stretch *parts) {
    return atomic_load_explicit(&parts->next, memory_order_relaxed) >= parts->end;
}

bool job_has_parts_left(const job *task) {
    for (uint32_t i = 0; i < task->stretch_count; i++)
        if (!is_taken(&task->stretches[i])) return !is_dropped(task);
    return false;
}

// Where a thread is in its round of the stretches.
typedef struct walk {
    job *task;
    uint32_t place, end;
} walk;

// Does up to `length` parts. False if there were none.
static bool take_run(walk *own, uint64_t length) {
    job *task = own->task;
    for (; own->place < own->end && !is_dropped(task); own->place++) {
        stretch *parts = &task->stretches[own->place % task->stretch_count];
        if (is_taken(parts)) continue;

        uint64_t first = atomic_fetch_add_explicit(&parts->next, length, memory_order_relaxed);
        if (first >= parts->end) continue;

        task->work(task->context, first, parts->end - first > length ? first + length : parts->end);
        return true;
    }
    return false;
}

// Runs grow only while they are brief, so that a job of any cost can be dropped or left in time.
static void take_brief_runs(walk *own, bool is_caller) {
    uint64_t longest = own->task->run_length;
    int64_t start = nanoseconds_by(CLOCK_MONOTONIC_COARSE);
    int64_t before = start;

    for (uint64_t length = 1; take_run(own, length);) {
        int64_t now = nanoseconds_by(CLOCK_MONOTONIC_COARSE);
        if (is_caller && now - start >= BRIEF_NANOSECONDS) return;

        if (now == before) length = 4 * length < longest ? 4 * length : longest;
        if (now - before >= BRIEF_NANOSECONDS) length = 1 + length / 4;
        before = now;
    }
}

static void take_runs(job *task, uint32_t seat, bool is_caller) {
    walk own = {task, seat, seat + task->stretch_count};
    if (task->share == SHARE_TO_THE_END) {
        while (take_run(&own, task->run_length)) continue;
    } else {
        take_brief_runs(&own, is_caller);
    }
}

void job_take_parts(job *task, uint32_t seat, bool is_caller) {
    if (float_mode_is_default()) {
        take_runs(task, seat, is_caller);
        return;
    }

    // A thread that flushes subnormals to zero would give other bits than its neighbours.
    fenv_t environment;
    fegetenv(&environment);
    fesetenv(FE_DFL_ENV);
    take_runs(task, seat, is_caller);
    fesetenv(&environment);
}
