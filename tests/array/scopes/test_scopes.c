// Scopes. A handle that leaks shows in the device's live bytes, and one that is released twice does
// under the sanitizers.
#include "tests/support/arrays.h"

#include <pthread.h>

enum { LENGTH = 1000, BYTES = LENGTH * sizeof(float) };

static int64_t bytes_at_start;

static int note_bytes(__attribute__((unused)) void **state) {
    bytes_at_start = flushed_counter("live_bytes");
    return 0;
}

static int64_t live_arrays(void) {
    return (flushed_counter("live_bytes") - bytes_at_start) / BYTES;
}

static int check_none_live(__attribute__((unused)) void **state) {
    return flushed_counter("live_bytes") != bytes_at_start;
}

#define SCOPE_TEST(name) FIXTURE_TEST(name, note_bytes, check_none_live)

// Zeros that take memory.
static lw_array *stored(void) {
    static const float zeros[LENGTH];
    return lw_from_host(device, LW_FLOAT32, SHAPE(LENGTH), zeros);
}

static float first_of(lw_array *x) {
    LW_SCOPE;
    float first = -1;
    assert_ok(LW_READ(lw_index(x, 0, 0), &first, 1));
    return first;
}

SCOPE_TEST(calls_nest_and_the_innermost_scope_releases_them) {
    LW_SCOPE;
    lw_array *x = stored();
    {
        LW_SCOPE;
        assert_true(first_of(lw_add(lw_multiply(stored(), x), lw_float(1))) == 1);
        assert_int_equal(live_arrays(), 2);
    }
    assert_int_equal(live_arrays(), 1);
}

SCOPE_TEST(any_way_out_of_a_block_ends_its_scope) {
    for (int i = 0;; i++) {
        assert_int_equal(live_arrays(), 0);
        LW_SCOPE;
        stored();
        if (i == 0) continue;
        if (i == 2) break;
    }
}

SCOPE_TEST(ending_a_scope_ends_those_inside_it) {
    lw_scope outer = lw_scope_begin();
    stored();
    lw_scope inner = lw_scope_begin();
    stored();
    lw_scope_end(outer);
    assert_int_equal(live_arrays(), 0);

    lw_scope_end(inner);
    LW_AUTO(lw_array) *own = stored();
    assert_made(own);
    lw_scope_end(lw_scope_begin());
    assert_int_equal(live_arrays(), 1);
}

SCOPE_TEST(a_release_by_hand_is_the_only_one) {
    LW_AUTO(lw_array) *retained = NULL;
    {
        LW_SCOPE;
        lw_array *outer = stored();
        LW_SCOPE;
        LW_AUTO(lw_array) *automatic = stored();
        LW_AUTO(lw_buffer) *buffer = lw_buffer_create(device, BYTES);
        assert_made(buffer);
        retained = lw_array_retain(automatic);
        lw_array_release(outer);
        assert_int_equal(live_arrays(), 2);
    }
    assert_int_equal(live_arrays(), 1);
    assert_true(first_of(retained) == 0);
}

SCOPE_TEST(a_retain_and_its_release_leave_the_scope_its_count) {
    lw_array *result_ignored;
    {
        LW_SCOPE;
        lw_array *x = stored();
        for (int i = 0; i < 2; i++) {
            LW_AUTO(lw_array) *borrowed = lw_array_retain(x), *again = lw_array_retain(borrowed);
            assert_ok(lw_assign(again, lw_add(borrowed, lw_int(1))));
        }
        assert_true(first_of(x) == 2);
        assert_ok(lw_replace(&x, lw_array_retain(stored())));

        result_ignored = stored();
        lw_array_retain(result_ignored);
    }
    assert_int_equal(live_arrays(), 1);
    lw_array_release(result_ignored);
}

SCOPE_TEST(handles_are_still_found_after_the_stack_has_closed_its_gaps) {
    LW_SCOPE;
    lw_array *ring[7] = {0};
    for (int i = 0; i < 500; i++) {
        lw_array_release(ring[i * 3 % 7]);
        ring[i * 3 % 7] = stored();
        if (i % 5 == 0) lw_int(i);
    }
    assert_int_equal(live_arrays(), 7);
}

static lw_array *escaping(void) {
    LW_SCOPE;
    stored();
    lw_array *result = stored();
    stored();
    return lw_escape(result);
}

SCOPE_TEST(a_kept_handle_leaves_all_scopes_and_an_escaping_one_the_innermost) {
    LW_AUTO(lw_array) *without_scope = escaping(), *kept = NULL, *retained = NULL;
    assert_made(without_scope);
    {
        LW_SCOPE;
        escaping();
        lw_array_release(escaping());
        assert_int_equal(live_arrays(), 2);

        LW_SCOPE;
        kept = lw_keep(stored());
        retained = lw_array_retain(stored());
    }
    assert_int_equal(live_arrays(), 3);
}

SCOPE_TEST(a_pause_holds_nothing) {
    LW_AUTO(lw_array) *plain = NULL, *escaped = NULL;
    {
        LW_SCOPE;
        lw_scope pause = lw_scope_pause();
        plain = stored();
        escaped = escaping();
        lw_scope_end(pause);
        stored();
    }
    assert_int_equal(live_arrays(), 2);
}

SCOPE_TEST(a_replacement_belongs_where_the_old_array_did) {
    LW_AUTO(lw_array) *own = NULL;
    {
        LW_SCOPE;
        lw_array *scoped = stored();
        for (int i = 0; i < 3; i++) {
            LW_SCOPE;
            assert_ok(lw_replace(&own, stored()));
            assert_ok(lw_replace(&scoped, stored()));
            assert_ok(lw_replace(&scoped, scoped));
            assert_int_equal(live_arrays(), 2);
        }
        assert_true(first_of(scoped) == 0);
    }
    assert_int_equal(live_arrays(), 1);

    assert_error(lw_replace(&own, lw_index(own, 5, 0)), LW_ERROR_INDEX, "lw_index");
    assert_null(own);
}

SCOPE_TEST(a_retained_array_may_replace_itself) {
    LW_AUTO(lw_array) *retained = NULL;
    {
        LW_SCOPE;
        lw_array *x = stored(), *same = x;
        retained = lw_array_retain(x);
        assert_ok(lw_replace(&x, same));
    }
    assert_int_equal(live_arrays(), 1);
    assert_true(first_of(retained) == 0);
}

// Some of these give their argument back where no scope is open.
SCOPE_TEST(a_result_is_never_confused_with_its_argument) {
    LW_AUTO(lw_array) *x = stored();
    LW_SCOPE;
    lw_array *same[] = {LW_EVAL(device, "x", x), lw_real(x), lw_astype(x, LW_FLOAT32)};
    assert_ok(lw_replace(&x, stored()));
    for (size_t i = 0; i < COUNT_OF(same); i++) assert_true(first_of(same[i]) == 0);
}

SCOPE_TEST(outputs_and_lists_of_them_are_held) {
    LW_SCOPE;
    lw_array *rows[2], *views[2], *grids[2], *edges[2], *total, *count, *results[2];
    assert_ok(lw_unstack(lw_reshape(stored(), SHAPE(2, -1)), 0, 2, rows));
    assert_ok(lw_broadcast_arrays(LW_ARRAYS(stored(), stored()), views));
    assert_ok(lw_meshgrid(LW_ARRAYS(stored(), stored()), LW_GRID_IJ, grids));
    assert_made(lw_cumulative_sum(stored(), 0, LW_OPTIONS(lw_scan_options, .total = &total)));
    assert_made(lw_flatnonzero(stored(), 4, &count));

    lw_axis_bins bins = {2, lw_float(0), lw_float(1)};
    assert_ok(lw_histogram2d(rows[0], rows[1], (lw_axis_bins[]){bins, bins}, NULL, NULL, edges));
    assert_ok(lw_evaluate(2, edges));

    lw_array *x = stored();
    lw_recording *recording = lw_record_begin(1, &x);
    assert_ok(lw_record_end(recording, LW_ARRAYS(lw_negative(x), lw_square(x))));
    assert_ok(lw_replay(recording, LW_ARRAYS(stored()), results));
}

static void count_release(void *count) {
    ++*(int *)count;
}

static void release_array(void *array) {
    lw_array_release(array);
}

SCOPE_TEST(handles_of_other_kinds_are_held) {
    int releases = 0;
    LW_AUTO(lw_array) *x = stored();
    {
        LW_SCOPE;
        assert_made(lw_buffer_create(lw_stream_device(lw_stream_create(device)), BYTES));
        assert_made(lw_reduce(lw_operator_find("sum", LW_FLOAT32), x, ALL_AXES, NULL));
        assert_made(lw_scope_add(&releases, count_release));
        lw_array_release(lw_scope_add(lw_keep(stored()), release_array));
        assert_int_equal(live_arrays(), 2);
    }
    assert_made(lw_scope_add(&releases, count_release));
    assert_int_equal(releases, 1);
}

static void make_two(void *out) {
    ((lw_array **)out)[0] = stored();
    ((lw_array **)out)[1] = escaping();
}

SCOPE_TEST(a_callback_keeps_what_it_makes) {
    static _Alignas(4096) char memory[2][4096];
    lw_array *made[4] = {0};
    {
        LW_SCOPE;
        lw_buffer_release(lw_buffer_wrap_host(device, memory[0], 4096, make_two, (void *)made));
        assert_made(lw_buffer_wrap_host(device, memory[1], 4096, make_two, (void *)(made + 2)));
    }
    assert_int_equal(live_arrays(), 4);
    for (size_t i = 0; i < COUNT_OF(made); i++) lw_array_release(made[i]);
}

static void *trade(void *given) {
    lw_array_release(given);
    return stored();
}

SCOPE_TEST(a_scope_is_its_threads_alone) {
    void *theirs;
    {
        LW_SCOPE;
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, trade, lw_keep(stored())), 0);
        pthread_join(thread, &theirs);
    }
    assert_int_equal(live_arrays(), 1);
    lw_array_release(theirs);
}

// Loops: x[1:] = x[1:] / 2 + 1, and then x = x * x - x.

static void step_by_hand(lw_array **x) {
    lw_array *rest = lw_slice(*x, 0, 1, INT64_MAX, 1), *two = lw_float(2), *one = lw_float(1);
    lw_array *half = lw_divide(rest, two), *sum = lw_add(half, one);
    lw_array_release(half);
    assert_ok(lw_assign(rest, sum));
    lw_array *used[] = {rest, two, one, sum};
    for (size_t i = 0; i < COUNT_OF(used); i++) lw_array_release(used[i]);

    lw_array *square = lw_multiply(*x, *x), *next = lw_subtract(square, *x);
    lw_array_release(square);
    lw_array_release(*x);
    *x = next;
}

static void step_in_scope(lw_array **x) {
    LW_SCOPE;
    lw_array *rest = lw_slice(*x, 0, 1, INT64_MAX, 1);
    assert_ok(lw_assign(rest, lw_add(lw_divide(rest, lw_float(2)), lw_float(1))));
    assert_ok(lw_replace(x, lw_subtract(lw_multiply(*x, *x), *x)));
}

typedef struct costs {
    int64_t launches, allocated_bytes, most_live_bytes;
} costs;

// Each loop has a stream of its own, so that it starts from an empty log.
static costs costs_of(void (*step)(lw_array **x), int reading_period) {
    LW_AUTO(lw_stream) *stream = lw_stream_create(device);
    LW_AUTO(lw_array) *zeros = stored();
    LW_AUTO(lw_array) *x = lw_array_with_stream(zeros, stream);
    costs spent = {-counter("launches"), -counter("allocated_bytes"), 0};

    for (int i = 1; i <= 900; i++) {
        step(&x);
        if (i % reading_period == 0) assert_ok(lw_evaluate(1, &x));
        int64_t live_bytes = counter("live_bytes");
        if (live_bytes > spent.most_live_bytes) spent.most_live_bytes = live_bytes;
    }
    spent.launches += counter("launches");
    spent.allocated_bytes += counter("allocated_bytes");
    return spent;
}

SCOPE_TEST(a_loop_costs_no_more_than_with_releases_by_hand) {
    const int periods[] = {1, 900};
    for (size_t i = 0; i < COUNT_OF(periods); i++) {
        costs by_hand = costs_of(step_by_hand, periods[i]);
        costs scoped = costs_of(step_in_scope, periods[i]);
        assert_in_range(scoped.launches, 1, by_hand.launches);
        assert_in_range(scoped.allocated_bytes, 0, by_hand.allocated_bytes);
        assert_in_range(scoped.most_live_bytes, BYTES, by_hand.most_live_bytes);
    }
}

// Such writes flush the log unasked, and would do so amid the scope.
SCOPE_TEST(large_writes_in_one_scope_stay_in_place) {
    LW_SCOPE;
    lw_array *x = lw_zeros(device, LW_FLOAT32, SHAPE(1 << 20));
    assert_ok(lw_evaluate(1, &x));
    int64_t allocated = counter("allocated_bytes"), launches = counter("launches");

    for (int i = 0; i < 12; i++) {
        LW_SCOPE;
        for (int k = 0; k < 3; k++) assert_ok(lw_assign(x, lw_add(lw_positive(x), lw_float(1))));
    }
    assert_true(counter("launches") > launches);
    assert_int_equal(flushed_counter("allocated_bytes"), allocated);
    assert_true(first_of(x) == 36);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
