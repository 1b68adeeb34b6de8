#include "tests/support/describe.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static double from_float16(uint16_t bits) {
    int exponent = bits >> 10 & 31;
    int fraction = bits & 1023;
    double size = exponent == 31  ? (fraction ? NAN : INFINITY)
                  : exponent == 0 ? ldexp(fraction, -24)
                                  : ldexp(1024 + fraction, exponent - 25);
    return bits >> 15 ? -size : size;
}

// All NaNs come out alike.
static double float_at(lw_dtype dtype, const char *element) {
    union {
        uint16_t float16;
        float float32; // A bfloat16 is its upper half.
        double float64;
    } number = {.float64 = 0};
    memcpy((char *)&number + (dtype == LW_BFLOAT16 ? 2 : 0), element, lw_dtype_size(dtype));

    double real = dtype == LW_FLOAT16   ? from_float16(number.float16)
                  : dtype == LW_FLOAT64 ? number.float64
                                        : number.float32;
    return isnan(real) ? NAN : real;
}

static void print_integer(FILE *out, lw_dtype dtype, const char *element) {
    uint64_t bits = 0;
    memcpy(&bits, element, lw_dtype_size(dtype));
    int unused_bits = 64 - 8 * (int)lw_dtype_size(dtype);

    if (lw_dtype_kind(dtype) == LW_KIND_SIGNED)
        fprintf(out, " %" PRId64, (int64_t)(bits << unused_bits) >> unused_bits);
    else
        fprintf(out, " %" PRIu64, bits);
}

static void print_number(FILE *out, lw_dtype dtype, const char *element) {
    if (lw_dtype_kind(dtype) == LW_KIND_COMPLEX) {
        lw_dtype part = dtype == LW_COMPLEX64 ? LW_FLOAT32 : LW_FLOAT64;
        fprintf(out, " %g%+gj", float_at(part, element),
                float_at(part, element + lw_dtype_size(part)));
    } else if (lw_dtype_kind(dtype) == LW_KIND_FLOAT) {
        fprintf(out, " %g", float_at(dtype, element));
    } else {
        print_integer(out, dtype, element);
    }
}

const char *describe(lw_array *array) {
    static char line[4096];
    char elements[1024];
    if (!array) return lw_error_message();

    lw_dtype dtype = lw_array_dtype(array);
    int64_t size = lw_array_size(array) * lw_dtype_size(dtype);
    assert_in_range(size, 0, sizeof elements);
    if (lw_array_read(array, elements, size) != LW_OK) return lw_error_message();

    FILE *out = fmemopen(line, sizeof line, "w");
    fprintf(out, "%s[", lw_dtype_name(dtype));
    for (int32_t axis = 0; axis < lw_array_ndim(array); axis++)
        fprintf(out, "%s%" PRId64, axis ? "," : "", lw_array_shape(array)[axis]);
    fprintf(out, "]");

    for (int64_t at = 0; at < size; at += lw_dtype_size(dtype))
        print_number(out, dtype, elements + at);
    fclose(out);
    return line;
}
