#include "tests/support/describe.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static void print_number(FILE *out, lw_dtype dtype, const char *item) {
    union {
        uint64_t bits;
        float float32;
        double float64;
    } number = {0};
    memcpy(&number, item, lw_dtype_size(dtype));
    int unused_bits = 64 - 8 * (int)lw_dtype_size(dtype);

    if (lw_dtype_kind(dtype) == LW_KIND_FLOAT) {
        double real = dtype == LW_FLOAT32 ? number.float32 : number.float64;
        fprintf(out, " %g", isnan(real) ? NAN : real);
    } else if (lw_dtype_kind(dtype) == LW_KIND_SIGNED) {
        fprintf(out, " %" PRId64, (int64_t)(number.bits << unused_bits) >> unused_bits);
    } else {
        fprintf(out, " %" PRIu64, number.bits);
    }
}

const char *describe(lw_array *array) {
    static char line[4096];
    char items[1024];
    if (!array) return lw_error_message();

    lw_dtype dtype = lw_array_dtype(array);
    int64_t size = lw_array_size(array) * lw_dtype_size(dtype);
    assert_in_range(size, 0, sizeof items);
    if (lw_array_read(array, items, size) != LW_OK) return lw_error_message();

    FILE *out = fmemopen(line, sizeof line, "w");
    fprintf(out, "%s[", lw_dtype_name(dtype));
    for (int32_t axis = 0; axis < lw_array_ndim(array); axis++)
        fprintf(out, "%s%" PRId64, axis ? "," : "", lw_array_shape(array)[axis]);
    fprintf(out, "]");

    for (int64_t at = 0; at < size; at += lw_dtype_size(dtype))
        print_number(out, dtype, items + at);
    fclose(out);
    return line;
}
