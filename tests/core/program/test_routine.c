// What the core does around a driver's routines, seen through one whose only routine is a
// "transform" that copies its input to its output.
#include "core/memory/buffer.h"
#include "core/module/routine_plans.h"
#include "core/program/routine.h"
#include "tests/core/fixtures.h"
#include "tests/core/lazy_driver.h"

#include <dlfcn.h>
#include <stdlib.h>

#define UNUSED __attribute__((unused))

enum { WORKSPACE_BYTES = 1000 };

struct lw_driver_plan {
    atomic_bool is_in_use;
};

static lw_driver table;
static lw_status planning_status, running_status;
static atomic_int plans_made, live_plans;
static _Thread_local lw_driver_operands latest;

static lw_status plan(UNUSED lw_driver_device *owner, const lw_driver_routine *routine,
                      lw_driver_plan **out, uint64_t *workspace_bytes,
                      UNUSED lw_driver_error *error) {
    if (routine->size != sizeof *routine) lazy.violations++;
    if (routine->kind != LW_ROUTINE_FFT) return LW_ERROR_UNSUPPORTED;
    if (planning_status != LW_OK) return planning_status;

    *out = calloc(1, sizeof **out);
    *workspace_bytes = WORKSPACE_BYTES;
    plans_made++;
    live_plans++;
    return LW_OK;
}

static lw_status run(lw_driver_stream *stream, lw_driver_plan *used,
                     const lw_driver_operands *operands, lw_driver_error *error) {
    if (running_status != LW_OK) return running_status;

    const lw_driver_operand *at = operands->at;
    lazy.violations += atomic_exchange(&used->is_in_use, true);
    latest = *operands;
    lw_status status = table.memory_copy(stream, at[1].memory, at[1].offset, at[0].memory,
                                         at[0].offset, at[0].size, error);
    used->is_in_use = false;
    return status;
}

static void destroy(lw_driver_plan *unused) {
    free(unused);
    live_plans--;
}

static int register_drivers(UNUSED void **state) {
    table = lazy_driver("routines");
    table.routine_plan = plan;
    table.routine_run = run;
    table.plan_destroy = destroy;

    // The same slots lie beyond the end of this one.
    lw_driver old = table;
    old.name = "old";
    old.size = offsetof(lw_driver, routine_plan);
    return lw_backend_register(&table) == LW_OK && lw_backend_register(&old) == LW_OK ? 0 : -1;
}

static int set_up(UNUSED void **state) {
    planning_status = running_status = LW_OK;
    plans_made = 0;
    device = lw_device_open("routines");
    return device ? 0 : -1;
}

static int tear_down(UNUSED void **state) {
    lw_device_release(device);
    return live_plans == 0 && lazy.violations == 0 && lazy.bytes == 0 && lazy.devices == 0 ? 0 : -1;
}

#define ROUTINE_TEST(name) FIXTURE_TEST(name, set_up, tear_down)

// Of 8 bytes for each element.
static lw_driver_routine transform(uint64_t length) {
    return (lw_driver_routine){0, LW_ROUTINE_FFT, LW_COMPLEX64, 0, 1, {length}, 1};
}

static lw_status run_transform(lw_driver_routine routine, operand_place from, operand_place to,
                               lw_stream *stream) {
    return routine_run(stream, &routine, (operand_place[]){from, to});
}

static lw_status run_length(uint64_t length) {
    LW_AUTO(lw_buffer) *both = lw_buffer_create(device, 32 * length);
    return run_transform(transform(length), (operand_place){both},
                         (operand_place){both, 16 * length}, stream_of(device));
}

ROUTINE_TEST(operands_may_end_with_their_buffers_and_no_later) {
    LW_AUTO(lw_buffer) *from = lw_buffer_create(device, 64);
    LW_AUTO(lw_buffer) *to = lw_buffer_create(device, 64);
    lw_stream *own = stream_of(device);
    operand_place input = {from, 16};
    assert_ok(run_transform(transform(6), input, (operand_place){to, 16}, own));
    assert_int_equal(latest.at[1].size, 48);
    assert_null(latest.at[2].memory);
    assert_int_equal(latest.workspace.size, WORKSPACE_BYTES);

    assert_error(run_transform(transform(7), input, (operand_place){to}, own), LW_ERROR_INDEX,
                 "outside the input");
    assert_error(run_transform(transform(6), input, (operand_place){to, 32}, own), LW_ERROR_INDEX,
                 "outside the output");
    assert_error(run_transform(transform(UINT64_C(1) << 61), input, (operand_place){to}, own),
                 LW_ERROR_INDEX, "outside the input");
    assert_int_equal(plans_made, 1);
}

ROUTINE_TEST(descriptions_that_the_header_rules_out_reach_no_driver) {
    const lw_driver_routine wrong[] = {
        {0, 99, LW_COMPLEX64, 0, 1, {1}, 1},
        {0, -1, LW_COMPLEX64, 0, 1, {1}, 1},
        {0, LW_ROUTINE_FFT, LW_FLOAT32, 0, 1, {1}, 1},
        {0, LW_ROUTINE_FFT, LW_COMPLEX64, LW_ROUTINE_UPPER, 1, {1}, 1},
        {0, LW_ROUTINE_FFT, LW_COMPLEX64, 0, 4, {1, 1, 1}, 1},
        {0, LW_ROUTINE_FFT, LW_COMPLEX64, 0, 1, {1, 1}, 1},
        {0, LW_ROUTINE_FFT, LW_COMPLEX64, 0, 1, {0}, 1},
        {0, LW_ROUTINE_FFT, LW_COMPLEX64, 0, 1, {1}, 0},
        {0, LW_ROUTINE_LU, LW_INT32, 0, 2, {1, 1}, 1},
        {0, LW_ROUTINE_QR_EXPAND, LW_FLOAT32, 0, 3, {2, 3, 1}, 1},
    };
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_int_equal(routine_is_taken(stream_of(device), &wrong[i], &(bool){false}),
                         LW_ERROR_ARGUMENT);
    assert_int_equal(plans_made, 0);
}

ROUTINE_TEST(an_operand_that_is_not_aligned_goes_through_a_copy) {
    lw_stream *own = stream_of(device);
    LW_AUTO(lw_buffer) *from = buffer_of_words(24, 7, own);
    LW_AUTO(lw_buffer) *to = buffer_of_words(24, 0, own);
    assert_ok(run_transform(transform(1), (operand_place){from, 4}, (operand_place){to, 8}, own));
    assert_int_equal(latest.at[0].offset % 16 + latest.at[1].offset % 16, 0);

    int32_t words[6];
    assert_ok(lw_buffer_read(to, 0, words, sizeof words, own));
    assert_memory_equal(words, ((int32_t[]){0, 0, 7, 7, 0, 0}), sizeof words);
}

ROUTINE_TEST(a_routine_follows_other_streams_and_is_followed) {
    LW_AUTO(lw_stream) *writer = lw_stream_create(device);
    LW_AUTO(lw_stream) *reader = lw_stream_create(device);
    LW_AUTO(lw_buffer) *from = buffer_of_words(8, 7, writer);
    LW_AUTO(lw_buffer) *to = lw_buffer_create(device, 8);

    assert_ok(
        run_transform(transform(1), (operand_place){from}, (operand_place){to}, stream_of(device)));
    fill_words(from, 8, writer);
    assert_int_equal(first_word(from, writer), 8);
    assert_int_equal(first_word(to, reader), 7);
}

ROUTINE_TEST(the_latest_plans_are_kept_until_a_trim) {
    for (uint64_t length = 2; length < 100; length++) {
        assert_ok(run_length(1));
        assert_ok(run_length(length));
    }
    assert_int_equal(plans_made, 99);
    assert_int_equal(live_plans, MAX_ROUTINE_PLANS);

    assert_ok(lw_pool_trim(device));
    assert_int_equal(live_plans, 0);
}

static bool run_many(UNUSED int number) {
    for (uint64_t i = 0; i < 200; i++)
        if (run_length(1 + i % 3) != LW_OK) return false;
    return true;
}

ROUTINE_TEST(no_two_threads_use_a_plan_at_once) {
    run_on_threads(4, run_many);
    assert_in_range(plans_made, 3, 12);
}

ROUTINE_TEST(a_failure_is_reported_and_leaves_the_device_usable) {
    planning_status = LW_ERROR_MEMORY;
    assert_error(run_length(1), LW_ERROR_MEMORY, "routines:0");

    planning_status = LW_OK;
    running_status = LW_ERROR_DRIVER;
    assert_error(run_length(1), LW_ERROR_DRIVER, "routines:0");

    running_status = LW_OK;
    assert_ok(run_length(1));
    assert_int_equal(plans_made, 1);
    assert_int_equal(counter("live_bytes"), 0);
}

static void check_cholesky_on_host(lw_device *owner) {
    const lw_driver_routine cholesky = {0, LW_ROUTINE_CHOLESKY, LW_FLOAT32, 0, 1, {1}, 2};
    lw_stream *own = stream_of(owner);
    bool is_taken = true;
    assert_ok(routine_is_taken(own, &cholesky, &is_taken));
    assert_false(is_taken);

    float matrices[] = {9, -1};
    int32_t info[2];
    LW_AUTO(lw_buffer) *both = lw_buffer_create(owner, 16);
    assert_ok(lw_buffer_write(both, 0, matrices, sizeof matrices, own));
    assert_ok(routine_run(own, &cholesky, (operand_place[]){{both}, {both, 8}}));
    assert_ok(lw_buffer_read(both, 0, matrices, sizeof matrices, own));
    assert_ok(lw_buffer_read(both, 8, info, sizeof info, own));
    assert_true(matrices[0] == 3 && info[0] == 0 && info[1] == 1);
}

ROUTINE_TEST(the_host_runs_what_a_driver_refuses_or_is_too_old_for) {
    skip_unless(dlopen("libopenblas.so.0", RTLD_LAZY), "OpenBLAS is not installed");
    check_cholesky_on_host(device);

    LW_AUTO(lw_device) *old = lw_device_open("old");
    lw_driver_routine wanted = transform(1);
    bool is_taken = true;
    check_cholesky_on_host(old);
    assert_ok(routine_is_taken(stream_of(old), &wanted, &is_taken));
    assert_false(is_taken);
}

ROUTINE_TEST(a_routine_that_nobody_takes_fails_with_both_reasons) {
    const lw_driver_routine wide = {0, LW_ROUTINE_QR, LW_FLOAT32, 0, 2, {1, 1 << 26}, 1};
    LW_AUTO(lw_buffer) *unused = buffer_wrap(device, NULL, 0, UINT64_C(1) << 30, NULL, NULL);
    lw_status status = routine_run(stream_of(device), &wide, (operand_place[]){{unused}, {unused}});

    assert_error(status, LW_ERROR_UNSUPPORTED, "routines:0");
    assert_error(status, LW_ERROR_UNSUPPORTED, "the host cannot run qr in its place");
    assert_error(status, LW_ERROR_UNSUPPORTED, "LAPACK");
}

int main(void) {
    return run_all_tests(register_drivers, NULL);
}
