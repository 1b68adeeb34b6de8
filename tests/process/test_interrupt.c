// Long calls under a check that asks for their end as soon as it is asked.
#include "tests/support/arrays.h"
#include "tests/support/files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// One element takes most of a second.
enum { STEPS = 1 << 29 };
static const char stepping[] =
    "uint32_t stepped(uint32_t count) {\n"
    "    uint32_t state = 1;\n"
    "    for (uint32_t i = 0; i < count; i++) state = state * state + i;\n"
    "    return state == 7 ? 0 : count + 1;\n"
    "}";

static int asked_count;

static int32_t stop(void) {
    return ++asked_count;
}

static int end_test(void **state) {
    lw_set_interrupt_check(NULL);
    return release_kept(state);
}

#define INTERRUPT_TEST(name) FIXTURE_TEST(name, NULL, end_test)

static bool is_host(void) {
    return strcmp(lw_device_name(device), "host:0") == 0;
}

static void skip_unless_host(void) {
    if (is_host()) return;
    print_message("only the host's kernels can be stopped\n");
    skip();
}

static lw_array *stepped(uint32_t count) {
    LW_AUTO(lw_function) *function = lw_function_create("stepped", stepping, 0, NULL);
    return keep(lw_map(function, ARRAYS(VECTOR(LW_UINT32, uint32_t, count, 0))));
}

INTERRUPT_TEST(a_short_call_never_asks) {
    assert_elements(formula("-x", INT32S(1, 2), NULL), int32_t, -1, -2);

    asked_count = 0;
    lw_set_interrupt_check(stop);
    assert_elements(formula("-x", INT32S(5, 6), NULL), int32_t, -5, -6);
    assert_int_equal(asked_count, 0);
    assert_ptr_equal(lw_set_interrupt_check(NULL), stop);
}

INTERRUPT_TEST(a_read_behind_a_long_kernel_is_interrupted_and_can_be_repeated) {
    assert_elements(stepped(3), uint32_t, 4, 1);
    lw_array *slow = stepped(STEPS);

    uint32_t elements[2] = {0};
    lw_set_interrupt_check(stop);
    assert_error(lw_array_read(slow, elements, sizeof elements), LW_ERROR_INTERRUPTED,
                 "interrupted");

    lw_set_interrupt_check(NULL);
    assert_elements(slow, uint32_t, STEPS + 1, 1);
}

INTERRUPT_TEST(an_interrupted_write_is_made_whole_or_not_at_all) {
    lw_array *x = VECTOR(LW_UINT32, uint32_t, 9, 9, 9);
    lw_array *part = formula("x[1:]", x, NULL);
    assert_ok(lw_assign(part, stepped(3)));
    assert_elements(x, uint32_t, 9, 4, 1);
    lw_array *slow = stepped(STEPS);

    lw_set_interrupt_check(stop);
    bool is_queued = lw_assign(part, slow) == LW_OK;
    assert_error(is_queued ? lw_device_synchronize(device) : lw_error_status(),
                 LW_ERROR_INTERRUPTED, "interrupted");

    lw_set_interrupt_check(NULL);
    assert_elements(x, uint32_t, 9, is_queued ? STEPS + 1 : 4, 1);
}

static lw_array *overwritten;

static int32_t overwrite(void) {
    if (asked_count++ == 0) assert_ok(lw_array_write(overwritten, (uint32_t[]){5, 6}, 8));
    return 0;
}

INTERRUPT_TEST(the_check_may_overwrite_the_array_that_its_call_is_reading) {
    assert_elements(stepped(3), uint32_t, 4, 1);
    overwritten = stepped(STEPS);

    uint32_t elements[2] = {0};
    asked_count = 0;
    lw_set_interrupt_check(overwrite);
    assert_ok(lw_array_read(overwritten, elements, sizeof elements));
    assert_true((elements[0] == 5 && elements[1] == 6) ||
                (elements[0] == STEPS + 1 && elements[1] == 1));
    assert_elements(overwritten, uint32_t, 5, 6);
}

INTERRUPT_TEST(a_host_kernel_of_hours_stops_and_its_destination_keeps_its_elements) {
    skip_unless_host();
    lw_array *x = VECTOR(LW_FLOAT64, double, 7);
    lw_array *endless = formula("x + sum(sin(arange(1e12)))", x, NULL);
    assert_ok(lw_evaluate(ARRAYS(formula("x + sum(sin(arange(1e10)[:10**6]))", x, NULL))));

    lw_set_interrupt_check(stop);
    for (int i = 0; i < 3; i++)
        assert_error(lw_assign(x, endless), LW_ERROR_INTERRUPTED, "interrupted");

    lw_set_interrupt_check(NULL);
    assert_elements(x, double, 7);
}

INTERRUPT_TEST(a_snippet_that_never_ends_is_stopped_on_the_host) {
    skip_unless_host();
    LW_AUTO(lw_function) *function = lw_function_create(
        "settled", "float settled(float x) { while (x > 1) x = x / 2 + 1; return x; }", 0, NULL);
    lw_array *ends = keep(lw_map(function, ARRAYS(FLOAT32S(1, 0))));
    assert_elements(ends, float, 1, 0);
    lw_array *endless = keep(lw_map(function, ARRAYS(FLOAT32S(2, 3))));

    lw_set_interrupt_check(stop);
    for (int i = 0; i < 3; i++)
        assert_error(lw_evaluate(1, &endless), LW_ERROR_INTERRUPTED, "interrupted");

    lw_set_interrupt_check(NULL);
    assert_elements(ends, float, 1, 0);
}

FILE_TEST(a_compiler_that_never_ends_is_stopped_and_leaves_no_file) {
    skip_unless_host();
    assert_int_equal(mkfifo("never.h", S_IRWXU), 0);
    setenv("TMPDIR", ".", 1);
    const lw_program_options *options =
        LW_OPTIONS(lw_program_options, .compiler_option_count = 1,
                   .compiler_options = (const char *[]){"-includenever.h"});

    lw_set_interrupt_check(stop);
    assert_error(!lw_program_create(device, "p", "lw_kernel void f(int *x) { *x = 1; }", options),
                 LW_ERROR_INTERRUPTED, "interrupted");
    lw_set_interrupt_check(NULL);
    unsetenv("TMPDIR");

    close_device(NULL);
    assert_int_equal(count_entries("."), 1);
    assert_int_equal(open_device(NULL), 0);
}

int main(void) {
    // In tiny tiles, a fold of hours would not fit in memory.
    unsetenv("LANEWISE_TUNING");
    unsetenv("LANEWISE_CPU_TUNING");

    return run_all_tests(open_device, close_device);
}
