// What the core takes a device to be able to do, which tests change through LANEWISE_CAPABILITIES.
#ifndef LANEWISE_CORE_DRIVER_CAPABILITIES_H
#define LANEWISE_CORE_DRIVER_CAPABILITIES_H

#include <lanewise/driver.h>

// The switches of LANEWISE_CAPABILITIES that are not the driver's to answer.
typedef struct test_switches {
    uint64_t allocation_offset; // Added to the start of every buffer.
    uint64_t epoch_limit;       // The last epoch before a stream's signals are renewed.
    uint64_t exact_blocks;      // No buffer has spare bytes behind it, where overruns would hide.
    uint64_t loaded_modules;    // The most generated programs that stay loaded.

    // For kernels with stand-ins. One that has used this much time is compiled in the background.
    uint64_t hot_microseconds;
    // Unless this is zero, each is compiled after so many launches instead, while its caller waits.
    uint64_t interpreted_launches;
} test_switches;

// Applies LANEWISE_CAPABILITIES to a driver's answers, and replaces zero limits by safe ones.
lw_status capabilities_settle(lw_capabilities *capabilities, test_switches *switches);

#endif
