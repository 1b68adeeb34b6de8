#include "kernels/math/host_numbers.h"

#include "core/types/dtype.h"

#include <math.h>
#include <string.h>

uint64_t saturated_integer(lw_dtype dtype, double number) {
    bool is_signed = dtype_of(dtype)->kind == LW_KIND_SIGNED;
    uint64_t highest = UINT64_MAX >> (64 - 8 * dtype_of(dtype)->size + is_signed);

    if (number >= (double)highest) return highest;
    if (number > 0) return (uint64_t)number;
    if (!is_signed || isnan(number)) return 0;
    return number <= -(double)highest - 1 ? ~highest : (uint64_t)(int64_t)number;
}

// The bits of a 16-bit float without its sign. A fraction that rounds up carries into the exponent.
static int short_float_bits(const dtype_info *type, double magnitude) {
    int highest = highest_exponent(type);
    int infinity = (2 * highest + 1) << type->fraction_bits;
    if (isnan(magnitude)) return infinity | 1 << (type->fraction_bits - 1);
    if (magnitude >= ldexp(2, highest)) return infinity;

    int lowest = 1 - highest;
    int exponent = magnitude < ldexp(1, lowest) ? lowest : ilogb(magnitude);
    int steps = (int)rint(ldexp(magnitude, type->fraction_bits - exponent));
    return ((exponent - lowest) << type->fraction_bits) + steps;
}

static void write_float(lw_dtype dtype, double number, void *element) {
    if (is_short_float(dtype)) {
        int bits = short_float_bits(dtype_of(dtype), fabs(number)) | (signbit(number) ? 0x8000 : 0);
        memcpy(element, &(uint16_t){(uint16_t)bits}, sizeof(uint16_t));
    } else if (dtype == LW_FLOAT32) {
        memcpy(element, &(float){(float)number}, sizeof(float));
    } else {
        memcpy(element, &number, sizeof number);
    }
}

void write_floating(lw_dtype dtype, double real, double imag, void *element) {
    lw_dtype part = part_dtype(dtype);
    write_float(part, real, element);
    if (is_complex(dtype)) write_float(part, imag, (char *)element + dtype_of(part)->size);
}
