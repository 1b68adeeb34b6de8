// A program behaves as if every operation had run at its call, whatever it writes afterwards.
#include "tests/support/arrays.h"

#include <pthread.h>
#include <stdio.h>
#include <time.h>

static lw_array *from_to(lw_array *x, int64_t start, int64_t stop) {
    return keep(lw_slice(x, 0, start, stop, 1));
}

ARRAY_TEST(a_write_shows_in_every_view_and_in_no_earlier_result) {
    lw_array *x = INT32S(1, 2, 3, 4);
    lw_array *view = formula("x[::-1]", x, NULL);
    lw_array *doubled = formula("x + x", x, NULL);
    lw_array *total = formula("sum(x, dtype=int32)", x, NULL);

    assert_ok(lw_assign(from_to(x, 1, 3), keep(lw_int(9))));
    assert_elements(view, int32_t, 4, 9, 9, 1);
    assert_elements(doubled, int32_t, 2, 4, 6, 8);
    assert_elements(total, int32_t, 10);

    doubled = formula("x + x", x, NULL);
    assert_ok(lw_array_write(view, (int32_t[]){5, 6, 7, 8}, sizeof(int32_t[4])));
    assert_elements(x, int32_t, 8, 7, 6, 5);
    assert_elements(doubled, int32_t, 2, 18, 18, 8);
}

ARRAY_TEST(a_pending_array_can_be_written_in_part) {
    lw_array *doubled = formula("x + x", INT32S(1, 2, 3, 4), NULL);
    lw_array *later = formula("x + x", doubled, NULL);

    assert_ok(lw_array_write(from_to(doubled, 0, 1), &(int32_t){7}, sizeof(int32_t)));
    assert_elements(doubled, int32_t, 7, 4, 6, 8);
    assert_elements(later, int32_t, 4, 8, 12, 16);
}

ARRAY_TEST(overlap_is_as_if_the_source_were_copied_first) {
    enum { COUNT = 100000 };
    lw_array *x = counting(SHAPE(COUNT));
    assert_ok(lw_assign(from_to(x, 1, COUNT), formula("x[1:] + x[:-1]", x, NULL)));
    assert_ok(lw_assign(from_to(x, 1, COUNT), from_to(x, 0, -1)));

    int32_t *elements = elements_of(x);
    for (int i = 2; i < COUNT; i++) assert_int_equal(elements[i], 2 * i - 3);

    lw_array *square = counting(SHAPE(3, 3));
    assert_ok(lw_assign(square, formula("x + x.T", square, NULL)));
    assert_elements(square, int32_t, 0, 4, 8, 4, 8, 12, 8, 12, 16);
}

ARRAY_TEST(a_write_is_in_place_once_smaller_readers_have_run) {
    enum { COUNT = 100000 };
    lw_array *x = counting(SHAPE(COUNT));
    lw_array *largest = keep(lw_max(x, ALL_AXES, NULL));

    int64_t before = flushed_counter("allocated_bytes");
    assert_ok(lw_assign(from_to(x, -5, COUNT), keep(lw_int(9))));
    assert_in_range(flushed_counter("allocated_bytes") - before, 4, COUNT);
    assert_elements(largest, int32_t, COUNT - 1);
}

ARRAY_TEST(writing_a_field_leaves_the_others) {
    lw_array *maps = VECTOR(affine_dtype(), affine, {1, 2}, {3, 4});
    lw_array *old = keep(lw_copy(maps));

    assert_ok(lw_assign(keep(lw_array_field(maps, "b")), keep(lw_array_field(maps, "a"))));
    assert_elements(maps, affine, {1, 1}, {3, 3});
    assert_elements(old, affine, {1, 2}, {3, 4});
}

ARRAY_TEST(a_scan_can_include_its_initial_value) {
    lw_array *x = INT32S(1, 2, 3);
    lw_scan_options options = {sizeof options, LW_SCAN_INCLUDE_INITIAL, .dtype = LW_INT32};
    assert_elements(keep(lw_cumulative_sum(x, 0, &options)), int32_t, 0, 1, 3, 6);
    assert_elements(keep(lw_cumulative_sum(from_to(x, 0, 0), 0, &options)), int32_t, 0);

    options.flags |= LW_SCAN_REVERSE | LW_SCAN_CARRY;
    options.carry = keep(lw_int(10));
    assert_elements(keep(lw_cumulative_prod(x, 0, &options)), int32_t, 60, 60, 30, 10);
}

ARRAY_TEST(a_failed_write_changes_nothing) {
    LW_AUTO(lw_function) *broken =
        lw_function_create("broken", "int32_t broken(int32_t x) { return x +; }", 0, NULL);
    lw_array *x = INT32S(1, 2, 3);
    lw_array *doomed = keep(lw_map(broken, 1, &x));

    assert_error(lw_assign(x, doomed) != LW_OK, LW_ERROR_COMPILE, "lw_assign");
    assert_elements(x, int32_t, 1, 2, 3);
}

ARRAY_TEST(work_on_other_streams_is_ordered) {
    enum { COUNT = 1 << 20 };
    LW_AUTO(lw_stream) *other = lw_stream_create(device);
    lw_array *x = counting(SHAPE(COUNT));
    lw_array *there = keep(lw_array_with_stream(x, other));

    lw_array *doubled = formula("x + x", there, NULL);
    assert_ok(lw_evaluate(1, &doubled));
    assert_ok(lw_assign(from_to(x, 1, COUNT), keep(lw_int(9))));
    assert_elements(from_to(there, -1, COUNT), int32_t, 9);
    assert_elements(from_to(doubled, -1, COUNT), int32_t, 2 * (COUNT - 1));
}

// Gives NULL unless some result was wrong.
static void *add_many_times(void *shared) {
    for (int round = 0; round < 200; round++) {
        int32_t elements[3] = {0};
        LW_AUTO(lw_array) *sum = lw_add(shared, shared);
        if (lw_array_read(sum, elements, sizeof elements) != LW_OK || elements[2] != 12)
            return shared;
    }
    return NULL;
}

ARRAY_TEST(threads_evaluate_a_shared_expression) {
    lw_array *shared = formula("x + x", INT32S(1, 2, 3), NULL);
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, add_many_times, shared), 0);

    int failures = 0;
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *failed = NULL;
        failures += pthread_join(threads[i], &failed) != 0 || failed;
    }
    assert_int_equal(failures, 0);
}

static void *evaluate_in_thread(void *array) {
    return lw_evaluate(ARRAYS(array)) == LW_OK ? NULL : array;
}

// No cache has the function, so the other thread is still compiling the pass that reads x when this
// one cuts the last link between x and the result, and writes.
ARRAY_TEST(a_write_spares_a_pass_that_another_thread_has_yet_to_launch) {
    char source[100];
    (void)snprintf(source, sizeof source, "int32_t same(int32_t x) { return x + 0 * %d; }",
                   (int)(time(NULL) % INT32_MAX));
    LW_AUTO(lw_function) *same = lw_function_create("same", source, 0, NULL);
    lw_array *x = INT32S(1, 2, 3);
    assert_elements(formula("x + x", x, NULL), int32_t, 2, 4, 6);

    lw_array *doubled = formula("x + x", x, NULL);
    lw_array *result = keep(lw_map(same, 1, &doubled));
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, evaluate_in_thread, result), 0);
    nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);

    lw_status evaluated = lw_evaluate(1, &doubled);
    lw_status written = lw_array_write(x, (int32_t[]){7, 8, 9}, sizeof(int32_t[3]));
    void *failed = NULL;
    assert_int_equal(pthread_join(thread, &failed), 0);
    assert_ok(evaluated);
    assert_ok(written);
    assert_null(failed);
    assert_elements(result, int32_t, 2, 4, 6);
}

ARRAY_TEST(arrays_move_between_backends) {
    LW_AUTO(lw_device) *host = lw_device_open("host");
    if (!host || lw_device_equal(host, device)) skip();

    lw_array *x = INT32S(1, 2, 3);
    lw_array *moved = keep(lw_to_device(formula("x[::-1]", x, NULL), host));
    assert_elements(moved, int32_t, 3, 2, 1);
    assert_error(!lw_add(x, moved), LW_ERROR_ARGUMENT, "move one with lw_to_device");
    assert_elements(keep(lw_add(x, keep(lw_to_device(moved, device)))), int32_t, 4, 4, 4);
}

ARRAY_TEST(several_pairs_are_all_read_before_any_is_written) {
    lw_array *a = INT32S(1, 2, 3);
    lw_array *b = INT32S(4, 5, 6);
    assert_ok(lw_assign_all(2, (lw_array *[]){a, b}, (lw_array *[]){b, a}));
    assert_elements(a, int32_t, 4, 5, 6);
    assert_elements(b, int32_t, 1, 2, 3);

    lw_array *front = keep(lw_slice(a, 0, 0, 2, 1));
    lw_array *back = keep(lw_slice(a, 0, 1, 3, 1));
    assert_ok(lw_assign_all(2, (lw_array *[]){front, back}, (lw_array *[]){back, front}));
    assert_elements(a, int32_t, 5, 4, 5);
}

ARRAY_TEST(updates_and_a_reduce_of_them_share_one_pass) {
    lw_array *x = counting(SHAPE(256));
    lw_array *r = formula("x + 3", counting(SHAPE(256)), NULL);
    lw_array *norm = keep(lw_empty(device, LW_INT64, 0, NULL));
    assert_ok(lw_evaluate(ARRAYS(r)));
    lw_array *next = keep(lw_subtract(r, x));
    lw_array *sources[] = {keep(lw_add(x, r)), next, formula("sum(x * x)", next, NULL)};

    int64_t launches = flushed_counter("launches");
    assert_ok(lw_assign_all(3, (lw_array *[]){x, r, norm}, sources));
    if (is_real_gpu() || !property("gpu"))
        assert_int_equal(flushed_counter("launches"), launches + 1);
    assert_elements(keep(lw_index(x, 0, 255)), int32_t, 513);
    assert_elements(keep(lw_index(r, 0, 255)), int32_t, 3);
    assert_elements(norm, int64_t, 256 * 9);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
