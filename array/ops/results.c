#include "array/ops/results.h"

#include "core/base/error.h"

#include <lanewise/elementwise.h>
#include <lanewise/function.h>
#include <lanewise/view.h>

#include <inttypes.h>

lw_status begin_results(int64_t count, lw_array **results) {
    if (count < 0) return FAIL(LW_ERROR_ARGUMENT, "the count of arrays is %" PRId64, count);
    if (count > 0 && !results) return FAIL(LW_ERROR_ARGUMENT, "the list for the results is NULL");

    for (int64_t i = 0; i < count; i++) results[i] = NULL;
    return LW_OK;
}

lw_status end_results(int64_t count, lw_array **results) {
    int64_t made = 0;
    while (made < count && results[made]) made++;
    if (made == count) return LW_OK;

    for (int64_t i = 0; i < count; i++) {
        lw_array_release(results[i]);
        results[i] = NULL;
    }
    return fail_earlier();
}

static void give(lw_array *result, lw_array **out) {
    if (out)
        *out = result;
    else
        lw_array_release(result);
}

lw_status end_with_pair(lw_array *first, lw_array *second, lw_array **first_out,
                        lw_array **second_out) {
    lw_array *pair[2];
    pair[0] = end_one_call(first);
    pair[1] = AS_ONE_CALL(second);
    lw_status status = end_results(2, pair);

    give(pair[0], first_out);
    give(pair[1], second_out);
    return status;
}

static lw_array *zipped(lw_array *first, lw_array *second) {
    if (!first || !second) return FAIL_EARLIER_NULL();

    const lw_field fields[] = {{"first", first->dtype}, {"second", second->dtype}};
    return lw_zip(lw_dtype_struct("tied_pair", 2, fields), 2, (lw_array *[]){first, second});
}

lw_status end_with_tied_pair(lw_array *first, lw_array *second, lw_array **first_out,
                             lw_array **second_out) {
    LW_AUTO(lw_array) *both = zipped(first, second);
    LW_AUTO(lw_array) *first_field = lw_array_field(both, "first");
    LW_AUTO(lw_array) *second_field = lw_array_field(both, "second");
    return end_with_pair(lw_copy(first_field), lw_copy(second_field), first_out, second_out);
}
