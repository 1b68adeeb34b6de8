#include "array/primitives/builtin.h"

#include "array/host_number.h"
#include "array/plan/parts.h"
#include "array/primitives/map.h"
#include "array/promote.h"
#include "core/base/error.h"
#include "core/types/dtype.h"
#include "kernels/math/host_numbers.h"

#include <lanewise/create.h>
#include <lanewise/elementwise.h>

#include <math.h>

enum {
    BOOLS = 1 << LW_KIND_BOOL,
    INTEGERS = 1 << LW_KIND_SIGNED | 1 << LW_KIND_UNSIGNED,
    REALS = BOOLS | INTEGERS | 1 << LW_KIND_FLOAT,
    NUMBERS = REALS | 1 << LW_KIND_COMPLEX,
    ANYTHING = NUMBERS | 1 << LW_KIND_STRUCT,
};

static lw_dtype same(lw_dtype dtype) {
    return dtype;
}

static lw_dtype always_bool(__attribute__((unused)) lw_dtype dtype) {
    return LW_BOOL;
}

static lw_dtype bool_as_int8(lw_dtype dtype) {
    return dtype == LW_BOOL ? LW_INT8 : dtype;
}

static lw_dtype whole_as_float64(lw_dtype dtype) {
    return keeps_kind(dtype, LW_INT64) ? LW_FLOAT64 : dtype;
}

static lw_dtype part_for(lw_dtype dtype) {
    return part_dtype(complex_for(dtype));
}

static const struct {
    int kinds;                      // That the promoted type may have.
    lw_dtype (*computed)(lw_dtype); // From the promoted type.
    lw_dtype (*result)(lw_dtype);   // From the computed one.
} rules[] = {
    [ANY_NUMBER] = {NUMBERS, same, same},
    [ORDERED] = {REALS, same, same},
    [NOT_BOOL] = {NUMBERS & ~BOOLS, same, same},
    [BOOL_AS_INT8] = {NUMBERS, bool_as_int8, same},
    [MODULAR] = {REALS, bool_as_int8, same},
    [BITS] = {BOOLS | INTEGERS, same, same},
    [SHIFT] = {BOOLS | INTEGERS, bool_as_int8, same},
    [ROUNDING] = {NUMBERS, same, same},
    [REAL_ROUNDING] = {REALS, same, same},
    [FLOATING] = {NUMBERS, float_for, same},
    [REAL_FLOATING] = {REALS, float_for, same},
    [DIVISION] = {NUMBERS, whole_as_float64, same},
    [TEST] = {NUMBERS, same, always_bool},
    [ORDER_TEST] = {REALS, same, always_bool},
    [FLOAT_TEST] = {REALS, float_for, always_bool},
    [PART] = {NUMBERS, same, part_dtype},
    [PAIR] = {REALS, part_for, complex_for},
    [CLAMP] = {REALS, same, same},
    [LOGICAL] = {NUMBERS, always_bool, same},
    [CHOICE] = {ANYTHING, same, same},
    [COPY] = {ANYTHING, same, same},
};

static lw_status refuse(const lw_function *function, lw_dtype dtype) {
    type_rule rule = function->rule;
    bool needs_order = rule == ORDERED || rule == ORDER_TEST || rule == CLAMP;
    return FAIL(LW_ERROR_DTYPE, "%s is not defined for %s%s", function->name, dtype_of(dtype)->name,
                is_complex(dtype) && needs_order
                    ? ", which has no order: take real, imag or abs first"
                    : "");
}

static lw_status builtin_signature(const lw_function *function, lw_array *const *arguments,
                                   call_types *out) {
    int32_t first = function->rule == CHOICE;
    int32_t promoted_count = function->rule == CLAMP ? 1 : function->arity - first;
    lw_dtype common;
    TRY(promote(promoted_count, arguments + first, &common));
    if (!(rules[function->rule].kinds & 1 << dtype_of(common)->kind))
        return refuse(function, common);

    lw_dtype computed = rules[function->rule].computed(common);
    out->result = rules[function->rule].result(computed);
    for (int32_t i = 0; i < function->arity; i++)
        out->parameters[i] = i < first ? LW_BOOL : computed;
    return LW_OK;
}

// No integer type holds both sides. Where the signed side is negative, any unsigned number compares
// with it as zero does; elsewhere both fit uint64.
static lw_array *compare_signs(lw_device *device, lw_function *test, lw_array *const *sides) {
    int signed_side = sides[0]->dtype == LW_UINT64;
    LW_AUTO(lw_array) *number = cast_like(device, sides[signed_side], sides[signed_side]->dtype,
                                          &sides[signed_side]->layout);
    LW_AUTO(lw_array) *zero = lw_int(0);
    LW_AUTO(lw_array) *is_negative = lw_less(number, zero);
    LW_AUTO(lw_array) *wrapped = lw_astype(number, LW_UINT64);

    lw_array *with_zero[] = {zero, zero};
    lw_array *as_unsigned[] = {sides[0], sides[1]};
    with_zero[signed_side] = number;
    as_unsigned[signed_side] = wrapped;
    LW_AUTO(lw_array) *if_negative = lw_map(test, 2, with_zero);
    LW_AUTO(lw_array) *otherwise = lw_map(test, 2, as_unsigned);
    return lw_where(is_negative, if_negative, otherwise);
}

// Integers compare exactly, even with a weak one beyond their range, or across signs.
static lw_array *compare_integers(lw_device *device, lw_function *test, call_types *types,
                                  lw_array *const *sides) {
    bool fits = is_integer(types->parameters[0]);
    for (int i = 0; i < 2 && fits; i++)
        fits = !sides[i]->is_weak || weak_fits(sides[i], types->parameters[i]);
    if (fits) return map_converted(device, test, types, sides);

    lw_kind kinds[] = {dtype_of(sides[0]->dtype)->kind, dtype_of(sides[1]->dtype)->kind};
    bool is_wide = sides[0]->dtype == LW_UINT64 || sides[1]->dtype == LW_UINT64;
    if (is_wide && kinds[0] != kinds[1]) return compare_signs(device, test, sides);

    types->parameters[0] = types->parameters[1] = is_wide ? LW_UINT64 : LW_INT64;
    return map_converted(device, test, types, sides);
}

// An integer bound of another type, moved into the range of `dtype`, where a cast would wrap it.
static lw_array *bound_within(lw_device *device, lw_array *bound, lw_dtype dtype) {
    if (!is_integer(dtype) || !is_integer(bound->dtype)) return lw_array_retain(bound);
    if (bound->is_weak ? weak_fits(bound, dtype) : promote_pair(bound->dtype, dtype) == dtype)
        return lw_array_retain(bound);
    if (bound->is_weak) {
        double end = weak_fits(bound, LW_UINT64) ? INFINITY : -INFINITY;
        return lw_scalar(dtype, &(uint64_t){saturated_integer(dtype, end)});
    }

    LW_AUTO(lw_array) *lowest = lw_int((int64_t)saturated_integer(dtype, -INFINITY));
    LW_AUTO(lw_array) *highest = lw_uint(saturated_integer(dtype, INFINITY));
    if (!lowest || !highest) return NULL;
    return map_builtin(device, builtin_function(BUILTIN_clip),
                       (lw_array *[]){bound, lowest, highest});
}

static lw_array *clamp(lw_device *device, lw_function *clip, const call_types *types,
                       lw_array *const *arguments) {
    for (int i = 1; i <= 2; i++)
        TRY_NULL(check_conversion(arguments[i], types->result, "a bound of this array"));

    LW_AUTO(lw_array) *low = bound_within(device, arguments[1], types->result);
    LW_AUTO(lw_array) *high = bound_within(device, arguments[2], types->result);
    if (!low || !high) return NULL;
    return map_converted(device, clip, types, (lw_array *[]){arguments[0], low, high});
}

// Views, as in NumPy. The zeros of a real array are no part of it, so they are read-only.
static lw_array *part_of(lw_array *x, bool is_imaginary) {
    if (is_imaginary && !is_complex(x->dtype)) {
        LW_AUTO(lw_array) *zeros = lw_zeros_like(x, LW_INFER);
        if (zeros) zeros->read_only_as = "the imaginary part of a real array";
        return lw_array_retain(zeros);
    }

    lw_array *part = array_view(x, &x->layout);
    if (!part) return NULL;

    part->dtype = part_dtype(x->dtype);
    if (is_imaginary) part->layout.offset += dtype_of(part->dtype)->size;
    return part;
}

static bool is_part_of_pending(const lw_array *x) {
    lw_dtype whole = x->storage->dtype;
    return x->dtype != whole && is_complex(whole) && takes_parts(&x->layout, x->dtype, whole) &&
           !is_settled(x);
}

// Maps with argument i, a part of a pending array, taken by a call on the whole elements. Through
// the view itself, the work behind them would be fused once for each part.
static lw_array *map_sharing_work(lw_device *device, lw_function *function,
                                  lw_array *const *arguments, int32_t i) {
    LW_AUTO(lw_array) *whole = array_view(arguments[i], &arguments[i]->layout);
    if (!whole) return NULL;

    whole->dtype = whole->storage->dtype;
    int64_t within = whole->layout.offset % dtype_of(whole->dtype)->size;
    whole->layout.offset -= within;

    lw_function *take = builtin_function(within ? BUILTIN_imag : BUILTIN_real);
    LW_AUTO(lw_array) *part = map_exactly(device, take, arguments[i]->dtype, 1, &whole);
    lw_array *replaced[LW_MAX_ARITY];
    for (int32_t k = 0; k < function->arity; k++) replaced[k] = k == i ? part : arguments[k];
    return part ? map_builtin(device, function, replaced) : NULL;
}

// An integer compares with an infinity in any float type, so this needs no float64.
static bool is_weak_infinity(lw_array *x) {
    host_number number;
    return x->is_weak && x->dtype == LW_FLOAT64 && read_number(x, "it", &number) == LW_OK &&
           isinf(number.real);
}

static lw_array *compare(lw_device *device, lw_function *test, call_types *types,
                         lw_array *const *sides) {
    bool are_integers[] = {is_integer(sides[0]->dtype), is_integer(sides[1]->dtype)};
    if (are_integers[0] && are_integers[1]) return compare_integers(device, test, types, sides);

    if (are_integers[0] != are_integers[1] && is_weak_infinity(sides[are_integers[0]]))
        types->parameters[0] = types->parameters[1] = LW_FLOAT32;
    return map_converted(device, test, types, sides);
}

// The cheapest function that is pow in `dtype` for this exponent.
static builtin power_for(lw_dtype dtype, double exponent) {
    if (exponent == 2) return BUILTIN_square;
    if (!(fabs(exponent) < SMALL_POWER_LIMIT) || 2 * exponent != (int)(2 * exponent))
        return BUILTIN_pow;

    bool is_whole = exponent == (int)exponent;
    if (is_whole && exponent >= 0) return BUILTIN_whole_power;
    if (dtype_of(dtype)->kind != LW_KIND_FLOAT) return BUILTIN_pow;
    if (exponent == -1) return BUILTIN_reciprocal;
    if (exponent > 0) return BUILTIN_half_power;
    return is_whole ? BUILTIN_inverse_whole_power : BUILTIN_inverse_half_power;
}

static lw_function *power_function(lw_dtype dtype, lw_array *exponent) {
    if (exponent->device || exponent->layout.ndim > 0) return builtin_function(BUILTIN_pow);

    host_number number = number_at(scalar_of(exponent), exponent->dtype);
    return builtin_function(number.imag == 0 ? power_for(dtype, number.real) : BUILTIN_pow);
}

lw_array *map_builtin(lw_device *device, lw_function *function, lw_array *const *arguments) {
    call_types types = {0};
    TRY_NULL(builtin_signature(function, arguments, &types));

    type_rule rule = function->rule;
    if (rule == PART && function != builtin_function(BUILTIN_abs))
        return part_of(arguments[0], function == builtin_function(BUILTIN_imag));
    for (int32_t i = 0; i < function->arity; i++)
        if (is_part_of_pending(arguments[i]))
            return map_sharing_work(device, function, arguments, i);

    if (rule == CLAMP) return clamp(device, function, &types, arguments);
    if ((rule == TEST || rule == ORDER_TEST) && function->arity == 2)
        return compare(device, function, &types, arguments);

    if ((rule == ROUNDING || rule == REAL_ROUNDING) && keeps_kind(types.result, LW_INT64))
        function = builtin_function(BUILTIN_copy);
    else if (function->fingerprint == BUILTIN_pow)
        function = power_function(types.result, arguments[1]);
    return map_converted(device, function, &types, arguments);
}
