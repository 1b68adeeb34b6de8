// How an index that is out of range on the device reaches the reads of what comes from it.
#include "tests/support/arrays.h"

static lw_array *taken(int32_t index) {
    return keep(lw_take(INT32S(10, 20, 30), 0, INT32S(0, index, -1)));
}

#define assert_faulty(array)                                                                       \
    assert_error(read_status(array) != LW_OK, LW_ERROR_INDEX, "an index was out of range")

static lw_status read_status(lw_array *array) {
    int64_t bytes = lw_array_size(array) * lw_dtype_size(lw_array_dtype(array));
    return lw_array_read(array, scratch(bytes, 1), (uint64_t)bytes);
}

ARRAY_TEST(each_read_of_the_result_reports_it) {
    assert_elements(taken(-3), int32_t, 10, 10, 30);
    assert_faulty(taken(-4));

    lw_array *bad = taken(3);
    assert_faulty(bad);
    assert_faulty(bad);
}

ARRAY_TEST(the_report_names_the_call_that_had_the_index) {
    lw_array *good = keep(lw_take_along_axis(INT32S(10, 20, 30), 0, INT32S(0, 1, 2)));
    assert_error(read_status(keep(lw_add(good, taken(3)))) != LW_OK, LW_ERROR_INDEX,
                 "lw_array_read: an index was out of range in lw_take, which");
}

ARRAY_TEST(what_is_computed_from_it_reports_it_fused_or_not) {
    lw_array *stored = taken(3);
    assert_ok(lw_evaluate(ARRAYS(stored)));

    assert_faulty(formula("sum(x + 1)", taken(3), NULL));
    assert_faulty(formula("sum(x + 1)", stored, NULL));
    assert_faulty(keep(lw_sort(stored, 0, NULL)));
    assert_faulty(keep(lw_index(taken(3), 0, 0)));
}

ARRAY_TEST(an_array_that_shares_its_pass_does_not) {
    lw_array *bad = taken(3);
    lw_array *good = taken(1);
    int64_t launches = counter("launches");
    assert_ok(lw_evaluate(ARRAYS(bad, good)));

    assert_int_equal(counter("launches"), launches + 1);
    assert_elements(good, int32_t, 10, 20, 30);
    assert_faulty(bad);
}

ARRAY_TEST(a_destination_reports_it_until_it_is_all_overwritten) {
    lw_array *x = INT32S(1, 2, 3);
    assert_ok(lw_assign(x, taken(3)));
    assert_faulty(x);

    assert_ok(lw_array_write(keep(lw_index(x, 0, 1)), &(int32_t){7}, sizeof(int32_t)));
    assert_faulty(x);

    assert_ok(lw_assign(x, taken(1)));
    assert_elements(x, int32_t, 10, 20, 30);
}

ARRAY_TEST(a_later_pair_of_the_same_assignment_can_overwrite_it) {
    lw_array *x = INT32S(1, 2, 3);
    assert_ok(lw_assign_all(2, (lw_array *[]){x, x}, (lw_array *[]){taken(3), taken(1)}));
    assert_elements(x, int32_t, 10, 20, 30);

    lw_array *middle = keep(lw_index(x, 0, 1));
    assert_ok(lw_assign(x, taken(3)));
    assert_ok(lw_assign_all(2, (lw_array *[]){middle, x}, (lw_array *[]){middle, taken(0)}));
    assert_elements(x, int32_t, 10, 10, 30);
}

ARRAY_TEST(an_export_reports_it) {
    uint64_t offset;
    assert_error(!lw_array_buffer(taken(3), &offset), LW_ERROR_INDEX, "out of range");
}

ARRAY_TEST(a_write_to_memory_that_other_code_reads_reports_it_and_writes_nothing) {
    int32_t cells[3] = {1, 2, 3};
    LW_AUTO(lw_buffer) *wrapped = lw_buffer_wrap_host(device, cells, sizeof cells, NULL, NULL);
    lw_array *outside = keep(lw_array_from_buffer(device, LW_INT32, SHAPE(3), NULL, wrapped, 0));
    lw_array *stored = taken(3);
    assert_ok(lw_evaluate(1, &stored));

    assert_error(lw_assign(outside, keep(lw_add(taken(3), outside))), LW_ERROR_INDEX, "range");
    assert_error(lw_assign(outside, stored), LW_ERROR_INDEX, "range");
    assert_error(lw_scatter(outside, 0, INT32S(0, 3), INT32S(7, 8), NULL), LW_ERROR_INDEX, "range");
    assert_memory_equal(cells, ((int32_t[]){1, 2, 3}), sizeof cells);

    assert_ok(lw_assign(outside, taken(1)));
    assert_memory_equal(cells, ((int32_t[]){10, 20, 30}), sizeof cells);
}

ARRAY_TEST(a_copy_to_a_buffer_reports_it) {
    LW_AUTO(lw_buffer) *pinned = lw_buffer_create_pinned(device, 16);
    lw_array *bad = taken(3);
    assert_error(lw_array_copy_to(keep(lw_flip(bad, ALL_AXES)), pinned, 4), LW_ERROR_INDEX,
                 "range");
    assert_ok(lw_array_copy_to(keep(lw_flip(taken(1), ALL_AXES)), pinned, 4));
    assert_elements(keep(lw_array_copy_from(device, LW_INT32, SHAPE(3), pinned, 4)), int32_t, 30,
                    20, 10);

    assert_error(lw_array_check(bad) != LW_OK, LW_ERROR_INDEX, "an index was out of range");
    assert_ok(lw_array_check(taken(1)));
    assert_error(lw_array_copy_to(taken(1), pinned, 8) != LW_OK, LW_ERROR_INDEX, "16");
}

static lw_array *sum_of_many(int32_t bad_round) {
    lw_array *total = INT32S(0, 0, 0);
    for (int32_t round = 0; round < 100; round++) {
        assert_ok(lw_assign(total, keep(lw_add(total, taken(round == bad_round ? 3 : 1)))));
    }
    return total;
}

ARRAY_TEST(one_of_many_checks_is_not_lost_when_they_are_merged) {
    assert_elements(sum_of_many(-1), int32_t, 1000, 2000, 3000);
    assert_faulty(sum_of_many(0));
    assert_faulty(sum_of_many(99));
}

// One pass checks more indices than one launch can merge.
static lw_array *sum_of_wide_passes(int32_t bad_term) {
    enum { TERMS = 14 };
    lw_array *elements = INT32S(10, 20);
    lw_array *total = INT32S(0);
    for (int32_t round = 0; round < 13; round++) {
        lw_array *sum = total;
        for (int32_t term = 0; term < TERMS; term++) {
            int32_t index = round * TERMS + term == bad_term ? 2 : 1;
            sum = keep(lw_add(sum, keep(lw_take(elements, 0, INT32S(index)))));
        }
        assert_ok(lw_assign(total, sum));
    }
    return total;
}

ARRAY_TEST(no_check_of_a_wide_pass_is_lost_when_they_are_merged) {
    assert_elements(sum_of_wide_passes(-1), int32_t, 13 * 14 * 20);
    for (int32_t bad_term = 11; bad_term <= 13; bad_term++)
        assert_error(lw_array_check(sum_of_wide_passes(bad_term)) != LW_OK, LW_ERROR_INDEX,
                     "range");
}

// Slots beyond the end of the row hold running totals that lie out of range.
ARRAY_TEST(the_filling_of_an_edge_tile_raises_nothing) {
    lw_array *places = keep(lw_cumulative_sum(INT32S(0, 1, 1), 0, NULL));
    assert_elements(keep(lw_take(INT32S(10, 20, 30), 0, places)), int32_t, 10, 20, 30);
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
