// Only file scope is parsed. A function's body is left to the guards (guard/guard.h).
#include "kernels/source/snippet/outline.h"

#include "core/types/dtype.h"
#include "kernels/source/snippet/macros.h"
#include "kernels/source/snippet/words.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_DEFINITIONS = 4096 };

const definition *outline_find(const outline *in, const char *word) {
    return name_table_find(&in->first_definitions, word);
}

const definition *outline_find_last(const outline *in, definition_kind kind, const char *word,
                                    int32_t line) {
    const definition *first = outline_find(in, word);
    const definition *found = first ? first->latest : NULL;
    while (found && (found->kind != kind || found->name->line > line)) found = found->earlier;
    return found;
}

lw_dtype outline_struct(const outline *in, const char *word) {
    const lw_dtype *listed = name_table_find(&in->struct_names, word);
    return listed ? *listed : LW_INFER;
}

bool outline_has_field(const outline *in, const char *word) {
    return name_table_find(&in->field_names, word) != NULL;
}

static lw_status list_struct(outline *in, const lw_dtype *listed) {
    const dtype_info *info = dtype_of(*listed);
    for (int32_t i = 0; i < info->field_count; i++)
        TRY(name_table_add(&in->field_names, info->members[i], listed));
    return name_table_add(&in->struct_names, info->name, listed);
}

static lw_status add_definition(outline *in, definition_kind kind, token *first, token *name) {
    definition *added = &in->definitions[in->definition_count++];
    *added = (definition){kind, first, name};
    TRY(name_table_add(&in->first_definitions, name->text, added));

    definition *namesake = name_table_find(&in->first_definitions, name->text);
    added->earlier = namesake->latest;
    namesake->latest = added;
    return LW_OK;
}

lw_status outline_check_name(const outline *in, const token *first, const token *name) {
    const token_lists *tokens = &in->tokens;
    if (name->kind != TOKEN_WORD) return REFUSE(tokens, first->line, "a name is missing");
    if (is_keyword(name->text))
        return REFUSE(tokens, name->line, "`%s` is built in, and cannot be defined", name->text);
    if (strncmp(name->text, "lw_", 3) == 0)
        return REFUSE(tokens, name->line, "`%s`: names that start with lw_ are reserved",
                      name->text);
    if (outline_struct(in, name->text))
        return REFUSE(tokens, name->line,
                      "`%s` is the name of a struct dtype, which is declared for you; "
                      "remove or rename this definition",
                      name->text);
    if (in->definition_count + in->macro_count == MAX_DEFINITIONS)
        return REFUSE(tokens, name->line, "there are more than %d definitions", MAX_DEFINITIONS);
    return LW_OK;
}

static lw_status define(outline *in, definition_kind kind, token *first, token *name) {
    TRY(outline_check_name(in, first, name));
    return add_definition(in, kind, first, name);
}

// Members

// The `{` of the struct, union or enum that `keyword` starts; NULL if it only names one.
static token *body_of(token *keyword) {
    token *after_tag = keyword + 1 + (keyword[1].kind == TOKEN_WORD);
    return token_is(after_tag, "{") ? after_tag : NULL;
}

static void mark_fields(token *body) {
    for (token *at = body + 1; at < body + body->span; at = token_skip(at))
        if (at->kind == TOKEN_WORD && is_one_of(at[1].text, "; , [ :")) at->role = ROLE_MEMBER;
}

static void mark_members(token *at) {
    for (; at->kind != TOKEN_END; at++) {
        if (at->kind == TOKEN_WORD && at->role == ROLE_PLAIN && is_one_of(at[-1].text, ". ->"))
            at->role = ROLE_MEMBER;
        if (is_one_of(at->text, "struct union") && body_of(at)) mark_fields(body_of(at));
    }
}

// Declarations

// The `;` that ends a declaration, or the `{` of a function's body, or the end token.
static token *declaration_end(token *at) {
    bool has_initializer = false;
    for (; at->kind != TOKEN_END && !token_is(at, ";"); at = token_skip(at)) {
        has_initializer |= token_is(at, "=");
        if (token_is(at, "{") && token_is(at - 1, ")") && !has_initializer) break;
    }
    return at;
}

static lw_status define_enumerators(outline *in, token *body) {
    token *end = body + body->span;
    for (token *at = body + 1; at < end; at = token_find(at, end, ",") + 1)
        TRY(define(in, DEFINED_OTHER, body, at));
    return LW_OK;
}

static lw_status define_tags(outline *in, token *first, const token *end) {
    for (token *at = first; at < end; at++) {
        if (!is_one_of(at->text, "struct union enum")) continue;

        token *body = body_of(at);
        if (at[1].kind == TOKEN_WORD && (body || !outline_struct(in, at[1].text)))
            TRY(define(in, DEFINED_OTHER, at, at + 1));
        if (body && token_is(at, "enum")) TRY(define_enumerators(in, body));
    }
    return LW_OK;
}

// The name that the declarator after `at` declares; `end` if there is none.
static token *declared_name(token *at, token *end) {
    for (; at < end; at = token_skip(at))
        if (at->kind == TOKEN_WORD && is_one_of(at[1].text, "; , [ = (") &&
            !token_is(at, "lw_items") && !is_one_of(at[-1].text, "struct union enum"))
            return at;
    return end;
}

static void qualify(token *first, const token *name, const char *qualifier) {
    first->qualifier = qualifier;
    for (token *at = first; at < name; at = token_skip(at))
        if (is_one_of(at->text, "static inline")) at->role = ROLE_DROPPED;
}

static lw_status read_function(outline *in, token *first, token *name, token *end) {
    if (name == first || is_keyword(name->text) || token_skip(name + 1) != end)
        return REFUSE(&in->tokens, name->line,
                      "write a function as `TYPE NAME(PARAMETERS) { ... }`, not through a pointer");

    qualify(first, name, "LW_FUNCTION");
    return define(in, token_is(end, "{") ? DEFINED_FUNCTION : DEFINED_OTHER, first, name);
}

static lw_status read_data(outline *in, token *first, token *name, token *end) {
    if (token_find(first, name, "const") == name)
        return REFUSE(&in->tokens, name->line,
                      "`%s` is at file scope, which all threads share, so it must be const",
                      name->text);
    if (token_is(name - 1, "*") || token_is(name - 2, "*"))
        return REFUSE(&in->tokens, name->line, "`%s` is a pointer at file scope; use an array",
                      name->text);

    qualify(first, name, "LW_CONSTANT");
    for (; name < end; name = declared_name(token_find(name, end, ","), end))
        TRY(define(in, DEFINED_OTHER, first, name));
    return LW_OK;
}

static lw_status read_declaration(outline *in, token *first, token *end) {
    if (end->kind == TOKEN_END) return REFUSE(&in->tokens, end[-1].line, "a ';' is missing");
    TRY(define_tags(in, first, end));

    token *name = declared_name(first, end);
    if (name == end) return LW_OK;
    if (token_is(name + 1, "(")) return read_function(in, first, name, end);
    if (token_is(first, "lw_constant")) return define(in, DEFINED_HOST_FILLED, first, name);
    if (token_find(first, name, "typedef") == name) return read_data(in, first, name, end);

    for (; name < end; name = declared_name(token_find(name, end, ","), end))
        TRY(define(in, DEFINED_TYPEDEF, first, name));
    return LW_OK;
}

lw_status outline_read(outline *in) {
    in->definitions = allocate_uncleared(MAX_DEFINITIONS * sizeof *in->definitions);
    if (!in->definitions) return LW_ERROR_MEMORY;
    for (int32_t i = 0; i < in->structs->count; i++) TRY(list_struct(in, &in->structs->dtypes[i]));

    TRY(macros_expand(in));
    mark_members(in->tokens.code);
    for (token *at = in->tokens.code; at->kind != TOKEN_END;) {
        token *end = declaration_end(at);
        TRY(read_declaration(in, at, end));
        at = token_skip(end);
    }
    return LW_OK;
}

void outline_free(outline *in) {
    tokens_free(&in->tokens);
    free(in->definitions);
    name_table_free(&in->first_definitions);
    name_table_free(&in->struct_names);
    name_table_free(&in->field_names);
}
