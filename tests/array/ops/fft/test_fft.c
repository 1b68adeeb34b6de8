// Transforms on the device, by its library if it has one. With BY_MAPS they do without.
#include "tests/array/ops/fft/reference.h"

#include <math.h>
#include <stdlib.h>

static void check_each_kind(int32_t ndim, const int64_t *shape, int32_t rank, const int32_t *axes) {
    lw_dtype widest = property("float64") ? LW_COMPLEX128 : LW_COMPLEX64;
    for (lw_dtype dtype = LW_COMPLEX64; dtype <= widest; dtype++)
        for (kind which = 0; which < KIND_COUNT; which++)
            check_signal(which, dtype, ndim, shape, rank, axes);
}

static lw_array *scaled_fft(lw_array *x) {
    LW_AUTO(lw_array) *terms = lw_rfft(x, LW_FFT_WHOLE, 0, LW_FFT_ORTHO);
    return lw_irfft(terms, 10, 0, LW_FFT_BACKWARD);
}

ARRAY_TEST(a_transform_is_made_in_the_way_that_was_asked_for) {
    lw_array *terms = keep(lw_fft(noise(FORWARD, LW_COMPLEX64, SHAPE(64)), LW_FFT_WHOLE, 0, 0));
    bool is_by_maps = plan_has(terms, "combine_terms");
    skip_unless(!is_by_maps || getenv("LANEWISE_FFT_LIBRARY"), "no library takes short signals");
    assert_int_equal(is_by_maps, getenv("LANEWISE_FFT_LIBRARY") != NULL);
}

ARRAY_TEST(even_odd_and_prime_lengths_are_right) {
    static const int64_t lengths[] = {1, 2, 15, 64, 131, 360};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) check_each_kind(SHAPE(lengths[i]), AXES(0));
}

ARRAY_TEST(batches_are_right_along_each_axis) {
    check_each_kind(SHAPE(5, 9), AXES(1));
    check_each_kind(SHAPE(12, 5), AXES(0));
    check_each_kind(SHAPE(2, 7, 3), AXES(1));
}

ARRAY_TEST(several_axes_are_right_in_any_order) {
    check_each_kind(SHAPE(3, 7, 16), AXES(1, 2));
    check_each_kind(SHAPE(4, 6, 5), AXES(0, 1, 2));
    check_each_kind(SHAPE(6, 3, 5), AXES(2, 0));
    check_each_kind(SHAPE(2, 3, 1, 2, 4), AXES(0, 1, 2, 3, 4));
}

ARRAY_TEST(views_at_odd_offsets_are_right) {
    for (kind which = 0; which < KIND_COUNT; which++) {
        lw_array *x = noise(which, LW_COMPLEX64, SHAPE(5, 9));
        checked_transform(which, formula("x[1:]", x, NULL), AXES(1), 16);
        checked_transform(which, formula("x.T[::-1]", x, NULL), AXES(1), 9);
    }
}

ARRAY_TEST(the_input_is_left_as_it_was) {
    for (kind which = 0; which < KIND_COUNT; which++) {
        lw_array *x = noise(which, LW_COMPLEX64, SHAPE(3, 7, 9));
        const void *before = elements_of(x);
        checked_transform(which, x, AXES(1, 2), 16);
        assert_elements_at(x, before,
                           (size_t)(lw_array_size(x) * lw_dtype_size(lw_array_dtype(x))));
    }
}

ARRAY_TEST(the_imaginary_parts_of_the_first_and_the_middle_term_are_ignored) {
    lw_array *x = vector_of(LW_COMPLEX64, 3, (float[]){4, NAN, 0, 0, 8, INFINITY});
    assert_elements(keep(lw_irfft(x, LW_FFT_WHOLE, 0, LW_FFT_BACKWARD)), float, 3, -1, 3, -1);
}

ARRAY_TEST(a_replay_gives_the_bits_of_the_calls) {
    lw_array *first = noise(FROM_REAL, LW_COMPLEX64, SHAPE(15));
    LW_AUTO(lw_recording) *recording = lw_record_begin(1, &first);
    LW_AUTO(lw_array) *recorded = scaled_fft(first);
    assert_ok(lw_record_end(recording, 1, &recorded));

    for (int round = 0; round < 2; round++) {
        lw_array *x = noise(FROM_REAL, LW_COMPLEX64, SHAPE(15));
        LW_AUTO(lw_array) *replayed = NULL;
        assert_ok(lw_replay(recording, 1, &x, &replayed));
        assert_elements_at(replayed, elements_of(keep(scaled_fft(x))), 10 * sizeof(float));
    }
}

ARRAY_TEST(a_bad_index_behind_the_input_is_reported) {
    lw_array *x = keep(lw_take(FLOAT32S(1, 2), 0, INT32S(0, 7)));
    lw_array *terms = keep(lw_rfft(x, LW_FFT_WHOLE, 0, LW_FFT_BACKWARD));
    assert_error(lw_array_check(terms) != LW_OK, LW_ERROR_INDEX, "lw_take");
}

int main(void) {
#ifdef BY_MAPS
    setenv("LANEWISE_FFT_LIBRARY", "0", 1);
#endif
    return run_all_tests(open_device, close_device);
}
