// A fork leaves a vendor's threads and contexts with the parent. So in the child, only drivers that
// say they survive one can be used, unless no other driver had been started.
#ifndef LANEWISE_CORE_BASE_FORK_H
#define LANEWISE_CORE_BASE_FORK_H

#include <lanewise/driver.h>

#include <stdbool.h>

// Called before a driver is started.
void watch_for_forks(const lw_driver *driver);

// Whether this process has lost its drivers that do not survive a fork.
extern bool was_forked_with_drivers;

static inline bool has_lost_drivers(void) {
    return was_forked_with_drivers;
}

// Whether this is one of them. Releases of its objects do nothing.
static inline bool driver_is_lost(const lw_driver *driver) {
    return has_lost_drivers() && !driver->survives_fork;
}

// Fails if it is.
lw_status check_driver(const lw_driver *driver);

#endif
