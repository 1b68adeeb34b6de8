#include "core/base/errand.h"

#include "core/base/count_of.h"
#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/base/interrupt.h"
#include "core/base/stack.h"
#include "core/base/waiting.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ERRAND_STACK_BYTES = 16 << 20, AMPLE_STACK_BYTES = 4 << 20, BILLION = 1000 * 1000 * 1000 };

// Each holds a compiler's memory.
enum { MAX_HELPERS = 15 };

typedef struct errand {
    lw_status (*work)(void *context);
    void (*discard)(void *context);
    void *context;

    // Set by the end of the work, or by a caller that leaves. Whichever is second cleans up.
    atomic_bool is_half_over;
    sem_t ended;
    lw_status status;
    char *cause;
} errand;

static _Thread_local const errand *own_errand;
static atomic_int abandoned_count;

sigset_t signals_block(void) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};

    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(faults); i++) sigdelset(&blocked, faults[i]);

    sigset_t blocked_before;
    pthread_sigmask(SIG_BLOCK, &blocked, &blocked_before);
    return blocked_before;
}

void signals_restore(const sigset_t *blocked_before) {
    pthread_sigmask(SIG_SETMASK, blocked_before, NULL);
}

// Abandoned errands

int32_t errand_is_abandoned(void) {
    return own_errand && own_errand->is_half_over;
}

static void wait_a_millisecond(void) {
    nanosleep(&(struct timespec){.tv_nsec = BILLION / 1000}, NULL);
}

void errands_finish(void) {
    while (abandoned_count > 0) wait_a_millisecond();
}

static void forget_abandoned(void) {
    abandoned_count = 0;
}

// A compiler that is still at work would crash once the exit has destroyed its globals.
static void watch_for_exit_and_forks(void) {
    (void)atexit(errands_finish);
    pthread_atfork(NULL, NULL, forget_abandoned);
}

// False if the work has just ended.
static bool abandon(errand *running) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_exit_and_forks);

    abandoned_count++;
    if (atomic_exchange(&running->is_half_over, true)) {
        abandoned_count--;
        return false;
    }

    // Work that can stop gets a moment to remove its files, as the process may be about to die.
    for (int i = 0; i < 200 && abandoned_count > 0; i++) wait_a_millisecond();
    return true;
}

// The thread

static void errand_free(errand *over) {
    sem_destroy(&over->ended);
    free(over->cause);
    free(over);
}

static void *run(void *argument) {
    errand *own = argument;
    own_errand = own;
    own->status = own->work(own->context);
    if (own->status != LW_OK) own->cause = strdup(error_cause());

    if (!atomic_exchange(&own->is_half_over, true)) {
        sem_post(&own->ended);
        return NULL;
    }

    own->discard(own->context);
    errand_free(own);
    abandoned_count--;
    return NULL;
}

bool errand_start_thread(void *(*body)(void *argument), void *argument, pthread_t *thread) {
    BLOCK_SIGNALS();
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, ERRAND_STACK_BYTES);

    bool is_started = pthread_create(thread, &attributes, body, argument) == 0;
    pthread_attr_destroy(&attributes);
    return is_started;
}

static bool ends_soon(errand *running) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += INTERRUPT_PERIOD_NANOSECONDS;
    deadline.tv_sec += deadline.tv_nsec / BILLION;
    deadline.tv_nsec %= BILLION;
    return sem_timedwait(&running->ended, &deadline) == 0;
}

static lw_status await(errand *running, pthread_t thread) {
    lw_interrupt_check *is_interrupted = running->discard ? interrupt_check() : NULL;
    while (is_interrupted && !ends_soon(running)) {
        if (!is_interrupted() || !abandon(running)) continue;

        pthread_detach(thread);
        return fail_interrupted();
    }

    pthread_join(thread, NULL);
    lw_status status = running->status;
    if (status != LW_OK)
        status = FAIL(status, "%s", running->cause ? running->cause : "the host is out of memory");
    errand_free(running);
    return status;
}

lw_status errand_run(lw_status (*work)(void *context), void (*discard)(void *context),
                     void *context) {
    announce_wait();
    KEEP_FLOAT_MODE();
    bool is_interruptible = discard && interrupt_check();
    if (!is_interruptible && stack_has_room(AMPLE_STACK_BYTES)) return work(context);

    errand *wanted = malloc(sizeof *wanted);
    if (wanted) {
        *wanted = (errand){work, discard, context};
        sem_init(&wanted->ended, 0, 0);

        pthread_t thread;
        if (errand_start_thread(run, wanted, &thread)) return await(wanted, thread);
        errand_free(wanted);
    }

    // A process that may start no thread still compiles.
    return work(context);
}

// Helpers

typedef struct shared_work {
    const errand *whole;
    void (*share)(void *context);
    void *context;
} shared_work;

static void *help(void *argument) {
    const shared_work *work = argument;
    own_errand = work->whole;
    work->share(work->context);
    return NULL;
}

static size_t processor_count(void) {
    cpu_set_t usable;
    return sched_getaffinity(0, sizeof usable, &usable) == 0 ? (size_t)CPU_COUNT(&usable) : 1;
}

void errand_spread(void (*share)(void *context), void *context, size_t wanted) {
    size_t processors = processor_count();
    if (wanted > processors) wanted = processors;

    shared_work work = {own_errand, share, context};
    pthread_t helpers[MAX_HELPERS];
    size_t count = 0;
    while (count + 1 < wanted && count < MAX_HELPERS &&
           errand_start_thread(help, &work, &helpers[count]))
        count++;

    share(context);
    while (count > 0) pthread_join(helpers[--count], NULL);
}
