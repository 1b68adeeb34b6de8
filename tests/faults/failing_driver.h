// The backend "failing": another one, whose calls fail on demand and whose objects are counted.
// A call that fails has no effect, but a wait still waits.
#ifndef LANEWISE_TESTS_FAULTS_FAILING_DRIVER_H
#define LANEWISE_TESTS_FAULTS_FAILING_DRIVER_H

#include "tests/faults/heap/countdown.h"

#include <lanewise/base.h>

// What the message of each such failure says, before the slot's name.
#define INJECTED "injected failure of "

extern countdown driver_countdown;
extern lw_status driver_failure;

// Registers "failing" around the plugin at `path`, and "failing-bare", which lacks its optional
// slots.
bool failing_driver_register(const char *path);

// The name of a kind of object of which more, or fewer, were made than destroyed. Else NULL.
const char *failing_driver_leak(void);

#endif
