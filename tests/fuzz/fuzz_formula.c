// A formula, and the plan and the source of the kernels that its value needs.
#include "tests/fuzz/target.h"

enum { NAME_COUNT = 6 };

void fuzz(lw_device *device, const char *input, __attribute__((unused)) size_t size) {
    const char *const names[NAME_COUNT] = {"x", "m", "i", "b", "p", "k"};
    lw_array *arrays[NAME_COUNT] = {
        lw_empty(device, LW_FLOAT32, 1, (int64_t[]){3}),
        lw_empty(device, LW_INT32, 2, (int64_t[]){2, 3}),
        lw_empty(device, LW_INT64, 1, (int64_t[]){3}),
        lw_empty(device, LW_BOOL, 1, (int64_t[]){3}),
        lw_empty(device, pair_dtype(), 1, (int64_t[]){3}),
        lw_int(2),
    };

    LW_AUTO(lw_array) *result = lw_eval(device, input, NAME_COUNT, names, arrays);
    if (is_made(result)) {
        REQUIRE(lw_array_size(result) >= 0 && lw_array_ndim(result) <= LW_MAX_DIMS);

        lw_status status = lw_evaluate(1, &result);
        REQUIRE(status == LW_OK || status == LW_ERROR_MEMORY);
    }
    for (int i = 0; i < NAME_COUNT; i++) lw_array_release(arrays[i]);
}
