// Calls of the source's own functions and of the lw_ ones.
#include "core/base/count_of.h"
#include "kernels/source/elementary.h"
#include "kernels/source/snippet/guard/walk.h"

#include <string.h>

// The lw_ functions of fixed types. A further parameter points at 4 elements, which are written.
static const struct {
    const char *names;
    lw_dtype result, parameter;
    int32_t count;
    lw_dtype written;
} fixed_functions[] = {
    {"lw_float16_to_float", LW_FLOAT32, LW_FLOAT16, 1},
    {"lw_bfloat16_to_float", LW_FLOAT32, LW_BFLOAT16, 1},
    {"lw_float16_from_float", LW_FLOAT16, LW_FLOAT32, 1},
    {"lw_bfloat16_from_float", LW_BFLOAT16, LW_FLOAT32, 1},
    {"lw_random_uint32", LW_UINT32, LW_UINT64, 3},
    {"lw_random_uint64", LW_UINT64, LW_UINT64, 3},
    {"lw_random_uniform_float32 lw_random_normal_float32", LW_FLOAT32, LW_UINT64, 3},
    {"lw_random_uniform_float64 lw_random_normal_float64", LW_FLOAT64, LW_UINT64, 3},
    {"lw_random_block", LW_INFER, LW_UINT64, 3, LW_UINT32},
    {"lw_random_normal_block_float32", LW_INFER, LW_UINT64, 3, LW_FLOAT32},
    {"lw_random_normal_block_float64", LW_INFER, LW_UINT64, 3, LW_FLOAT64},
    {"lw_barrier"},
};

void check_count(walker *w, const argument_list *given, int32_t count) {
    if (given->count != count)
        give_up(w, given->name, "`%s` takes %d arguments, not %d", given->name->text, count,
                given->count);
}

void note_call(walker *w, function *callee, const token *at) {
    if (!w->function) return;

    call *added = walk_allocate(w, sizeof *added);
    *added = (call){callee, at->line, w->function->calls};
    w->function->calls = added;
}

static void pass_once(walker *w, operand *x) {
    if (!x->is_constant) surround(w, x->first, x->last, "LW_ONCE(", ")");
    if (x->extent.count)
        x->extent = (extent){spell_text(w, "LW_ONCE(%s)", x->extent.offset),
                             spell_text(w, "LW_ONCE(%s)", x->extent.count)};
}

static const c_type *call_own(walker *w, argument_list *given, function *callee) {
    int32_t count = 0;
    for (const member *each = callee->parameters; each; each = each->next) count++;
    check_count(w, given, count);

    const member *parameter = callee->parameters;
    for (argument *each = given->first; each && parameter;
         each = each->next, parameter = parameter->next) {
        operand *x = &each->is;
        convert_value(w, x, parameter->type);
        if (given->name->waits) pass_once(w, x);
        if (has_extent(parameter->type))
            surround(w, x->first, x->last, "", spell_text(w, ", %s", spell_extent(w, x->extent)));
    }

    note_call(w, callee, given->name);
    return callee->result;
}

static const c_type *call_fixed(walker *w, argument_list *given, size_t row) {
    lw_dtype written = fixed_functions[row].written, result = fixed_functions[row].result;
    check_count(w, given, fixed_functions[row].count + (written != LW_INFER));

    for (argument *each = given->first; each; each = each->next) {
        if (written && !each->next) {
            const c_type *type = each->is.type;
            if (type->kind == TYPE_ARRAY && type->size < 16)
                refuse_at(w, given->name,
                          "`%s` writes a block of 16 bytes, and this array is smaller",
                          given->name->text);
            convert_value(w, &each->is, pointer_to(w, type_of_dtype(w, written), SPACE_PRIVATE));
        } else {
            convert_value(w, &each->is, type_of_dtype(w, fixed_functions[row].parameter));
        }
    }
    return result ? type_of_dtype(w, result) : &void_type;
}

static const c_type *call_atomic(walker *w, argument_list *given) {
    check_count(w, given, token_is(given->name, "lw_atomic_compare_exchange") ? 3 : 2);
    use_value(w, &given->first->is);

    const c_type *pointer = given->first->is.type;
    bool is_shared = pointer->space == SPACE_GLOBAL || pointer->space == SPACE_LOCAL;
    if (pointer->kind != TYPE_POINTER || !is_shared)
        refuse_at(w, given->name, "`%s` takes a pointer into a buffer or local memory",
                  given->name->text);

    const c_type *element = pointer->target;
    if (element->kind != TYPE_NUMBER || element->size < 4 ||
        (is_real(element->dtype) && !token_is(given->name, "lw_atomic_add")))
        refuse_at(w, given->name,
                  "atomics take integers of 32 or 64 bits, and lw_atomic_add takes floats too");

    for (argument *each = given->first->next; each; each = each->next)
        convert_value(w, &each->is, element);
    return element;
}

static const c_type *call_id(walker *w, argument_list *given) {
    if (token_is(given->name, "lw_lane_id")) {
        check_count(w, given, 0);
        return type_of_dtype(w, LW_INT32);
    }

    check_count(w, given, 1);
    clamp_index(w, &given->first->is, 2);
    return type_of_dtype(w, is_one_of(given->name->text, "lw_item_id lw_group_size") ? LW_INT32
                                                                                     : LW_INT64);
}

static const c_type *call_elements(walker *w, argument_list *given) {
    bool is_length = token_is(given->name, "lw_length");
    check_count(w, given, is_length ? 1 : 2);

    const c_type *elements = given->first->is.type;
    if (elements->kind != TYPE_ELEMENTS)
        give_up(w, given->name, "`%s` takes lw_items", given->name->text);
    if (is_length) return type_of_dtype(w, LW_INT64);

    use_value(w, &given->first->next->is);
    return elements->target;
}

// The arguments meet in one type, as an operator's do. Integers stay exact where the built-in
// function of the same name keeps them, and are doubles otherwise.
static const c_type *call_math(walker *w, argument_list *given) {
    for (const argument *each = given->first; each; each = each->next)
        if (is_complex_value(&each->is)) return call_complex_function(w, given);

    token *name = given->name;
    const elementary *own = find_elementary(name->text + strlen("lw_"));
    bool is_binary =
        own ? own->arity == 2 : is_one_of(name->text, "lw_copysign lw_fmod lw_nextafter");
    check_count(w, given, token_is(name, "lw_fma") ? 3 : 1 + is_binary);

    lw_dtype dtype = LW_INT32;
    for (argument *each = given->first; each; each = each->next)
        dtype = common_dtype(dtype, use_number(w, &each->is));

    bool is_test = is_one_of(name->text, "lw_isnan lw_isinf lw_isfinite");
    if (!is_real(dtype)) {
        if (token_is(name, "lw_abs")) {
            cover_tokens(w, name, name, guard_function(w, "magnitude", dtype, dtype));
        } else if (is_one_of(name->text, "lw_floor lw_ceil lw_trunc lw_round")) {
            cover_tokens(w, name, name, "+");
        } else {
            dtype = is_test ? LW_FLOAT32 : LW_FLOAT64;
            w->in->computes_float64 |= !is_test;
        }
    }

    if (dtype == LW_FLOAT32 && token_is(name, "lw_sqrt"))
        cover_tokens(w, name, name, guard_function(w, "root", dtype, dtype));
    if (own) cover_tokens(w, name, name, elementary_function(w, own->name, dtype));

    for (argument *each = given->first; each; each = each->next)
        convert_value(w, &each->is, type_of_dtype(w, dtype));
    return type_of_dtype(w, is_test ? LW_INT32 : dtype);
}

static const c_type *call_function(walker *w, argument_list *given) {
    const char *name = given->name->text;
    const symbol *named = find_symbol(w, name, false);
    if (named && named->function) return call_own(w, given, named->function);
    if (named) refuse_at(w, given->name, "`%s` is not a function, so it cannot be called", name);

    for (size_t row = 0; row < COUNT_OF(fixed_functions); row++)
        if (is_one_of(name, fixed_functions[row].names)) return call_fixed(w, given, row);

    if (is_one_of(name, NUMBER_FUNCTIONS) && !outline_find(w->in, name))
        return call_number_function(w, given);
    if (strncmp(name, "lw_", 3) != 0) give_up(w, given->name, "`%s` is not declared yet", name);
    if (is_library_function(name)) return call_math(w, given);
    if (is_one_of(name, "lw_at lw_length")) return call_elements(w, given);
    if (is_one_of(name, COMPLEX_FUNCTIONS)) return call_complex_function(w, given);
    if (is_one_of(name, COLLECTIVE_FUNCTIONS)) return call_collective(w, given);
    return strncmp(name, "lw_atomic_", 10) == 0 ? call_atomic(w, given) : call_id(w, given);
}

// Not inlined, so that nested calls do not each hold its variables on the stack.
__attribute__((noinline)) static void guard_call(walker *w, argument_list *given, operand *out) {
    *out = (operand){given->name, w->at - 1, call_function(w, given)};
    if (token_is(given->name, "lw_at")) out->space = SPACE_CONSTANT;

    bool needs_order = false;
    for (const argument *each = given->first; each; each = each->next) {
        needs_order |= each->is.has_effects;
        out->has_effects |= each->is.has_effects || each->is.type->has_pointers;
    }

    // Compilers evaluate arguments in different orders, and an lw_ macro may do it twice.
    const char *first_steps = "";
    for (const argument *each = given->first; each && needs_order; each = each->next)
        first_steps = spell_text(w, "%s%s", first_steps, hoist_value(w, &each->is));
    if (*first_steps) surround(w, out->first, out->last, spell_text(w, "(%s", first_steps), ")");

    if (!given->name->waits || !is_resumable(w)) return;

    // A collective is resumed as a helper with one barrier is.
    static const function collective = {.needs.stop_count = 1};
    const symbol *named = find_symbol(w, given->name->text, false);
    const function *callee = named ? named->function : &collective;
    move_wait_to_step(w, out, token_is(given->name, "lw_barrier") ? NULL : callee);
}

// It counts as a constant, which nothing evaluates.
static void read_operator_name(walker *w, operand *out) {
    if (w->at->kind != TOKEN_WORD || !is_one_of(w->at[1].text, ", )"))
        refuse_at(w, w->at, "the name of a function `T f(T a, T b)` is needed here");

    *out = (operand){w->at, w->at, &void_type, .is_constant = true};
    w->at++;
}

void read_call(walker *w, operand *out) {
    enum { MAX_ARGUMENTS = 127 };
    argument_list *given = walk_allocate(w, sizeof *given);
    given->name = w->at;
    w->at += 2;

    for (argument **next = &given->first; !take_token(w, ")"); next = &(*next)->next) {
        if (given->count++ > 0) expect_token(w, ",");
        if (given->count > MAX_ARGUMENTS)
            refuse_at(w, w->at, "a call has at most %d arguments", MAX_ARGUMENTS);

        *next = walk_allocate(w, sizeof **next);
        if (given->count == 2 && is_one_of(given->name->text, GROUP_FOLDS)) {
            read_operator_name(w, &(*next)->is);
        } else {
            read_assignment(w, &(*next)->is);
        }
    }
    guard_call(w, given, out);
}
