// Drivers do not survive a fork: their threads and their contexts stay with the parent.
#ifndef LANEWISE_CORE_FORK_H
#define LANEWISE_CORE_FORK_H

#include <lanewise/base.h>

#include <stdbool.h>

// Called before any driver is started. Processes forked from then on count as forked.
void watch_for_forks(void);

// Fails in a process that was forked after a device was opened or counted. Takes no lock.
lw_status check_not_forked(void);

// Whether check_not_forked would fail. Releases do nothing then.
bool was_forked(void);

#endif
