// Recordings of array calls, which are replayed item by item or, if they are long, as one plan.
#include "tests/support/arrays.h"

#include <string.h>

// Enough rounds of `smooth` for a scene, and too few.
enum { LONG_TAPE = 12, SHORT_TAPE = 1, LENGTH = 50 };

static lw_array *part(lw_array *x, int64_t start, int64_t stop) {
    return keep(lw_slice(x, 0, start, stop, 1));
}

static lw_array *uneven(int seed) {
    float *elements = scratch(LENGTH, sizeof *elements);
    for (int i = 0; i < LENGTH; i++) elements[i] = 1.0F / (float)(1 + (i * seed) % 17);
    return vector_of(LW_FLOAT32, LENGTH, elements);
}

// Writes in place, through an overlap and to a new array, and gives a float sum.
static lw_array *smooth(lw_array *x, int rounds) {
    LW_AUTO(lw_array) *totals = lw_empty(device, LW_FLOAT32, SHAPE(rounds));
    LW_AUTO(lw_array) *ends = lw_from_host(device, LW_FLOAT32, SHAPE(2), (float[]){0.25F, 3});
    const char *const names[] = {"x", "ends"};

    for (int i = 0; i < rounds; i++) {
        LW_AUTO(lw_array) *inner =
            lw_eval(device, "(x[:-2] + x[2:]) * ends[0]", 2, names, (lw_array *[]){x, ends});
        assert_ok(lw_assign(part(x, 1, LENGTH - 1), inner));
        assert_ok(lw_assign(part(x, 0, 1), part(ends, 1, 2)));
        LW_AUTO(lw_array) *total = lw_sum(x, ALL_AXES, NULL);
        assert_ok(lw_assign(part(totals, i, i + 1), total));
    }
    return lw_negative(totals);
}

static lw_recording *record_smoothing(lw_array *x, int rounds) {
    lw_recording *recording = lw_record_begin(1, &x);
    LW_AUTO(lw_array) *totals = smooth(x, rounds);
    assert_ok(lw_record_end(recording, 1, &totals));
    return recording;
}

static lw_array *replayed(lw_recording *recording, int32_t count, lw_array *const *arguments) {
    lw_array *result = NULL;
    assert_ok(lw_replay(recording, count, arguments, &result));
    return keep(result);
}

static void assert_same_bits(lw_array *a, lw_array *b) {
    assert_memory_equal(elements_of(a), elements_of(b), (size_t)lw_array_size(a) * sizeof(float));
}

static void check_replays(int rounds) {
    lw_array *first = uneven(3), *twin = uneven(3);
    LW_AUTO(lw_recording) *recording = record_smoothing(first, rounds);
    keep(smooth(twin, rounds));
    assert_same_bits(first, twin);

    lw_array *x = uneven(5), *y = uneven(5);
    for (int i = 0; i < 3; i++) {
        lw_array *before = keep(lw_copy(x)), *expected_before = keep(lw_copy(y));
        assert_same_bits(replayed(recording, 1, &x), keep(smooth(y, rounds)));
        assert_same_bits(x, y);
        assert_same_bits(before, expected_before);
    }
}

ARRAY_TEST(a_replay_has_the_bits_of_the_calls) {
    check_replays(SHORT_TAPE);
    check_replays(LONG_TAPE);
}

ARRAY_TEST(a_long_recording_runs_at_its_replay_and_makes_no_kernel_then) {
    LW_AUTO(lw_recording) *recording = record_smoothing(uneven(3), LONG_TAPE);
    lw_array *x = uneven(5);
    assert_ok(lw_evaluate(1, &x));
    assert_ok(lw_device_synchronize(device));
    int64_t programs = kernels_made();
    int64_t launches = counter("launches");

    replayed(recording, 1, &x);
    assert_true(counter("launches") > launches);
    assert_int_equal(kernels_made(), programs);
}

ARRAY_TEST(an_argument_may_be_any_part_of_an_array_or_exported) {
    LW_AUTO(lw_recording) *recording = record_smoothing(uneven(3), LONG_TAPE);
    lw_array *table = keep(lw_stack(ARRAYS(uneven(5), uneven(6), uneven(7)), 0));
    lw_array *rows[] = {keep(lw_index(table, 0, 1)), keep(lw_index(table, 0, 2)), uneven(8)};
    uint64_t offset;
    LW_AUTO(lw_buffer) *exported = lw_array_buffer(rows[2], &offset);

    for (int i = 0; i < 3; i++) {
        lw_array *expected = uneven(6 + i);
        for (int round = 0; round < 3; round++) {
            replayed(recording, 1, &rows[i]);
            keep(smooth(expected, LONG_TAPE));
        }
        assert_same_bits(rows[i], expected);
    }
    assert_same_bits(keep(lw_index(table, 0, 0)), uneven(5));

    float seen[LENGTH];
    LW_AUTO(lw_stream) *stream = lw_device_stream(device);
    assert_ok(lw_buffer_read(exported, offset, seen, sizeof seen, stream));
    assert_memory_equal(seen, elements_of(rows[2]), sizeof seen);
}

ARRAY_TEST(sorts_products_and_outer_arrays_are_replayed) {
    lw_array *x = INT32S(3, 1, 2), *scale = INT32S(10), *tally = INT32S(0);
    LW_AUTO(lw_recording) *recording = lw_record_begin(1, &x);
    lw_array *sorted = keep(lw_multiply(keep(lw_sort(x, 0, NULL)), scale));
    assert_ok(lw_assign(tally, keep(lw_add(tally, keep(lw_matmul(x, x, NULL))))));
    assert_ok(lw_record_end(recording, 1, &sorted));

    assert_ok(lw_assign(scale, keep(lw_int(2))));
    assert_elements(replayed(recording, ARRAYS(INT32S(5, 0, 1))), int32_t, 0, 2, 10);
    assert_elements(sorted, int32_t, 10, 20, 30);
    assert_elements(tally, int32_t, 14 + 26);
}

ARRAY_TEST(a_bad_index_in_a_replay_is_reported_by_its_result_alone) {
    lw_array *arguments[] = {INT32S(5, 6), INT32S(1, 0)};
    LW_AUTO(lw_recording) *recording = lw_record_begin(2, arguments);
    lw_array *taken = keep(lw_take(arguments[0], 0, arguments[1]));
    for (int i = 0; i < 20; i++) taken = keep(lw_negative(taken));
    assert_ok(lw_record_end(recording, 1, &taken));

    lw_array *bad = replayed(recording, ARRAYS(INT32S(7, 8), INT32S(0, 2)));
    assert_elements(replayed(recording, ARRAYS(INT32S(7, 8), INT32S(1, 1))), int32_t, 8, 8);
    assert_error(lw_array_check(bad), LW_ERROR_INDEX, "out of range");
}

ARRAY_TEST(arguments_that_do_not_fit_are_named) {
    lw_array *x = INT32S(1, 2), *y = INT32S(3, 4), *result = NULL;
    LW_AUTO(lw_recording) *recording = lw_record_begin(ARRAYS(x, y));
    assert_ok(lw_record_end(recording, ARRAYS(keep(lw_add(x, y)))));

    assert_int_equal(lw_recording_accepts(recording, ARRAYS(y, x)), 1);
    assert_int_equal(lw_recording_accepts(recording, ARRAYS(x, x)), 0);
    assert_error(lw_replay(recording, ARRAYS(x), &result), LW_ERROR_ARGUMENT, "2 arguments, not 1");
    assert_error(lw_replay(recording, ARRAYS(x, INT32S(1, 2, 3)), &result), LW_ERROR_ARGUMENT,
                 "argument 1 has another shape");
    assert_error(lw_replay(recording, ARRAYS(FLOAT32S(1, 2), y), &result), LW_ERROR_ARGUMENT,
                 "argument 0 has another dtype");
    assert_null(result);
}

ARRAY_TEST(an_argument_that_is_reached_by_another_handle_binds_the_recording) {
    lw_array *global = INT32S(1, 2);
    LW_AUTO(lw_recording) *recording = lw_record_begin(1, &global);
    lw_array *own = keep(lw_recording_argument(recording, global));
    assert_ok(lw_record_end(recording, ARRAYS(keep(lw_add(own, global)))));

    assert_elements(replayed(recording, 1, &global), int32_t, 2, 4);
    assert_int_equal(lw_recording_accepts(recording, ARRAYS(INT32S(3, 4))), 0);
}

ARRAY_TEST(a_value_cannot_be_read_until_the_recording_is_abandoned) {
    lw_array *x = INT32S(7);
    int32_t element = 0;
    lw_recording *recording = lw_record_begin(1, &x);
    assert_error(lw_array_read(x, &element, sizeof element), LW_ERROR_ARGUMENT,
                 "lw_array_read: this needs the values of an array");
    assert_error(lw_replay(recording, 1, &x, NULL), LW_ERROR_ARGUMENT, "has not been ended");

    lw_recording_release(recording);
    assert_elements(x, int32_t, 7);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
