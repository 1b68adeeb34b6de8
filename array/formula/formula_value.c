#include "array/formula/formula_value.h"

#include "core/dtype.h"
#include "core/error.h"

#include <string.h>

formula_value integer_value(int64_t integer) {
    return (formula_value){VALUE_NUMBER, .number = {LW_KIND_SIGNED, integer}};
}

lw_status set_array(formula_value *out, lw_array *array) {
    *out = (formula_value){VALUE_ARRAY, .array = array};
    return array ? LW_OK : fail_earlier();
}

lw_status fail_value(const formula_value *given, const char *role, const char *wanted) {
    static const char *const kinds[] = {
        [VALUE_NONE] = "None",       [VALUE_ELLIPSIS] = "...",  [VALUE_ARRAY] = "an array",
        [VALUE_STRING] = "a string", [VALUE_DTYPE] = "a dtype", [VALUE_TUPLE] = "a tuple or a list",
        [VALUE_SLICE] = "a slice"};
    static const char *const numbers[] = {
        [LW_KIND_BOOL] = "a bool", [LW_KIND_SIGNED] = "an integer", [LW_KIND_FLOAT] = "a float"};

    const char *kind =
        given->kind == VALUE_NUMBER ? numbers[given->number.kind] : kinds[given->kind];
    return FAIL(LW_ERROR_ARGUMENT, "%s must be %s, not %s", role, wanted, kind);
}

lw_array *value_as_operand(const formula_value *in, const char *role) {
    if (in->kind == VALUE_ARRAY) return lw_array_retain(in->array);
    if (in->kind == VALUE_NUMBER) return number_as_scalar(in->number);

    fail_value(in, role, "an array or a number");
    return NULL;
}

lw_array *value_as_array(const formula_value *in, const char *role, lw_device *device) {
    LW_AUTO(lw_array) *operand = value_as_operand(in, role);
    return in->kind == VALUE_ARRAY ? lw_array_retain(operand) : lw_to_device(operand, device);
}

lw_status value_as_integer(const formula_value *in, const char *role, int64_t *out) {
    if (in->kind != VALUE_NUMBER || in->number.kind != LW_KIND_SIGNED)
        return fail_value(in, role, "an integer");
    if (in->number.integer < INT64_MIN || in->number.integer > INT64_MAX)
        return FAIL(LW_ERROR_OVERFLOW, "%s does not fit in 64 bits", role);

    *out = (int64_t)in->number.integer;
    return LW_OK;
}

lw_status make_tuple(const formula_value *values, int32_t count, formula_value *out) {
    if (count > LW_MAX_DIMS)
        return FAIL(LW_ERROR_SHAPE, "a shape or a list of axes has at most %d entries",
                    LW_MAX_DIMS);

    *out = (formula_value){VALUE_TUPLE, .count = count};
    for (int32_t i = 0; i < count; i++)
        TRY(value_as_integer(&values[i], "a tuple or a list is a shape or axes, so an entry",
                             &out->integers[i]));
    return LW_OK;
}

lw_dtype dtype_named(const char *name) {
    static const struct {
        const char *name;
        lw_dtype dtype;
    } aliases[] = {{"bool_", LW_BOOL},
                   {"int", LW_INT64},
                   {"float", LW_FLOAT64},
                   {"single", LW_FLOAT32},
                   {"double", LW_FLOAT64}};

    for (size_t i = 0; i < sizeof aliases / sizeof *aliases; i++)
        if (strcmp(aliases[i].name, name) == 0) return aliases[i].dtype;
    return dtype_number_called(name);
}
