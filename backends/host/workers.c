#include "backends/host/workers.h"

#include "backends/plugin.h"

#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MAX_THREADS = 1024,
    WORKER_STACK_BYTES = 8 << 20,
    WORK_STACK_BYTES = 3 << 19,
    // Long runs keep the prefetcher going; several for each thread even out a late or slow one.
    RUNS_PER_THREAD = 16,
};

// Lives on the stack of the thread that brought it, which waits until the last helper has left.
typedef struct job {
    work_function *work;
    const void *context;
    uint64_t part_count;
    uint64_t run_length;
    _Atomic uint64_t next_part;
    uint32_t helper_count;
    struct job *earlier;
} job;

struct workers {
    uint32_t thread_count;

    pthread_mutex_t lock; // Guards all below, and each job's helper_count and link.
    pthread_cond_t job_posted;
    pthread_cond_t helper_left;
    job *latest_job;
    bool stopping;
    uint32_t started_count;
    pthread_t started[];
};

static bool has_parts_left(job *task) {
    return atomic_load_explicit(&task->next_part, memory_order_relaxed) < task->part_count;
}

static void take_parts(job *task) {
    // A thread that flushes subnormals to zero would give other bits than its neighbours.
    fenv_t environment;
    fegetenv(&environment);
    fesetenv(FE_DFL_ENV);

    for (;;) {
        uint64_t first =
            atomic_fetch_add_explicit(&task->next_part, task->run_length, memory_order_relaxed);
        if (first >= task->part_count) break;

        uint64_t end = first + task->run_length;
        task->work(task->context, first, end < task->part_count ? end : task->part_count);
    }

    fesetenv(&environment);
}

static void *help_until_stopped(void *argument) {
    workers *pool = argument;

    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        job *task = pool->latest_job;
        while (task && !has_parts_left(task)) task = task->earlier;
        if (!task) {
            pthread_cond_wait(&pool->job_posted, &pool->lock);
            continue;
        }

        task->helper_count++;
        pthread_mutex_unlock(&pool->lock);
        take_parts(task);
        pthread_mutex_lock(&pool->lock);
        if (--task->helper_count == 0) pthread_cond_broadcast(&pool->helper_left);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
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

    while (pool->started_count < count) {
        pthread_t *thread = &pool->started[pool->started_count];
        if (pthread_create(thread, &attributes, help_until_stopped, pool) != 0) break;
        pthread_setname_np(*thread, "lanewise");
        pool->started_count++;
    }

    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &callers_signals, NULL);
}

// False on a thread with a small stack, and on a coroutine, whose stack is of unknown size.
static bool stack_has_room(void) {
    static _Thread_local void *bottom;
    static _Thread_local size_t size;

    pthread_attr_t attributes;
    if (!bottom && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &bottom, &size);
        pthread_attr_destroy(&attributes);
    }

    uintptr_t room = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)bottom;
    return room >= WORK_STACK_BYTES && room <= size;
}

// Offers `task` to `helper_count` helpers. False if not one of them could be started.
static bool post(workers *pool, job *task, uint32_t helper_count) {
    pthread_mutex_lock(&pool->lock);
    if (pool->started_count < helper_count) start_helpers(pool, helper_count);

    uint32_t started_count = pool->started_count;
    if (started_count > 0) {
        task->earlier = pool->latest_job;
        pool->latest_job = task;
    }
    pthread_mutex_unlock(&pool->lock);

    if (helper_count >= started_count) {
        pthread_cond_broadcast(&pool->job_posted);
    } else {
        for (uint32_t i = 0; i < helper_count; i++) pthread_cond_signal(&pool->job_posted);
    }
    return started_count > 0;
}

static void wait_and_withdraw(workers *pool, job *task) {
    pthread_mutex_lock(&pool->lock);
    while (task->helper_count > 0 || has_parts_left(task))
        pthread_cond_wait(&pool->helper_left, &pool->lock);

    job **link = &pool->latest_job;
    while (*link != task) link = &(*link)->earlier;
    *link = task->earlier;
    pthread_mutex_unlock(&pool->lock);
}

lw_status workers_run(workers *pool, uint64_t part_count, work_function *work, const void *context,
                      lw_driver_error *error) {
    job task = {
        .work = work,
        .context = context,
        .part_count = part_count,
        .run_length = 1 + part_count / ((uint64_t)pool->thread_count * RUNS_PER_THREAD),
    };

    bool caller_works = stack_has_room();
    uint32_t useful = part_count < pool->thread_count ? (uint32_t)part_count : pool->thread_count;
    uint32_t helper_count = caller_works ? useful - 1 : useful;

    bool posted = helper_count > 0 && post(pool, &task, helper_count);
    if (!posted && !caller_works)
        return FAIL(error, LW_ERROR_MEMORY,
                    "this thread's stack is too small for a kernel, and pthread_create failed");

    if (caller_works) take_parts(&task);
    if (posted) wait_and_withdraw(pool, &task);
    return LW_OK;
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
        *count = (uint32_t)usable_processors();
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

lw_status workers_create(workers **out, lw_driver_error *error) {
    uint32_t thread_count = 0;
    TRY(choose_thread_count(&thread_count, error));

    workers *pool = calloc(1, sizeof *pool + thread_count * sizeof(pthread_t));
    if (!pool) return OUT_OF_HOST_MEMORY(error);

    pool->thread_count = thread_count;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->job_posted, NULL);
    pthread_cond_init(&pool->helper_left, NULL);
    *out = pool;
    return LW_OK;
}

void workers_destroy(workers *pool) {
    if (!pool) return;

    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->job_posted);
    pthread_mutex_unlock(&pool->lock);
    for (uint32_t i = 0; i < pool->started_count; i++) pthread_join(pool->started[i], NULL);

    pthread_cond_destroy(&pool->helper_left);
    pthread_cond_destroy(&pool->job_posted);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

uint32_t workers_thread_count(const workers *pool) {
    return pool->thread_count;
}
