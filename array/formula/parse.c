// Precedence climbing over Python's grammar of expressions:
//
//     formula    := (name (',' name)* '=' expression ';')* expression [';']
//     expression := (unary-operator expression | primary) (binary-operator expression)*
//     primary    := atom ('[' subscripts ']' | '.' name ['(' arguments ')'])*
//     atom       := number | string | '...' | ['np.'] [namespace '.'] name ['(' arguments ')']
//                 | '(' list ')' | '[' list ']'
#include "array/formula/parse.h"

#include "array/formula/lookup.h"
#include "core/base/error.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_NESTING = 200, MAX_STEPS_OF_A_LEXEME = 4 };

typedef struct parser {
    const lexeme *at;
    parsed_formula *out;
    int depth;
} parser;

// What people write, from Python or from C, that means something else for arrays.
static const struct {
    const char *text;
    const char *advice;
} misfits[] = {
    {"and", "write (a) & (b) for arrays"},
    {"&&", "write (a) & (b) for arrays"},
    {"or", "write (a) | (b) for arrays"},
    {"||", "write (a) | (b) for arrays"},
    {"not", "write ~(a) for arrays"},
    {"!", "write ~(a) for arrays"},
    {"if", "write where(condition, a, b) for arrays"},
    {"=", "equality is written ==, and a local name is defined as in d = x - y; d * d"},
    {"for", "there are no loops; compute with whole arrays, such as arange(n)"},
};

static bool is(const lexeme *at, const char *spelling) {
    return at->kind != LEXEME_STRING && strcmp(at->text, spelling) == 0;
}

static bool take(parser *in, const char *spelling) {
    if (!is(in->at, spelling)) return false;

    in->at++;
    return true;
}

static const char *advice_on(const lexeme *at) {
    for (size_t i = 0; i < sizeof misfits / sizeof *misfits; i++)
        if (is(at, misfits[i].text)) return misfits[i].advice;
    return NULL;
}

#define FAIL_HERE(in, ...)                                                                         \
    ((void)FAIL(LW_ERROR_SYNTAX, __VA_ARGS__), fail_at_column((in)->at->column), LW_ERROR_SYNTAX)

static lw_status fail_expecting(const parser *in, const char *expected) {
    const lexeme *found = in->at;
    if (advice_on(found)) return FAIL_HERE(in, "'%s': %s", found->text, advice_on(found));
    if (found->kind == LEXEME_END)
        return FAIL_HERE(in, "expected %s, but the formula ends", expected);
    return FAIL_HERE(in, "expected %s, but found '%s'", expected, found->text);
}

static formula_step *add_step(parser *in, step_kind kind, int32_t count, const lexeme *source) {
    formula_step *added = &in->out->steps[in->out->step_count++];
    *added = (formula_step){kind, count, source};
    return added;
}

// OPERATOR_COUNT if there is none here.
static formula_operator operator_at(const lexeme *at, bool is_unary) {
    formula_operator which = 0;
    for (; which < OPERATOR_COUNT; which++) {
        const operator_info *info = &formula_operators[which];
        if ((info->precedence == BINDS_AS_UNARY) == is_unary && is(at, info->symbol)) break;
    }
    return which;
}

static lw_status parse_binding(parser *in, precedence loosest);

static lw_status parse_expression(parser *in) {
    return parse_binding(in, BINDS_AS_COMPARISON);
}

// Lists

// Reads entries up to and including `closer`, and adds their number to `*count`.
static lw_status parse_list(parser *in, lw_status (*parse_entry)(parser *in), const char *closer,
                            int32_t *count) {
    for (; !take(in, closer); ++*count) {
        TRY(parse_entry(in));
        if (!is(in->at, closer) && !take(in, ","))
            return fail_expecting(in, closer[0] == ')' ? "',' or ')'" : "',' or ']'");
    }
    return LW_OK;
}

static lw_status parse_argument(parser *in) {
    const lexeme *name = in->at;
    if (name->kind != LEXEME_NAME || !is(name + 1, "=")) return parse_expression(in);

    in->at += 2;
    TRY(parse_expression(in));
    add_step(in, STEP_KEYWORD, 1, name);
    return LW_OK;
}

static lw_status parse_slice_part(parser *in) {
    if (!is(in->at, ":") && !is(in->at, ",") && !is(in->at, "]")) return parse_expression(in);

    add_step(in, STEP_NONE, 0, in->at);
    return LW_OK;
}

static lw_status parse_subscript(parser *in) {
    const lexeme *start = in->at;
    TRY(is(start, ":") ? parse_slice_part(in) : parse_expression(in));
    if (!take(in, ":")) return LW_OK;

    TRY(parse_slice_part(in));
    if (take(in, ":")) {
        TRY(parse_slice_part(in));
    } else {
        add_step(in, STEP_NONE, 0, in->at);
    }

    add_step(in, STEP_SLICE, 3, start);
    return LW_OK;
}

// Operands

// A name, which is called if a bracket follows. `count` is 1 after an object and a dot, else 0.
static lw_status parse_name(parser *in, step_kind uncalled, int32_t count) {
    if (in->at->kind != LEXEME_NAME) return fail_expecting(in, "a name");

    const lexeme *name = in->at++;
    step_kind called = count ? STEP_METHOD : STEP_CALL;
    bool is_called = take(in, "(");
    if (is_called) TRY(parse_list(in, parse_argument, ")", &count));

    add_step(in, is_called ? called : uncalled, count, name);
    return LW_OK;
}

// After the closing bracket of `count` values, of which one without a comma is no tuple.
static void end_tuple(parser *in, int32_t count, const lexeme *opener) {
    if (count != 1 || is(in->at - 2, ",")) add_step(in, STEP_TUPLE, count, opener);
}

static lw_status parse_brackets(parser *in) {
    const lexeme *opener = in->at++;
    bool is_round = is(opener, "(");

    int32_t count = 0;
    TRY(parse_list(in, parse_expression, is_round ? ")" : "]", &count));
    if (is_round) {
        end_tuple(in, count, opener);
    } else {
        add_step(in, STEP_LIST, count, opener);
    }
    return LW_OK;
}

static lw_status parse_atom(parser *in) {
    const lexeme *at = in->at;
    if (is(at, "(") || is(at, "[")) return parse_brackets(in);

    if ((is(at, "np") || is(at, "numpy")) && is(at + 1, ".")) {
        in->at += 2;
        return parse_name(in, STEP_NUMPY_NAME, 0);
    }
    if (at->kind == LEXEME_NAME && !advice_on(at)) return parse_name(in, STEP_NAME, 0);

    if (at->kind == LEXEME_NUMBER) {
        add_step(in, STEP_NUMBER, 0, in->at++);
    } else if (at->kind == LEXEME_STRING) {
        add_step(in, STEP_STRING, 0, in->at++);
    } else if (is(at, "...")) {
        add_step(in, STEP_ELLIPSIS, 0, in->at++);
    } else {
        return fail_expecting(in, "a value");
    }
    return LW_OK;
}

static lw_status parse_index(parser *in) {
    const lexeme *opener = in->at++;
    if (is(in->at, "]")) return fail_expecting(in, "an index");

    int32_t count = 0;
    TRY(parse_list(in, parse_subscript, "]", &count));
    end_tuple(in, count, opener);
    add_step(in, STEP_INDEX, 2, opener);
    return LW_OK;
}

static lw_status parse_primary(parser *in) {
    TRY(parse_atom(in));
    while (is(in->at, "[") || is(in->at, "."))
        TRY(take(in, ".") ? parse_name(in, STEP_ATTRIBUTE, 1) : parse_index(in));
    return LW_OK;
}

// Operators

// Reads the operator here and the operand on its right.
static lw_status parse_operator(parser *in, formula_operator which) {
    const lexeme *symbol = in->at++;
    precedence own = formula_operators[which].precedence;

    // -a ** -b ** c is -(a ** (-(b ** c))); all others group from the left.
    TRY(parse_binding(in, own >= BINDS_AS_UNARY ? BINDS_AS_UNARY : own + 1));
    add_step(in, STEP_OPERATOR, own == BINDS_AS_UNARY ? 1 : 2, symbol)->which = which;
    return LW_OK;
}

// An expression whose operators bind at least as tightly as `loosest`.
static lw_status parse_binding(parser *in, precedence loosest) {
    if (++in->depth > MAX_NESTING)
        return FAIL_HERE(in, "the formula nests more than %d deep", MAX_NESTING);

    formula_operator which = operator_at(in->at, true);
    TRY(which < OPERATOR_COUNT ? parse_operator(in, which) : parse_primary(in));

    for (bool has_compared = false;;) {
        which = operator_at(in->at, false);
        if (which == OPERATOR_COUNT || formula_operators[which].precedence < loosest) break;

        if (has_compared)
            return FAIL_HERE(in, "comparisons of arrays cannot be chained, and & and | bind more "
                                 "tightly than they do; write (a < b) & (b < c)");
        has_compared = formula_operators[which].precedence == BINDS_AS_COMPARISON;
        TRY(parse_operator(in, which));
    }

    in->depth--;
    return LW_OK;
}

// Statements

// The '=' after the names that start here, or NULL.
static const lexeme *end_of_names(const lexeme *at) {
    while (at->kind == LEXEME_NAME && !advice_on(at) && is(at + 1, ",")) at += 2;
    return at->kind == LEXEME_NAME && !advice_on(at) && is(at + 1, "=") ? at + 1 : NULL;
}

static lw_status parse_definition(parser *in) {
    const lexeme *name = in->at;
    in->at = end_of_names(name) + 1;
    TRY(parse_expression(in));
    add_step(in, is(name + 1, "=") ? STEP_DEFINE : STEP_UNPACK, 1, name);

    bool has_semicolon = take(in, ";");
    if (in->at->kind == LEXEME_END)
        return FAIL_HERE(in, "a formula ends with its result, as in d = x - y; d * d. Equality is "
                             "written ==");
    return has_semicolon ? LW_OK : fail_expecting(in, "an operator or ';'");
}

static lw_status parse_statements(parser *in) {
    while (end_of_names(in->at)) TRY(parse_definition(in));
    TRY(parse_expression(in));

    bool has_semicolon = take(in, ";");
    if (in->at->kind == LEXEME_END) return LW_OK;
    if (!has_semicolon) return fail_expecting(in, "an operator");
    return FAIL_HERE(in, "the value before ';' has no name; give it one, as in d = x - y; d * d");
}

// Makes one lexeme of the three in a name such as `linalg.solve`, where it is called.
static void join_namespaces(lexemes *in) {
    lexeme *kept = in->list;
    for (const lexeme *at = in->list; at < in->list + in->count; at++, kept++) {
        *kept = *at;
        bool is_call = at->kind == LEXEME_NAME && is(at + 1, ".") && at[2].kind == LEXEME_NAME &&
                       is(at + 3, "(");
        const callable *function = is_call ? find_in_namespace(at->text, at[2].text) : NULL;
        if (!function) continue;

        kept->text = function->name;
        at += 2;
    }
    in->count = (int32_t)(kept - in->list);
}

lw_status parse_formula(const char *formula, parsed_formula *out) {
    *out = (parsed_formula){0};
    TRY(lex(formula, &out->lexemes));
    if (out->lexemes.count == 1) return FAIL(LW_ERROR_SYNTAX, "the formula is empty");

    join_namespaces(&out->lexemes);
    out->steps = allocate(sizeof *out->steps * out->lexemes.count * MAX_STEPS_OF_A_LEXEME);
    if (!out->steps) return LW_ERROR_MEMORY;

    parser in = {.at = out->lexemes.list, .out = out};
    return parse_statements(&in);
}

void parsed_formula_free(parsed_formula *in) {
    lexemes_free(&in->lexemes);
    free(in->steps);
    *in = (parsed_formula){0};
}
