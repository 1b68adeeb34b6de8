// The predefined operators.
#include "core/base/error.h"
#include "core/types/dtype.h"
#include "kernels/ir/operator.h"
#include "kernels/math/host_numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    builtin combine;
    double identity; // Infinity also stands for the end of an integer type's range.
    double imaginary_identity;
} predefined_rows[] = {
    [SUM] = {"sum", BUILTIN_add, -0.0, -0.0},
    [PROD] = {"prod", BUILTIN_multiply, 1, 0},
    [MIN] = {"min", BUILTIN_minimum, INFINITY},
    [MAX] = {"max", BUILTIN_maximum, -INFINITY},
};

static void write_identity(predefined which, lw_dtype dtype, uint64_t out[2]) {
    double identity = predefined_rows[which].identity;

    if (is_integer(dtype))
        out[0] = saturated_integer(dtype, identity);
    else if (dtype == LW_BOOL)
        out[0] = identity > 0;
    else
        write_floating(dtype, identity, predefined_rows[which].imaginary_identity, out);
}

static lw_operator *create_predefined(predefined which, lw_dtype dtype) {
    static const uint64_t zero[2] = {0};

    uint64_t identity[2] = {0};
    write_identity(which, dtype, identity);
    lw_operator *op =
        operator_create(builtin_function(predefined_rows[which].combine), dtype, identity, true);
    if (!op) return NULL;

    op->is_predefined = true;
    if (which == SUM) op->empty_total = zero;
    return op;
}

static lw_operator *find_predefined(predefined which, lw_dtype dtype) {
    static _Atomic(lw_operator *) known[PREDEFINED_COUNT][END_OF_NUMBERS];

    lw_operator *first = known[which][dtype];
    if (first) return first;

    lw_operator *made = create_predefined(which, dtype);
    if (!made || atomic_compare_exchange_strong(&known[which][dtype], &first, made)) return made;

    free(made); // Another thread has been first.
    return first;
}

lw_operator *operator_predefined(predefined which, lw_dtype dtype) {
    TRY_NULL(dtype_check(dtype));
    const dtype_info *type = dtype_of(dtype);
    if (dtype >= END_OF_NUMBERS)
        return FAIL_NULL(LW_ERROR_DTYPE,
                         "%s is not defined for the struct %s: take a field, or make an operator",
                         predefined_rows[which].name, type->name);
    if (is_complex(dtype) && (which == MIN || which == MAX))
        return FAIL_NULL(
            LW_ERROR_DTYPE,
            "%s is not defined for %s, which has no order: take real, imag or abs first",
            predefined_rows[which].name, type->name);

    return find_predefined(which, dtype);
}

predefined predefined_of(const lw_operator *op) {
    predefined which = 0;
    while (which < PREDEFINED_COUNT &&
           op->combine != builtin_function(predefined_rows[which].combine))
        which++;
    return which;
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
