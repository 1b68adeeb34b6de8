#include "array/types/promote.h"

#include "core/dtype.h"
#include "core/error.h"

#include <lanewise/elementwise.h>

#include <inttypes.h>
#include <math.h>
#include <string.h>

static int rank_of(lw_dtype number) {
    return number == LW_BOOL ? 0 : is_integer(number) ? 1 : 2;
}

static bool is_struct(lw_dtype dtype) {
    return dtype_of(dtype)->kind == LW_KIND_STRUCT;
}

bool keeps_kind(lw_dtype from, lw_dtype to) {
    return !is_struct(from) && !is_struct(to) && rank_of(from) <= rank_of(to);
}

lw_dtype float_for(lw_dtype number) {
    if (rank_of(number) == 2) return number;

    return dtype_of(number)->size <= 2 ? LW_FLOAT32 : LW_FLOAT64;
}

// The signed type that holds every value of an unsigned one; for uint64, the nearest there is.
static lw_dtype signed_for(lw_dtype unsigned_type) {
    return unsigned_type == LW_UINT64 ? LW_FLOAT64 : unsigned_type - LW_UINT8 + LW_INT16;
}

static lw_dtype promote_pair(lw_dtype a, lw_dtype b) {
    if (a == LW_BOOL || b == LW_BOOL) return a == LW_BOOL ? b : a;
    if (dtype_of(a)->kind == dtype_of(b)->kind)
        return dtype_of(a)->size >= dtype_of(b)->size ? a : b;
    if (!is_integer(a) || !is_integer(b)) return promote_pair(float_for(a), float_for(b));

    return dtype_of(a)->kind == LW_KIND_UNSIGNED ? promote_pair(signed_for(a), b)
                                                 : promote_pair(a, signed_for(b));
}

// Starts from the highest kind, so that the order of the operands cannot matter.
static lw_dtype promote_numbers(int32_t count, lw_array *const *arrays, bool weak) {
    lw_dtype common = LW_BOOL;
    for (int rank = 2; rank > 0; rank--)
        for (int32_t i = 0; i < count; i++)
            if (arrays[i]->is_weak == weak && rank_of(arrays[i]->dtype) == rank)
                common = promote_pair(common, arrays[i]->dtype);
    return common;
}

lw_status promote(int32_t count, lw_array *const *arrays, lw_dtype *out) {
    *out = arrays[0]->dtype;
    for (int32_t i = 1; i < count; i++) {
        lw_dtype other = arrays[i]->dtype;
        if (other != *out && (is_struct(*out) || is_struct(other)))
            return FAIL(LW_ERROR_DTYPE, "%s and %s have no common type", dtype_of(*out)->name,
                        dtype_of(other)->name);
    }
    if (is_struct(*out)) return LW_OK;

    lw_dtype strong = promote_numbers(count, arrays, false);
    lw_dtype weak = promote_numbers(count, arrays, true);
    *out = rank_of(weak) > rank_of(strong) ? weak : strong;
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

// A weak scalar is a bool, an int64, a uint64 beyond that, or a float64.
typedef union number {
    int64_t as_signed;
    uint64_t as_unsigned;
    double as_float64;
    float as_float32;
} number;

static number number_in(const lw_array *weak) {
    number held = {0};
    memcpy(&held, weak->storage->node->scalar, (size_t)dtype_of(weak->dtype)->size);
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

// As a cast on the device does.
static uint64_t saturate(double x, const dtype_info *type) {
    bool is_signed = type->kind == LW_KIND_SIGNED;
    uint64_t highest = UINT64_MAX >> (64 - 8 * type->size + is_signed);

    if (x >= (double)highest) return highest;
    if (x > 0) return (uint64_t)x;
    if (!is_signed || isnan(x)) return 0;
    return x <= -(double)highest - 1 ? ~highest : (uint64_t)(int64_t)x;
}

// Hosts are little-endian, so a narrower integer is the first bytes of a wider one.
lw_array *weak_as(const lw_array *weak, lw_dtype dtype) {
    number held = number_in(weak);
    bool is_negative = weak->dtype == LW_INT64 && held.as_signed < 0;

    if (dtype == LW_BOOL) {
        bool is_set = weak->dtype == LW_FLOAT64 ? held.as_float64 != 0 : held.as_unsigned != 0;
        return lw_scalar(dtype, &is_set);
    }
    if (is_integer(dtype) && weak->dtype == LW_FLOAT64)
        return lw_scalar(dtype, &(uint64_t){saturate(held.as_float64, dtype_of(dtype))});
    if (is_integer(dtype) && !weak_fits(weak, dtype))
        return FAIL_NULL(LW_ERROR_OVERFLOW, "the number %s%" PRIu64 " does not fit %s",
                         is_negative ? "-" : "", is_negative ? -held.as_unsigned : held.as_unsigned,
                         dtype_of(dtype)->name);

    if (rank_of(dtype) == 2 && weak->dtype != LW_FLOAT64)
        held.as_float64 = is_negative ? (double)held.as_signed : (double)held.as_unsigned;
    if (dtype == LW_FLOAT32) held.as_float32 = (float)held.as_float64;
    return lw_scalar(dtype, &held);
}
