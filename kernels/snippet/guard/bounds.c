// Indices are clamped to their tables. So that this holds in a helper too, each variable or
// parameter that points at private memory has a hidden one beside it: its extent, the number of
// elements in the table at whose start it points. That is 0 where it is not known, as after
// arithmetic on the pointer. Once calls are inlined, most extents are constants.
#include "kernels/snippet/guard/walk.h"

#include <inttypes.h>

void clamp_index(walker *w, operand *index, int64_t last) {
    lw_dtype dtype = promoted(use_number(w, index));
    if (is_real(dtype)) give_up(w, index->first, "an index is an integer");

    if (index->is_constant) {
        bool is_negative = is_signed(dtype) && (int64_t)index->value.bits < 0;
        if (index->value.bits > (uint64_t)last)
            set_constant(w, index, LW_INT32, (constant){is_negative ? 0 : (uint64_t)last});
    } else {
        surround(w, index->first, index->last,
                 spell_text(w, "%s((", guard_function(w, "clamped", dtype, dtype)),
                 spell_text(w, "), %" PRId64 ")", last));
    }
}

void guard_index(walker *w, const operand *indexed, operand *index, bool may_pass_end) {
    const c_type *type = indexed->type;
    bool is_table = indexed->space == SPACE_PRIVATE || indexed->space == SPACE_CONSTANT;
    lw_dtype dtype = promoted(use_number(w, index));

    if (type->kind == TYPE_ARRAY && is_table && type->length > 0) {
        clamp_index(w, index, type->length - !may_pass_end);
    } else if (type->kind == TYPE_POINTER && indexed->extent && !may_pass_end && !is_real(dtype)) {
        surround(w, index->first, index->last,
                 spell_text(w, "%s((", guard_function(w, "within", dtype, dtype)),
                 spell_text(w, "), %s)", indexed->extent));
    }
}

bool has_extent(const c_type *type) {
    return type->kind == TYPE_POINTER && type->space == SPACE_PRIVATE;
}

// Only a variable or a field has one. A row is often passed on as the start of all rows.
const char *extent_of(walker *w, const operand *x) {
    if (x->type->kind != TYPE_ARRAY) return x->extent;

    for (const token *at = x->first; at <= x->last; at++)
        if (at->kind != TOKEN_WORD && !is_one_of(at->text, "( ) . ->")) return NULL;
    return spell_text(w, "%" PRId64, x->type->length);
}

void set_extent(walker *w, const operand *x, const char *variable, const char *extent) {
    if (variable)
        surround(w, x->first, x->last, spell_text(w, "(%s = %s, ", variable, extent ? extent : "0"),
                 ")");
}
