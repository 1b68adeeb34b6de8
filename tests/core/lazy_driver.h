// A backend in memory that runs work as late as the rules allow, and counts what it is asked.
//
// A stream's work runs only when the host waits for it, or when work that waits for it runs. So a
// missing order between streams gives wrong data on every run, and not only on an unlucky one.
//
// Its "binary" is the source. Source that starts with "error" does not compile, and is its own log.
// A kernel of any name but "missing" copies the first word of its second buffer to its first.
#ifndef LANEWISE_TESTS_CORE_LAZY_DRIVER_H
#define LANEWISE_TESTS_CORE_LAZY_DRIVER_H

#include <lanewise/driver.h>

#include <stdatomic.h>
#include <stdbool.h>

enum { LAZY_MEMORY_BYTES = 64 << 20, LAZY_KERNEL_GROUP_SIZE = 256, LAZY_DEVICE_COUNT = 2 };

typedef struct lazy_state {
    // Calls so far.
    atomic_int opens, events, stream_waits, host_waits, operations;

    // What exists now.
    atomic_int devices, streams, live_events, modules;
    _Atomic int64_t bytes;

    // Calls that driver.h rules out, such as a size of zero or a free of memory in use.
    atomic_int violations;

    // How to behave.
    int64_t free_bytes; // If not zero, all that can be allocated.
    atomic_int loads_to_refuse;
    bool launches_fail;
    const char *identity;
    void (*during_compile)(void);
} lazy_state;

extern lazy_state lazy;

// The table, under another name.
lw_driver lazy_driver(const char *name);

// Fixtures that make `device` a fresh "lazy:0", with the test's initial state, if it has one, as
// LANEWISE_CAPABILITIES, and then check that closing it leaves nothing and no rule was broken.
int open_lazy_device(void **state);
int close_lazy_device(void **state);

// For a list of tests that run once more, or only, on that device.
#define ON_LAZY_DEVICE(name)                                                                       \
    cmocka_unit_test_setup_teardown(name, open_lazy_device, close_lazy_device)

#define LAZY_TEST(name) LAZY_TEST_WITH(name, NULL)
#define LAZY_TEST_WITH(name, capabilities)                                                         \
    REGISTER_TEST(name, name, #name, open_lazy_device, close_lazy_device, capabilities)            \
    TEST_FUNCTION(name)

#endif
