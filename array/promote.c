#include "array/promote.h"

#include "core/base/error.h"
#include "core/types/dtype.h"
#include "kernels/math/host_numbers.h"

#include <lanewise/elementwise.h>

#include <inttypes.h>
#include <string.h>

typedef enum rank { BOOLEAN, INTEGRAL, REAL, COMPLEX } rank;

static rank rank_of(lw_dtype number) {
    if (is_complex(number)) return COMPLEX;
    return number == LW_BOOL ? BOOLEAN : is_integer(number) ? INTEGRAL : REAL;
}

static bool is_struct(lw_dtype dtype) {
    return dtype_of(dtype)->kind == LW_KIND_STRUCT;
}

bool keeps_kind(lw_dtype from, lw_dtype to) {
    return !is_struct(from) && !is_struct(to) && rank_of(from) <= rank_of(to);
}

lw_dtype float_for(lw_dtype number) {
    if (rank_of(number) >= REAL) return number;

    int32_t size = dtype_of(number)->size;
    return size == 1 ? LW_FLOAT16 : size == 2 ? LW_FLOAT32 : LW_FLOAT64;
}

lw_dtype complex_for(lw_dtype number) {
    return dtype_of(float_for(number))->has_float64 ? LW_COMPLEX128 : LW_COMPLEX64;
}

// The signed type that holds every value of an unsigned one; for uint64, the nearest there is.
static lw_dtype signed_for(lw_dtype unsigned_type) {
    switch (unsigned_type) {
    case LW_UINT8: return LW_INT16;
    case LW_UINT16: return LW_INT32;
    case LW_UINT32: return LW_INT64;
    default: return LW_FLOAT64;
    }
}

lw_dtype promote_pair(lw_dtype a, lw_dtype b) {
    if (rank_of(a) < rank_of(b)) return promote_pair(b, a);
    if (a == b || b == LW_BOOL) return a;
    if (is_short_float(a) && is_short_float(b)) return LW_FLOAT32;
    if (dtype_of(a)->kind == dtype_of(b)->kind)
        return dtype_of(a)->size >= dtype_of(b)->size ? a : b;

    // Every float type holds the integers of 8 bits, bfloat16 too.
    if (rank_of(a) == COMPLEX) return promote_pair(a, complex_for(b));
    if (rank_of(a) == REAL) return dtype_of(b)->size == 1 ? a : promote_pair(a, float_for(b));

    return dtype_of(a)->kind == LW_KIND_UNSIGNED ? promote_pair(signed_for(a), b)
                                                 : promote_pair(a, signed_for(b));
}

// Starts from the highest kind, so that the order of the operands cannot matter.
static lw_dtype promote_numbers(int32_t count, lw_array *const *arrays, bool weak) {
    lw_dtype common = LW_BOOL;
    for (rank each = COMPLEX; each > BOOLEAN; each--)
        for (int32_t i = 0; i < count; i++)
            if (arrays[i]->is_weak == weak && rank_of(arrays[i]->dtype) == each)
                common = promote_pair(common, arrays[i]->dtype);
    return common;
}

lw_status check_common_type(lw_dtype a, lw_dtype b) {
    if (a == b || (!is_struct(a) && !is_struct(b))) return LW_OK;

    return FAIL(LW_ERROR_DTYPE, "%s and %s have no common type", dtype_of(a)->name,
                dtype_of(b)->name);
}

lw_status promote(int32_t count, lw_array *const *arrays, lw_dtype *out) {
    *out = arrays[0]->dtype;
    bool are_all_equal = true;
    for (int32_t i = 1; i < count; i++) {
        TRY(check_common_type(*out, arrays[i]->dtype));
        are_all_equal &= arrays[i]->dtype == *out;
    }
    if (are_all_equal) return LW_OK;

    lw_dtype strong = promote_numbers(count, arrays, false);
    lw_dtype weak = promote_numbers(count, arrays, true);
    if (rank_of(weak) <= rank_of(strong))
        *out = strong;
    else
        *out = rank_of(strong) == REAL ? complex_for(strong) : weak;
    return LW_OK;
}

lw_dtype lw_result_type(int32_t count, lw_array *const *arrays) {
    ENTER();
    lw_device *device;
    lw_dtype common;
    if (count == 0) return (void)FAIL(LW_ERROR_ARGUMENT, "there are no arrays"), LW_DTYPE_FAILED;

    return check_operands(count, arrays, &device) == LW_OK &&
                   promote(count, arrays, &common) == LW_OK
               ? common
               : LW_DTYPE_FAILED;
}

// A weak scalar is a bool, an int64, a uint64 beyond that, a float64 or a complex128.
typedef union number {
    int64_t as_signed;
    uint64_t as_unsigned;
    struct {
        double real, imag;
    };
} number;

static number number_in(const lw_array *weak) {
    number held = {.real = 0, .imag = 0};
    memcpy(&held, scalar_of(weak), (size_t)dtype_of(weak->dtype)->size);
    return held;
}

bool weak_fits(const lw_array *weak, lw_dtype dtype) {
    if (weak->dtype == LW_UINT64) return dtype == LW_UINT64;

    int64_t held = number_in(weak).as_signed;
    int32_t bits = 8 * dtype_of(dtype)->size;
    if (dtype_of(dtype)->kind == LW_KIND_UNSIGNED)
        return held >= 0 && (bits == 64 || held >> bits == 0);

    return held >> (bits - 1) == 0 || held >> (bits - 1) == -1;
}

// Hosts are little-endian, so a narrower integer is the first bytes of a wider one.
lw_array *weak_as(const lw_array *weak, lw_dtype dtype) {
    number held = number_in(weak);
    bool is_whole = rank_of(weak->dtype) < REAL;
    bool is_negative = weak->dtype == LW_INT64 && held.as_signed < 0;

    if (is_whole && is_integer(dtype)) {
        if (weak_fits(weak, dtype)) return lw_scalar(dtype, &held);
        return FAIL_NULL(LW_ERROR_OVERFLOW, "the number %s%" PRIu64 " does not fit %s",
                         is_negative ? "-" : "", is_negative ? -held.as_unsigned : held.as_unsigned,
                         dtype_of(dtype)->name);
    }

    if (is_whole) held.real = is_negative ? (double)held.as_signed : (double)held.as_unsigned;
    if (dtype == LW_BOOL) return lw_scalar(dtype, &(bool){held.real != 0 || held.imag != 0});
    if (is_integer(dtype))
        return lw_scalar(dtype, &(uint64_t){saturated_integer(dtype, held.real)});

    number element;
    write_floating(dtype, held.real, held.imag, &element);
    return lw_scalar(dtype, &element);
}
