#include "array/map.h"

#include "array/types/builtin.h"
#include "core/dtype.h"
#include "core/error.h"

lw_array *map_exactly(lw_device *device, lw_function *function, lw_dtype dtype, int32_t count,
                      lw_array *const *arguments) {
    layout common = arguments[0]->layout;
    for (int32_t i = 1; i < count; i++) TRY_NULL(layout_join_shape(&common, &arguments[i]->layout));

    return array_defer(&(operation){NODE_MAP, dtype, device, {function}}, &common, &common, count,
                       arguments);
}

static lw_status user_signature(const snippet *code, lw_array *const *arguments, call_types *out) {
    out->result = code->result;
    for (int32_t i = 0; i < code->arity; i++) {
        out->parameters[i] = code->parameters[i];
        TRY(check_conversion(arguments[i], code->parameters[i], code->name));
    }
    return LW_OK;
}

lw_array *map_converted(lw_device *device, lw_function *function, const call_types *types,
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

lw_array *lw_map(lw_function *function, int32_t count, lw_array *const *arguments) {
    ENTER();
    if (!function) return FAIL_EARLIER_NULL();
    if (count != function->arity)
        return FAIL_NULL(LW_ERROR_ARGUMENT, "%s takes %d arguments, not %d", function->name,
                         function->arity, count);

    lw_device *device;
    TRY_NULL(require_device(count, arguments, &device));
    if (!function->snippet) return AS_ONE_CALL(map_builtin(device, function, arguments));

    call_types types = {0};
    TRY_NULL(user_signature(function->snippet, arguments, &types));
    return AS_ONE_CALL(map_converted(device, function, &types, arguments));
}
