// Arrays whose memory other code uses: imports, exports, and shared arrays.
#include "tests/support/arrays.h"

#include <pthread.h>
#include <string.h>

static lw_array *plus_one(lw_array *x) {
    return formula("x + 1", x, NULL);
}

static lw_array *over_host(int32_t *elements, int64_t count) {
    LW_AUTO(lw_buffer) *buffer =
        lw_buffer_wrap_host(device, elements, (uint64_t)count * sizeof *elements, NULL, NULL);
    return keep(lw_array_from_buffer(device, LW_INT32, 1, &count, NULL, buffer, 0));
}

static int32_t *map(lw_array *x) {
    void *address = NULL;
    assert_ok(lw_array_map(x, &address));
    return address;
}

static void write_word(lw_buffer *buffer, uint64_t offset, int32_t word) {
    LW_AUTO(lw_stream) *stream = lw_stream_create(device);
    assert_ok(lw_buffer_write(buffer, offset, &word, sizeof word, stream));
}

ARRAY_TEST(an_operation_has_read_the_hosts_memory_when_it_returns) {
    static int32_t elements[] = {1, 2, 3, 4};
    lw_array *x = over_host(elements, 4);
    lw_array *by_formula = plus_one(x);
    lw_array *by_call = keep(lw_add(x, keep(lw_int(1))));

    memset(elements, 0, sizeof elements);
    assert_elements(by_formula, int32_t, 2, 3, 4, 5);
    assert_elements(by_call, int32_t, 2, 3, 4, 5);

    assert_ok(lw_assign(x, by_call));
    assert_memory_equal(elements, ((int32_t[]){2, 3, 4, 5}), sizeof elements);
}

ARRAY_TEST(a_formula_or_a_call_on_foreign_memory_is_one_launch) {
    static int32_t elements[] = {1, 2, 3, 4};
    lw_array *x = over_host(elements, 4);

    int64_t launches = counter("launches");
    lw_array *squares = formula("sum((x + 1) * (x + 1))", x, NULL);
    assert_int_equal(counter("launches"), launches + 1);
    lw_array *widened = keep(lw_sum(x, ALL_AXES, NULL));
    assert_int_equal(counter("launches"), launches + 2);

    assert_elements(squares, int64_t, 54);
    assert_elements(widened, int64_t, 10);
}

ARRAY_TEST(a_frozen_array_defers_and_thawing_keeps_what_is_pending) {
    static int32_t elements[] = {1, 2, 3, 4};
    lw_array *x = over_host(elements, 4);
    int64_t launches = counter("launches");

    assert_ok(lw_array_freeze(x));
    lw_array *before = plus_one(x);
    assert_ok(lw_array_thaw(x));
    assert_int_equal(counter("launches"), launches);

    elements[0] = 10;
    lw_array *after = plus_one(x);
    elements[0] = 20;
    assert_elements(before, int32_t, 2, 3, 4, 5);
    assert_elements(after, int32_t, 11, 3, 4, 5);
}

ARRAY_TEST(an_export_settles_pending_readers_and_never_moves) {
    lw_array *x = INT32S(1, 2, 3, 4);
    lw_array *before = plus_one(x);
    uint64_t offset = 0;
    lw_buffer *buffer = lw_array_buffer(keep(lw_index(x, 0, 2)), &offset);

    write_word(buffer, offset, 30);
    lw_array *during = plus_one(x);
    assert_ok(lw_assign(x, keep(lw_flip(x, ALL_AXES))));
    write_word(buffer, 0, 40);
    assert_elements(before, int32_t, 2, 3, 4, 5);
    assert_elements(during, int32_t, 2, 3, 31, 5);
    assert_elements(x, int32_t, 40, 30, 2, 1);

    lw_buffer_release(buffer);
    int64_t launches = counter("launches");
    plus_one(x);
    assert_int_equal(counter("launches"), launches);
}

ARRAY_TEST(two_wraps_of_the_same_memory_overlap) {
    enum { COUNT = 100000 };
    static int32_t elements[COUNT + 1];
    for (int32_t i = 0; i <= COUNT; i++) elements[i] = i;
    lw_array *low = over_host(elements, COUNT);
    lw_array *high = over_host(elements + 1, COUNT);

    assert_ok(lw_array_freeze(low));
    lw_array *before = plus_one(low);
    assert_ok(lw_assign(high, low));

    const int32_t *earlier = elements_of(before);
    for (int32_t i = 0; i < COUNT; i++) {
        assert_int_equal(elements[i + 1], i);
        assert_int_equal(earlier[i], i + 1);
    }
}

ARRAY_TEST(two_wraps_of_the_same_memory_are_written_in_their_order) {
    static int32_t elements[4];
    assert_ok(lw_assign_all(ARRAYS(over_host(elements, 4), over_host(elements, 2)),
                            (lw_array *[]){keep(lw_int(1)), keep(lw_int(2))}));
    assert_memory_equal(elements, ((int32_t[]){2, 2, 1, 1}), sizeof elements);
}

ARRAY_TEST(an_import_that_is_not_aligned_for_wide_accesses_is_read_and_written) {
    enum { COUNT = 4096 };
    lw_array *whole = counting(SHAPE(COUNT + 2));
    void *memory = NULL;
    uint64_t offset = 0;
    LW_AUTO(lw_buffer) *exported = lw_array_buffer(whole, &offset);
    assert_ok(lw_buffer_native(exported, &memory, &offset));

    LW_AUTO(lw_buffer) *inner =
        lw_buffer_from_native(device, memory, offset + 4, COUNT * sizeof(int32_t), NULL, NULL);
    lw_array *x = keep(lw_array_from_buffer(device, LW_INT32, SHAPE(COUNT), NULL, inner, 0));
    assert_ok(lw_assign(x, plus_one(x)));

    const int32_t *elements = elements_of(whole);
    for (int32_t i = 0; i < COUNT + 2; i++)
        assert_int_equal(elements[i], i + (i >= 1 && i <= COUNT));
}

static lw_array *import(lw_buffer *buffer, uint64_t offset, int64_t row_step, int64_t step) {
    return lw_array_from_buffer(device, LW_INT32, SHAPE(2, 2), (int64_t[]){row_step, step}, buffer,
                                offset);
}

ARRAY_TEST(an_import_takes_any_strides_that_stay_within_the_buffer) {
    uint64_t offset = 0;
    LW_AUTO(lw_buffer) *buffer = lw_array_buffer(counting(SHAPE(12)), &offset);
    assert_elements(keep(import(buffer, 28, 16, -8)), int32_t, 7, 5, 11, 9);
    assert_int_equal(
        lw_array_size(keep(lw_array_from_buffer(device, LW_INT32, SHAPE(0, 3), NULL, buffer, 48))),
        0);

    assert_error(!import(buffer, 32, 16, -8), LW_ERROR_INDEX, "outside");
    assert_error(!import(buffer, 4, 16, -8), LW_ERROR_INDEX, "outside");
    assert_error(!import(buffer, 0, INT64_MAX, INT64_MAX), LW_ERROR_INDEX, "outside");
    assert_error(!import(buffer, 0, INT64_MIN, 4), LW_ERROR_INDEX, "outside");
    assert_error(!import(buffer, 2, 8, 4), LW_ERROR_ARGUMENT, "multiples of 4");
    assert_error(!import(buffer, 0, 10, 4), LW_ERROR_ARGUMENT, "multiples of 4");
    assert_error(lw_assign(keep(import(buffer, 0, 4, 4)), keep(lw_int(0))), LW_ERROR_ARGUMENT,
                 "read-only");

    LW_AUTO(lw_buffer) *pinned = lw_buffer_create_pinned(device, 16);
    assert_error(!import(pinned, 0, 8, 4), LW_ERROR_ARGUMENT, "pinned");
}

static void count(void *releases) {
    ++*(int *)releases;
}

ARRAY_TEST(the_deleter_runs_once_nothing_reads_the_memory) {
    static int32_t elements[] = {1, 2, 3, 4};
    int releases = 0;
    lw_buffer *buffer = lw_buffer_wrap_host(device, elements, sizeof elements, count, &releases);
    lw_array *x = lw_array_from_buffer(device, LW_INT32, SHAPE(4), NULL, buffer, 0);
    assert_ok(lw_array_freeze(x));
    lw_array *pending = plus_one(x);

    lw_buffer_release(buffer);
    lw_array_release(x);
    assert_int_equal(releases, 0);
    assert_elements(pending, int32_t, 2, 3, 4, 5);
    assert_int_equal(releases, 1);
}

ARRAY_TEST(a_shared_array_stays_where_the_host_sees_it) {
    lw_array *x = keep(lw_zeros_shared(device, LW_INT32, SHAPE(4)));
    lw_array *ones = plus_one(x);
    int32_t *elements = map(x);
    elements[3] = 5;
    assert_ok(lw_array_unmap(x));

    assert_ok(lw_array_prefetch(x, 0));
    assert_ok(lw_assign(x, plus_one(x)));
    assert_ok(lw_array_prefetch(x, 1));

    lw_array *last_row = keep(lw_index(keep(lw_reshape(x, SHAPE(2, 2))), 0, 1));
    assert_ptr_equal(map(last_row), elements + 2);
    assert_memory_equal(elements, ((int32_t[]){1, 1, 1, 6}), 16);
    assert_elements(ones, int32_t, 1, 1, 1, 1);
}

ARRAY_TEST(a_shared_array_is_foreign_while_a_wrap_maps_it) {
    lw_array *x = keep(lw_to_shared(INT32S(1, 2, 3, 4), device));
    int32_t *elements = map(x);
    lw_array *wrap = over_host(elements, 4);
    assert_ok(lw_array_unmap(x));

    lw_array *before = plus_one(x);
    elements[0] = 10;
    assert_elements(before, int32_t, 2, 3, 4, 5);
    assert_elements(wrap, int32_t, 10, 2, 3, 4);
}

static void *evaluate(void *array) {
    return lw_evaluate(1, (lw_array *[]){array}) == LW_OK ? array : NULL;
}

ARRAY_TEST(a_result_keeps_its_values_while_another_thread_writes_its_shared_input) {
    lw_array *x = keep(lw_zeros_shared(device, LW_INT32, SHAPE(4)));

    for (int32_t round = 0; round < 50; round++) {
        lw_array *result = plus_one(x);
        pthread_t reader;
        void *evaluated = NULL;
        assert_int_equal(pthread_create(&reader, NULL, evaluate, result), 0);

        map(x)[0]++;
        assert_ok(lw_array_unmap(x));
        pthread_join(reader, &evaluated);
        assert_non_null(evaluated);
        assert_elements(result, int32_t, round + 1, 1, 1, 1);
    }
}

ARRAY_TEST(only_shared_arrays_are_mapped) {
    void *address = NULL;
    lw_array *x = INT32S(1, 2, 3, 4);
    assert_error(lw_array_map(x, &address), LW_ERROR_ARGUMENT, "shared");
    assert_error(lw_array_unmap(x), LW_ERROR_ARGUMENT, "no mapping");
    assert_error(lw_array_map(keep(lw_int(1)), &address), LW_ERROR_ARGUMENT, "no device");
    assert_null(map(keep(lw_zeros_shared(device, LW_INT32, SHAPE(0)))));
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
