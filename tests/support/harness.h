// What every test program uses: cmocka, the device under test, and checks of calls.
#ifndef LANEWISE_TESTS_HARNESS_H
#define LANEWISE_TESTS_HARNESS_H

#include "core/base/count_of.h"

#include <lanewise/lanewise.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include <cmocka.h>

// Defines a test, whose name says what it pins, and registers it with `run_all_tests`.
#define TEST(name) FIXTURE_TEST(name, NULL, NULL)
#define FIXTURE_TEST(name, set_up, tear_down)                                                      \
    REGISTER_TEST(name, name, #name, set_up, tear_down, NULL)                                      \
    TEST_FUNCTION(name)

// The two halves of a test. One function may be registered several times, each with its own `id`.
#define TEST_FUNCTION(name) static void name(__attribute__((unused)) void **state)
#define REGISTER_TEST(id, function, title, set_up, tear_down, initial_state)                       \
    TEST_FUNCTION(function);                                                                       \
    __attribute__((constructor)) static void register_##id(void) {                                 \
        register_test(__COUNTER__,                                                                 \
                      (struct CMUnitTest){title, function, set_up, tear_down, initial_state});     \
    }
void register_test(size_t position, struct CMUnitTest test);

// Runs the program's tests in the order of their definitions, between the fixtures of the group.
// Returns how many failed.
int run_all_tests(CMFixtureFunction set_up, CMFixtureFunction tear_down);

// The device that LANEWISE_BACKEND names, while a group that uses these fixtures runs.
extern lw_device *device;
int open_device(void **state);
int close_device(void **state);

// Adds to a variable such as LANEWISE_TUNING, before the library has read that.
void add_settings(const char *variable, const char *settings);

int64_t counter(const char *name);
int64_t flushed_counter(const char *name); // After all writes have been queued.
int64_t property(const char *name);

// The kernels that the device has had to make so far, whether it compiles or interprets them.
int64_t kernels_made(void);

// Whether the suite shrinks the device's tiles, which puts their boundaries within small arrays.
bool has_tiny_tiles(void);

// For a test with a user's snippet, which is skipped in the suite whose PATH is empty.
void need_compiler(void);

// Skips the test unless the condition holds, and prints the reason.
#define skip_unless(condition, reason)                                                             \
    ((condition) ? (void)0 : (print_message("%s\n", reason), skip()))

// The call gave LW_OK, or a handle.
#define assert_ok(call) check_succeeded((call) == LW_OK, __FILE__, __LINE__)
#define assert_made(call) check_succeeded((call) != NULL, __FILE__, __LINE__)

// `failed` holds, and the last error has this status and contains `fragment`.
#define assert_error(failed, status, fragment)                                                     \
    check_failed(failed, status, fragment, __FILE__, __LINE__)

void check_succeeded(bool succeeded, const char *file, int line);
void check_failed(bool failed, lw_status status, const char *fragment, const char *file, int line);

#endif
