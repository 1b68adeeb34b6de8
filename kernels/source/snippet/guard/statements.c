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

// Gives the steps (see waits.c) that are to run before it.
static const char *read_condition(walker *w) {
    token *open = expect_token(w, "(");
    read_clause(w, ")");
    return take_steps_after(w, open - 1);
}

// Puts steps before the statement that has just been read.
static void precede(walker *w, token *first, const char *steps) {
    if (*steps) surround(w, first, w->at - 1, spell_text(w, "{ %s", steps), " }");
}

// Loops

// Threads are resumed in a loop far more often than they leave it, which compilers do not guess.
static void read_loop_body(walker *w, token *test_first, token *test_last) {
    const wait_point *waits = w->function->waits;
    read_statement(w);
    if (w->function->waits != waits && test_first <= test_last)
        surround(w, test_first, test_last, "LW_LIKELY(", ")");
}

static void read_while(walker *w) {
    token *keyword = w->at - 1;
    const char *steps = read_condition(w);
    token *close = w->at - 1;
    read_loop_body(w, keyword + 2, close - 1);
    if (!*steps) return;

    cover_tokens(w, keyword, keyword, spell_text(w, "for (;;) { %s if (!", steps));
    surround(w, close, close, "", ") break;");
    surround(w, keyword, w->at - 1, "", " }");
}

static void read_do(walker *w) {
    token *first = w->at - 1;
    read_statement(w);
    token *keyword = expect_token(w, "while");
    const char *steps = read_condition(w);
    token *end = expect_token(w, ";");
    if (!*steps) return;

    // An inner loop tells `break` from `continue`.
    const char *goes_on = add_temporary(w, LW_BOOL);
    surround(w, first, keyword, "do {", "");
    cover_tokens(w, keyword, keyword,
                 spell_text(w, "while (%s = 1, 0); if (!%s) break; %s = 0; %s if (!", goes_on,
                            goes_on, goes_on, steps));
    cover_tokens(w, end, end, ") break; } while (1);");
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

// A token no earlier than the last of the statement that `at` is in.
static const token *end_of_statement(token *at) {
    for (; at->kind != TOKEN_END && !token_is(at, "}"); at = token_skip(at)) {
        const token *next = token_skip(at);
        bool may_end = token_is(at, ";") || (token_is(at, "{") && next->kind == TOKEN_WORD);
        if (may_end && !is_one_of(next->text, "else while")) return next;
    }
    return at;
}

// Writes a `for` whose head waits as statements, which steps can stand between.
static void unfold_for(walker *w, token *keyword, token *test, token *update) {
    token *close = keyword + 1 + keyword[1].span;
    const char *update_steps = take_steps_after(w, update - 2);
    const char *test_steps = take_steps_after(w, test - 2);
    const char *has_run = add_temporary(w, LW_BOOL);
    const char *head =
        spell_text(w, "for (%s = 0;; %s = 1) { if (%s) { %s %s; } %s if (!(%s)) break;", has_run,
                   has_run, has_run, update_steps, spell_run(w, update, close - 1), test_steps,
                   token_is(test, ";") ? "1" : spell_run(w, test, update - 2));

    cover_tokens(w, test, close, head);
    cover_tokens(w, keyword, keyword + 1, spell_text(w, "{ %s", take_steps_after(w, keyword)));
}

static void read_for(walker *w) {
    token *keyword = w->at - 1;
    const token *outer_end = w->scope_end;
    const wait_point *waits = w->function->waits;
    open_scope(w);
    expect_token(w, "(");
    if (is_resumable(w)) w->scope_end = end_of_statement(keyword);

    if (starts_type(w, w->at)) {
        read_declaration(w);
    } else {
        read_clause(w, ";");
    }

    token *test = w->at;
    read_clause(w, ";");
    token *update = w->at;
    w->is_unwrapped = is_counted(test, update) || (w->is_raw && is_strided(test, update));
    read_clause(w, ")");
    w->is_unwrapped = false;

    if (w->function->waits == waits) {
        read_loop_body(w, test, update - 2);
    } else {
        unfold_for(w, keyword, test, update);
        read_statement(w);
        surround(w, keyword, w->at - 1, "", " } }");
    }
    close_scope(w);
    w->scope_end = outer_end;
}

// A loop that is rewritten to wait gets no hint, nor does one without a test, which gcc refuses.
static void read_unrolled(walker *w) {
    enum { MOST_COPIES = 1024 };
    token *pragma = w->at - 1;
    const char *hint = "LW_UNROLL";
    expect_token(w, "(");
    if (!token_is(w->at, ")")) {
        operand *count = walk_allocate(w, sizeof *count);
        read_integer_constant(w, count, "the count of #pragma unroll");
        if (count->value.bits < 1 || count->value.bits > MOST_COPIES)
            refuse_at(w, pragma, "#pragma unroll takes a count from 1 to %d", MOST_COPIES);
        hint = spell_text(w, "LW_UNROLL_BY(%d)", (int)count->value.bits);
    }

    token *close = expect_token(w, ")"), *head = close + 2;
    const wait_point *waits = w->function->waits;
    read_statement(w);

    bool lacks_test =
        token_is(close + 1, "for") && token_is(token_find(head + 1, w->at, ";") + 1, ";");
    add_guards_text(w);
    cover_tokens(w, pragma, close, w->function->waits != waits || lacks_test ? "" : hint);
}

// Other statements

static void read_if(walker *w) {
    const char *ends = "";
    bool has_else = false;
    do {
        token *keyword = w->at - 1;
        const char *steps = read_condition(w);
        if (*steps) {
            surround(w, keyword, keyword, spell_text(w, "{ %s", steps), "");
            ends = spell_text(w, "%s }", ends);
        }

        read_statement(w);
        has_else = take_token(w, "else");
    } while (has_else && take_token(w, "if"));

    if (has_else) read_statement(w);
    if (*ends) surround(w, w->at - 1, w->at - 1, "", ends);
}

static void read_switch(walker *w) {
    token *keyword = w->at - 1;
    const char *steps = read_condition(w);
    read_statement(w);
    precede(w, keyword, steps);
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

    token *first = w->at;
    if (token_is(w->at, "{")) {
        read_block(w);
    } else if (starts_type(w, w->at)) {
        read_declaration(w);
    } else if (take_token(w, "if")) {
        read_if(w);
    } else if (take_token(w, "for")) {
        read_for(w);
    } else if (take_token(w, "while")) {
        read_while(w);
    } else if (take_token(w, "do")) {
        read_do(w);
    } else if (take_token(w, UNROLL_TOKEN)) {
        read_unrolled(w);
    } else if (take_token(w, "switch")) {
        read_switch(w);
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

    precede(w, first, take_steps_after(w, first - 2));
    ascend(w);
}

static bool has_cases(token *open) {
    token *close = open + open->span;
    return token_find(open + 1, close, "case") < close ||
           token_find(open + 1, close, "default") < close;
}

void read_block(walker *w) {
    bool had_cases = w->has_cases;
    const token *outer_end = w->scope_end;
    w->scope_end = w->at + w->at->span;
    w->has_cases = has_cases(w->at++);

    open_scope(w);
    while (!take_token(w, "}")) read_statement(w);
    close_scope(w);
    w->has_cases = had_cases;
    w->scope_end = outer_end;
}
