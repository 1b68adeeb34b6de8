#include "kernels/operator.h"

#include "core/dtype.h"
#include "core/error.h"
#include "core/hash.h"

#include <math.h>
#include <stdlib.h>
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

// Leaves padding out, so that equal identities have equal bytes.
static void copy_fields(lw_dtype dtype, const char *from, char *to) {
    const dtype_info *type = dtype_of(dtype);
    if (type->kind != LW_KIND_STRUCT) memcpy(to, from, (size_t)type->size);

    for (int32_t i = 0; i < type->field_count; i++) {
        const lw_field *field = &type->fields[i];
        int32_t offset = type->offsets[i];
        for (int32_t item = 0; item < (field->length ? field->length : 1); item++) {
            copy_fields(field->dtype, from + offset, to + offset);
            offset += dtype_of(field->dtype)->size;
        }
    }
}

static lw_operator *operator_create(lw_function *combine, lw_dtype dtype, const void *identity,
                                    bool commutes) {
    size_t size = ((size_t)dtype_of(dtype)->size + 3) / 4 * 4;
    lw_operator *op = allocate(sizeof *op + size);
    if (!op) return NULL;

    op->references = 1;
    op->combine = lw_function_retain(combine);
    op->dtype = dtype;
    op->commutes = commutes;
    op->empty_total = op->identity;
    copy_fields(dtype, identity, (char *)op->identity);

    uint64_t parts[] = {combine->fingerprint, hash_bytes(op->identity, size), commutes};
    op->fingerprint = hash_bytes(parts, sizeof parts);
    return op;
}

lw_operator *lw_operator_create(lw_function *combine, const void *identity, uint32_t flags) {
    ENTER();
    if (!combine) return FAIL_EARLIER_NULL();
    if (!identity) return FAIL_NULL(LW_ERROR_ARGUMENT, "the identity is NULL");
    if (flags & ~(uint32_t)LW_COMMUTATIVE)
        return FAIL_NULL(LW_ERROR_ARGUMENT, "the flags 0x%x are not 0 or LW_COMMUTATIVE", flags);

    const snippet *code = combine->snippet;
    if (!code)
        return FAIL_NULL(LW_ERROR_ARGUMENT,
                         "\"%s\" is a built-in function, which has no one type: use "
                         "lw_operator_find or a function of your own",
                         combine->name);
    if (code->arity != 2 || code->parameters[0] != code->result ||
        code->parameters[1] != code->result)
        return FAIL_NULL(LW_ERROR_DTYPE,
                         "\"%s\" must take two items of the type that it returns, %s",
                         combine->name, dtype_of(code->result)->name);

    return operator_create(combine, code->result, identity, flags & LW_COMMUTATIVE);
}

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

lw_operator *lw_operator_retain(lw_operator *op) {
    if (op) reference_add(&op->references);
    return op;
}

void lw_operator_release(lw_operator *op) {
    if (!op || !reference_drop(&op->references)) return;

    lw_function_release(op->combine);
    free(op);
}
