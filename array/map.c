#include "array/map.h"

#include "array/promote.h"
#include "core/dtype.h"
#include "core/error.h"

#include <lanewise/elementwise.h>
#include <lanewise/view.h>

#include <string.h>

// The types that a call takes and gives.
typedef struct signature {
    lw_dtype result;
    lw_dtype parameters[LW_MAX_ARITY];
} signature;

lw_array *map_exactly(lw_device *device, lw_function *function, lw_dtype dtype, int32_t count,
                      lw_array *const *arguments) {
    layout common = arguments[0]->layout;
    for (int32_t i = 1; i < count; i++) TRY_NULL(layout_join_shape(&common, &arguments[i]->layout));

    return array_defer(&(operation){NODE_MAP, dtype, device, {function}}, &common, &common, count,
                       arguments);
}

// Whether the two are one type, or structs that differ only in their names, at any depth.
static bool are_alike(lw_dtype a, lw_dtype b) {
    if (a == b) return true;

    int32_t count = dtype_of(a)->field_count;
    if (count == 0 || count != dtype_of(b)->field_count) return false;

    for (int32_t i = 0; i < count; i++) {
        const lw_field *left = &dtype_of(a)->fields[i];
        const lw_field *right = &dtype_of(b)->fields[i];
        if (strcmp(left->name, right->name) != 0 || left->length != right->length ||
            !are_alike(left->dtype, right->dtype))
            return false;
    }
    return true;
}

// x's bytes as items of a struct that is alike. Within a kernel the two are different types, so
// pending items are stored first.
static lw_array *renamed(lw_array *x, lw_dtype dtype) {
    if (!x->device) {
        const char *item = (const char *)x->storage->node->scalar + x->layout.offset;
        LW_AUTO(lw_array) *scalar = lw_scalar(dtype, item);
        return lw_broadcast_to(scalar, x->layout.ndim, x->layout.shape);
    }

    TRY_NULL(lw_evaluate(1, &x));
    lw_array *made = array_view(x, &x->layout);
    if (made) made->dtype = dtype;
    return made;
}

static bool converts_on_host(const lw_array *x, lw_dtype dtype) {
    return are_alike(x->dtype, dtype) || (x->is_weak && dtype_of(dtype)->kind != LW_KIND_STRUCT);
}

static lw_array *convert_on_host(lw_array *x, lw_dtype dtype) {
    if (x->dtype == dtype) return lw_array_retain(x);

    return x->is_weak ? weak_as(x, dtype) : renamed(x, dtype);
}

lw_array *cast_like(lw_device *device, lw_array *x, lw_dtype dtype, const layout *like) {
    TRY_NULL(dtype_check(dtype));
    if (!are_alike(x->dtype, dtype) && !keeps_kind(x->dtype, dtype) && !keeps_kind(dtype, x->dtype))
        return FAIL_NULL(LW_ERROR_DTYPE, "%s cannot be cast to %s", dtype_of(x->dtype)->name,
                         dtype_of(dtype)->name);

    LW_AUTO(lw_array) *source =
        converts_on_host(x, dtype) ? convert_on_host(x, dtype) : lw_array_retain(x);
    if (!source) return NULL;

    return array_defer(&(operation){NODE_MAP, dtype, device, {builtin_function(BUILTIN_copy)}},
                       like, like, 1, &source);
}

lw_array *cast_if_needed(lw_device *device, lw_array *x, lw_dtype dtype) {
    return converts_on_host(x, dtype) ? convert_on_host(x, dtype)
                                      : cast_like(device, x, dtype, &x->layout);
}

lw_status check_conversion(const lw_array *x, lw_dtype dtype, const char *role) {
    if (are_alike(x->dtype, dtype) || keeps_kind(x->dtype, dtype)) return LW_OK;

    const char *way_out =
        keeps_kind(dtype, x->dtype) ? ": cast it with astype if that is meant" : "";
    return FAIL(LW_ERROR_DTYPE, "%s takes %s, not %s%s", role, dtype_of(dtype)->name,
                dtype_of(x->dtype)->name, way_out);
}

static lw_status user_signature(const snippet *code, lw_array *const *arguments, signature *out) {
    out->result = code->result;
    for (int32_t i = 0; i < code->arity; i++) {
        out->parameters[i] = code->parameters[i];
        TRY(check_conversion(arguments[i], code->parameters[i], code->name));
    }
    return LW_OK;
}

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
                                   signature *out) {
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

static lw_array *map_converted(lw_device *device, lw_function *function, const signature *types,
                               lw_array *const *arguments) {
    lw_array *converted[LW_MAX_ARITY];
    int32_t count = 0;
    do {
        converted[count] = cast_if_needed(device, arguments[count], types->parameters[count]);
    } while (converted[count++] && count < function->arity);

    lw_array *result = converted[count - 1]
                           ? map_exactly(device, function, types->result, count, converted)
                           : NULL;
    while (count > 0) lw_array_release(converted[--count]);
    return result;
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
static lw_array *compare_integers(lw_device *device, lw_function *test, signature *types,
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

lw_array *lw_map(lw_function *function, int32_t count, lw_array *const *arguments) {
    ENTER();
    if (!function) return FAIL_EARLIER_NULL();
    if (count != function->arity)
        return FAIL_NULL(LW_ERROR_ARGUMENT, "%s takes %d arguments, not %d", function->name,
                         function->arity, count);

    lw_device *device;
    signature types = {0};
    TRY_NULL(require_device(count, arguments, &device));
    TRY_NULL(function->snippet ? user_signature(function->snippet, arguments, &types)
                               : builtin_signature(function, arguments, &types));
    if (function->snippet) return AS_ONE_CALL(map_converted(device, function, &types, arguments));

    if (function->rule == ROUNDING && dtype_of(types.result)->kind != LW_KIND_FLOAT)
        function = builtin_function(BUILTIN_copy);
    if (function->rule == TEST && count == 2 && is_integer(arguments[0]->dtype) &&
        is_integer(arguments[1]->dtype))
        return AS_ONE_CALL(compare_integers(device, function, &types, arguments));
    return AS_ONE_CALL(map_converted(device, function, &types, arguments));
}

lw_array *lw_astype(lw_array *x, lw_dtype dtype) {
    ENTER();
    lw_device *device;
    TRY_NULL(require_device(1, &x, &device));
    return cast_like(device, x, dtype, &x->layout);
}
