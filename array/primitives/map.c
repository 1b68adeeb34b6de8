#include "array/primitives/map.h"

#include "array/primitives/builtin.h"
#include "array/primitives/gather.h"
#include "core/base/error.h"
#include "core/types/dtype.h"

static bool is_whole(const lw_function *function, int32_t i) {
    return function->snippet && function->snippet->is_whole[i];
}

// All the elements of a C-contiguous array, as one row.
static view whole_view(lw_array *x) {
    return view_of_rows(&(rows){
        x, {.offset = x->layout.offset}, dtype_of(x->dtype)->size, layout_size(&x->layout)});
}

lw_array *map_exactly(lw_device *device, lw_function *function, lw_dtype dtype, int32_t count,
                      lw_array *const *arguments) {
    view inputs[LW_MAX_ARITY];
    layout common;
    common.ndim = 0;
    for (int32_t i = 0; i < count; i++) {
        if (is_whole(function, i))
            inputs[i] = whole_view(arguments[i]);
        else
            capture_view(arguments[i], &inputs[i]);

        const layout *own = &inputs[i].layout;
        if (i == 0 || (own->ndim > 0 && !layout_has_shape_of(own, &common)))
            TRY_NULL(layout_join_shape(&common, own));
    }

    return defer_on_views(&(operation){NODE_MAP, dtype, device, {function}}, &common, &common,
                          count, inputs);
}

static lw_status user_signature(const snippet *code, lw_array *const *arguments, call_types *out) {
    out->result = code->result;
    for (int32_t i = 0; i < code->arity; i++) {
        out->parameters[i] = code->parameters[i];
        TRY(check_conversion(arguments[i], code->parameters[i], code->name));
    }
    return LW_OK;
}

// x's elements side by side on the device. A bad index reads the first, so even an empty array has
// one.
static lw_array *whole_argument(lw_device *device, lw_array *x, lw_dtype dtype) {
    if (layout_size(&x->layout) == 0) {
        LW_AUTO(lw_array) *room = lw_zeros(device, dtype, 0, NULL);
        return room ? array_view(room, &(layout){.ndim = 1}) : NULL;
    }

    bool is_ready = x->device && array_is_contiguous(x);
    return is_ready ? cast_if_needed(device, x, dtype) : cast_like(device, x, dtype, &x->layout);
}

static void release_all(int32_t count, lw_array *const *arrays) {
    for (int32_t i = 0; i < count; i++) lw_array_release(arrays[i]);
}

static bool need_no_conversion(const lw_function *function, const call_types *types,
                               lw_array *const *arguments) {
    for (int32_t i = 0; i < function->arity; i++)
        if (is_whole(function, i) || arguments[i]->dtype != types->parameters[i]) return false;
    return true;
}

lw_array *map_converted(lw_device *device, lw_function *function, const call_types *types,
                        lw_array *const *arguments) {
    if (need_no_conversion(function, types, arguments))
        return map_exactly(device, function, types->result, function->arity, arguments);

    lw_array *converted[LW_MAX_ARITY];
    int32_t count = 0;
    do {
        converted[count] = (is_whole(function, count) ? whole_argument : cast_if_needed)(
            device, arguments[count], types->parameters[count]);
    } while (converted[count++] && count < function->arity);

    lw_array *result = converted[count - 1]
                           ? map_exactly(device, function, types->result, count, converted)
                           : NULL;
    release_all(count, converted);
    return result;
}

lw_array *map_any(lw_function *function, lw_array *const *arguments) {
    lw_array *plain;
    if (!function->snippet && arguments && defer_if_plain(function, arguments, &plain))
        return plain;

    lw_device *device;
    TRY_NULL(require_device(function->arity, arguments, &device));
    if (!function->snippet) return AS_ONE_CALL(map_builtin(device, function, arguments));

    call_types types = {0};
    TRY_NULL(user_signature(function->snippet, arguments, &types));
    return AS_ONE_CALL(map_converted(device, function, &types, arguments));
}

lw_array *lw_map(lw_function *function, int32_t count, lw_array *const *arguments) {
    ENTER();
    if (!function) return FAIL_EARLIER_NULL();
    if (count != function->arity)
        return FAIL_NULL(LW_ERROR_ARGUMENT, "%s takes %d arguments, not %d", function->name,
                         function->arity, count);

    return map_any(function, arguments);
}

static lw_status check_fields(const dtype_info *type, int32_t count, lw_array *const *fields) {
    if (type->kind != LW_KIND_STRUCT) return FAIL(LW_ERROR_DTYPE, "%s is no struct", type->name);
    if (count != type->field_count)
        return FAIL(LW_ERROR_ARGUMENT, "%s has %d fields, not %d", type->name, type->field_count,
                    count);
    if (count > LW_MAX_ARITY)
        return FAIL(LW_ERROR_ARGUMENT, "%s has more than %d fields: assign to each field instead",
                    type->name, LW_MAX_ARITY);

    for (int32_t i = 0; i < count; i++) {
        if (type->fields[i].length)
            return FAIL(LW_ERROR_DTYPE,
                        "the field \"%s\" is an array: assign to each field instead",
                        type->fields[i].name);
        TRY(check_conversion(fields[i], type->fields[i].dtype, type->fields[i].name));
    }
    return LW_OK;
}

static lw_array *zip(lw_device *device, lw_dtype dtype, int32_t count, lw_array *const *fields) {
    layout common = {0};
    for (int32_t i = 0; i < count; i++) TRY_NULL(layout_join_shape(&common, &fields[i]->layout));

    lw_array *converted[LW_MAX_ARITY];
    int32_t done = 0;
    while (done < count && (converted[done] = cast_if_needed(device, fields[done],
                                                             dtype_of(dtype)->fields[done].dtype)))
        done++;

    operation is = {NODE_ZIP, dtype, device};
    lw_array *result = done == count ? array_defer(&is, &common, &common, count, converted) : NULL;
    release_all(done, converted);
    return result;
}

lw_array *lw_zip(lw_dtype dtype, int32_t count, lw_array *const *fields) {
    ENTER();
    lw_device *device;
    TRY_NULL(dtype_check(dtype));
    TRY_NULL(require_device(count, fields, &device));
    TRY_NULL(check_fields(dtype_of(dtype), count, fields));
    return AS_ONE_CALL(zip(device, dtype, count, fields));
}
