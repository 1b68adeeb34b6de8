#include "core/base/interrupt.h"

#include "core/base/error.h"
#include "core/base/waiting.h"

#include <stdatomic.h>
#include <time.h>

static _Atomic(lw_interrupt_check *) present;
static _Thread_local bool are_ignored;

lw_interrupt_check *lw_set_interrupt_check(lw_interrupt_check *check) {
    return atomic_exchange(&present, check);
}

// Whatever calls the check makes leave no failure behind.
static int32_t ask(void) {
    lw_interrupt_check *check = are_ignored ? NULL : present;
    saved_error saved = error_save();
    int32_t answer = check ? check() : 0;
    error_restore(saved);
    return answer;
}

lw_interrupt_check *interrupt_check(void) {
    return present ? ask : NULL;
}

lw_status fail_interrupted(void) {
    return FAIL(LW_ERROR_INTERRUPTED, "the call was interrupted");
}

lw_status check_interrupt(void) {
    return ask() ? fail_interrupted() : LW_OK;
}

lw_status check_interrupt_when_due(void) {
    static _Thread_local int64_t due;

    int64_t now = nanoseconds_by(CLOCK_MONOTONIC_COARSE);
    if (now < due) return LW_OK;

    due = now + INTERRUPT_PERIOD_NANOSECONDS;
    return check_interrupt();
}

bool interrupts_ignore(bool ignores) {
    bool were_ignored = are_ignored;
    are_ignored |= ignores;
    return were_ignored;
}

void interrupts_restore(const bool *were_ignored) {
    are_ignored = *were_ignored;
}
