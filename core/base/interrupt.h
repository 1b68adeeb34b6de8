// The application's check for an interrupt: see lw_set_interrupt_check.
#ifndef LANEWISE_CORE_BASE_INTERRUPT_H
#define LANEWISE_CORE_BASE_INTERRUPT_H

#include <lanewise/base.h>

#include <stdbool.h>

// How long a call goes on before it asks, and then from one time to the next.
enum { INTERRUPT_PERIOD_NANOSECONDS = 100 * 1000 * 1000 };

// The check, for a driver to ask. NULL if none is set, and nothing need be interruptible.
lw_interrupt_check *interrupt_check(void);

lw_status fail_interrupted(void);

// Asks the check, and fails with LW_ERROR_INTERRUPTED if it says so. No lock is held.
lw_status check_interrupt(void);

// The same, but only once a period, as asking can take far longer than a small step does.
lw_status check_interrupt_when_due(void);

// To the end of the scope, this thread does not ask.
#define IGNORE_INTERRUPTS_IF(condition)                                                            \
    __attribute__((cleanup(interrupts_restore), unused)) bool ignored = interrupts_ignore(condition)

bool interrupts_ignore(bool ignores);
void interrupts_restore(const bool *were_ignored);

#endif
