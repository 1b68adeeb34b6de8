// The grammar of expressions. Operands that must outlive a nested rule are kept off the stack.
#include "core/base/count_of.h"
#include "kernels/source/snippet/guard/walk.h"

#include <lanewise/program.h>

// Marks a step that reads no further expression, so that its variables are not on the stack at
// every level of nesting.
#define LEAF __attribute__((noinline)) static

static void read_unary(walker *w, operand *out);

static operand *new_operand(walker *w) {
    return walk_allocate(w, sizeof(operand));
}

// Names and literals

static void read_variable(walker *w, const symbol *named, operand *out) {
    if (named->function)
        refuse_at(w, out->first, "`%s` is a function, which can only be called", out->first->text);
    if (named->is_typedef) give_up(w, out->first, "`%s` is a type", out->first->text);

    out->type = named->type;
    out->value = named->value;
    out->extent = named->extent;
    out->address_extent = own_extent(named->space);
    out->space = named->space;
    out->is_constant = named->is_constant;
    out->is_lvalue = !named->is_enumerator;
    if (named->spelling) cover_tokens(w, out->first, out->first, named->spelling);

    // The dialects differ in whether one constant may be initialised from another.
    if (named->is_enumerator || (named->is_constant && !w->function)) write_constant(w, out);
}

LEAF void read_leaf(walker *w, operand *out) {
    token *at = w->at;
    if (at->kind == TOKEN_END || at->kind == TOKEN_PUNCTUATION)
        give_up(w, at, "an expression is needed here");
    w->at++;
    *out = (operand){at, at, .is_constant = true};

    const symbol *named = find_symbol(w, at->text, false);
    const standard_constant *standard = find_standard_constant(at->text);
    if (at->kind != TOKEN_WORD) {
        lw_dtype dtype = constant_parse(at->text, &out->value);
        if (!dtype) give_up(w, at, "this is no number or character of C99");

        out->type = type_of_dtype(w, dtype);
        if (at->kind == TOKEN_CHARACTER || dtype == LW_UINT64) write_constant(w, out);
    } else if (at->constant) {
        out->type = type_of_dtype(w, at->constant->dtype);
        out->value = constant_load(at->constant->dtype, at->constant->value);
    } else if (named) {
        read_variable(w, named, out);
    } else if (standard) {
        out->type = type_of_dtype(w, standard->dtype);
        out->value = standard->value;
    } else if (is_one_of(at->text, "true false")) {
        set_constant(w, out, LW_INT32, (constant){token_is(at, "true")});
    } else {
        give_up(w, at, "`%s` is not declared", at->text);
    }
}

// Postfix operators

// Whether the brackets hold nothing but sums and products.
static bool is_linear(const token *open) {
    for (const token *at = open + 1; at < open + open->span; at++)
        if (at->kind == TOKEN_PUNCTUATION && !is_one_of(at->text, "+ - * ( ) .")) return false;
    return true;
}

static void use_pointer(walker *w, const token *operation, operand *x) {
    use_value(w, x);
    if (x->type->kind != TYPE_POINTER)
        give_up(w, operation, "`%s` takes an array or a pointer", operation->text);
}

static void become_target(operand *x, extent address_extent) {
    *x = (operand){x->first,
                   x->last,
                   x->type->target,
                   .address_extent = address_extent,
                   .space = x->type->space,
                   .is_lvalue = true,
                   .has_effects = x->has_effects};
}

// `*` before the operand, or `->` after it.
LEAF void dereference(walker *w, const token *operation, operand *x) {
    use_pointer(w, operation, x);
    const c_type *target = x->type->target;
    bool is_address = token_is(operation, "*") ? forms_address(w, operation, w->at, target)
                                               : forms_address(w, x->first, w->at + 2,
                                                               member_type(target, w->at[1].text));
    become_target(x, guard_target(w, x, is_address));
}

// C takes `i[t]` for `t[i]`.
LEAF void apply_subscript(walker *w, const token *open, operand *x, operand *inner) {
    token *first = x->first, *close = expect_token(w, "]");
    bool is_swapped = x->type->kind == TYPE_NUMBER;
    operand table = is_swapped ? *inner : *x, *index = is_swapped ? x : inner;

    operand element = table;
    use_pointer(w, open, &element);
    bool is_address = forms_address(w, first, w->at, element.type->target);
    become_target(&element, guard_index(w, &table, index, is_address));

    element.has_effects |= index->has_effects;
    element.first = first;
    element.last = close;
    *x = element;
}

// An index into a kernel's memory is its author's to keep in range. Then it does not overflow
// either, which lets compilers step through that memory quickly.
static void read_subscript(walker *w, operand *x) {
    memory_space space = x->type->kind == TYPE_ARRAY ? x->space : x->type->space;
    token *open = w->at++;
    bool was_unwrapped = w->is_unwrapped;
    w->is_unwrapped = space != SPACE_PRIVATE && space != SPACE_CONSTANT && is_linear(open);

    operand *index = new_operand(w);
    read_expression(w, index);
    w->is_unwrapped = was_unwrapped;

    apply_subscript(w, open, x, index);
}

LEAF void read_member(walker *w, operand *x) {
    token *name = w->at + 1;
    if (name->kind != TOKEN_WORD) give_up(w, name, "a field's name is needed here");
    if (token_is(w->at, "->")) dereference(w, w->at, x);

    x->type = member_type(x->type, name->text);
    if (!x->type) give_up(w, name, "there is no field `%s`", name->text);

    // The address of any other field may stand for that of its struct.
    x->address_extent = x->type->kind == TYPE_ARRAY ? own_extent(x->space) : (extent){0};
    x->last = name;
    w->at += 2;
}

static void read_postfix(walker *w, operand *x) {
    for (;;) {
        if (token_is(w->at, "[")) {
            read_subscript(w, x);
        } else if (is_one_of(w->at->text, ". ->")) {
            read_member(w, x);
        } else if (is_one_of(w->at->text, "++ --")) {
            apply_step(w, w->at++, x);
        } else {
            return;
        }
    }
}

// Prefix operators

static void read_compound_literal(walker *w, token *open, const c_type *type, operand *out) {
    if (type->kind == TYPE_ARRAY) refuse_at(w, open, "declare this array as a variable");

    token *close = w->at - 1;
    symbol *made = walk_allocate(w, sizeof *made);
    made->type = type;
    read_initializer(w, made);
    count_bytes(w, type, SPACE_PRIVATE);

    // At file scope, only the braces are constant in every dialect.
    *out = (operand){open, w->at - 1, type};
    if (!w->function) {
        cover_tokens(w, open, close, "");
        return;
    }

    const char *storage = spell_text(w, "lw_literal_%d", w->made_names++);
    add_guards_text(w);
    text_format(&w->temporaries, " LW_STORAGE(%s, %d)", storage, (int)type->size);
    surround(w, open, close, "LW_LITERAL", "");
    surround(w, open, out->last, spell_text(w, "LW_STORED(%s, (", storage), "))");
    keep_literal(w, out);
    out->address_extent = own_extent(SPACE_PRIVATE);
    out->is_lvalue = out->has_effects = true;
}

static void read_cast(walker *w, operand *out) {
    token *open = w->at++;
    const c_type *type = read_type_name(w);
    token *close = expect_token(w, ")");
    if (token_is(w->at, "{")) {
        read_compound_literal(w, open, type, out);
        return;
    }

    if (is_complex(type->dtype)) cover_tokens(w, open, close, ""); // C casts to no struct.
    read_unary(w, out);
    cast_value(w, out, type);
    out->first = open;
}

// The dialects give a character, a comparison and an enum different sizes.
static void read_sizeof(walker *w, operand *out) {
    token *first = w->at++;
    wait_point *waits = w->function ? w->function->waits : NULL;
    if (token_is(w->at, "(") && starts_type(w, w->at + 1)) {
        w->at++;
        out->type = read_type_name(w);
        out->last = expect_token(w, ")");
    } else {
        read_unary(w, out);
    }

    // The operand is not evaluated, so it waits for nothing.
    take_steps_after(w, first);
    if (w->function) w->function->waits = waits;

    if (out->type->size == 0) give_up(w, first, "this has no size");
    out->first = first;
    set_constant(w, out, LW_UINT64, (constant){(uint64_t)out->type->size});
}

LEAF void take_address(walker *w, token *operation, operand *x) {
    if (!x->is_lvalue) give_up(w, operation, "this has no address");

    x->extent = x->address_extent;
    x->type = pointer_to(w, x->type, x->space);
    x->is_lvalue = x->is_constant = false;
}

static void read_prefixed(walker *w, operand *out) {
    token *operation = w->at++;
    const token *addressed = w->addressed;
    if (token_is(operation, "&")) w->addressed = operation;
    read_unary(w, out);
    w->addressed = addressed;

    if (token_is(operation, "&")) {
        take_address(w, operation, out);
    } else if (token_is(operation, "*")) {
        dereference(w, operation, out);
    } else if (is_one_of(operation->text, "++ --")) {
        apply_step(w, operation, out);
    } else {
        apply_unary(w, operation, out);
    }
    out->first = operation;
}

static void read_unary(walker *w, operand *out) {
    descend(w);
    token *first = w->at;
    if (is_one_of(first->text, "+ - ~ ! * & ++ --")) {
        read_prefixed(w, out);
    } else if (token_is(first, "sizeof")) {
        read_sizeof(w, out);
    } else if (token_is(first, "(") && starts_type(w, first + 1)) {
        read_cast(w, out);
    } else if (take_token(w, "(")) {
        read_expression(w, out);
        out->first = first;
        out->last = expect_token(w, ")");
    } else if (first->kind == TOKEN_WORD && token_is(first + 1, "(")) {
        read_call(w, out);
    } else {
        read_leaf(w, out);
    }

    read_postfix(w, out);
    ascend(w);
}

// Binary operators

// From 1 for the loosest on; 0 for any other token.
static int precedence_of(const token *at) {
    static const char *const levels[] = {"||",    "&&",        "|",     "^",   "&",
                                         "== !=", "< <= > >=", "<< >>", "+ -", "* / %"};
    for (int i = 0; i < (int)COUNT_OF(levels); i++)
        if (is_one_of(at->text, levels[i])) return i + 1;
    return 0;
}

// Goes on from the operand `left`, over the operators that bind tighter than `loosest`.
static void read_binary(walker *w, operand *left, int loosest) {
    descend(w);
    for (int level; (level = precedence_of(w->at)) > loosest;) {
        token *operation = w->at++;
        operand *right = new_operand(w);
        read_unary(w, right);
        read_binary(w, right, level);
        apply_binary(w, operation, left, right);
    }
    ascend(w);
}

// A condition and its first alternative, in a chain of `?:`.
typedef struct choice {
    operand condition, chosen;
    struct choice *earlier;
} choice;

LEAF void apply_choice(walker *w, choice *made, operand *x) {
    const operand *condition = &made->condition, *chosen = &made->chosen;
    use_value(w, x);
    if (is_complex_value(chosen) || is_complex_value(x)) meet_as_complex(w, &made->chosen, x);
    make_steps_conditional(w, condition, chosen->last, x->last);
    operand result = {condition->first, x->last, x->type};
    result.has_effects = condition->has_effects || chosen->has_effects || x->has_effects;

    if (chosen->type->kind == TYPE_POINTER) result.type = chosen->type;
    if (chosen->type->kind == TYPE_POINTER && x->type->kind == TYPE_POINTER)
        cast_value(w, x, result.type);
    result.extent = chosen_extent(w, condition, chosen->extent, x->extent);
    if (chosen->type->kind == TYPE_NUMBER && x->type->kind == TYPE_NUMBER)
        result.type = type_of_dtype(w, common_dtype(chosen->type->dtype, x->type->dtype));

    if (condition->is_constant && chosen->is_constant && x->is_constant) {
        if (!constant_convert(condition->value, condition->type->dtype, LW_BOOL).bits) chosen = x;
        lw_dtype dtype = result.type->dtype;
        set_constant(w, &result, dtype,
                     constant_convert(chosen->value, chosen->type->dtype, dtype));
    }
    *x = result;
}

static void read_choices(walker *w, operand *out) {
    descend(w);
    choice *latest = NULL;
    while (take_token(w, "?")) {
        choice *made = walk_allocate(w, sizeof *made);
        made->earlier = latest;
        latest = made;

        // OpenCL C takes no float as a condition.
        use_value(w, out);
        if (is_real(out->type->dtype)) convert_value(w, out, type_of_dtype(w, LW_BOOL));
        made->condition = *out;

        read_expression(w, &made->chosen);
        use_value(w, &made->chosen);
        expect_token(w, ":");
        read_unary(w, out);
        read_binary(w, out, 0);
    }

    for (; latest; latest = latest->earlier) apply_choice(w, latest, out);
    ascend(w);
}

void read_assignment(walker *w, operand *out) {
    read_unary(w, out);
    read_binary(w, out, 0);
    read_choices(w, out);
    if (!is_one_of(w->at->text, ASSIGNMENTS)) return;

    descend(w);
    token *operation = w->at++;
    operand *right = new_operand(w);
    read_assignment(w, right);
    apply_assignment(w, operation, out, right);
    ascend(w);
}

void read_expression(walker *w, operand *out) {
    read_assignment(w, out);
    while (take_token(w, ",")) {
        token *first = out->first, *last = out->last;
        bool has_effects = out->has_effects;
        read_assignment(w, out);
        use_value(w, out);
        discard_in_step(w, first, last);

        out->first = first;
        out->has_effects |= has_effects;
        out->is_constant = false;
        out->extent = (extent){0};
    }
}

void read_integer_constant(walker *w, operand *out, const char *what) {
    read_assignment(w, out);
    if (!out->is_constant || is_real(out->type->dtype))
        refuse_at(w, out->first, "%s must be a constant integer", what);
    write_constant(w, out);
}
