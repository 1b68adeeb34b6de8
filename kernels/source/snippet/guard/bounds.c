// Indices are clamped to their tables. So that this holds through a pointer too, it has an extent:
// the count of elements in its table, and its own offset among them. A variable or a parameter that
// points at private memory keeps these in two hidden ones, where a count of 0 is not known. Once
// calls are inlined, most extents are constants.
//
// An extent repeats the text of indices and conditions, so those that have effects give none.
#include "kernels/source/snippet/guard/walk.h"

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

// Accesses

static bool is_in_brackets(const token *first, const token *next) {
    bool is_call = first[-2].kind == TOKEN_WORD && !is_one_of(first[-2].text, "return else do");
    return token_is(next, ")") && !is_call;
}

// Looks ahead over the steps that stay inside the object. An array at their end becomes a pointer.
bool forms_address(const walker *w, const token *first, const token *next, const c_type *type) {
    while (type) {
        if (token_is(next, "[") && type->kind == TYPE_ARRAY) {
            type = type->target;
            next += next->span + 1;
        } else if (token_is(next, ".")) {
            type = member_type(type, next[1].text);
            next += 2;
        } else if (token_is(first - 1, "(") && is_in_brackets(first, next)) {
            first--;
            next++;
        } else {
            return type->kind == TYPE_ARRAY ||
                   (first - 1 == w->addressed && !is_one_of(next->text, "[ ->"));
        }
    }
    return false;
}

static bool is_guarded(memory_space space) {
    return space == SPACE_PRIVATE || space == SPACE_CONSTANT;
}

static const char *within(walker *w) {
    return guard_function(w, "within", LW_INT64, LW_INT64);
}

// An address may lie just past its table.
static const char *spell_reach(walker *w, extent table, bool is_address) {
    if (is_address) table.count = spell_text(w, "%s + (%s != 0)", table.count, table.count);
    return spell_extent(w, table);
}

extent guard_index(walker *w, const operand *indexed, operand *index, bool is_address) {
    const c_type *type = indexed->type;
    if (is_real(use_number(w, index))) give_up(w, index->first, "an index is an integer");

    extent table = indexed->extent;
    if (type->kind == TYPE_ARRAY && is_guarded(indexed->space) && type->length > 0) {
        table = cast_extent(w, indexed->address_extent, type, type->target);
        clamp_index(w, index, type->length - !is_address);
    } else if (table.count) {
        surround(w, index->first, index->last, spell_text(w, "%s((", within(w)),
                 spell_text(w, "), %s)", spell_reach(w, table, is_address)));
    }
    return is_address ? moved_extent(w, table, "+", index) : (extent){0};
}

extent guard_target(walker *w, const operand *pointer, bool is_address) {
    extent table = pointer->extent;
    if (!table.count) return table;

    const char *step = spell_text(w, "%s(0, %s)", within(w), spell_reach(w, table, is_address));
    surround(w, pointer->first, pointer->last, "(", spell_text(w, " + %s)", step));
    if (!is_address) return (extent){0};
    return (extent){spell_text(w, "(%s + %s)", table.offset, step), table.count};
}

// Extents of expressions

extent own_extent(memory_space space) {
    return is_guarded(space) ? (extent){"0", "1"} : (extent){0};
}

extent moved_extent(walker *w, extent from, const char *sign, const operand *steps) {
    if (!from.count || steps->has_effects) return (extent){0};

    const char *distance = spell_run(w, steps->first, steps->last);
    return (extent){spell_text(w, "(%s %s (uint64_t)(%s))", from.offset, sign, distance),
                    from.count};
}

static int64_t step_size(const c_type *target) {
    return target->kind == TYPE_VOID ? 1 : target->size;
}

// Larger elements might not line up with the start of the table.
extent cast_extent(walker *w, extent from, const c_type *old_target, const c_type *new_target) {
    int64_t old_size = step_size(old_target), new_size = step_size(new_target);
    if (!from.count || new_size == 0 || old_size % new_size != 0) return (extent){0};
    if (old_size == new_size) return from;

    return (extent){spell_text(w, "(%s * %" PRId64 ")", from.offset, old_size / new_size),
                    spell_text(w, "(%s * %" PRId64 ")", from.count, old_size / new_size)};
}

static extent or_zeros(extent known) {
    return known.count ? known : (extent){"0", "0"};
}

extent chosen_extent(walker *w, const operand *condition, extent first, extent second) {
    if (condition->has_effects || (!first.count && !second.count)) return (extent){0};

    const char *test = spell_run(w, condition->first, condition->last);
    first = or_zeros(first);
    second = or_zeros(second);
    return (extent){spell_text(w, "(%s ? %s : %s)", test, first.offset, second.offset),
                    spell_text(w, "(%s ? %s : %s)", test, first.count, second.count)};
}

// Extents of variables

bool has_extent(const c_type *type) {
    return type->kind == TYPE_POINTER && type->space == SPACE_PRIVATE;
}

// A pointer whose address is taken may change unseen, so it has no extent.
bool is_addressed(const walker *w, const token *name) {
    for (const token *at = name; at < w->function->end; at++) {
        if (!token_is(at, "&")) continue;

        while (token_is(at + 1, "(")) at++;
        if (token_is(at + 1, name->text) && !is_one_of(at[2].text, "[ ->")) return true;
    }
    return false;
}

extent add_extent(walker *w) {
    const char *offset = add_temporary(w, LW_UINT64);
    return (extent){offset, add_temporary(w, LW_UINT32)};
}

const char *spell_extent(walker *w, extent known) {
    return spell_text(w, "%s, %s", or_zeros(known).offset, or_zeros(known).count);
}

static const char *spell_setting(walker *w, extent variable, extent value) {
    return spell_text(w, "%s = %s, %s = %s", variable.offset, or_zeros(value).offset,
                      variable.count, or_zeros(value).count);
}

void set_extent(walker *w, const operand *x, extent variable, extent value) {
    if (variable.count)
        surround(w, x->first, x->last, spell_text(w, "(%s, ", spell_setting(w, variable, value)),
                 ")");
}

// Both the new pointer and its extent may be computed from the old ones.
void assign_extent(walker *w, const operand *left, const operand *right, extent value) {
    if (!left->extent.count) return;

    extent next = add_extent(w);
    const char *name = spell_run(w, left->first, left->last);
    surround(w, left->first, right->last, spell_text(w, "(%s, ", spell_setting(w, next, value)),
             spell_text(w, ", %s, %s)", spell_setting(w, left->extent, next), name));
}
