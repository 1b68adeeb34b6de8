// The guards of conversions and operators. Integer constants are worked out here, so they stay
// constant. Arithmetic on floats compiles to what it would without them.
#include "kernels/source/snippet/guard/walk.h"

#include <inttypes.h>
#include <string.h>

static const char *const space_qualifiers[] = {[SPACE_PRIVATE] = "",
                                               [SPACE_GLOBAL] = "LW_GLOBAL",
                                               [SPACE_LOCAL] = "LW_LOCAL",
                                               [SPACE_CONSTANT] = "",
                                               [SPACE_HOST_FILLED] = "LW_FILLED"};

static void set_type(walker *w, operand *x, lw_dtype dtype) {
    x->type = type_of_dtype(w, dtype);
    x->is_lvalue = false;
}

static void surround_by_call(walker *w, const operand *x, const char *name) {
    surround(w, x->first, x->last, spell_text(w, "%s(", name), ")");
}

static void surround_by_cast(walker *w, const operand *x, lw_dtype dtype) {
    surround_by_call(w, x, spell_text(w, "(%s)", snippet_type_name(dtype)));
}

// Values

// A compiler takes a bool for 0 or 1, so one that others have written is read as a byte. The field
// of a struct dtype is declared as one.
static bool is_byte(const operand *x) {
    bool is_shared = x->space == SPACE_GLOBAL || x->space == SPACE_HOST_FILLED;
    return x->type->is_byte || (x->type->dtype == LW_BOOL && x->is_lvalue && is_shared);
}

void use_value(walker *w, operand *x) {
    if (x->is_widened) surround_by_cast(w, x, x->type->dtype);
    if (x->type->kind == TYPE_ARRAY) {
        x->extent = cast_extent(w, x->address_extent, x->type, x->type->target);
        x->type = pointer_to(w, x->type->target, x->space);
    }

    if (is_byte(x)) {
        if (!x->type->is_byte)
            surround_by_call(w, x,
                             spell_text(w, "*(%s const uint8_t *)&", space_qualifiers[x->space]));
        surround_by_cast(w, x, LW_BOOL);
        set_type(w, x, LW_BOOL);
    }
    x->is_widened = x->is_lvalue = false;
}

static lw_dtype number_dtype(walker *w, const operand *x) {
    if (x->type->kind != TYPE_NUMBER) give_up(w, x->first, "a number is needed here");
    return x->type->dtype;
}

lw_dtype use_number(walker *w, operand *x) {
    use_value(w, x);
    return number_dtype(w, x);
}

void write_constant(walker *w, const operand *x) {
    lw_dtype dtype = x->type->dtype;
    if (dtype == LW_INT32 && x->value.bits <= INT32_MAX) {
        text_format(&w->scratch, "%" PRIu64, x->value.bits);
    } else {
        constant_spell(snippet_type_name(dtype), dtype, x->value, &w->scratch);
    }
    cover_tokens(w, x->first, x->last, take_scratch(w));
}

void set_constant(walker *w, operand *x, lw_dtype dtype, constant value) {
    *x = (operand){x->first, x->last, type_of_dtype(w, dtype), value, .is_constant = true};
    if (!is_real(dtype)) write_constant(w, x);
}

const char *add_temporary(walker *w, lw_dtype dtype) {
    const char *name = spell_text(w, "lw_value_%d", w->made_names++);
    text_format(&w->temporaries, " %s %s = %s;", snippet_type_name(dtype), name,
                is_complex(dtype) ? "{0}" : "0");
    return name;
}

const char *hoist_value(walker *w, const operand *x) {
    if (x->is_constant || !is_arithmetic(x->type)) return "";
    if (has_steps_after(w, x->last)) {
        evaluate_in_step(w, x, x->last);
        return "";
    }

    const char *name = add_temporary(w, x->type->dtype);
    const char *assignment = spell_text(w, "%s = %s, ", name, spell_run(w, x->first, x->last));
    cover_tokens(w, x->first, x->last, name);
    return assignment;
}

// Conversions

// What converts a number when it is written before that, in brackets.
static const char *converter(walker *w, lw_dtype from, lw_dtype to) {
    if (is_real(from) && is_integer(to)) return guard_function(w, "saturated", to, from);
    return spell_text(w, "(%s)", snippet_type_name(to));
}

// Every conversion is written out, as C++ lets none narrow between braces.
static void convert_number(walker *w, operand *x, lw_dtype to) {
    lw_dtype from = use_number(w, x);
    if (from == to) return;

    if (!x->is_constant || is_real(to)) surround_by_call(w, x, converter(w, from, to));
    if (x->is_constant) set_constant(w, x, to, constant_convert(x->value, from, to));
    set_type(w, x, to);
}

static void check_space(walker *w, const operand *x, const c_type *to) {
    static const char *const objections[] = {
        [SPACE_PRIVATE] = "this points at a variable, so leave out lw_global and lw_local",
        [SPACE_GLOBAL] = "this points into a buffer, so it needs the type `lw_global T *`",
        [SPACE_LOCAL] = "this points at local memory, so it needs the type `lw_local T *`",
        [SPACE_CONSTANT] = "a pointer to a table at file scope or in lw_items cannot be passed on "
                           "or kept; index the table directly",
        [SPACE_HOST_FILLED] = "a pointer to constant memory cannot be passed on or kept; "
                              "index it directly",
    };
    if (x->type->kind == TYPE_POINTER && x->type->space != to->space)
        refuse_at(w, x->first, "%s", objections[x->type->space]);
}

static void convert_pointer(walker *w, operand *x, const c_type *to) {
    if (x->is_constant && !is_real(x->type->dtype) && x->value.bits == 0) {
        cover_tokens(w, x->first, x->last, "0");
        return;
    }
    if (x->type->kind != TYPE_POINTER) give_up(w, x->first, "a pointer is needed here");
    check_space(w, x, to);

    const c_type *given = x->type->target, *wanted = to->target;
    x->extent = cast_extent(w, x->extent, given, wanted);
    if (wanted->kind == TYPE_VOID) return;

    if (given->kind == TYPE_VOID) {
        add_guards_text(w);
        surround(w, x->first, x->last, "LW_FROM_VOID((", "))");
    } else if (given->kind != wanted->kind || given->dtype != wanted->dtype ||
               given->length != wanted->length) {
        refuse_at(w, x->first, "this points at another type; cast it");
    }
}

void convert_value(walker *w, operand *x, const c_type *to) {
    use_value(w, x);
    if (to->dtype == LW_BOOL && x->type->kind == TYPE_POINTER) {
        surround_by_cast(w, x, LW_BOOL);
        set_type(w, x, LW_BOOL);
    }
    if (to->kind == TYPE_NUMBER) convert_number(w, x, to->dtype);
    if (to->kind == TYPE_POINTER) convert_pointer(w, x, to);
    if (is_complex(to->dtype)) convert_to_complex(w, x, to->dtype);
}

void cast_value(walker *w, operand *x, const c_type *to) {
    use_value(w, x);
    if (to->kind == TYPE_POINTER) check_space(w, x, to);

    bool is_numeric = to->kind == TYPE_NUMBER && x->type->kind == TYPE_NUMBER;
    if (is_numeric) convert_number(w, x, to->dtype);
    if (is_complex(to->dtype)) convert_to_complex(w, x, to->dtype);
    x->is_constant &= is_numeric;

    bool stays_pointer = to->kind == TYPE_POINTER && x->type->kind == TYPE_POINTER;
    x->extent =
        stays_pointer ? cast_extent(w, x->extent, x->type->target, to->target) : (extent){0};
    x->type = to;
}

// Unary operators

static bool wraps(const walker *w, const char *operation, lw_dtype dtype) {
    return is_signed(dtype) && is_one_of(operation, "+ - * <<") && !w->is_unwrapped;
}

void apply_unary(walker *w, token *operation, operand *x) {
    use_value(w, x);
    if (is_complex_value(x)) {
        apply_complex_unary(w, operation, x);
        return;
    }

    bool is_not = token_is(operation, "!");
    lw_dtype from = is_not && !x->is_constant ? LW_BOOL : promoted(number_dtype(w, x));
    if (token_is(operation, "~") && is_real(from)) give_up(w, operation, "`~` takes an integer");

    x->is_widened = token_is(operation, "-") && !x->is_constant && wraps(w, "-", from);
    if (x->is_widened) surround_by_cast(w, x, unsigned_dtype(from));
    x->first = operation;
    x->extent = (extent){0};
    set_type(w, x, is_not ? LW_INT32 : from);
    if (!x->is_constant) return;

    constant value = x->value;
    if (is_not) value.bits = !constant_convert(value, from, LW_BOOL).bits;
    if (token_is(operation, "~")) value.bits = ~value.bits;
    if (token_is(operation, "-"))
        value = is_real(from) ? (constant){.real = -value.real} : (constant){0 - value.bits};
    set_constant(w, x, x->type->dtype, constant_convert(value, x->type->dtype, x->type->dtype));
}

static void check_assignable(walker *w, const operand *x) {
    if (!x->is_lvalue || x->is_constant || x->type->kind == TYPE_ARRAY)
        give_up(w, x->first, "this cannot be assigned");
}

// `++` and `--`, before or after their operand.
void apply_step(walker *w, token *operation, operand *x) {
    check_assignable(w, x);
    lw_dtype dtype = x->type->dtype;
    if (dtype == LW_BOOL) refuse_at(w, operation, "`%s` does not take a bool", operation->text);

    bool is_after = operation > x->last, is_up = token_is(operation, "++");
    *(is_after ? &x->last : &x->first) = operation;
    x->is_lvalue = false;
    x->has_effects = true;

    // A pointer that walks loses its extent, so that its loop stays fast.
    set_extent(w, x, x->extent, (extent){0});
    x->extent = (extent){0};
    if ((dtype != LW_INT32 && dtype != LW_INT64) || w->is_unwrapped) return;

    const char *one = dtype == LW_INT32 ? "1U" : "(uint64_t)1";
    cover_tokens(w, operation, operation, "");
    surround(w, x->first, x->last, "(", spell_text(w, " %s %s)", is_up ? "+=" : "-=", one));
    if (!is_after) return;

    surround(w, x->first, x->last, "", spell_text(w, " %s %s", is_up ? "-" : "+", one));
    surround_by_cast(w, x, dtype);
}

// Binary operators

static bool is_shift(const char *operation) {
    return is_one_of(operation, "<< >>");
}

// The type in which an operation on numbers is done.
static lw_dtype working_dtype(walker *w, const char *operation, const operand *left,
                              const operand *right) {
    lw_dtype common = common_dtype(number_dtype(w, left), number_dtype(w, right));
    if (is_real(common) && is_one_of(operation, "% << >> & | ^"))
        give_up(w, right->first, "`%s` takes integers", operation);
    return is_shift(operation) ? promoted(left->type->dtype) : common;
}

// The function that does an operation for which C's is not safe; else NULL.
static const char *guard_of(walker *w, const char *operation, lw_dtype dtype,
                            const operand *right) {
    if (is_shift(operation)) {
        if (right->is_constant && right->value.bits < 8 * (uint64_t)dtype_of(dtype)->size)
            return NULL;
        return guard_function(w, *operation == '<' ? "left_shift" : "right_shift", dtype,
                              unsigned_dtype(promoted(right->type->dtype)));
    }

    if (dtype == LW_FLOAT32 && *operation == '/') return guard_function(w, "ratio", dtype, dtype);
    if (is_real(dtype) && *operation == '*') return guard_function(w, "product", dtype, dtype);
    if (is_real(dtype) || !is_one_of(operation, "/ %")) return NULL;
    if (right->is_constant && right->value.bits != 0 && right->value.bits != UINT64_MAX)
        return NULL;
    return guard_function(w, *operation == '/' ? "quotient" : "rest", dtype, dtype);
}

static void fold(walker *w, const char *operation, operand *left, const operand *right) {
    bool is_logical = is_one_of(operation, "&& ||");
    lw_dtype dtype = is_logical ? LW_BOOL : working_dtype(w, operation, left, right);
    constant a = constant_convert(left->value, left->type->dtype, dtype), b = right->value;
    if (!is_shift(operation)) b = constant_convert(b, right->type->dtype, dtype);

    bool is_test = is_one_of(operation, "&& || < <= > >= == !=");
    left->last = right->last;
    set_constant(w, left, is_test ? LW_INT32 : dtype, constant_combine(operation, dtype, a, b));
}

// A chain such as `a * b + c - d` stays unsigned until its end, so that its brackets do not nest.
static const c_type *guard_arithmetic(walker *w, token *operation, operand *left,
                                      const operand *right) {
    lw_dtype dtype = working_dtype(w, operation->text, left, right);
    const char *guard = guard_of(w, operation->text, dtype, right);
    bool is_widened = !guard && wraps(w, operation->text, dtype);

    if (!is_widened || !left->is_widened || left->type->dtype != dtype) {
        use_value(w, left);
        if (is_widened) surround_by_cast(w, left, unsigned_dtype(dtype));
    }
    if (guard) {
        cover_tokens(w, operation, operation, ",");
        surround(w, left->first, right->last, spell_text(w, "%s(", guard), ")");
    }

    left->is_widened = is_widened;
    return type_of_dtype(w, dtype);
}

static const c_type *guard_operation(walker *w, token *operation, operand *left, operand *right) {
    if (is_complex_value(left) || is_complex_value(right))
        return guard_complex_operation(w, operation, left, right);

    bool is_test = is_one_of(operation->text, "&& || < <= > >= == !=");
    if (!is_test && left->type->kind == TYPE_NUMBER && right->type->kind == TYPE_NUMBER)
        return guard_arithmetic(w, operation, left, right);

    use_value(w, left);
    if (is_test) return type_of_dtype(w, LW_INT32);
    if (right->type->kind != TYPE_POINTER) return left->type;
    return left->type->kind == TYPE_POINTER ? type_of_dtype(w, LW_INT64) : right->type;
}

static extent extent_of_sum(walker *w, const token *operation, const operand *left,
                            const operand *right) {
    if (!is_one_of(operation->text, "+ -")) return (extent){0};
    if (right->type->kind == TYPE_NUMBER)
        return moved_extent(w, left->extent, operation->text, right);
    return left->type->kind == TYPE_NUMBER ? moved_extent(w, right->extent, "+", left)
                                           : (extent){0};
}

void apply_binary(walker *w, token *operation, operand *left, operand *right) {
    use_value(w, right);
    if (!left->is_widened) use_value(w, left);
    if (left->is_constant && right->is_constant) {
        fold(w, operation->text, left, right);
        return;
    }

    if (is_one_of(operation->text, "&& ||") && has_steps_after(w, left->last)) {
        use_value(w, left);
        make_steps_conditional(w, left, *operation->text == '&' ? right->last : operation,
                               right->last);
    }

    // Compilers differ in which operand they evaluate first.
    bool has_effects = left->has_effects || right->has_effects;
    bool needs_order = has_effects && !left->is_constant && !right->is_constant &&
                       !is_one_of(operation->text, "&& ||");
    if (needs_order) use_value(w, left);
    const char *first_step = needs_order ? hoist_value(w, left) : "";

    const c_type *type = guard_operation(w, operation, left, right);
    *left = (operand){left->first,
                      right->last,
                      type,
                      .extent = extent_of_sum(w, operation, left, right),
                      .has_effects = has_effects,
                      .is_widened = left->is_widened};
    if (*first_step) surround(w, left->first, left->last, spell_text(w, "(%s", first_step), ")");
}

// Assignments

// What `*at OPERATION= value` stores.
static const char *spell_update(walker *w, const char *operation, const char *guard,
                                const operand *left, const operand *right) {
    lw_dtype dtype = working_dtype(w, operation, left, right);
    const char *old = is_byte(left) ? "(*at != 0)" : "*at";
    lw_dtype as = is_signed(dtype) ? unsigned_dtype(dtype) : dtype;
    const char *result = spell_text(w, "%s(%s, value)", guard ? guard : "", old);
    if (!guard && wraps(w, operation, dtype)) {
        result = spell_text(w, "(%s)%s %s value", snippet_type_name(as), old, operation);
    } else if (!guard) {
        result = spell_text(w, "%s %s value", old, operation);
    }
    return spell_text(w, "%s(%s)", converter(w, dtype, left->type->dtype), result);
}

// Has a new function store `result`, so that the destination is evaluated once.
static void update_by_call(walker *w, token *assignment, const char *result, const operand *left,
                           const operand *right) {
    const char *type = snippet_type_name(left->type->dtype);
    const char *pointer_type =
        spell_text(w, "%s %s *", space_qualifiers[left->space], is_byte(left) ? "uint8_t" : type);
    const char *name = spell_text(w, "lw_update_%d%s", w->made_names++, w->suffix);
    text_format(w->helpers, "LW_FUNCTION %s %s(%sat, %s value) { return *at = %s; }\n", type, name,
                pointer_type, snippet_type_name(right->type->dtype), result);

    const char *cast = is_byte(left) ? spell_text(w, "(%s)", pointer_type) : "";
    cover_tokens(w, assignment, assignment, "),");
    surround(w, left->first, right->last, spell_text(w, "%s(%s&(", name, cast), ")");
}

static void guard_update(walker *w, token *assignment, const operand *left, const operand *right) {
    const char *operation =
        spell_text(w, "%.*s", (int)strlen(assignment->text) - 1, assignment->text);
    if (is_complex_value(left)) {
        update_by_call(w, assignment, spell_complex_update(w, assignment, operation, left, right),
                       left, right);
        return;
    }

    lw_dtype dtype = working_dtype(w, operation, left, right);
    const char *guard = guard_of(w, operation, dtype, right);
    bool saturates = is_real(dtype) && is_integer(left->type->dtype);
    bool is_wrapped = wraps(w, operation, dtype);

    if (guard || saturates || is_byte(left) || (is_wrapped && is_shift(operation))) {
        update_by_call(w, assignment, spell_update(w, operation, guard, left, right), left, right);
    } else if (is_wrapped) {
        surround_by_cast(w, right, unsigned_dtype(dtype));
    }
}

void apply_assignment(walker *w, token *operation, operand *left, operand *right) {
    check_assignable(w, left);
    bool is_plain = token_is(operation, "=");
    use_value(w, right);
    if (is_plain) convert_value(w, right, left->type);

    // The value comes before its destination.
    bool needs_order = left->has_effects || right->has_effects;
    if (needs_order && has_steps_in(w, left)) evaluate_in_step(w, right, left->first - 1);
    const char *first_step = needs_order ? hoist_value(w, right) : "";
    if (!is_plain && is_arithmetic(left->type)) guard_update(w, operation, left, right);

    assign_extent(w, left, right, is_plain ? right->extent : (extent){0});

    const c_type *type = left->type->is_byte ? type_of_dtype(w, LW_BOOL) : left->type;
    *left = (operand){left->first, right->last, type, .has_effects = true};
    if (*first_step) surround(w, left->first, left->last, spell_text(w, "(%s", first_step), ")");
}
