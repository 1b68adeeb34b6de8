#include "core/base/waiting.h"

#include <lanewise/base.h>

#include <stdatomic.h>

static _Atomic(lw_wait_hook *) present;

lw_wait_hook *lw_set_wait_hook(lw_wait_hook *hook) {
    return atomic_exchange(&present, hook);
}

void announce_wait(void) {
    lw_wait_hook *hook = present;
    if (hook) hook();
}
