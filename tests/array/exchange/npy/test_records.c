// The records of real tables: fields with any name, and more of them than a kernel can hold.
#include "tests/support/describe.h"
#include "tests/support/files.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DICT(descr) "{'descr': " descr ", 'fortran_order': False, 'shape': (2,), }"

static void assert_gives(const char *formula, lw_array *x, const char *expected) {
    LW_AUTO(lw_array) *result = lw_eval(device, formula, 1, (const char *[]){"x"}, &x);
    assert_string_equal(describe(result), expected);
}

FILE_TEST(a_field_is_loaded_reached_and_saved_by_any_name) {
    write_npy("a.npy", 1,
              DICT("[('long', '|i1'), ('unit price', '|i1'), ('Gr\xf6\xdf"
                   "e', '|i1'), (('a title', '2020'), [('it\\'s \"\\u4fa1\"\\\\\\n', '|i1')])]"),
              "\1\2\3\4\5\6\7\10", 8);
    LW_AUTO(lw_array) *first = lw_load(device, "a.npy");
    assert_ok(lw_save(first, "b.npy"));
    LW_AUTO(lw_array) *x = lw_load(device, "b.npy");
    assert_int_equal(lw_array_dtype(x), lw_array_dtype(first));

    LW_AUTO(lw_array) *year = lw_array_field(x, "2020");
    LW_AUTO(lw_array) *inner = lw_array_field(year, "it's \"価\"\\\n");
    assert_string_equal(describe(inner), "int8[2] 4 8");
    assert_gives("x['2020']['it\\'s \"価\"\\\\\n']", x, "int8[2] 4 8");
    assert_gives("x[[1, 0]]['Größe'] * x['unit price'] + x['long']", x, "int8[2] 15 23");
}

TEST(a_snippet_knows_such_a_field_by_an_identifier) {
    lw_dtype sale = lw_dtype_struct(
        "sale", 3, (lw_field[]){{"class", LW_INT32}, {"unit price", LW_INT32}, {"2020", LW_INT32}});
    LW_AUTO(lw_function) *total = lw_function_create(
        "total", "int total(sale s) { return s.class_ + s.unit_price * s.field_2020; }", 1, &sale);

    LW_AUTO(lw_array) *n = lw_iota(device, LW_INT32, 3);
    LW_AUTO(lw_array) *sales = lw_zip(sale, LW_ARRAYS(n, n, n));
    LW_AUTO(lw_array) *totals = lw_map(total, 1, &sales);
    assert_string_equal(describe(totals), "int32[3] 0 2 6");
}

// Wide records

enum { ROWS = 4, COLUMNS = 50000 };

static int32_t elements[ROWS][COLUMNS];

static lw_array *wide_table(void) {
    static char names[COLUMNS][8];
    static lw_field fields[COLUMNS];
    for (int column = 0; column < COLUMNS; column++) {
        snprintf(names[column], sizeof *names, "c%d", column);
        fields[column] = (lw_field){names[column], LW_INT32};
        for (int row = 0; row < ROWS; row++) elements[row][column] = 10 * column + row;
    }
    return lw_from_host(device, lw_dtype_struct("table", COLUMNS, fields), 1, (int64_t[]){ROWS},
                        elements);
}

// Takes over `array`, each of whose elements is the row that a digit names, or zeros for a dash.
static void assert_rows(lw_array *array, const char *rows) {
    static const int32_t zeros[COLUMNS];
    assert_made(array);
    assert_int_equal(lw_array_size(array), strlen(rows));

    int32_t(*got)[COLUMNS] = test_malloc(strlen(rows) * sizeof *got);
    assert_ok(lw_array_read(array, got, strlen(rows) * sizeof *got));
    for (size_t i = 0; rows[i]; i++)
        assert_memory_equal(got[i], rows[i] == '-' ? zeros : elements[rows[i] - '0'], sizeof *got);
    test_free(got);
    lw_array_release(array);
}

static lw_array *of_table(const char *formula, lw_array *x) {
    return lw_eval(device, formula, 1, (const char *[]){"x"}, &x);
}

TEST(wide_records_are_selected_sorted_and_written) {
    LW_AUTO(lw_array) *x = wide_table();
    assert_gives("x[[3, 1]]['c49999'] - 1", x, "int32[2] 499992 499990");
    assert_rows(of_table("x[::-1]", x), "3210");
    assert_rows(of_table("x[x['c0'] != 1]", x), "023");
    assert_rows(of_table("where(x['c0'] != 1, x, zeros_like(x))", x), "0-23");

    lw_array *sorted = NULL;
    LW_AUTO(lw_array) *keys =
        lw_from_host(device, LW_INT32, 1, (int64_t[]){4}, (int[]){2, 0, 3, 1});
    assert_ok(lw_sort_by_key(keys, 0, x, NULL, NULL, &sorted));
    assert_rows(sorted, "1302");

    LW_AUTO(lw_array) *last = lw_scalar(lw_array_dtype(x), elements[3]), *first = lw_index(x, 0, 0);
    assert_ok(lw_assign(first, last));
    assert_rows(lw_copy(x), "3123");
}

static void *save_and_load(__attribute__((unused)) void *nothing) {
    LW_AUTO(lw_array) *x = wide_table();
    LW_AUTO(lw_array) *flipped = lw_flip(x, LW_ALL_AXES, NULL);
    return lw_save(flipped, "a.npy") == LW_OK ? lw_load(device, "a.npy") : NULL;
}

FILE_TEST(wide_records_are_saved_and_loaded_on_a_small_stack) {
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 128 << 10);

    pthread_t thread;
    void *loaded = NULL;
    assert_int_equal(pthread_create(&thread, &small, save_and_load, NULL), 0);
    pthread_join(thread, &loaded);
    assert_rows(loaded, "3210");
}

TEST(functions_and_operators_refuse_wide_records) {
    lw_dtype wide = lw_dtype_struct("wide", 1, &(lw_field){"a", LW_INT32, 257});
    LW_AUTO(lw_function) *first =
        lw_function_create("first", "wide first(wide a, wide b) { return a; }", 1, &wide);
    LW_AUTO(lw_array) *x = lw_empty(device, wide, 0, NULL);

    assert_error(!lw_map(first, LW_ARRAYS(x, x)), LW_ERROR_DTYPE, "1028 bytes");
    assert_error(!lw_operator_create(first, elements, 0), LW_ERROR_DTYPE, "work on its fields");
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
