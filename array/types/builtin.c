#include "array/types/builtin.h"

#include "array/map.h"
#include "array/types/promote.h"
#include "core/dtype.h"
#include "core/error.h"

#include <lanewise/elementwise.h>

// The type that a built-in computes in, or LW_DTYPE_FAILED if it does not take `common`.
static lw_dtype computing_type(type_rule rule, lw_dtype common) {
    lw_kind kind = dtype_of(common)->kind;
    if (rule == COPY || rule == CHOICE) return common;
    if (kind == LW_KIND_STRUCT || (kind == LW_KIND_FLOAT && (rule == BITS || rule == SHIFT)))
        return LW_DTYPE_FAILED;

    switch (rule) {
    case NOT_BOOL: return kind == LW_KIND_BOOL ? LW_DTYPE_FAILED : common;
    case BOOL_AS_INT8:
    case SHIFT: return kind == LW_KIND_BOOL ? LW_INT8 : common;
    case FLOATING: return float_for(common);
    case DIVISION: return kind == LW_KIND_FLOAT ? common : LW_FLOAT64;
    case LOGICAL: return LW_BOOL;
    default: return common;
    }
}

static lw_status builtin_signature(const lw_function *function, lw_array *const *arguments,
                                   call_types *out) {
    int32_t first = function->rule == CHOICE;
    lw_dtype common;
    TRY(promote(function->arity - first, arguments + first, &common));

    lw_dtype computed = computing_type(function->rule, common);
    if (computed == LW_DTYPE_FAILED)
        return FAIL(LW_ERROR_DTYPE, "%s is not defined for %s", function->name,
                    dtype_of(common)->name);

    out->result = function->rule == TEST ? LW_BOOL : computed;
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

lw_array *map_builtin(lw_device *device, lw_function *function, lw_array *const *arguments) {
    call_types types = {0};
    TRY_NULL(builtin_signature(function, arguments, &types));

    if (function->rule == ROUNDING && dtype_of(types.result)->kind != LW_KIND_FLOAT)
        function = builtin_function(BUILTIN_copy);
    if (function->rule == TEST && function->arity == 2 && is_integer(arguments[0]->dtype) &&
        is_integer(arguments[1]->dtype))
        return compare_integers(device, function, &types, arguments);
    return map_converted(device, function, &types, arguments);
}
