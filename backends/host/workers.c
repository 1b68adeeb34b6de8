// A sleep and a waking take far longer than a small job, so helpers spin for a while after each.
// They soon start to yield, since a compiler or a BLAS thread may want their processor.
#include "backends/host/workers.h"

#include "backends/container.h"
#include "backends/plugin.h"
#include "core/base/stack.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <unistd.h>

enum {
    MAX_THREADS = 1024,
    WORKER_STACK_BYTES = 8 << 20,
    SPIN_NANOSECONDS = 500 * 1000,
    // A yield can cost the processor for milliseconds, so the gaps within a loop pass without one.
    UNYIELDING_NANOSECONDS = 50 * 1000,
};

typedef struct helper {
    _Alignas(LINE_BYTES) atomic_bool is_called; // To look for a job, which it has not done yet.
    uint32_t seat;                              // In the job that it was called for.
    job *task;                                  // What it works on, or NULL.
    bool is_cancelled; // Whoever has set this joins the thread, and leaves the job in its place.
    STAILQ_ENTRY(helper) link;

    workers *pool;
    pthread_t thread;
    pthread_cond_t called;
} helper;

typedef STAILQ_HEAD(helper_list, helper) helper_list;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): spinners stay off the line of the lock.
struct workers {
    uint32_t thread_count;
    bool is_oversubscribed; // It has more threads than the process has processors.
    atomic_bool is_crowded; // More threads than its own are at work, so spinners yield at once.

    // Guards all below, the helpers, and each job's helper_count and link.
    _Alignas(LINE_BYTES) pthread_mutex_t lock;
    job *latest_job;
    bool stopping;
    helper_list helpers;
    uint32_t started_count;
    pthread_cond_t helper_left;
};

// Spinning

static void relax(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

// Lets a moment of a wait pass, whose `start` is zero at first. False once it is time to sleep.
static bool spin(const workers *pool, int64_t *start) {
    int64_t now = nanoseconds_by(CLOCK_MONOTONIC);
    if (*start == 0) *start = now;

    if (pool->is_crowded || now - *start >= UNYIELDING_NANOSECONDS) {
        sched_yield();
    } else {
        relax();
    }
    return now - *start < SPIN_NANOSECONDS;
}

static void set_crowded(workers *pool, bool is_crowded) {
    if (pool->is_crowded != is_crowded) pool->is_crowded = is_crowded;
}

void workers_make_way(workers *pool) {
    set_crowded(pool, true);
}

static void lock(workers *pool) {
    for (int64_t start = 0; pthread_mutex_trylock(&pool->lock) != 0;) {
        if (spin(pool, &start)) continue;

        pthread_mutex_lock(&pool->lock);
        return;
    }
}

static void unlock(workers *pool) {
    pthread_mutex_unlock(&pool->lock);
}

// Helpers

// The lock is held.
static void await_call(helper *self) {
    unlock(self->pool);
    for (int64_t start = 0; !self->is_called && spin(self->pool, &start);) continue;

    lock(self->pool);
    while (!self->is_called) pthread_cond_wait(&self->called, &self->pool->lock);
}

// The lock is held.
static void call(helper *idle, uint32_t seat) {
    idle->seat = seat;
    idle->is_called = true;
    pthread_cond_signal(&idle->called);
}

// The lock is held. A job that has no helper goes first, as its caller may not be working either.
static job *choose_job(const workers *pool) {
    job *chosen = NULL;
    for (job *each = pool->latest_job; each; each = each->earlier)
        if (job_has_parts_left(each) && (!chosen || each->helper_count == 0)) chosen = each;
    return chosen;
}

// NOLINTBEGIN(cert-pos47-c,concurrency-thread-canceltype-asynchronous): such work only computes.
static void help_with(job *task, uint32_t seat) {
    if (task->only_computes) pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
    job_take_parts(task, seat, false);
    pthread_setcanceltype(PTHREAD_CANCEL_DEFERRED, NULL);
}
// NOLINTEND(cert-pos47-c,concurrency-thread-canceltype-asynchronous)

static void *help_until_stopped(void *argument) {
    helper *self = argument;
    workers *pool = self->pool;

    lock(pool);
    while (!pool->stopping) {
        self->is_called = false;
        job *task = choose_job(pool);
        if (!task) {
            await_call(self);
            continue;
        }

        uint32_t seat = self->seat;
        self->task = task;
        task->helper_count++;
        unlock(pool);
        help_with(task, seat);
        lock(pool);
        if (self->is_cancelled) break;

        self->task = NULL;
        if (--task->helper_count == 0) pthread_cond_broadcast(&pool->helper_left);
    }
    unlock(pool);
    return NULL;
}

static void helper_free(helper *ended) {
    pthread_cond_destroy(&ended->called);
    free(ended);
}

static bool start_helper(workers *pool, const pthread_attr_t *attributes) {
    helper *added = NULL;
    if (posix_memalign((void **)&added, _Alignof(helper), sizeof *added) != 0) return false;

    *added = (helper){.pool = pool, .called = PTHREAD_COND_INITIALIZER};
    if (pthread_create(&added->thread, attributes, help_until_stopped, added) != 0) {
        helper_free(added);
        return false;
    }

    pthread_setname_np(added->thread, "lanewise");
    STAILQ_INSERT_TAIL(&pool->helpers, added, link);
    return true;
}

// Starts helpers until there are `count`, or the system allows no more. They block all signals,
// which stay the application's business.
static void start_helpers(workers *pool, uint32_t count) {
    sigset_t all_signals;
    sigset_t callers_signals;
    sigfillset(&all_signals);
    pthread_sigmask(SIG_SETMASK, &all_signals, &callers_signals);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WORKER_STACK_BYTES);

    while (pool->started_count < count && start_helper(pool, &attributes)) pool->started_count++;

    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &callers_signals, NULL);
}

static void free_helpers(helper_list *ended) {
    for (helper *first; (first = STAILQ_FIRST(ended));) {
        STAILQ_REMOVE_HEAD(ended, link);
        helper_free(first);
    }
}

// Jobs

// The lock is held. With this many helpers, no job that is left to them waits for another's end.
static uint32_t helpers_for_all_jobs(const workers *pool) {
    uint32_t count = 0;
    for (const job *each = pool->latest_job; each; each = each->earlier)
        count += each->helper_count > 0 ? each->helper_count : job_has_parts_left(each);
    return count;
}

// The lock is held. The same helpers come to the same seats each time, unless they are busy.
static void call_helpers(workers *pool, uint32_t first_seat, uint32_t end_seat) {
    uint32_t seat = first_seat;
    for (helper *each = STAILQ_FIRST(&pool->helpers); each && seat < end_seat;
         each = STAILQ_NEXT(each, link))
        if (!each->task && !each->is_called) call(each, seat++);
}

// Has helpers come to `seat_count` seats, of which the first is the caller's unless the job is left
// to them. `task` is NULL if it has been posted before. False if no helper could be started.
static bool post(workers *pool, job *task, uint32_t seat_count, bool is_left) {
    uint32_t first_seat = is_left ? 0 : 1;
    lock(pool);
    set_crowded(pool, is_left || pool->is_oversubscribed || (task && pool->latest_job));

    uint32_t needed = is_left ? helpers_for_all_jobs(pool) + (task != NULL) : 0;
    if (needed < seat_count - first_seat) needed = seat_count - first_seat;
    if (pool->started_count < needed) start_helpers(pool, needed);

    bool has_helpers = pool->started_count > 0;
    if (task && has_helpers) {
        task->earlier = pool->latest_job;
        pool->latest_job = task;
    }
    call_helpers(pool, first_seat, seat_count);
    unlock(pool);
    return has_helpers;
}

// The lock is held.
static void cancel_helpers(workers *pool, const job *task, uint64_t number, helper_list *out) {
    for (helper *each = STAILQ_FIRST(&pool->helpers), *next; each; each = next) {
        next = STAILQ_NEXT(each, link);
        if (each->task != task || task->number != number || !task->only_computes) continue;

        each->is_cancelled = true;
        pthread_cancel(each->thread);
        STAILQ_REMOVE(&pool->helpers, each, helper, link);
        STAILQ_INSERT_HEAD(out, each, link);
        pool->started_count--;
    }
}

void workers_drop(workers *pool, job *task, uint64_t number) {
    task->dropped_number = number;

    helper_list cancelled = STAILQ_HEAD_INITIALIZER(cancelled);
    lock(pool);
    cancel_helpers(pool, task, number, &cancelled);
    unlock(pool);

    const helper *each = NULL;
    STAILQ_FOREACH(each, &cancelled, link) pthread_join(each->thread, NULL);

    lock(pool);
    STAILQ_FOREACH(each, &cancelled, link) task->helper_count--;
    free_helpers(&cancelled);
    pthread_cond_broadcast(&pool->helper_left);
    unlock(pool);
}

static bool is_running(const job *task) {
    return task->helper_count > 0 || job_has_parts_left(task);
}

bool workers_finish(workers *pool, job *task, const struct timespec *deadline) {
    for (int64_t start = 0; is_running(task) && spin(pool, &start);) continue;

    lock(pool);
    for (int failure = 0; !failure && is_running(task);)
        failure = deadline ? pthread_cond_timedwait(&pool->helper_left, &pool->lock, deadline)
                           : pthread_cond_wait(&pool->helper_left, &pool->lock);

    bool has_ended = !is_running(task);
    if (has_ended) {
        job **link = &pool->latest_job;
        while (*link != task) link = &(*link)->earlier;
        *link = task->earlier;
    }
    unlock(pool);
    return has_ended;
}

lw_status workers_start(workers *pool, job *task, bool *is_left, lw_driver_error *error) {
    uint64_t part_count = task->part_count;
    uint32_t useful = part_count < pool->thread_count ? (uint32_t)part_count : pool->thread_count;
    job_divide(task, useful);
    atomic_init(&task->helper_count, 0);

    bool has_stack = stack_has_room(task->needs_deep_stack ? DEEP_STACK_BYTES : WORK_STACK_BYTES);
    bool caller_works = has_stack && task->share != SHARE_NOTHING;
    bool is_posted = (useful > 1 || !caller_works) && post(pool, task, useful, !caller_works);
    if (!is_posted && !has_stack)
        return FAIL(error, LW_ERROR_MEMORY,
                    "this thread's stack is too small for a kernel, and pthread_create failed");

    // A caller that stops early has one more helper take its place.
    if (caller_works) job_take_parts(task, 0, true);
    if (caller_works && job_has_parts_left(task))
        is_posted = post(pool, is_posted ? NULL : task, useful, true);
    if (!is_posted && job_has_parts_left(task)) job_take_parts(task, 0, false);

    *is_left = is_posted && task->share != SHARE_TO_THE_END;
    if (is_posted && !*is_left) workers_finish(pool, task, NULL);
    return LW_OK;
}

lw_status workers_run(workers *pool, uint64_t part_count, work_function *work, const void *context,
                      lw_driver_error *error) {
    job task = {work, context, part_count, SHARE_TO_THE_END, .number = 1};
    return workers_start(pool, &task, &(bool){false}, error);
}

// The pool

static long usable_processors(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);

    long online = sysconf(_SC_NPROCESSORS_ONLN);
    if (online < 1) return 1;
    return online < MAX_THREADS ? online : MAX_THREADS;
}

static lw_status choose_thread_count(uint32_t *count, lw_driver_error *error) {
    const char *setting = getenv("LANEWISE_THREADS");
    if (!setting || !*setting) {
        *count = (uint32_t)container_processors((uint64_t)usable_processors());
        return LW_OK;
    }

    char *end = NULL;
    long number = strtol(setting, &end, 10);
    if (*end || number < 1 || number > MAX_THREADS)
        return FAIL(error, LW_ERROR_ARGUMENT,
                    "LANEWISE_THREADS is \"%s\", but must be a number from 1 to %d", setting,
                    MAX_THREADS);

    *count = (uint32_t)number;
    return LW_OK;
}

void workers_forget(workers *pool) {
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->helper_left, NULL);
    pool->latest_job = NULL;
    STAILQ_INIT(&pool->helpers); // The fork may have found the list half changed.
    pool->started_count = 0;
}

lw_status workers_create(workers **out, lw_driver_error *error) {
    uint32_t thread_count = 0;
    TRY(choose_thread_count(&thread_count, error));

    workers *pool = NULL;
    if (posix_memalign((void **)&pool, _Alignof(workers), sizeof *pool) != 0)
        return OUT_OF_HOST_MEMORY(error);

    *pool = (workers){thread_count, .is_oversubscribed = thread_count > usable_processors()};
    workers_forget(pool);
    *out = pool;
    return LW_OK;
}

void workers_destroy(workers *pool) {
    if (!pool) return;

    lock(pool);
    pool->stopping = true;
    helper *each = NULL;
    STAILQ_FOREACH(each, &pool->helpers, link) call(each, 0);
    unlock(pool);

    STAILQ_FOREACH(each, &pool->helpers, link) pthread_join(each->thread, NULL);
    free_helpers(&pool->helpers);

    pthread_cond_destroy(&pool->helper_left);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

uint32_t workers_thread_count(const workers *pool) {
    return pool->thread_count;
}
