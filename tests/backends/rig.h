// Drives a plugin's table directly, with no core in between.
#ifndef LANEWISE_TESTS_BACKENDS_RIG_H
#define LANEWISE_TESTS_BACKENDS_RIG_H

#include "tests/support/harness.h"

#include <lanewise/driver.h>

extern lw_driver driver;
extern lw_driver_error failure;

// Set from rig_open to rig_close.
extern lw_driver_device *rig_device;
extern lw_driver_stream *rig_stream;
extern lw_capabilities capabilities;

// Fills `driver` from the plugin of that name in the folder LANEWISE_PLUGIN_PATH.
void rig_load(const char *backend);

// Loads the plugin and opens a device, named as "BACKEND" or "BACKEND:INDEX".
void rig_open(const char *name);
void rig_close(void);

// Calls a slot, which must succeed.
#define assert_slot(slot, ...)                                                                     \
    check_slot(driver.slot(__VA_ARGS__, &failure), LW_OK, "", __FILE__, __LINE__)

// Calls a slot, which must fail with `status` and a message that contains `fragment`.
#define assert_slot_fails(status, fragment, slot, ...)                                             \
    check_slot(driver.slot(__VA_ARGS__, &failure), status, fragment, __FILE__, __LINE__)

void check_slot(lw_status status, lw_status expected, const char *fragment, const char *file,
                int line);

// The prelude, then `body`. The caller frees it.
char *rig_source(const char *body);

typedef struct rig_kernel {
    lw_driver_module *module;
    lw_driver_kernel *kernel;
    uint64_t max_group_size;
} rig_kernel;

// Compiles the prelude and `body`, loads the binary and finds the kernel "probe" in it.
rig_kernel rig_build(const char *body);

// A kernel "probe" with the arguments (int32_t *out, int32_t value), for groups of one thread.
// Group i writes `expression` to out[i].
#define STORE_KERNEL(expression)                                                                   \
    "#define PARAMETERS(P, C) P(0, LW_GLOBAL int32_t *, out) C() P(1, int32_t, value)\n"           \
    "LW_KERNEL(probe, 1, PARAMETERS) { out[lw_group_id()] = " expression "; }\n"

// Launches a STORE_KERNEL. Asserts nothing, so that any thread may call it.
lw_status rig_store(lw_driver_stream *stream, lw_driver_kernel *kernel, uint32_t groups,
                    lw_driver_memory *out, int32_t value);

// What one group of a STORE_KERNEL writes.
int32_t rig_result(rig_kernel built, int32_t value);

// A test whose body runs in a process of its own, and so may change the environment or start a
// vendor's library for the first time. The program must have opened no device itself.
#define ISOLATED_TEST(name)                                                                        \
    static void name##_body(void);                                                                 \
    TEST(name) {                                                                                   \
        run_isolated(name##_body);                                                                 \
    }                                                                                              \
    static void name##_body(void)

void run_isolated(void (*body)(void));

// What the `compile` slot takes for a portable program.
#define PORTABLE(source) (&(lw_driver_source){.size = sizeof(lw_driver_source), .text = (source)})

#endif
