// What every test program uses: cmocka, the device under test, and checks of calls.
#ifndef LANEWISE_TESTS_HARNESS_H
#define LANEWISE_TESTS_HARNESS_H

#include <lanewise/lanewise.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// A test function whose name says what it pins.
#define TEST(name) static void name(__attribute__((unused)) void **state)

// The device that LANEWISE_BACKEND names, while a group that uses these fixtures runs.
extern lw_device *device;
int open_device(void **state);
int close_device(void **state);

int64_t counter(const char *name);
int64_t property(const char *name);

// The call gave LW_OK, or a handle.
#define assert_ok(call) check_succeeded((call) == LW_OK, __FILE__, __LINE__)
#define assert_made(call) check_succeeded((call) != NULL, __FILE__, __LINE__)

// `failed` holds, and the last error has this status and contains `fragment`.
#define assert_error(failed, status, fragment)                                                     \
    check_failed(failed, status, fragment, __FILE__, __LINE__)

void check_succeeded(bool succeeded, const char *file, int line);
void check_failed(bool failed, lw_status status, const char *fragment, const char *file, int line);

#endif
