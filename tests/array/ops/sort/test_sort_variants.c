// The sort's programs compile for a GPU, within its local memory. Nothing runs.
#include "tests/support/arrays.h"

#include <stdlib.h>

static void assert_compiles(lw_dtype key, lw_dtype value, int64_t length) {
    lw_array *keys = keep(lw_empty(device, key, SHAPE(length)));
    int64_t launches = counter("launches");

    lw_array *sorted = NULL;
    if (value == LW_INFER) {
        sorted = lw_argsort(keys, 0, NULL);
    } else {
        lw_array *values = keep(lw_empty(device, value, SHAPE(length)));
        assert_ok(lw_sort_by_key(keys, 0, values, NULL, NULL, &sorted));
    }
    keep(sorted);
    assert_true(counter("launches") > launches);
}

ARRAY_TEST(short_rows_compile) {
    assert_compiles(LW_FLOAT16, LW_INT64, 10);
    assert_compiles(LW_FLOAT64, LW_INFER, 1000);
    assert_compiles(LW_UINT32, LW_UINT8, 1000);
}

ARRAY_TEST(long_rows_compile) {
    keep(lw_sort(keep(lw_empty(device, LW_UINT32, SHAPE(100000))), 0, NULL));
    assert_compiles(LW_FLOAT64, LW_INFER, 100000);
    assert_compiles(LW_INT8, LW_INT64, 100000);
}

ARRAY_TEST(selects_compile) {
    const lw_dtype dtypes[] = {LW_INT8, LW_FLOAT16, LW_FLOAT64};
    const int64_t lengths[] = {10, 100, 1000, 100000};
    for (size_t i = 0; i < COUNT_OF(dtypes) * COUNT_OF(lengths); i++) {
        lw_array *keys = keep(lw_empty(device, dtypes[i % 3], SHAPE(lengths[i / 3])));
        int64_t launches = counter("launches");
        keep(lw_argpartition(keys, 0, 1, &(int64_t){5}));
        assert_true(counter("launches") > launches);
    }
}

ARRAY_TEST(a_tuning_beyond_its_limits_is_refused) {
    setenv("LANEWISE_SORT_TUNING", "keys=0", 1);
    lw_array *sorted = lw_sort(INT32S(1, 2), 0, NULL);
    unsetenv("LANEWISE_SORT_TUNING");
    assert_error(!sorted, LW_ERROR_ARGUMENT, "keys must be from 1");
}

int main(void) {
    return run_all_tests(open_device, close_device);
}
