// A long call into a vendor's code, such as a compile. It needs more stack than the caller may
// have and cannot be interrupted, so where either matters it runs on a thread of its own.
#ifndef LANEWISE_CORE_BASE_ERRAND_H
#define LANEWISE_CORE_BASE_ERRAND_H

#include <lanewise/base.h>

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>

// Gives the status of `work`, whose failure becomes this thread's.
//
// With a `discard` function, the wait can be interrupted. LW_ERROR_INTERRUPTED then means that the
// errand has taken over `context`, and gives it to `discard` once the work has ended.
lw_status errand_run(lw_status (*work)(void *context), void (*discard)(void *context),
                     void *context);

// For the work: calls `share` on this thread and on up to `wanted` - 1 others, as there are
// processors for them, and waits for all. Those threads are part of the errand.
void errand_spread(void (*share)(void *context), void *context, size_t wanted);

// Starts a thread that is fit for such a call, and blocks signals as BLOCK_SIGNALS does.
bool errand_start_thread(void *(*body)(void *argument), void *argument, pthread_t *thread);

// For the work: whether its caller has stopped waiting.
int32_t errand_is_abandoned(void);

// Waits for all abandoned errands.
void errands_finish(void);

// Blocks the signals that other processes send, to the end of the scope. Threads and processes that
// start meanwhile inherit that, so Ctrl-C reaches the application and spares a vendor's linker.
#define BLOCK_SIGNALS()                                                                            \
    __attribute__((cleanup(signals_restore), unused)) sigset_t callers_signals = signals_block()

sigset_t signals_block(void);
void signals_restore(const sigset_t *blocked_before);

#endif
