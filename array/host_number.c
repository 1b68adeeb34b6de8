#include "array/host_number.h"

#include "core/base/error.h"
#include "core/types/dtype.h"

#include <math.h>
#include <string.h>

// Hosts are little-endian, so a narrower integer is the first bytes of a wider one.
static exact_integer integer_at(const char *element, const dtype_info *type) {
    bool is_negative = type->kind == LW_KIND_SIGNED && (element[type->size - 1] & 0x80);
    exact_integer whole = is_negative ? -1 : 0;
    memcpy(&whole, element, (size_t)type->size);
    return whole;
}

// A float of any width, from its sign, exponent and fraction.
static double float_at(const char *element, const dtype_info *type) {
    double wide;
    if (type->size == sizeof wide) {
        memcpy(&wide, element, sizeof wide);
        return wide;
    }

    uint64_t bits = 0;
    memcpy(&bits, element, (size_t)type->size);

    int bias = highest_exponent(type);
    int exponent = (int)(bits >> type->fraction_bits) & (2 * bias + 1);
    uint64_t leading_one = (uint64_t)1 << type->fraction_bits;
    uint64_t fraction = bits & (leading_one - 1);
    double sign = bits >> (8 * type->size - 1) ? -1 : 1;

    if (exponent > 2 * bias) return fraction ? NAN : sign * INFINITY;
    if (exponent == 0) return sign * ldexp((double)fraction, 1 - bias - type->fraction_bits);
    return sign * ldexp((double)(leading_one + fraction), exponent - bias - type->fraction_bits);
}

host_number number_at(const char *element, lw_dtype dtype) {
    const dtype_info *type = dtype_of(dtype), *part = dtype_of(part_dtype(dtype));
    if (type->kind == LW_KIND_FLOAT) return (host_number){.real = float_at(element, type)};
    if (type->kind == LW_KIND_COMPLEX)
        return (host_number){.is_complex = true,
                             .real = float_at(element, part),
                             .imag = float_at(element + part->size, part)};

    exact_integer whole = integer_at(element, type);
    if (type->kind == LW_KIND_BOOL) whole = whole != 0;
    return (host_number){.is_whole = true, .whole = whole, .real = (double)whole};
}

lw_status read_number(lw_array *x, const char *role, host_number *out) {
    if (!x) return fail_earlier();
    if (x->layout.ndim > 0)
        return FAIL(LW_ERROR_ARGUMENT, "%s must be a scalar or 0-d, not of shape %s", role,
                    SHAPE_TEXT(&x->layout));

    const dtype_info *type = dtype_of(x->dtype);
    if (type->kind == LW_KIND_STRUCT)
        return FAIL(LW_ERROR_DTYPE, "%s must be a number, not the struct %s", role, type->name);

    char element[2 * sizeof(double)];
    TRY(lw_array_read(x, element, (uint64_t)type->size));
    *out = number_at(element, x->dtype);
    return LW_OK;
}
