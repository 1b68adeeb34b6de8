// Complex numbers are structs in every dialect, so their operators become calls. Those are of the
// very code of the built-in functions, and give the same bits.
#include "core/base/count_of.h"
#include "kernels/source/elementary.h"
#include "kernels/source/snippet/guard/walk.h"

#include <string.h>

static const struct {
    const char *spelling, *name;
} operators[] = {{"+", "add"},    {"-", "subtract"}, {"*", "multiply"},
                 {"/", "divide"}, {"==", "equal"},   {"!=", "not_equal"}};

static const char tests[] = "equal not_equal isnan isinf isfinite";
static const char complex_results[] = "conj round sqrt pow exp expm1 log log1p log2 log10 sin cos "
                                      "tan asin acos atan sinh cosh tanh asinh acosh atanh";

bool is_complex_value(const operand *x) {
    return is_complex(x->type->dtype);
}

// Each has its own copies of the functions that it calls.
static const char *complex_function(walker *w, const char *operation, lw_dtype dtype) {
    const char *ending = spell_text(w, "for_%s_%s%s", operation, dtype_of(dtype)->name, w->suffix);
    const char *name = spell_text(w, "lw_%s_%s", operation, ending);
    w->in->computes_float64 |= dtype == LW_COMPLEX128;

    add_guards_text(w);
    if (is_new_helper(w, name)) add_complex_function(operation, dtype, ending, w->helpers);
    return name;
}

// Conversions

// The function that makes a complex number of a real one, or of one of the other width.
static const char *converter(walker *w, lw_dtype from, lw_dtype to) {
    if (from == to) return "";

    const char *name =
        spell_text(w, "lw_%s_from_%s%s", dtype_of(to)->name, dtype_of(from)->name, w->suffix);
    const char *type = snippet_type_name(to), *part = snippet_type_name(part_dtype(to));
    w->in->computes_float64 |= to == LW_COMPLEX128;
    if (is_new_helper(w, name))
        text_format(w->helpers, "LW_FUNCTION %s %s(%s x) { %s z = {(%s)%s, (%s)%s}; return z; }\n",
                    type, name, snippet_type_name(from), type, part,
                    is_complex(from) ? "x.real" : "x", part, is_complex(from) ? "x.imag" : "0");
    return name;
}

static lw_dtype arithmetic_dtype(walker *w, const operand *x) {
    if (!is_arithmetic(x->type)) give_up(w, x->first, "a real or complex number is needed here");
    return x->type->dtype;
}

void convert_to_complex(walker *w, operand *x, lw_dtype to) {
    lw_dtype from = arithmetic_dtype(w, x);
    if (from == to) return;

    if (!w->function) refuse_at(w, x->first, "at file scope, write a complex number as {re, im}");
    surround(w, x->first, x->last, spell_text(w, "%s(", converter(w, from, to)), ")");
    x->type = type_of_dtype(w, to);
    x->is_constant = false;
}

static lw_dtype common_complex(walker *w, const operand *a, const operand *b) {
    bool is_wide = dtype_of(arithmetic_dtype(w, a))->has_float64 ||
                   dtype_of(arithmetic_dtype(w, b))->has_float64;
    return is_wide ? LW_COMPLEX128 : LW_COMPLEX64;
}

lw_dtype meet_as_complex(walker *w, operand *a, operand *b) {
    use_value(w, a);
    use_value(w, b);
    lw_dtype dtype = common_complex(w, a, b);
    convert_to_complex(w, a, dtype);
    convert_to_complex(w, b, dtype);
    return dtype;
}

// Operators

static const char *operator_name(walker *w, const token *at, const char *spelling) {
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (strcmp(operators[i].spelling, spelling) == 0) return operators[i].name;
    give_up(w, at, "`%s` does not take a complex number; use its real or imag, or lw_abs",
            at->text);
}

const char *complex_sum_function(walker *w, lw_dtype dtype) {
    return complex_function(w, "add", dtype);
}

void apply_complex_unary(walker *w, token *operation, operand *x) {
    const char *name = token_is(operation, "-") ? "negative" : "positive";
    if (!is_one_of(operation->text, "+ -")) operator_name(w, operation, operation->text);

    cover_tokens(w, operation, operation, complex_function(w, name, x->type->dtype));
    surround(w, x->first, x->last, "(", ")");
    x->first = operation;
}

const c_type *guard_complex_operation(walker *w, token *operation, operand *left, operand *right) {
    const char *name = operator_name(w, operation, operation->text);
    lw_dtype dtype = meet_as_complex(w, left, right);

    cover_tokens(w, operation, operation, ",");
    surround(w, left->first, right->last, spell_text(w, "%s(", complex_function(w, name, dtype)),
             ")");
    return type_of_dtype(w, is_one_of(name, tests) ? LW_INT32 : dtype);
}

const char *spell_complex_update(walker *w, const token *assignment, const char *operation,
                                 const operand *left, const operand *right) {
    const char *name = operator_name(w, assignment, operation);
    lw_dtype own = left->type->dtype, dtype = common_complex(w, left, right);
    return spell_text(w, "%s(%s(%s(*at), %s(value)))", converter(w, dtype, own),
                      complex_function(w, name, dtype), converter(w, own, dtype),
                      converter(w, right->type->dtype, dtype));
}

// Functions

static const c_type *call_constructor(walker *w, argument_list *given) {
    check_count(w, given, 2);
    operand *real = &given->first->is, *imag = &given->first->next->is;
    use_number(w, real);
    use_number(w, imag);

    lw_dtype dtype = common_complex(w, real, imag);
    convert_value(w, real, type_of_dtype(w, part_dtype(dtype)));
    convert_value(w, imag, type_of_dtype(w, part_dtype(dtype)));
    cover_tokens(w, given->name, given->name, complex_function(w, "of", dtype));
    return type_of_dtype(w, dtype);
}

const c_type *call_complex_function(walker *w, argument_list *given) {
    token *name = given->name;
    const char *operation = name->text + strlen("lw_");
    if (token_is(name, "lw_complex")) return call_constructor(w, given);

    bool is_test = is_one_of(operation, tests), is_abs = token_is(name, "lw_abs");
    if (!is_test && !is_abs && !is_one_of(operation, complex_results))
        give_up(w, name, "`%s` does not take a complex number", name->text);
    check_count(w, given, token_is(name, "lw_pow") ? 2 : 1);

    argument *first = given->first, *last = first->next ? first->next : first;
    lw_dtype dtype = meet_as_complex(w, &first->is, &last->is);
    cover_tokens(w, name, name, complex_function(w, operation, dtype));
    if (is_test) return type_of_dtype(w, LW_INT32);
    return type_of_dtype(w, is_abs ? part_dtype(dtype) : dtype);
}
