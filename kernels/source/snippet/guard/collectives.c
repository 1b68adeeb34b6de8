// Calls of shuffles, votes, reduces and scans. Each goes to a function that a macro of
// device/collectives.h defines for its type and its operator.
#include "kernels/source/snippet/guard/walk.h"

#include "collectives.text.h"

#include <inttypes.h>

// A group of 1024 threads then needs the 32 KiB of local memory that every device has.
enum { MAX_CELL_BYTES = 32 };

// What a collective takes.
typedef enum form {
    VALUE_AND_PLACE,
    CONDITION,
    NUMBER,
    VALUE_AND_OPERATOR,
} form;

typedef enum built_in_operator { NO_OPERATOR, SUM, MINIMUM, MAXIMUM } built_in_operator;

typedef struct collective {
    const char *name, *macro;
    int32_t argument_count;
    form takes;
    built_in_operator combines;
} collective;

static const collective collectives[] = {
    {"lw_shuffle", "shuffle", 2, VALUE_AND_PLACE},
    {"lw_shuffle_up", "shuffle_up", 2, VALUE_AND_PLACE},
    {"lw_shuffle_down", "shuffle_down", 2, VALUE_AND_PLACE},
    {"lw_shuffle_xor", "shuffle_xor", 2, VALUE_AND_PLACE},
    {"lw_group_broadcast", "broadcast", 2, VALUE_AND_PLACE},
    {"lw_ballot", "ballot", 1, CONDITION},
    {"lw_warp_any", "warp_any", 1, CONDITION},
    {"lw_warp_all", "warp_all", 1, CONDITION},
    {"lw_group_any", "reduce", 1, CONDITION, MAXIMUM},
    {"lw_group_all", "reduce", 1, CONDITION, MINIMUM},
    {"lw_group_sum", "reduce", 1, NUMBER, SUM},
    {"lw_group_min", "reduce", 1, NUMBER, MINIMUM},
    {"lw_group_max", "reduce", 1, NUMBER, MAXIMUM},
    {"lw_group_inclusive_sum", "inclusive_scan", 1, NUMBER, SUM},
    {"lw_group_exclusive_sum", "exclusive_sum", 1, NUMBER, SUM},
    {"lw_group_reduce", "reduce", 2, VALUE_AND_OPERATOR},
    {"lw_group_inclusive_scan", "inclusive_scan", 2, VALUE_AND_OPERATOR},
    {"lw_group_exclusive_scan", "exclusive_scan", 3, VALUE_AND_OPERATOR},
};

static bool is_same_type(const c_type *a, const c_type *b) {
    return a == b || (a->dtype && a->dtype == b->dtype);
}

// Arguments. These convert them, and return the type of the result.

static const c_type *take_value_and_place(walker *w, argument_list *given) {
    operand *x = &given->first->is, *place = &given->first->next->is;
    use_value(w, x);
    if (!x->type->dtype)
        refuse_at(w, given->name,
                  "`%s` takes a number or a struct dtype; pass the fields of another struct",
                  given->name->text);
    if (is_real(use_number(w, place)))
        refuse_at(w, given->name, "`%s` takes an integer as its second argument",
                  given->name->text);
    return x->type;
}

static const c_type *take_condition(walker *w, argument_list *given) {
    convert_value(w, &given->first->is, type_of_dtype(w, LW_BOOL));
    return type_of_dtype(w, token_is(given->name, "lw_ballot") ? LW_UINT32 : LW_INT32);
}

static const c_type *take_number(walker *w, argument_list *given, built_in_operator combines) {
    operand *x = &given->first->is;
    use_value(w, x);
    if (is_complex_value(x) && combines == SUM) return x->type;
    if (x->type->kind != TYPE_NUMBER)
        refuse_at(w, given->name,
                  "`%s` does not take this type; give lw_group_reduce or a scan a function for it",
                  given->name->text);

    convert_value(w, x, type_of_dtype(w, promoted(x->type->dtype)));
    return x->type;
}

static const c_type *take_values_for(walker *w, argument_list *given, const c_type *type) {
    for (argument *each = given->first; each; each = each->next) {
        if (each == given->first->next) continue;

        convert_value(w, &each->is, type);
        if (!is_same_type(each->is.type, type))
            refuse_at(w, given->name, "`%s` takes values of its function's type",
                      given->name->text);
    }
    return type;
}

// Operators

static bool is_operator(const function *candidate) {
    const member *a = candidate->parameters, *b = a ? a->next : NULL;
    const c_type *type = candidate->result;
    return b && !b->next && is_same_type(a->type, type) && is_same_type(b->type, type) &&
           !type->has_pointers;
}

// Takes the function's name out of the call.
static function *take_operator(walker *w, argument_list *given) {
    token *name = given->first->next->is.first;
    const symbol *named = find_symbol(w, name->text, false);
    function *found = named ? named->function : NULL;
    if (!found || !found->is_defined || !is_operator(found))
        refuse_at(
            w, name,
            "`%s` takes a function `T f(T a, T b)` that is defined above it, and `%s` is none",
            given->name->text, name->text);

    // Its head has hidden parameters then. On some devices one thread calls it for the others.
    if (found->result_last[2].replacement)
        refuse_at(w, name, "`%s` uses ids, barriers or constant memory, so `%s` cannot take it",
                  name->text, given->name->text);

    note_call(w, found, name);
    return found;
}

static const char *built_in_function(walker *w, built_in_operator which, lw_dtype dtype) {
    if (which == NO_OPERATOR) return "none";
    if (which != SUM) return extreme_function(w, which == MINIMUM, dtype);
    if (is_complex(dtype)) return complex_sum_function(w, dtype);
    return guard_function(w, is_real(dtype) ? "float_sum" : "integer_sum", dtype, dtype);
}

// Definitions. These return the name of the function.

static const char *define_built_in(walker *w, const collective *called, lw_dtype dtype) {
    const char *combine = built_in_function(w, called->combines, dtype);
    const char *type = dtype == LW_BOOL ? "bool" : dtype_of(dtype)->c_name;
    const char *name = spell_text(w, "%s_of_%s", called->name, type);
    if (is_new_helper(w, name))
        text_format(w->helpers, "LW_DEFINE_%s(%s, %s, %s)\n", called->macro, name, type, combine);
    return name;
}

// It follows the operator's body, where its type is known.
static const char *define_for_operator(walker *w, const collective *called, const function *op) {
    token bare[2] = {{op->name->text, TOKEN_WORD}};
    const char *combine = spell_run(w, bare, bare);
    const char *name = spell_text(w, "%s_by_%s", called->name, combine);
    if (is_new_helper(w, name))
        surround(w, op->end, op->end, "",
                 spell_text(w, " LW_DEFINE_%s(%s, %s, %s)", called->macro, name,
                            spell_result_type(w, op), combine));
    return name;
}

static void reserve_cells(walker *w, const token *name, const c_type *type) {
    if (type->size > MAX_CELL_BYTES)
        refuse_at(w, name, "`%s` takes values of up to %d bytes, not %" PRId64, name->text,
                  MAX_CELL_BYTES, type->size);
    if (type->size > w->in->cell_bytes) w->in->cell_bytes = type->size;
}

const c_type *call_collective(walker *w, argument_list *given) {
    token *name = given->name;
    const collective *called = collectives;
    while (!token_is(name, called->name)) called++;

    if (!w->function) refuse_at(w, name, "`%s` can only be called in a function", name->text);
    check_count(w, given, called->argument_count);
    add_guards_text(w);
    add_helper_text(w, "collectives", collectives_text);

    const function *op = called->takes == VALUE_AND_OPERATOR ? take_operator(w, given) : NULL;
    const c_type *type = op                                 ? take_values_for(w, given, op->result)
                         : called->takes == VALUE_AND_PLACE ? take_value_and_place(w, given)
                         : called->takes == NUMBER ? take_number(w, given, called->combines)
                                                   : take_condition(w, given);
    reserve_cells(w, name, type);

    const char *defined =
        op ? define_for_operator(w, called, op) : define_built_in(w, called, type->dtype);
    cover_tokens(w, name, name + 1, spell_text(w, "%s(LW_PASS_CONTEXT, ", defined));
    if (op) cover_tokens(w, given->first->is.last + 1, given->first->next->is.last, "");

    // The function is called again when the thread is resumed, with the same arguments.
    for (argument *each = given->first; each && is_resumable(w); each = each->next)
        keep_in_step(w, &each->is);
    return type;
}
