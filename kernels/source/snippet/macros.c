// Tokens are taken from a stack. A macro's name is replaced there by its body, above a mark that
// says where the body ends. Until that mark is taken, the macro is not expanded again.
#include "kernels/source/snippet/macros.h"

#include "kernels/source/snippet/check.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_MOVED_TOKENS = 1 << 21, MAX_ARGUMENT_DEPTH = 128, MAX_MACRO_PARAMETERS = 127 };

typedef struct macro {
    token *name;       // In its definition; NULL after #undef.
    token *parameters; // Their `(`; NULL if it takes none.
    token *body;
    int32_t parameter_count;
    bool is_variadic, is_expanding;
} macro;

typedef struct token_stack {
    token *tokens;
    size_t count, capacity;
} token_stack;

typedef struct expander {
    outline *in;
    token_lists *tokens;
    name_table macros;
    token *next_code, *next_directive;
    size_t moved; // Bounds the time and the memory of macros that multiply each other.
    int32_t depth;
} expander;

// What is being expanded: the code, or one argument of a macro.
typedef struct input {
    token_stack pending;
    bool is_code;
} input;

static void stack_free(token_stack *stack) {
    free(stack->tokens);
}

static lw_status push(expander *x, token_stack *stack, const token *added) {
    if (++x->moved > MAX_MOVED_TOKENS)
        return REFUSE(x->tokens, added->line, "the macros expand to too much text; use functions");

    if (stack->count == stack->capacity) {
        size_t capacity = 2 * stack->capacity + 8;
        token *grown = realloc(stack->tokens, capacity * sizeof *grown);
        if (!grown) return fail_host_memory(capacity * sizeof *grown);
        *stack = (token_stack){grown, stack->count, capacity};
    }
    stack->tokens[stack->count++] = *added;
    return LW_OK;
}

// Directives

static lw_status read_parameters(const expander *x, macro *defined) {
    token *close = defined->parameters + defined->parameters->span;
    for (token *at = defined->parameters + 1; at < close; at += 2) {
        defined->is_variadic = token_is(at, "...");
        bool is_named = at->kind == TOKEN_WORD || (defined->is_variadic && at + 1 == close);
        bool is_separated = at + 1 == close || (token_is(at + 1, ",") && at + 2 < close);
        if (!is_named || !is_separated || ++defined->parameter_count > MAX_MACRO_PARAMETERS)
            return REFUSE(x->tokens, at->line, "a macro's parameters are at most %d names",
                          MAX_MACRO_PARAMETERS);
    }
    defined->body = close + 1;
    return LW_OK;
}

static lw_status define_macro(expander *x, token *name, bool is_undefined) {
    if (name->constant)
        return REFUSE(x->tokens, name->line, "`%s` is a template argument, and cannot be defined",
                      name->text);

    macro *defined = name_table_find(&x->macros, name->text);
    if (!defined) {
        defined = tokens_keep(x->tokens, sizeof *defined);
        if (!defined) return LW_ERROR_MEMORY;
        TRY(name_table_add(&x->macros, name->text, defined));
    }

    *defined = (macro){.name = is_undefined ? NULL : name, .body = name + 1};
    if (!token_is(name + 1, "(") || name[1].spaces > 0) return LW_OK;

    defined->parameters = name + 1;
    return read_parameters(x, defined);
}

// Puts the count, from `first` to before `end`, into the code, where its macros are expanded.
static lw_status push_unroll(expander *x, const token *first, const token *end, token_stack *code) {
    int32_t line = first[-1].line;
    TRY(push(x, code, &(token){")", TOKEN_PUNCTUATION, .line = line}));
    while (end > first) {
        token moved = *--end;
        moved.is_in_directive = false;
        TRY(push(x, code, &moved));
    }
    TRY(push(x, code, &(token){"(", TOKEN_PUNCTUATION, .line = line}));
    return push(x, code, &(token){UNROLL_TOKEN, TOKEN_PUNCTUATION, .line = line});
}

static lw_status read_directive(expander *x, token_stack *code) {
    token *hash = x->next_directive, *verb = hash + 1, *end = verb;
    while (end->kind != TOKEN_END) end++;
    x->next_directive = end + 1;
    if (verb == end) return LW_OK;

    if (token_is(verb, "include"))
        return REFUSE(x->tokens, hash->line,
                      "remove the #include: bool, the stdint types and math such as lw_sqrt(x) "
                      "need none");
    if (token_is(verb, "pragma") && token_is(verb + 1, "unroll"))
        return push_unroll(x, verb + 2, end, code);
    if (!is_one_of(verb->text, "define undef"))
        return REFUSE(x->tokens, hash->line,
                      "#%s: the only directives are #define, #undef and #pragma unroll",
                      verb->text);

    TRY(outline_check_name(x->in, hash, verb + 1));
    for (const token *at = verb + 1; at < end; at++) TRY(snippet_check_token(x->tokens, at));

    x->in->macro_count++;
    return define_macro(x, verb + 1, token_is(verb, "undef"));
}

static lw_status read_directives_before(expander *x, int32_t line, token_stack *code) {
    while (x->next_directive->kind != TOKEN_END && x->next_directive->line < line)
        TRY(read_directive(x, code));
    return LW_OK;
}

// Expansion

static macro *macro_named(const expander *x, const token *word) {
    macro *found = word->kind == TOKEN_WORD ? name_table_find(&x->macros, word->text) : NULL;
    return found && found->name && !word->is_final ? found : NULL;
}

// The next token, which stays; NULL at the end. A mark is an end token with its macro's name.
static token *peek(const expander *x, input *from) {
    for (token_stack *pending = &from->pending; pending->count > 0; pending->count--) {
        token *top = &pending->tokens[pending->count - 1];
        if (top->kind != TOKEN_END) return top;

        ((macro *)name_table_find(&x->macros, top->text))->is_expanding = false;
    }
    return from->is_code && x->next_code->kind != TOKEN_END ? x->next_code : NULL;
}

// Moves the token that peek has given.
static lw_status take(expander *x, input *from, token_stack *to) {
    token *taken =
        from->pending.count > 0 ? &from->pending.tokens[--from->pending.count] : x->next_code++;
    const macro *named = macro_named(x, taken);
    taken->is_final |= named && named->is_expanding;
    return push(x, to, taken);
}

// Takes the arguments with their brackets. The `(`, the `)` and each `,` between two arguments
// become end tokens.
static lw_status take_arguments(expander *x, input *from, const macro *called, int32_t line,
                                token_stack *out) {
    int32_t depth = 0, count = 1;
    do {
        if (!peek(x, from)) return REFUSE(x->tokens, line, "'(' is never closed");
        TRY(take(x, from, out));

        token *taken = &out->tokens[out->count - 1];
        bool is_in_rest = called->is_variadic && count == called->parameter_count;
        bool separates = depth == 1 && token_is(taken, ",") && !is_in_rest;
        depth += token_is(taken, "(") - token_is(taken, ")");
        count += separates;
        if (separates || depth == 0 || out->count == 1) taken->kind = TOKEN_END;
    } while (depth > 0);

    if (called->is_variadic && count == called->parameter_count - 1)
        return push(x, out, &(token){.line = line});
    if (count == called->parameter_count || (out->count == 2 && called->parameter_count == 0))
        return LW_OK;
    return REFUSE(x->tokens, line, "the macro `%s` takes %d arguments, not %d", called->name->text,
                  called->parameter_count, count);
}

// Which parameter a token of the body names; else -1.
static int32_t parameter_number(const macro *called, const token *word) {
    if (called->is_variadic && token_is(word, "__VA_ARGS__")) return called->parameter_count - 1;

    for (int32_t i = 0; i < called->parameter_count && word->kind == TOKEN_WORD; i++)
        if (token_is(called->parameters + 1 + 2 * i, word->text)) return i;
    return -1;
}

static lw_status expand(expander *x, input *from, token_stack *out);

static lw_status expand_argument(expander *x, const token_stack *arguments, int32_t number,
                                 token_stack *out) {
    const token *end = arguments->tokens;
    for (int32_t i = 0; i <= number; i++) do
            end++;
        while (end->kind != TOKEN_END);

    if (x->depth == MAX_ARGUMENT_DEPTH)
        return REFUSE(x->tokens, end->line, "macros nest more than %d deep", MAX_ARGUMENT_DEPTH);

    input argument = {0};
    lw_status status = LW_OK;
    for (const token *at = end - 1; at->kind != TOKEN_END && status == LW_OK; at--)
        status = push(x, &argument.pending, at);

    x->depth++;
    if (status == LW_OK) status = expand(x, &argument, out);
    x->depth--;
    stack_free(&argument.pending);
    return status;
}

static lw_status replace_with(expander *x, input *from, macro *called, const token *name,
                              token_stack *arguments, token_stack *body) {
    if (called->parameters) TRY(take_arguments(x, from, called, name->line, arguments));

    for (const token *at = called->body; at->kind != TOKEN_END; at++) {
        int32_t number = called->parameters ? parameter_number(called, at) : -1;
        x->moved += number < 0 ? 0 : arguments->count;
        TRY(number < 0 ? push(x, body, at) : expand_argument(x, arguments, number, body));
    }

    called->is_expanding = true;
    TRY(push(x, &from->pending, &(token){.text = name->text, .line = name->line}));
    while (body->count > 0) {
        token *moved = &body->tokens[--body->count];
        if (moved->is_in_directive) moved->line = name->line;
        moved->is_in_directive = false;
        moved->spaces = body->count == 0 ? name->spaces : moved->spaces > 0;
        TRY(push(x, &from->pending, moved));
    }
    return LW_OK;
}

static lw_status replace(expander *x, input *from, macro *called, const token *name) {
    token_stack arguments = {0}, body = {0};
    lw_status status = replace_with(x, from, called, name, &arguments, &body);
    stack_free(&arguments);
    stack_free(&body);
    return status;
}

static lw_status expand(expander *x, input *from, token_stack *out) {
    for (const token *next; (next = peek(x, from));) {
        if (next == x->next_code) TRY(read_directives_before(x, next->line, &from->pending));
        token name = *peek(x, from);
        TRY(take(x, from, out));

        macro *called = macro_named(x, &name);
        if (!called || called->is_expanding) continue;

        const token *open = called->parameters ? peek(x, from) : NULL;
        if (called->parameters && !(open && token_is(open, "("))) continue;

        out->count--;
        TRY(replace(x, from, called, &name));
    }
    return LW_OK;
}

static lw_status expand_code(expander *x, input *code, token_stack *out) {
    TRY(push(x, out, &(token){0}));
    TRY(expand(x, code, out));
    TRY(read_directives_before(x, INT32_MAX, &code->pending));
    TRY(expand(x, code, out));

    // A reader may look at the token after the end.
    TRY(push(x, out, &(token){0}));
    return push(x, out, &(token){0});
}

// Only the guards write anything in their places.
static lw_status check_unrolls(const token_lists *tokens) {
    for (token *at = tokens->code; at->kind != TOKEN_END; at++) {
        if (!token_is(at, UNROLL_TOKEN)) continue;

        const token *loop = token_skip(at + 1);
        if (!is_one_of(loop->text, "for while do"))
            return REFUSE(tokens, at->line, "#pragma unroll must stand right before a loop");
        for (token *each = at; each < loop; each++) each->replacement = "";
    }
    return LW_OK;
}

lw_status macros_expand(outline *in) {
    token_lists *tokens = &in->tokens;
    if (tokens->directives->kind == TOKEN_END) return LW_OK;

    expander x = {in, tokens, .next_code = tokens->code, .next_directive = tokens->directives};
    input code = {.is_code = true};
    token_stack expanded = {0};
    lw_status status = expand_code(&x, &code, &expanded);

    stack_free(&code.pending);
    name_table_free(&x.macros);
    if (status != LW_OK) {
        stack_free(&expanded);
        return status;
    }

    TRY(tokens_adopt(tokens, expanded.tokens));
    return check_unrolls(tokens);
}
