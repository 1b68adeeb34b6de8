#include "tests/support/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TESTS = 128 };

static struct CMUnitTest tests[MAX_TESTS];
static size_t test_count;

lw_device *device;

void register_test(size_t position, struct CMUnitTest test) {
    if (position >= MAX_TESTS) abort();

    tests[position] = test;
    if (position >= test_count) test_count = position + 1;
}

// cmocka passes over the positions that stayed empty.
int run_all_tests(CMFixtureFunction set_up, CMFixtureFunction tear_down) {
    return _cmocka_run_group_tests("tests", tests, test_count, set_up, tear_down);
}

int open_device(__attribute__((unused)) void **state) {
    device = lw_device_open(NULL);
    if (!device) print_error("%s\n", lw_error_message());
    return device ? 0 : -1;
}

int close_device(__attribute__((unused)) void **state) {
    lw_device_release(device);
    device = NULL;
    return 0;
}

void add_settings(const char *variable, const char *settings) {
    const char *given = getenv(variable);
    char all[512];
    (void)snprintf(all, sizeof all, "%s%s%s", given ? given : "", given ? "," : "", settings);
    setenv(variable, all, true);
}

int64_t counter(const char *name) {
    int64_t value = 0;
    assert_ok(lw_device_counter(device, name, &value));
    return value;
}

int64_t flushed_counter(const char *name) {
    assert_ok(lw_device_synchronize(device));
    return counter(name);
}

int64_t property(const char *name) {
    int64_t value = 0;
    assert_ok(lw_device_property(device, name, &value));
    return value;
}

int64_t kernels_made(void) {
    return counter("memory_cache_misses");
}

bool has_tiny_tiles(void) {
    return getenv(property("gpu") ? "LANEWISE_TUNING" : "LANEWISE_CPU_TUNING");
}

void need_compiler(void) {
    const char *path = getenv("PATH");
    skip_unless(!path || *path, "A user's snippet needs a compiler.");
}

void check_succeeded(bool succeeded, const char *file, int line) {
    if (succeeded) return;

    print_error("%s\n", lw_error_message());
    _fail(file, line);
}

void check_failed(bool failed, lw_status status, const char *fragment, const char *file, int line) {
    if (failed && lw_error_status() == status && strstr(lw_error_message(), fragment)) return;

    print_error("expected error %d with \"%s\", but %s %d: %s\n", status, fragment,
                failed ? "got" : "the call succeeded; the last error is", lw_error_status(),
                lw_error_message());
    _fail(file, line);
}
