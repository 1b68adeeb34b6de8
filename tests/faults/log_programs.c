// Programs whose runs have many steps, and so can fail midway. A write that was lost or made twice
// would show.
#include "tests/faults/programs.h"
#include "tests/faults/steps.h"

static lw_status add_to(lw_array *x, lw_array *y) {
    LW_AUTO(lw_array) *sum = lw_add(x, y);
    return lw_assign(x, sum);
}

static lw_status add_row_sums_to(lw_array *x, lw_array *rows) {
    LW_AUTO(lw_array) *running = lw_cumulative_sum(rows, 1, NULL);
    LW_AUTO(lw_array) *sums = lw_index(running, 1, -1);
    LW_AUTO(lw_array) *narrow = lw_astype(sums, LW_INT32);
    return add_to(x, narrow);
}

static void writes_read_what_they_overwrite(void) {
    INPUT(x, 1, 2, 3, 4, 5, 6);
    ARRAY(head, lw_slice(x, 0, 0, 2, 1));
    ARRAY(middle, lw_slice(x, 0, 1, 3, 1));
    ARRAY(backwards, lw_flip(x, ALL_AXES));
    ARRAY(rows, lw_reshape(x, SHAPE(2, 3)));

    DO(add_to(middle, head));
    HOLDS_INT32(x, 1, 3, 5, 4, 5, 6);
    DO(add_row_sums_to(head, rows));
    HOLDS_INT32(x, 10, 18, 5, 4, 5, 6);
    DO(add_to(x, backwards));
    HOLDS_INT32(x, 16, 23, 9, 9, 23, 16);
    DO(add_to(head, middle));
    HOLDS_INT32(x, 39, 32, 9, 9, 23, 16);
}

// The sum is computed only after the write to the other row.
static void a_reader_outlasts_a_write(void) {
    INPUT(x, 1, 2, 3, 4, 5, 6, 7, 8);
    INPUT(y, 10, 20);
    ARRAY(rows, lw_reshape(x, SHAPE(2, 4)));
    ARRAY(left, lw_slice(rows, 1, 0, 2, 1));
    ARRAY(right, lw_slice(x, 0, 2, 4, 1));

    lw_array *sum = NULL;
    STEP((sum = lw_add(right, right)) != NULL);
    lw_status status;
    UNDISTURBED(status = add_to(left, left) || add_to(y, sum));
    lw_array_release(sum);
    EXPECT(status == LW_OK);

    HOLDS_INT32(x, 2, 4, 3, 4, 10, 12, 7, 8);
    HOLDS_INT32(y, 16, 28);
}

static void an_older_value_is_still_needed(void) {
    INPUT(x, 1, 2);
    ARRAY(column, lw_reshape(x, SHAPE(2, 1)));
    ARRAY(first, lw_slice(x, 0, 0, 1, 1));
    ARRAY(table, lw_add(column, x));
    HOLDS_INT32(table, 2, 3, 3, 4);

    DO(add_to(first, first));
    HOLDS_INT32(x, 2, 2);
    DO(add_to(x, first));
    HOLDS_INT32(x, 4, 4);
}

static void a_join_is_made_between_writes(void) {
    INPUT(x, 1, 2, 3, 4);
    ARRAY(rows, lw_reshape(x, SHAPE(2, 2)));
    ARRAY(column, lw_slice(rows, 1, 0, 1, 1));

    DO(add_to(column, column));
    HOLDS_INT32(x, 2, 2, 6, 4);
    ARRAY(joined, lw_concat(ARRAYS(rows, column, rows), 1));
    HOLDS_INT32(joined, 2, 2, 2, 2, 2, 6, 4, 6, 6, 4);
    DO(add_to(rows, column));
    HOLDS_INT32(x, 4, 4, 12, 10);
    DO(lw_evaluate(1, &joined));
}

static void a_scatter_adds_an_array_to_itself(void) {
    INPUT(x, 1, 2, 3, 4, 5, 6, 7, 8);
    INPUT(places, 1, 0, 1);
    ARRAY(head, lw_slice(x, 0, 0, 3, 1));
    MAKE(lw_operator, sum, lw_operator_find("sum", LW_INT32));
    const lw_scatter_options *adding =
        LW_OPTIONS(lw_scatter_options, .flags = LW_SCATTER_COMBINE, .op = sum);

    DO(lw_scatter(x, 0, places, head, adding));
    HOLDS_INT32(x, 3, 6, 3, 4, 5, 6, 7, 8);
    DO(lw_scatter(x, 0, places, head, adding));
    HOLDS_INT32(x, 9, 12, 3, 4, 5, 6, 7, 8);
}

static void the_log_fills_up(void) {
    INPUT(x, 0, 0, 0);
    INPUT(ones, 1, 1);
    ARRAY(head, lw_slice(x, 0, 0, 2, 1));

    // The log is full only when these rounds are over, so none of them needs to fail.
    int32_t rounds = 0;
    for (; rounds < 508; rounds++) {
        lw_status status;
        UNDISTURBED(status = add_to(head, ones));
        EXPECT(status == LW_OK);
    }

    for (; rounds < 516; rounds++) {
        HOLDS_INT32(x, rounds, rounds, 0);
        DO(add_to(head, ones));
    }
    HOLDS_INT32(x, rounds, rounds, 0);
}

// It writes only to its own copy, so a replay that has failed can be made again.
static lw_recording *record_sums_of_neighbours(lw_array *x) {
    lw_recording *recording = lw_record_begin(1, &x);
    LW_AUTO(lw_array) *own = lw_copy(x);
    LW_AUTO(lw_array) *head = lw_slice(own, 0, 0, 2, 1);
    LW_AUTO(lw_array) *middle = lw_slice(own, 0, 1, 3, 1);
    for (int i = 0; i < 10; i++) assert_ok(add_to(middle, head));

    assert_ok(lw_record_end(recording, 1, &own));
    return recording;
}

static void a_recording_is_replayed(void) {
    INPUT(x, 1, 0, 0, 7, 7, 7);
    INPUT(y, 2, 0, 0, 9, 9, 9);
    LW_AUTO(lw_recording) *recording = NULL;
    UNDISTURBED(recording = record_sums_of_neighbours(x));

    for (int i = 0; i < 3; i++) {
        LW_AUTO(lw_array) *result = NULL;
        DO(lw_replay(recording, 1, &y, &result));
        HOLDS_INT32(result, 2, 20, 90, 9, 9, 9);
    }
}

// The scope's stack grows, and a result needs a handle of its own.
static void a_scope_holds_what_calls_give(void) {
    INPUT(x, 1, 2);
    lw_array *made = NULL, *rows[2];
    int64_t wide[2];

    LW_SCOPE;
    STEP(lw_operator_find("sum", LW_INT32) != NULL);
    for (int i = 0; i < 5; i++) DO(lw_unstack(x, 0, 2, rows));
    STEP((made = LW_EVAL(device, "same = x; same", x)) != NULL);
    STEP((made = lw_add(lw_multiply(x, x), lw_int(1))) != NULL);
    DO(LW_READ(made, wide, 2));
    EXPECT(wide[0] == 2 && wide[1] == 5);
}

const program log_programs[] = {
    PROGRAM(writes_read_what_they_overwrite, .is_slow = true),
    PROGRAM(a_reader_outlasts_a_write),
    PROGRAM(an_older_value_is_still_needed),
    PROGRAM(a_join_is_made_between_writes, .is_slow = true),
    PROGRAM(a_scatter_adds_an_array_to_itself, .is_slow = true),
    PROGRAM(the_log_fills_up, .is_slow = true),
    PROGRAM(a_recording_is_replayed, .is_slow = true),
    PROGRAM(a_scope_holds_what_calls_give),
    {0},
};
