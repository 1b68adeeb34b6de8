// Calls of min, max, ldexp and the bit counts, which go by the types of their arguments.
#include "kernels/source/snippet/guard/walk.h"

#include "number_functions.text.h"

#include <string.h>

static const char *number_function(walker *w, const char *operation, lw_dtype result,
                                   lw_dtype other) {
    add_guards_text(w);
    add_helper_text(w, "number_functions", number_functions_text);
    return guard_function(w, operation, result, other);
}

static lw_dtype use_integer(walker *w, const token *name, operand *x, const char *what) {
    lw_dtype dtype = use_number(w, x);
    if (is_real(dtype)) give_up(w, name, "`%s` takes an integer%s", name->text, what);
    return dtype;
}

const char *extreme_function(walker *w, bool is_minimum, lw_dtype dtype) {
    if (is_real(dtype)) return number_function(w, is_minimum ? "minimum" : "maximum", dtype, dtype);
    return number_function(w, is_minimum ? "smaller" : "larger", dtype, dtype);
}

static bool may_be_negative(const operand *x) {
    return is_signed(x->type->dtype) && (!x->is_constant || (int64_t)x->value.bits < 0);
}

// C would make a large number of a negative one that meets an unsigned one. Their minimum fits the
// signed type and their maximum the unsigned one, and an operand outside that type cannot win.
static lw_dtype meet_across_signs(walker *w, bool is_minimum, lw_dtype common, operand *with_sign,
                                  operand *without) {
    lw_dtype signed_common = common == LW_UINT32 ? LW_INT32 : LW_INT64;
    lw_dtype to = is_minimum ? signed_common : common, from = is_minimum ? common : signed_common;
    operand *outsider = is_minimum ? without : with_sign;

    surround(w, outsider->first, outsider->last,
             spell_text(w, "%s(", number_function(w, "nearest", to, from)), ")");
    outsider->type = type_of_dtype(w, to);
    outsider->is_constant = false;
    return to;
}

static const c_type *call_extreme(walker *w, argument_list *given, bool is_minimum) {
    check_count(w, given, 2);
    operand *a = &given->first->is, *b = &given->first->next->is;
    lw_dtype first = use_number(w, a);
    lw_dtype dtype = common_dtype(first, use_number(w, b));

    if (!is_real(dtype) && !is_signed(dtype) && (may_be_negative(a) || may_be_negative(b)))
        dtype = may_be_negative(a) ? meet_across_signs(w, is_minimum, dtype, a, b)
                                   : meet_across_signs(w, is_minimum, dtype, b, a);

    const c_type *type = type_of_dtype(w, dtype);
    convert_value(w, a, type);
    convert_value(w, b, type);
    cover_tokens(w, given->name, given->name, extreme_function(w, is_minimum, dtype));
    return type;
}

static const c_type *call_ldexp(walker *w, argument_list *given) {
    check_count(w, given, 2);
    operand *x = &given->first->is;
    lw_dtype dtype = use_number(w, x) == LW_FLOAT32 ? LW_FLOAT32 : LW_FLOAT64;
    lw_dtype exponent = use_integer(w, given->name, &given->first->next->is, " as its exponent");

    w->in->computes_float64 |= dtype == LW_FLOAT64;
    convert_value(w, x, type_of_dtype(w, dtype));
    cover_tokens(w, given->name, given->name,
                 number_function(w, "ldexp", dtype, promoted(exponent)));
    return x->type;
}

static const c_type *call_bit_count(walker *w, argument_list *given, const char *operation) {
    check_count(w, given, 1);
    lw_dtype bits = unsigned_dtype(use_integer(w, given->name, &given->first->is, ""));
    cover_tokens(w, given->name, given->name, number_function(w, operation, LW_INT32, bits));
    return type_of_dtype(w, LW_INT32);
}

const c_type *call_number_function(walker *w, argument_list *given) {
    const char *operation = given->name->text;
    if (strncmp(operation, "lw_", 3) == 0) operation += 3;

    if (is_one_of(operation, "min max"))
        return call_extreme(w, given, strcmp(operation, "min") == 0);
    if (strcmp(operation, "ldexp") == 0) return call_ldexp(w, given);
    return call_bit_count(w, given, operation);
}
