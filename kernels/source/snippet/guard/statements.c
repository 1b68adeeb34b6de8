// The grammar of statements.
#include "kernels/source/snippet/guard/walk.h"

static void read_statement(walker *w);

// Reads an expression, if there is one, and the token that ends it.
static void read_clause(walker *w, const char *end) {
    if (take_token(w, end)) return;

    operand *value = walk_allocate(w, sizeof *value);
    read_expression(w, value);
    use_value(w, value);
    expect_token(w, end);
}

static void read_condition(walker *w) {
    expect_token(w, "(");
    read_clause(w, ")");
}

// Whether this is `i < n; i++)`, or the same downwards. Such a counter stops before it overflows,
// and compilers vectorise its loop only if they may assume that.
static bool is_counted(const token *test, const token *step) {
    bool is_prefix = step->kind != TOKEN_WORD;
    if (test->kind != TOKEN_WORD || !token_is(step + is_prefix, test->text)) return false;
    if (!token_is(step + 2, ")")) return false;

    if (token_is(step + !is_prefix, "++")) return token_is(test + 1, "<");
    return token_is(step + !is_prefix, "--") &&
           (token_is(test + 1, ">") || (token_is(test + 1, ">=") && test[2].kind == TOKEN_NUMBER));
}

// Whether this is `i < n; i += step)`, with which a kernel walks over memory. Compilers unroll that
// only if they may assume that it does not overflow.
static bool is_strided(const token *test, const token *step) {
    return test->kind == TOKEN_WORD && token_is(step, test->text) && token_is(test + 1, "<") &&
           token_is(step + 1, "+=");
}

static void read_for(walker *w) {
    open_scope(w);
    expect_token(w, "(");
    if (starts_type(w, w->at)) {
        read_declaration(w);
    } else {
        read_clause(w, ";");
    }

    const token *test = w->at;
    read_clause(w, ";");
    w->is_unwrapped = is_counted(test, w->at) || (w->is_raw && is_strided(test, w->at));
    read_clause(w, ")");
    w->is_unwrapped = false;

    read_statement(w);
    close_scope(w);
}

static void read_if(walker *w) {
    do {
        read_condition(w);
        read_statement(w);
        if (!take_token(w, "else")) return;
    } while (take_token(w, "if"));
    read_statement(w);
}

static void read_return(walker *w) {
    const c_type *result = w->function->result;
    w->function->has_return = true;
    if (take_token(w, ";")) {
        if (result->kind != TYPE_VOID) refuse_at(w, w->at - 1, "this return needs a value");
        return;
    }

    operand *value = walk_allocate(w, sizeof *value);
    read_expression(w, value);
    if (result->kind == TYPE_VOID && value->type->kind != TYPE_VOID)
        give_up(w, value->first, "a void function returns no value");

    // A comma would part the arguments of a guard.
    surround(w, value->first, value->last, "(", ")");
    convert_value(w, value, result);
    expect_token(w, ";");
}

static void read_labels(walker *w) {
    for (;;) {
        if (take_token(w, "case")) {
            read_integer_constant(w, walk_allocate(w, sizeof(operand)), "a case");
            expect_token(w, ":");
        } else if (w->at->kind == TOKEN_WORD && token_is(w->at + 1, ":")) {
            w->at += 2;
        } else {
            return;
        }
    }
}

static void read_statement(walker *w) {
    descend(w);
    read_labels(w);

    if (token_is(w->at, "{")) {
        read_block(w);
    } else if (starts_type(w, w->at)) {
        read_declaration(w);
    } else if (take_token(w, "if")) {
        read_if(w);
    } else if (take_token(w, "for")) {
        read_for(w);
    } else if (take_token(w, "while") || take_token(w, "switch")) {
        read_condition(w);
        read_statement(w);
    } else if (take_token(w, "do")) {
        read_statement(w);
        expect_token(w, "while");
        read_condition(w);
        expect_token(w, ";");
    } else if (take_token(w, "return")) {
        read_return(w);
    } else if (take_token(w, "goto")) {
        w->at += w->at->kind == TOKEN_WORD;
        expect_token(w, ";");
    } else if (take_token(w, "break") || take_token(w, "continue")) {
        expect_token(w, ";");
    } else if (!token_is(w->at, "}")) {
        read_clause(w, ";");
    }
    ascend(w);
}

static bool has_cases(token *open) {
    token *close = open + open->span;
    return token_find(open + 1, close, "case") < close ||
           token_find(open + 1, close, "default") < close;
}

void read_block(walker *w) {
    bool had_cases = w->has_cases;
    w->has_cases = has_cases(w->at++);

    open_scope(w);
    while (!take_token(w, "}")) read_statement(w);
    close_scope(w);
    w->has_cases = had_cases;
}
