// A thread is started when there is a build for it, and ends when there is none. It never loads
// what it has built: the loader's lock may be held by a thread that is closing the device.
#include "core/module/background.h"

#include "core/base/errand.h"
#include "core/base/error.h"
#include "core/base/lock.h"
#include "core/base/waiting.h"
#include "core/module/environment.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum {
    // Beside a thread that computes, the compiler still gets a quarter of a processor or more.
    NICENESS = 15,
    LOAD_SAMPLE_NANOSECONDS = 25 * 1000 * 1000, // Several ticks of the clock that counts it.
    HOT_TIMES_IN_A_BUILD = 200,
    UNITS_PER_THREAD = 4,
    MAX_THREADS = 4,
    MAX_FAILURES_IN_A_ROW = 3,
    POLL_NANOSECONDS = 100 * 1000,
};

struct background_build {
    connection *device;
    char *source;
    const char **environment;
    _Atomic uint64_t urgency;

    _Atomic build_outcome outcome;
    lw_driver_bytes code;
    uint64_t number; // In the trace.

    bool is_running;
    atomic_bool is_released; // While it was running, so its thread frees it.
    LIST_ENTRY(background_build) link;
};

STATIC_MUTEX(builds_lock); // Guards these two, and each build's last group of fields.
static LIST_HEAD(, background_build) pending;
static uint64_t thread_count;

static atomic_bool is_exiting;
static _Thread_local const background_build *own_build;

static void build_free(background_build *over) {
    free(over->source);
    free(over->environment);
    free(over->code.data);
    free(over);
}

bool background_is_usable(const connection *device) {
    return device->background_failures < MAX_FAILURES_IN_A_ROW;
}

uint64_t background_build_cost(const connection *device) {
    return HOT_TIMES_IN_A_BUILD * device->switches.hot_microseconds * 1000;
}

// The threads

// How many processors the device has, or 0 if a build need not wait for a spare one.
static uint64_t processors_to_share(void) {
    LOCK(&builds_lock);
    uint64_t units = 0;
    for (const background_build *each = LIST_FIRST(&pending); each; each = LIST_NEXT(each, link)) {
        if (each->is_running) continue;

        units = each->device->capabilities.compute_units;
        if (each->urgency * units >= background_build_cost(each->device)) return 0;
    }
    return is_exiting ? 0 : units;
}

// A program that ends soon would lose more to a compile than it gains. So while the process keeps
// all processors busy, a build waits until its kernel has used as much of them as it will itself.
static void wait_for_spare_processor(void) {
    for (uint64_t units; (units = processors_to_share());) {
        int64_t start = nanoseconds_by(CLOCK_MONOTONIC);
        int64_t used = nanoseconds_by(CLOCK_PROCESS_CPUTIME_ID);
        nanosleep(&(struct timespec){.tv_nsec = LOAD_SAMPLE_NANOSECONDS}, NULL);

        used = nanoseconds_by(CLOCK_PROCESS_CPUTIME_ID) - used;
        if (2 * used < (int64_t)(2 * units - 1) * (nanoseconds_by(CLOCK_MONOTONIC) - start)) return;
    }
}

// NULL ends the thread.
static background_build *take_most_urgent(void) {
    LOCK(&builds_lock);
    background_build *chosen = NULL;
    for (background_build *each = LIST_FIRST(&pending); each; each = LIST_NEXT(each, link))
        // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it does not follow LIST_REMOVE.
        if (!each->is_running && (!chosen || each->urgency > chosen->urgency)) chosen = each;

    if (!chosen || is_exiting) {
        thread_count--;
        return NULL;
    }

    chosen->is_running = true;
    return chosen;
}

static int32_t is_unwanted(void) {
    return is_exiting || own_build->is_released;
}

static bool compile(background_build *taken) {
    connection *device = taken->device;
    if (!background_is_usable(device)) return false;

    own_build = taken;
    environment_use(taken->environment);
    saved_error before = error_save();
    lw_driver_source source = {sizeof source, taken->source, .is_interrupted = is_unwanted,
                               .environment = taken->environment};
    lw_status status = build_ahead(device, &source, &taken->code, &taken->number);
    error_restore(before);
    environment_use(NULL);

    if (status == LW_OK) {
        device->background_failures = 0;
    } else if (status != LW_ERROR_INTERRUPTED) {
        device->background_failures += status == LW_ERROR_UNAVAILABLE ? MAX_FAILURES_IN_A_ROW : 1;
    }
    return status == LW_OK;
}

static void end_build(background_build *taken, build_outcome outcome) {
    LOCK(&builds_lock);
    LIST_REMOVE(taken, link);
    taken->is_running = false;
    taken->outcome = outcome;
    if (taken->is_released) build_free(taken);
}

// On Linux a priority is the thread's own, and the processes that it starts inherit it.
static void lower_priority(void) {
    errno = 0;
    int niceness = getpriority(PRIO_PROCESS, (id_t)gettid());
    if (errno == 0) setpriority(PRIO_PROCESS, (id_t)gettid(), niceness + NICENESS);
}

static void *build_all(__attribute__((unused)) void *argument) {
    pthread_setname_np(pthread_self(), "lanewise-build");
    lower_priority();
    for (;;) {
        wait_for_spare_processor();
        background_build *taken = take_most_urgent();
        if (!taken) return NULL;

        end_build(taken, compile(taken) ? BUILD_DONE : BUILD_FAILED);
    }
}

// Closing, exits and forks

// NULL stands for all devices at an exit, when no further build starts.
static bool is_building_for(const connection *device) {
    LOCK(&builds_lock);
    for (const background_build *each = LIST_FIRST(&pending); each; each = LIST_NEXT(each, link))
        if (device ? each->device == device : each->is_running) return true;
    return false;
}

void background_finish(const connection *device) {
    while (is_building_for(device))
        nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
}

static void stop_all(void) {
    is_exiting = true;
    background_finish(NULL);
}

// A running build's code may be half set, and is left alone.
static void leave_to_parent(void) {
    thread_count = 0;
    for (background_build *each = LIST_FIRST(&pending), *next; each; each = next) {
        next = LIST_NEXT(each, link);
        each->is_running = false;
        each->code = (lw_driver_bytes){0};
        each->outcome = BUILD_LOST;
        if (each->is_released) build_free(each);
    }
    LIST_INIT(&pending);
}

static void watch_for_exit_and_forks(void) {
    (void)atexit(stop_all);
    pthread_atfork(NULL, NULL, leave_to_parent);
}

// Builds

// False if no thread would take it.
static bool enqueue(background_build *added) {
    uint64_t units = added->device->capabilities.compute_units;
    uint64_t wanted = (units + UNITS_PER_THREAD - 1) / UNITS_PER_THREAD;

    LOCK(&builds_lock);
    pthread_t thread;
    if (thread_count < wanted && thread_count < MAX_THREADS &&
        errand_start_thread(build_all, NULL, &thread)) {
        pthread_detach(thread);
        thread_count++;
    }

    if (thread_count > 0) LIST_INSERT_HEAD(&pending, added, link);
    return thread_count > 0;
}

background_build *background_start(connection *device, text *source, uint64_t urgency) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_exit_and_forks);

    background_build *added = allocate(sizeof *added);
    if (!added) return NULL;

    *added = (background_build){device, text_take(source), environment_copy(), urgency};
    if (added->source && added->environment && enqueue(added)) return added;

    build_free(added);
    return FAIL_NULL(LW_ERROR_MEMORY, "the host is out of memory or threads");
}

void background_raise_urgency(background_build *started, uint64_t urgency) {
    if (urgency > started->urgency)
        atomic_store_explicit(&started->urgency, urgency, memory_order_relaxed);
}

build_outcome background_outcome(const background_build *started) {
    return started->outcome;
}

lw_status background_load(const background_build *done, module **out) {
    return module_load_built(done->device, &done->code, done->number, out);
}

void background_release(background_build *unwanted) {
    if (!unwanted) return;

    LOCK(&builds_lock);
    unwanted->is_released = true;
    if (unwanted->is_running) return;

    if (unwanted->outcome == BUILD_PENDING) LIST_REMOVE(unwanted, link);
    build_free(unwanted);
}
