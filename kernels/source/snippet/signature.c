#include "kernels/source/snippet/signature.h"

#include "kernels/source/snippet/words.h"

#include <string.h>

enum { MAX_ALIAS_DEPTH = 16 };

// Spells the type in [at, end), without the words that do not change its dtype.
static void spell_type(text *out, const token *at, const token *end) {
    for (; at < end; at++) {
        if (at->role == ROLE_DROPPED) continue;
        if (is_one_of(at->text, "const inline register static struct typedef lw_global lw_local"))
            continue;

        if (out->length > 0) text_add(out, " ");
        text_add(out, at->text);
    }
}

// Replaces the name of a typedef by what it stands for. False if it is none.
static bool expand_alias(const outline *in, text *spelling, int32_t line) {
    const definition *alias = outline_find_last(in, DEFINED_TYPEDEF, text_string(spelling), line);
    if (!alias || token_is(alias->name + 1, "[")) return false;

    text_free(spelling);
    spell_type(spelling, alias->first, alias->name);
    return true;
}

lw_status outline_spell_type(const outline *in, const token *first, const token *end, text *out) {
    spell_type(out, first, end);

    int depth = 0;
    while (depth < MAX_ALIAS_DEPTH && expand_alias(in, out, first->line)) depth++;
    return text_check(out);
}

lw_status outline_dtype(const outline *in, const token *first, const token *end,
                        const char *spelling, lw_dtype *out) {
    *out = dtype_spelled(spelling) ? dtype_spelled(spelling) : outline_struct(in, spelling);
    if (*out) return LW_OK;

    AUTO_TEXT(written);
    spell_type(&written, first, end);
    return REFUSE(&in->tokens, first->line,
                  "`%s` in the signature is no dtype. Use bool, float, double, a stdint name, or "
                  "a struct that is made by lw_dtype_struct and listed in `structs`",
                  text_string(&written));
}

// T, if `spelling` stands for `lw_items(T)`; else LW_INFER.
static lw_dtype element_dtype_of(const outline *in, const char *spelling) {
    token *at = token_next(&in->tokens, NULL);
    while (at && !token_is(at, spelling)) at = token_next(&in->tokens, at);
    return at ? at->element_dtype : LW_INFER;
}

// `whole_type` is NULL for a result, which cannot be a whole array.
static lw_status read_type(const outline *in, const token *first, const token *end, lw_dtype *out,
                           char **whole_type) {
    AUTO_TEXT(meant);
    TRY(outline_spell_type(in, first, end, &meant));

    const char *spelling = text_string(&meant);
    *out = element_dtype_of(in, spelling);
    if (*out && !whole_type)
        return REFUSE(&in->tokens, first->line,
                      "the function must return one element, not lw_items");
    if (*out) return (*whole_type = text_take(&meant)) ? LW_OK : LW_ERROR_MEMORY;

    if (strcmp(spelling, "void") == 0)
        return REFUSE(&in->tokens, first->line, "the function must return a value, not void");
    if (strchr(spelling, '*'))
        return REFUSE(&in->tokens, first->line,
                      "the function takes and returns elements by value, not through a pointer");

    return outline_dtype(in, first, end, spelling, out);
}

static lw_status read_parameter(const outline *in, token *first, token *end, snippet *out) {
    const token *name = end - 1;
    if (token_is(name, "]"))
        return REFUSE(&in->tokens, name->line,
                      "the function takes elements by value, not an array; put it in a struct, "
                      "or take `lw_items(T)`");
    if (name <= first || name->kind != TOKEN_WORD || is_keyword(name->text))
        return REFUSE(&in->tokens, name->line, "each parameter needs a type and a name");

    int32_t i = out->arity++;
    TRY(read_type(in, first, name, &out->parameters[i], &out->whole_types[i]));
    out->is_whole[i] = out->whole_types[i] != NULL;
    return LW_OK;
}

static lw_status refuse_missing_function(const outline *in) {
    AUTO_TEXT(others);
    for (int32_t i = 0; i < in->definition_count; i++)
        if (in->definitions[i].kind == DEFINED_FUNCTION)
            text_format(&others, "%s%s", others.length ? ", " : "; it defines ",
                        in->definitions[i].name->text);

    return FAIL(LW_ERROR_SYNTAX, "snippet \"%s\" does not define a function `%s`%s",
                in->tokens.name, in->tokens.name, text_string(&others));
}

lw_status outline_signature(const outline *in, snippet *out) {
    const definition *function =
        outline_find_last(in, DEFINED_FUNCTION, in->tokens.name, INT32_MAX);
    if (!function) return refuse_missing_function(in);

    TRY(read_type(in, function->first, function->name, &out->result, NULL));

    token *open = function->name + 1;
    token *close = open + open->span;
    if (open->span == 1 || (open->span == 2 && token_is(open + 1, "void")))
        return REFUSE(&in->tokens, open->line, "the function needs at least one parameter");

    for (token *first = open + 1; first <= close; first = token_find(first, close, ",") + 1) {
        if (out->arity == LW_MAX_ARITY)
            return REFUSE(&in->tokens, first->line,
                          "the function has more than %d parameters; put some in a struct",
                          LW_MAX_ARITY);
        TRY(read_parameter(in, first, token_find(first, close, ","), out));
    }
    return LW_OK;
}
