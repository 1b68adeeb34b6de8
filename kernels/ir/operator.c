#include "kernels/ir/operator.h"

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/types/dtype.h"

#include <stdlib.h>
#include <string.h>

// Leaves padding out, so that equal identities have equal bytes.
static void copy_fields(lw_dtype dtype, const char *from, char *to) {
    const dtype_info *type = dtype_of(dtype);
    if (type->kind != LW_KIND_STRUCT) memcpy(to, from, (size_t)type->size);

    for (int32_t i = 0; i < type->field_count; i++) {
        const lw_field *field = &type->fields[i];
        int32_t offset = type->offsets[i];
        for (int32_t element = 0; element < (field->length ? field->length : 1); element++) {
            copy_fields(field->dtype, from + offset, to + offset);
            offset += dtype_of(field->dtype)->size;
        }
    }
}

static bool holds_floats(lw_dtype dtype) {
    const dtype_info *type = dtype_of(dtype);
    for (int32_t i = 0; i < type->field_count; i++)
        if (holds_floats(type->fields[i].dtype)) return true;
    return type->kind == LW_KIND_FLOAT || is_complex(dtype);
}

// A user's function may round, or break ties by position, whatever its type.
static bool is_exact(const lw_function *combine, lw_dtype dtype) {
    if (combine->lifted) return is_exact(combine->lifted, dtype_of(dtype)->fields[0].dtype);
    if (combine->snippet && combine->snippet->is_guarded) return false;

    return !holds_floats(dtype) || combine == builtin_function(BUILTIN_minimum) ||
           combine == builtin_function(BUILTIN_maximum);
}

lw_operator *operator_create(lw_function *combine, lw_dtype dtype, const void *identity,
                             bool commutes) {
    TRY_NULL(check_not_wide(dtype));

    size_t size = ((size_t)dtype_of(dtype)->size + 3) / 4 * 4;
    lw_operator *op = allocate(sizeof *op + size);
    if (!op) return NULL;

    op->references = 1;
    op->combine = lw_function_retain(combine);
    op->dtype = dtype;
    op->commutes = commutes;
    op->is_exact = is_exact(combine, dtype);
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

    if (code->is_whole[0] || code->is_whole[1])
        return FAIL_NULL(LW_ERROR_DTYPE, "\"%s\" must take two elements, not lw_items",
                         combine->name);

    return operator_create(combine, code->result, identity, flags & LW_COMMUTATIVE);
}

lw_dtype lw_operator_dtype(const lw_operator *op) {
    ENTER();
    return op ? op->dtype : (fail_earlier(), LW_DTYPE_FAILED);
}

uint64_t lw_operator_fingerprint(const lw_operator *op) {
    ENTER();
    if (!op) return fail_earlier(), 0;

    const char *type = dtype_of(op->dtype)->c_name;
    return op->fingerprint ^ hash_bytes(type, strlen(type));
}

lw_operator *operator_lift(const lw_operator *op, lw_dtype heads) {
    lw_dtype pair =
        lw_dtype_struct("segment", 2, (lw_field[]){{"value", op->dtype}, {"heads", heads}});
    TRY_NULL(dtype_check(pair));

    LW_AUTO(lw_function) *combine = allocate(sizeof *combine);
    if (!combine) return NULL;

    const char *type = dtype_of(pair)->c_name;
    uint64_t parts[] = {op->combine->fingerprint, hash_bytes(type, strlen(type))};
    *combine = (lw_function){.name = op->combine->name,
                             .fingerprint = hash_bytes(parts, sizeof parts),
                             .arity = 2,
                             .lifted = lw_function_retain(op->combine),
                             .references = 1};

    char identity[MAX_VALUE_SIZE] = {0};
    memcpy(identity, op->identity, (size_t)dtype_of(op->dtype)->size);
    return operator_create(combine, pair, identity, false);
}

lw_operator *lw_operator_retain(lw_operator *op) {
    if (op && !op->is_predefined) reference_add(&op->references);
    return op;
}

void lw_operator_release(lw_operator *op) {
    if (!op || op->is_predefined || !reference_drop(&op->references)) return;

    lw_function_release(op->combine);
    free(op);
}
