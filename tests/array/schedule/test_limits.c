// Arrays on a device that lacks something, and in a process with other settings. Each test opens
// the device anew, which is when LANEWISE_CAPABILITIES is read.
#include "tests/support/arrays.h"

#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void open_with(const char *capabilities) {
    assert_int_equal(setenv("LANEWISE_CAPABILITIES", capabilities, 1), 0);
    assert_int_equal(open_device(NULL), 0);
}

static int close_after(void **state) {
    release_kept(state);
    unsetenv("LANEWISE_CAPABILITIES");
    return close_device(state);
}

#define CLOSING_TEST(name) FIXTURE_TEST(name, NULL, close_after)

CLOSING_TEST(a_device_without_float64_runs_float32_and_refuses_the_rest) {
    open_with("float64=0");
    lw_array *x = FLOAT32S(1, 3);
    lw_array *halves = formula("astype(x * 0.5, int32) + astype(x, int32)", x, NULL);

    assert_true(plan_has(halves, "#define USES_FLOAT64 0"));
    assert_elements(halves, int32_t, 1, 4);
    assert_elements(formula("logical_and(x - 1, 0.5)", x, NULL), uint8_t, 0, 1);
    assert_elements(keep(lw_full(device, LW_INT8, SHAPE(1), keep(lw_float(-2.9)))), int8_t, -2);
    assert_elements(keep(lw_full(device, LW_INT8, SHAPE(1), keep(lw_float(-1e30)))), int8_t, -128);
    assert_error(!lw_astype(x, LW_FLOAT64), LW_ERROR_UNSUPPORTED, "has no float64");
    assert_error(!lw_divide(halves, halves), LW_ERROR_UNSUPPORTED, "has no float64");
}

static void check_sums_with(const char *capabilities) {
    open_with(capabilities);
    lw_array *x = counting(SHAPE(1000));

    assert_elements(formula("sum(x, dtype=int32)", x, NULL), int32_t, 499500);
    assert_elements(formula("cumsum(x, dtype=int32)[-1]", x, NULL), int32_t, 499500);
    close_after(NULL);
}

CLOSING_TEST(folds_fit_small_groups_and_little_local_memory) {
    check_sums_with("gpu=1,max_group_size=1");
    assert_int_equal(open_device(NULL), 0);
    skip_unless(property("max_group_size") >= 64, "The device has no larger groups to limit.");
    close_after(NULL);

    check_sums_with("gpu=1,max_group_size=12");
    check_sums_with("gpu=1,max_group_size=64,local_memory_bytes=64");
}

// The batches are four times the device's memory, and nothing asks for a sum until the end.
CLOSING_TEST(a_loop_that_streams_into_a_total_holds_bounded_memory) {
    enum { BATCH = 1 << 16, ROUNDS = 64 };
    open_with("memory_bytes=4194304");
    int32_t *ones = scratch(BATCH, sizeof *ones);
    for (int i = 0; i < BATCH; i++) ones[i] = 1;

    lw_array *sums[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        LW_AUTO(lw_array) *batch = lw_from_host(device, LW_INT32, SHAPE(BATCH), ones);
        sums[round] = keep(lw_sum(batch, ALL_AXES, NULL));
        assert_in_range(counter("live_bytes"), 0, 4 * sizeof(int32_t[BATCH]));
    }
    for (int round = 0; round < ROUNDS; round++) assert_elements(sums[round], int64_t, BATCH);
}

CLOSING_TEST(pending_reduces_run_before_memory_is_said_to_be_out) {
    enum { COUNT = 600000 };
    open_with("memory_bytes=4194304");
    lw_array *batch = lw_from_host(device, LW_INT32, SHAPE(COUNT), scratch(COUNT, sizeof(int32_t)));
    lw_array *total = keep(lw_sum(batch, ALL_AXES, NULL));
    lw_array_release(batch);

    lw_array *next = keep(lw_empty(device, LW_INT32, SHAPE(COUNT)));
    assert_elements(total, int64_t, 0);
    assert_error(lw_evaluate(ARRAYS(formula("x + 1", next, NULL))), LW_ERROR_MEMORY, "lw_evaluate");
}

CLOSING_TEST(a_long_expression_needs_no_room_for_its_elements) {
    enum { COUNT = 600000, CHAIN = 200 };
    open_with("memory_bytes=4194304");
    lw_array *x = vector_of(LW_INT32, COUNT, scratch(COUNT, sizeof(int32_t)));
    lw_array *one = keep(lw_int(1));
    for (int i = 0; i < CHAIN; i++) x = keep(lw_add(x, one));

    assert_elements(keep(lw_max(x, ALL_AXES, NULL)), int32_t, CHAIN);
}

// Runs this program again, for the value of one counter after it has compiled a fused expression.
static int count_in_child(const char *name) {
    char *arguments[] = {"/proc/self/exe", (char *)name, NULL};
    pid_t child = 0;
    int status = 0;

    assert_int_equal(posix_spawn(&child, arguments[0], NULL, NULL, arguments, environ), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

static int run_as_child(const char *name) {
    setenv("LANEWISE_COMPILE", "always", 1);
    if (open_device(NULL) != 0) return 255;

    assert_elements(formula("cumsum(x * x - x)", FLOAT32S(1, 2, 3), NULL), float, 0, 2, 8);
    int count = (int)counter(name);
    close_after(NULL);
    return count;
}

CLOSING_TEST(a_second_process_compiles_nothing) {
    assert_in_range(count_in_child("compiles"), 0, 1);
    assert_int_equal(count_in_child("compiles"), 0);
    assert_int_equal(count_in_child("disk_cache_hits"), 1);
}

CLOSING_TEST(fusion_can_be_turned_off) {
    assert_int_equal(count_in_child("launches"), 1);

    setenv("LANEWISE_FUSE", "0", 1);
    int launches = count_in_child("launches");
    unsetenv("LANEWISE_FUSE");
    assert_int_equal(launches, 3);
}

int main(int count, char **arguments) {
    if (count > 1) return run_as_child(arguments[1]);

    return run_all_tests(NULL, NULL);
}
