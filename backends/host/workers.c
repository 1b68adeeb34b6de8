#include "backends/host/workers.h"

#include "backends/container.h"
#include "backends/plugin.h"
#include "core/base/stack.h"

#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <unistd.h>

enum {
    MAX_THREADS = 1024,
    WORKER_STACK_BYTES = 8 << 20,
    WORK_STACK_BYTES = 3 << 19,
    // Long runs keep the prefetcher going; several for each thread even out a late or slow one.
    RUNS_PER_THREAD = 16,
    BRIEF_NANOSECONDS = 20 * 1000 * 1000,
    SPIN_NANOSECONDS = 50 * 1000,
};

typedef struct helper {
    workers *pool;
    pthread_t thread;
    job *task;         // What it works on, or NULL.
    bool is_cancelled; // Whoever has set this joins the thread, and leaves the job in its place.
    SLIST_ENTRY(helper) link;
} helper;

typedef SLIST_HEAD(helper_list, helper) helper_list;

struct workers {
    uint32_t thread_count;
    _Atomic uint64_t posted_count;

    pthread_mutex_t lock; // Guards all below, the helpers, and each job's helper_count and link.
    pthread_cond_t job_posted;
    pthread_cond_t helper_left;
    job *latest_job;
    bool stopping;
    helper_list helpers;
    uint32_t started_count;
    const helper *lingering; // One that will find the next job without being woken.
};

static int64_t nanoseconds_by(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * 1000 * 1000 * 1000 + time.tv_nsec;
}

static bool is_dropped(const job *task) {
    return atomic_load_explicit(&task->dropped_number, memory_order_relaxed) == task->number;
}

static bool has_parts_left(const job *task) {
    return atomic_load_explicit(&task->next_part, memory_order_relaxed) < task->part_count &&
           !is_dropped(task);
}

// Does up to `length` parts. False if there are none after those.
static bool take_run(job *task, uint64_t length) {
    uint64_t first = atomic_fetch_add_explicit(&task->next_part, length, memory_order_relaxed);
    if (first >= task->part_count) return false;

    uint64_t end = first + length;
    task->work(task->context, first, end < task->part_count ? end : task->part_count);
    return end < task->part_count;
}

// Runs grow only while they are brief, so that a job of any cost can be dropped or left in time.
static void take_brief_runs(job *task, bool is_caller) {
    int64_t start = nanoseconds_by(CLOCK_MONOTONIC_COARSE);
    int64_t before = start;

    for (uint64_t length = 1; !is_dropped(task) && take_run(task, length);) {
        int64_t now = nanoseconds_by(CLOCK_MONOTONIC_COARSE);
        if (is_caller && now - start >= BRIEF_NANOSECONDS) return;

        if (now == before) length = 4 * length < task->run_length ? 4 * length : task->run_length;
        if (now - before >= BRIEF_NANOSECONDS) length = 1 + length / 4;
        before = now;
    }
}

static void take_parts(job *task, bool is_caller) {
    // A thread that flushes subnormals to zero would give other bits than its neighbours.
    fenv_t environment;
    fegetenv(&environment);
    fesetenv(FE_DFL_ENV);

    if (task->share == SHARE_TO_THE_END || task->part_count == 1) {
        while (!is_dropped(task) && take_run(task, task->run_length)) continue;
    } else {
        take_brief_runs(task, is_caller);
    }

    fesetenv(&environment);
}

// For a loop that spins, since a sleep and a waking would take far longer than a small job.
static bool may_spin(int64_t start) {
    sched_yield();
    return nanoseconds_by(CLOCK_MONOTONIC) - start < SPIN_NANOSECONDS;
}

// The lock is held. Whoever has handed over one job is likely to bring the next at once.
static void linger(const helper *self) {
    workers *pool = self->pool;
    uint64_t seen = pool->posted_count;
    pool->lingering = self;
    pthread_mutex_unlock(&pool->lock);

    int64_t start = nanoseconds_by(CLOCK_MONOTONIC);
    while (pool->posted_count == seen && may_spin(start)) continue;

    pthread_mutex_lock(&pool->lock);
    if (pool->lingering == self) pool->lingering = NULL;
}

// The lock is held. A job that has no helper goes first, as its caller may not be working either.
static job *choose_job(const workers *pool) {
    job *chosen = NULL;
    for (job *each = pool->latest_job; each; each = each->earlier)
        if (has_parts_left(each) && (!chosen || each->helper_count == 0)) chosen = each;
    return chosen;
}

// NOLINTBEGIN(cert-pos47-c,concurrency-thread-canceltype-asynchronous): such work only computes.
static void help_with(job *task) {
    if (task->only_computes) pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
    take_parts(task, false);
    pthread_setcanceltype(PTHREAD_CANCEL_DEFERRED, NULL);
}
// NOLINTEND(cert-pos47-c,concurrency-thread-canceltype-asynchronous)

static void *help_until_stopped(void *argument) {
    helper *self = argument;
    workers *pool = self->pool;

    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        job *task = choose_job(pool);
        if (!task) {
            pthread_cond_wait(&pool->job_posted, &pool->lock);
            continue;
        }

        bool was_handed_over = task->share == SHARE_NOTHING;
        self->task = task;
        task->helper_count++;
        pthread_mutex_unlock(&pool->lock);
        help_with(task);
        pthread_mutex_lock(&pool->lock);
        if (self->is_cancelled) break;

        self->task = NULL;
        if (--task->helper_count == 0) pthread_cond_broadcast(&pool->helper_left);
        if (was_handed_over && !pool->lingering && !choose_job(pool)) linger(self);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static bool start_helper(workers *pool, const pthread_attr_t *attributes) {
    helper *added = calloc(1, sizeof *added);
    if (added) added->pool = pool;
    if (!added || pthread_create(&added->thread, attributes, help_until_stopped, added) != 0) {
        free(added);
        return false;
    }

    pthread_setname_np(added->thread, "lanewise");
    SLIST_INSERT_HEAD(&pool->helpers, added, link);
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
    for (helper *first; (first = SLIST_FIRST(ended));) {
        SLIST_REMOVE_HEAD(ended, link);
        free(first);
    }
}

// The lock is held. With this many helpers, no job that is left to them waits for another's end.
static uint32_t helpers_for_all_jobs(const workers *pool) {
    uint32_t count = 0;
    for (const job *each = pool->latest_job; each; each = each->earlier)
        count += each->helper_count > 0 ? each->helper_count : has_parts_left(each);
    return count;
}

// Has `helper_count` helpers look for jobs, with `task` among them unless it is NULL. False if not
// one of them could be started.
static bool post(workers *pool, job *task, uint32_t helper_count, bool is_left) {
    pthread_mutex_lock(&pool->lock);
    uint32_t needed = is_left ? helpers_for_all_jobs(pool) + (task != NULL) : 0;
    if (needed < helper_count) needed = helper_count;
    if (pool->started_count < needed) start_helpers(pool, needed);

    uint32_t started_count = pool->started_count;
    uint32_t woken_count = helper_count - (pool->lingering != NULL);
    pool->lingering = NULL;
    if (task && started_count > 0) {
        task->earlier = pool->latest_job;
        pool->latest_job = task;
    }
    pthread_mutex_unlock(&pool->lock);

    pool->posted_count++;
    if (woken_count >= started_count) {
        pthread_cond_broadcast(&pool->job_posted);
    } else {
        for (uint32_t i = 0; i < woken_count; i++) pthread_cond_signal(&pool->job_posted);
    }
    return started_count > 0;
}

// The lock is held.
static void cancel_helpers(workers *pool, const job *task, uint64_t number, helper_list *out) {
    for (helper *each = SLIST_FIRST(&pool->helpers), *next; each; each = next) {
        next = SLIST_NEXT(each, link);
        if (each->task != task || task->number != number || !task->only_computes) continue;

        each->is_cancelled = true;
        pthread_cancel(each->thread);
        SLIST_REMOVE(&pool->helpers, each, helper, link);
        SLIST_INSERT_HEAD(out, each, link);
        pool->started_count--;
    }
}

void workers_drop(workers *pool, job *task, uint64_t number) {
    task->dropped_number = number;

    helper_list cancelled = SLIST_HEAD_INITIALIZER(cancelled);
    pthread_mutex_lock(&pool->lock);
    cancel_helpers(pool, task, number, &cancelled);
    pthread_mutex_unlock(&pool->lock);

    const helper *each = NULL;
    SLIST_FOREACH(each, &cancelled, link) pthread_join(each->thread, NULL);

    pthread_mutex_lock(&pool->lock);
    SLIST_FOREACH(each, &cancelled, link) task->helper_count--;
    free_helpers(&cancelled);
    pthread_cond_broadcast(&pool->helper_left);
    pthread_mutex_unlock(&pool->lock);
}

static bool is_running(const job *task) {
    return has_parts_left(task) || task->helper_count > 0;
}

bool workers_finish(workers *pool, job *task, const struct timespec *deadline) {
    if (task->share == SHARE_NOTHING) {
        int64_t start = nanoseconds_by(CLOCK_MONOTONIC);
        while (is_running(task) && may_spin(start)) continue;
    }

    pthread_mutex_lock(&pool->lock);
    for (int failure = 0; !failure && is_running(task);)
        failure = deadline ? pthread_cond_timedwait(&pool->helper_left, &pool->lock, deadline)
                           : pthread_cond_wait(&pool->helper_left, &pool->lock);

    bool has_ended = !is_running(task);
    if (has_ended) {
        job **link = &pool->latest_job;
        while (*link != task) link = &(*link)->earlier;
        *link = task->earlier;
    }
    pthread_mutex_unlock(&pool->lock);
    return has_ended;
}

lw_status workers_start(workers *pool, job *task, bool *is_left, lw_driver_error *error) {
    uint64_t part_count = task->part_count;
    task->run_length = 1 + part_count / ((uint64_t)pool->thread_count * RUNS_PER_THREAD);
    atomic_init(&task->next_part, 0);
    atomic_init(&task->helper_count, 0);

    bool has_stack = stack_has_room(WORK_STACK_BYTES);
    bool caller_works = has_stack && task->share != SHARE_NOTHING;
    uint32_t useful = part_count < pool->thread_count ? (uint32_t)part_count : pool->thread_count;
    uint32_t helper_count = caller_works ? useful - 1 : useful;

    bool is_posted = helper_count > 0 && post(pool, task, helper_count, !caller_works);
    if (!is_posted && !has_stack)
        return FAIL(error, LW_ERROR_MEMORY,
                    "this thread's stack is too small for a kernel, and pthread_create failed");

    // A caller that stops early has one more helper take its place.
    if (caller_works) take_parts(task, true);
    if (caller_works && has_parts_left(task))
        is_posted = post(pool, is_posted ? NULL : task, useful, true);
    if (!is_posted && has_parts_left(task)) take_parts(task, false);

    *is_left = is_posted && task->share != SHARE_TO_THE_END;
    if (is_posted && !*is_left) workers_finish(pool, task, NULL);
    return LW_OK;
}

lw_status workers_run(workers *pool, uint64_t part_count, work_function *work, const void *context,
                      lw_driver_error *error) {
    job task = {work, context, part_count, SHARE_TO_THE_END, .number = 1};
    return workers_start(pool, &task, &(bool){false}, error);
}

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
    pthread_cond_init(&pool->job_posted, NULL);
    pthread_cond_init(&pool->helper_left, NULL);
    pool->latest_job = NULL;
    pool->lingering = NULL;
    SLIST_INIT(&pool->helpers); // The fork may have found the list half changed.
    pool->started_count = 0;
}

lw_status workers_create(workers **out, lw_driver_error *error) {
    uint32_t thread_count = 0;
    TRY(choose_thread_count(&thread_count, error));

    workers *pool = calloc(1, sizeof *pool);
    if (!pool) return OUT_OF_HOST_MEMORY(error);

    pool->thread_count = thread_count;
    workers_forget(pool);
    *out = pool;
    return LW_OK;
}

void workers_destroy(workers *pool) {
    if (!pool) return;

    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->job_posted);
    pthread_mutex_unlock(&pool->lock);

    const helper *each = NULL;
    SLIST_FOREACH(each, &pool->helpers, link) pthread_join(each->thread, NULL);
    free_helpers(&pool->helpers);

    pthread_cond_destroy(&pool->helper_left);
    pthread_cond_destroy(&pool->job_posted);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

uint32_t workers_thread_count(const workers *pool) {
    return pool->thread_count;
}
