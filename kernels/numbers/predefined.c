// The predefined operators.
#include "core/dtype.h"
#include "core/error.h"
#include "kernels/operator.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *name;
    builtin combine;
    double identity; // Infinity also stands for the end of an integer type's range.
} predefined_rows[] = {
    [SUM] = {"sum", BUILTIN_add, -0.0},
    [PROD] = {"prod", BUILTIN_multiply, 1},
    [MIN] = {"min", BUILTIN_minimum, INFINITY},
    [MAX] = {"max", BUILTIN_maximum, -INFINITY},
};

// The bits of `value` as a number of `type`, in the low bytes.
static uint64_t identity_bits(double value, const dtype_info *type) {
    if (type->kind == LW_KIND_BOOL) return value > 0;
    if (type->kind == LW_KIND_FLOAT) {
        float narrow = (float)value;
        uint64_t bits = 0;
        memcpy(&bits, type->size == sizeof narrow ? (void *)&narrow : &value, (size_t)type->size);
        return bits;
    }
    if (!isinf(value)) return (uint64_t)value;

    uint64_t highest = UINT64_MAX >> (64 - 8 * type->size + (type->kind == LW_KIND_SIGNED));
    return value > 0 ? highest : ~highest;
}

lw_operator *operator_predefined(predefined which, lw_dtype dtype) {
    static const uint64_t zero = 0;

    TRY_NULL(dtype_check(dtype));
    const dtype_info *type = dtype_of(dtype);
    if (type->kind == LW_KIND_STRUCT)
        return FAIL_NULL(LW_ERROR_DTYPE,
                         "%s is not defined for the struct %s: take a field, or make an operator",
                         predefined_rows[which].name, type->name);

    uint64_t identity = identity_bits(predefined_rows[which].identity, type);
    lw_operator *op =
        operator_create(builtin_function(predefined_rows[which].combine), dtype, &identity, true);
    if (op && which == SUM) op->empty_total = &zero;
    return op;
}

lw_operator *lw_operator_find(const char *name, lw_dtype dtype) {
    ENTER();
    if (!name) return FAIL_NULL(LW_ERROR_ARGUMENT, "the name is NULL");

    for (predefined which = 0; which < PREDEFINED_COUNT; which++)
        if (strcmp(predefined_rows[which].name, name) == 0)
            return operator_predefined(which, dtype);
    return FAIL_NULL(LW_ERROR_ARGUMENT,
                     "there is no operator \"%s\": there are sum, prod, min and max", name);
}
