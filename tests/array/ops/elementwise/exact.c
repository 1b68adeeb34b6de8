#include "tests/array/ops/elementwise/exact.h"

#include <math.h>

lw_array **formulas(lw_array *x, lw_array *y, int32_t count, const char *const *texts) {
    lw_array **results = scratch(count, sizeof(lw_array *));
    for (int32_t i = 0; i < count; i++) results[i] = formula(texts[i], x, y);

    assert_ok(lw_evaluate(count, results));
    return results;
}

lw_float_info limits_of(lw_dtype dtype) {
    static lw_float_info known[LW_COMPLEX128 + 1];
    if (known[dtype].size == 0) {
        known[dtype].size = sizeof *known;
        assert_ok(lw_finfo(dtype, &known[dtype]));
    }
    return known[dtype];
}

long double ulp_of(lw_dtype dtype, long double number) {
    lw_float_info limits = limits_of(dtype);
    long double within = fminl(fmaxl(fabsl(number), limits.smallest_normal), limits.max);
    return ldexpl(limits.eps, ilogbl(within));
}

long double nearest_in(lw_dtype dtype, long double number) {
    long double ulp = ulp_of(dtype, number);
    long double nearest = rintl(number / ulp) * ulp;
    return fabsl(nearest) > limits_of(dtype).max ? copysignl(INFINITY, number) : nearest;
}

static long double decoded(lw_dtype dtype, uint16_t bits) {
    lw_float_info limits = limits_of(dtype);
    int one = 1 << limits.fraction_bits;
    int exponent = (bits & 0x7fff) / one;
    long double fraction = (long double)(bits % one) / one;

    long double magnitude = exponent == 0x7fff / one ? (fraction > 0 ? NAN : INFINITY)
                            : exponent == 0
                                ? fraction * limits.smallest_normal
                                : ldexpl(1 + fraction, exponent - 1) * limits.smallest_normal;
    return bits >> 15 ? -magnitude : magnitude;
}

// By bisection: the order of the bits is that of the magnitudes.
static uint16_t encoded(lw_dtype dtype, long double number) {
    if (isnan(number)) return 0x7fff;

    uint16_t bits = 0;
    for (uint16_t bit = 0x4000; bit; bit >>= 1)
        if (decoded(dtype, bits | bit) <= fabsl(number)) bits |= bit;
    return signbit(number) ? bits | 0x8000 : bits;
}

static int64_t parts_in(lw_dtype dtype, int64_t count) {
    return lw_dtype_kind(dtype) == LW_KIND_COMPLEX ? 2 * count : count;
}

long double *numbers_of(lw_array *array) {
    lw_dtype part = limits_of(lw_array_dtype(array)).dtype;
    int64_t count = parts_in(lw_array_dtype(array), lw_array_size(array));
    void *elements = elements_of(array);

    long double *numbers = scratch(count, sizeof *numbers);
    for (int64_t i = 0; i < count; i++)
        numbers[i] = part == LW_FLOAT64   ? ((double *)elements)[i]
                     : part == LW_FLOAT32 ? ((float *)elements)[i]
                                          : decoded(part, ((uint16_t *)elements)[i]);
    return numbers;
}

lw_array *array_of_numbers(lw_dtype dtype, int64_t count, const long double *numbers) {
    lw_dtype part = limits_of(dtype).dtype;
    void *elements = scratch(count, (size_t)lw_dtype_size(dtype));

    for (int64_t i = 0; i < parts_in(dtype, count); i++) {
        if (part == LW_FLOAT64)
            ((double *)elements)[i] = (double)numbers[i];
        else if (part == LW_FLOAT32)
            ((float *)elements)[i] = (float)numbers[i];
        else
            ((uint16_t *)elements)[i] = encoded(part, numbers[i]);
    }
    return vector_of(dtype, count, elements);
}

bool are_same(long double a, long double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

lw_array *all_of(lw_dtype dtype) {
    uint16_t *elements = scratch(UINT16_MAX + 1, sizeof *elements);
    for (int bits = 0; bits <= UINT16_MAX; bits++) elements[bits] = (uint16_t)bits;
    return vector_of(dtype, UINT16_MAX + 1, elements);
}

long double *arguments_for(lw_dtype dtype, int64_t count) {
    lw_float_info limits = limits_of(dtype);
    const long double special[] = {
        0, 1, 2, 0.5, 3, INFINITY, NAN, limits.max, limits.smallest_normal * limits.eps};
    int reach = ilogbl(limits.max) + limits.fraction_bits;
    uint32_t(*words)[4] = (uint32_t(*)[4])random_words(4 * count);

    long double *numbers = scratch(count, sizeof *numbers);
    for (int64_t i = 0; i < count; i++) {
        long double fraction = 1 + words[i][0] * 0x1p-32L + words[i][1] * 0x1p-64L;
        int pick = (int)(words[i][2] >> 8);
        switch (words[i][3] >> 29) {
        case 0: numbers[i] = special[pick % COUNT_OF(special)]; break;
        case 1: numbers[i] = 1 + ldexpl(fraction - 1.5L, -(pick % limits.fraction_bits)); break;
        case 2:
        case 3: numbers[i] = ldexpl(fraction, pick % (2 * reach) - reach); break;
        case 4: numbers[i] = ldexpl(fraction, pick % 80 - 40); break;
        default: numbers[i] = ldexpl(fraction, pick % 16 - 5);
        }
        numbers[i] = nearest_in(dtype, words[i][3] & 2 ? numbers[i] : -numbers[i]);
    }
    return numbers;
}
