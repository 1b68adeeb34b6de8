// Scans and reduces that start afresh at segments, against plain loops.
#include "tests/support/arrays.h"

#include <math.h>

static const affine no_map = {1, 0};

// Long enough for many tiles of the device.
static int64_t long_length(void) {
    return is_real_gpu() ? 5000011 : property("gpu") ? 1013 : 70001;
}

typedef struct segmented {
    int64_t length, count;
    affine *elements;
    uint8_t *flags;
    int32_t *keys;
    int64_t *offsets; // Of the `count` segments, and then the length.
    lw_array *x;
} segmented;

// Short segments, and one that takes half of the length.
static segmented make_segments(int64_t length) {
    segmented made = {length,
                      0,
                      (affine *)random_words(2 * length),
                      scratch(length, 1),
                      scratch(length, sizeof(int32_t)),
                      scratch(length + 1, sizeof(int64_t))};
    for (int64_t i = 0; i < length; i++) {
        bool is_long = i > length / 4 && i < length / 4 * 3;
        made.flags[i] = i > 0 && !is_long && (made.elements[i].b >> 9) % 3 == 0;
        if (i == 0 || made.flags[i]) made.offsets[made.count++] = i;
        made.keys[i] = (int32_t)(made.count % 2);
    }
    made.offsets[made.count] = length;
    made.x = vector_of(affine_dtype(), length, made.elements);
    return made;
}

static affine *scanned(const segmented *in, uint32_t flags, affine *running) {
    affine *expected = scratch(in->length, sizeof *expected);
    bool reverse = flags & LW_SCAN_REVERSE;
    for (int64_t step = 0; step < in->length; step++) {
        int64_t i = reverse ? in->length - 1 - step : step;
        if (step > 0 && in->flags[i + reverse]) *running = no_map;

        expected[i] = *running;
        *running = compose(*running, in->elements[i]);
        if (!(flags & LW_SCAN_EXCLUSIVE)) expected[i] = *running;
    }
    return expected;
}

static affine *totals_of(const segmented *in, int64_t count, const int64_t *offsets) {
    affine *totals = scratch(count, sizeof *totals);
    for (int64_t s = 0; s < count; s++) {
        totals[s] = no_map;
        for (int64_t i = offsets[s]; i < offsets[s + 1]; i++)
            totals[s] = compose(totals[s], in->elements[i]);
    }
    return totals;
}

static void check_scan(const segmented *in, uint32_t flags, lw_array *segments) {
    affine running = flags & LW_SCAN_CARRY ? (affine){5, 7} : no_map;
    lw_array *carry = keep(lw_scalar(affine_dtype(), &running));
    lw_array *total;
    lw_array *result = keep(lw_scan(affine_operator(), in->x, 0,
                                    LW_OPTIONS(lw_scan_options, .flags = flags, .carry = carry,
                                               .segments = segments, .total = &total)));
    keep(total);

    assert_elements_at(result, scanned(in, flags, &running), (size_t)in->length * sizeof(affine));
    if (flags & LW_SCAN_CARRY) assert_elements_at(total, &running, sizeof running);
}

ARRAY_TEST(a_scan_restarts_at_flags_keys_and_offsets) {
    segmented in = make_segments(long_length());
    check_scan(&in, LW_SCAN_BY_FLAGS, vector_of(LW_BOOL, in.length, in.flags));
    check_scan(&in, LW_SCAN_BY_OFFSETS, vector_of(LW_INT64, in.count + 1, in.offsets));
    check_scan(&in, LW_SCAN_BY_KEYS | LW_SCAN_CARRY | LW_SCAN_EXCLUSIVE,
               vector_of(LW_INT32, in.length, in.keys));
}

ARRAY_TEST(a_reverse_scan_restarts_at_the_ends_of_segments) {
    segmented in = make_segments(long_length());
    check_scan(&in, LW_SCAN_BY_FLAGS | LW_SCAN_REVERSE | LW_SCAN_CARRY,
               vector_of(LW_BOOL, in.length, in.flags));
}

ARRAY_TEST(a_flag_at_the_first_element_keeps_the_carry_out) {
    lw_array *ten = keep(lw_int(10));
    for (uint8_t first = 0; first < 2; first++) {
        const lw_scan_options *options =
            LW_OPTIONS(lw_scan_options, .flags = LW_SCAN_BY_FLAGS | LW_SCAN_CARRY, .carry = ten,
                       .segments = VECTOR(LW_BOOL, uint8_t, first));
        assert_elements(keep(lw_cumulative_sum(INT32S(1), 0, options)), int64_t, first ? 1 : 11);
    }
}

ARRAY_TEST(each_row_has_segments_of_its_own_or_shares_them) {
    lw_array *x = counting(SHAPE(4, 2));
    lw_array *own = keep(lw_reshape(FLOAT32S(0, NAN, -0.0F, NAN, 1, NAN, 1, 2), SHAPE(4, 2)));
    assert_elements(
        keep(lw_cumulative_sum(
            x, 0, LW_OPTIONS(lw_scan_options, .flags = LW_SCAN_BY_KEYS, .segments = own))),
        int64_t, 0, 1, 2, 4, 4, 9, 10, 7);

    lw_array *totals =
        keep(lw_reduce_by_offsets(keep_operator("sum", LW_INT32), x, 0, INT32S(0, 3, 3, 4)));
    assert_shape(totals, 3, 2);
    assert_elements(totals, int32_t, 6, 9, 0, 0, 6, 7);
}

ARRAY_TEST(reduce_by_key_gives_each_run_in_one_pass) {
    segmented in = make_segments(long_length());
    lw_array *keys, *totals, *count;
    assert_ok(lw_reduce_by_key(affine_operator(), in.x, 0, vector_of(LW_INT32, in.length, in.keys),
                               LW_FIT, &keys, &totals, &count));

    int32_t *run_keys = scratch(in.count, sizeof *run_keys);
    for (int64_t s = 0; s < in.count; s++) run_keys[s] = in.keys[in.offsets[s]];
    assert_elements(keep(count), int64_t, in.count);
    assert_elements_at(keep(keys), run_keys, (size_t)in.count * sizeof *run_keys);
    assert_elements_at(keep(totals), totals_of(&in, in.count, in.offsets),
                       (size_t)in.count * sizeof(affine));
}

ARRAY_TEST(a_capacity_drops_what_does_not_fit_and_leaves_zeros) {
    lw_operator *sum = keep_operator("sum", LW_INT32);
    lw_array *flags = VECTOR(LW_BOOL, uint8_t, 0, 0, 1, 1, 0);
    lw_array *count;

    assert_elements(keep(lw_reduce_by_flags(sum, INT32S(1, 2, 3, 4, 5), 0, flags, 2, &count)),
                    int32_t, 3, 3);
    assert_elements(keep(count), int64_t, 3);
    assert_elements(keep(lw_reduce_by_flags(sum, INT32S(1, 2, 3, 4, 5), 0, flags, 7, NULL)),
                    int32_t, 3, 3, 9, 0, 0, 0, 0);
    assert_shape(keep(lw_reduce_by_flags(sum, INT32S(1, 2, 3, 4, 5), 0, flags, 0, &count)), 0);
    assert_elements(keep(count), int64_t, 3);

    lw_array *none = keep(lw_slice(flags, 0, 0, 0, 1));
    assert_shape(keep(lw_reduce_by_flags(sum, none, 0, none, LW_FIT, &count)), 0);
    assert_elements(keep(count), int64_t, 0);
}

ARRAY_TEST(offsets_may_leave_segments_empty_and_elements_out) {
    segmented in = make_segments(long_length());
    int64_t n = in.length;
    const int64_t cases[][8] = {{0, 0, 1, 1, 1, n - 1, n, n},
                                {3, 3, 5, 6, n / 2, n - 2, n - 2, n - 2},
                                {n, n, n, n, n, n, n, n}};

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        lw_array *totals = keep(
            lw_reduce_by_offsets(affine_operator(), in.x, 0, vector_of(LW_INT64, 8, cases[i])));
        assert_elements_at(totals, totals_of(&in, 7, cases[i]), 7 * sizeof(affine));
    }
}

ARRAY_TEST(offsets_out_of_order_are_reported_by_the_read) {
    segmented in = make_segments(long_length());
    const int64_t cases[][8] = {
        {0, 1, 2, 5, 4, 6, 7, 8}, {-1, 1, 2, 3, 4, 6, 7, 8}, {0, 1, 2, 3, 4, 6, 7, in.length + 1}};
    affine totals[7];

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        lw_array *result = keep(
            lw_reduce_by_offsets(affine_operator(), in.x, 0, vector_of(LW_INT64, 8, cases[i])));
        assert_error(lw_array_read(result, totals, sizeof totals) != LW_OK, LW_ERROR_INDEX,
                     "offsets were out of order");
    }
}

ARRAY_TEST(segments_that_do_not_fit_are_refused) {
    lw_operator *sum = keep_operator("sum", LW_INT32);
    lw_array *x = INT32S(1, 2, 3);
    lw_array *two = VECTOR(LW_BOOL, uint8_t, 0, 1);
    lw_array *count = x;

    assert_error(!lw_reduce_by_flags(sum, x, 0, two, LW_FIT, &count), LW_ERROR_SHAPE,
                 "axis of 3 items");
    assert_null(count);
    assert_error(!lw_reduce_by_flags(sum, x, 0, x, LW_FIT, NULL), LW_ERROR_DTYPE,
                 "bools, not int32");
    assert_error(lw_reduce_by_key(sum, x, 0, x, -2, NULL, NULL, NULL) != LW_OK, LW_ERROR_ARGUMENT,
                 "capacity");
    assert_error(!lw_reduce_by_offsets(sum, x, 0, FLOAT32S(0, 3)), LW_ERROR_DTYPE, "integers");
    assert_error(!lw_reduce_by_offsets(sum, x, 0, keep(lw_slice(x, 0, 0, 0, 1))), LW_ERROR_SHAPE,
                 "no offsets");
    assert_error(!lw_scan(sum, x, 0,
                          LW_OPTIONS(lw_scan_options, .flags = LW_SCAN_BY_FLAGS, .segments = two)),
                 LW_ERROR_SHAPE, "do not lie along");
    assert_error(!lw_scan(sum, x, 0,
                          LW_OPTIONS(lw_scan_options, .flags = LW_SCAN_BY_FLAGS | LW_SCAN_BY_KEYS,
                                     .segments = x)),
                 LW_ERROR_ARGUMENT, "not by two");
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
