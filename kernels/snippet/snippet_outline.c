// Only file scope is parsed. A function's body is left to the device's compiler.
#include "kernels/snippet/snippet_outline.h"

#include "core/dtype.h"
#include "kernels/snippet/snippet_words.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_DEFINITIONS = 4096, MAX_ALIAS_DEPTH = 16 };

const definition *outline_find(const outline *in, const char *word) {
    return name_table_find(&in->first_definitions, word);
}

// The last definition of `word` of this kind that is no later than `line`.
static const definition *find(const outline *in, definition_kind kind, const char *word,
                              int32_t line) {
    const definition *first = outline_find(in, word);
    const definition *found = first ? first->latest : NULL;
    while (found && (found->kind != kind || found->name->line > line)) found = found->earlier;
    return found;
}

bool outline_defines_macro(const outline *in, const char *word) {
    return find(in, DEFINED_MACRO, word, INT32_MAX) != NULL;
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
        TRY(name_table_add(&in->field_names, info->fields[i].name, listed));
    return name_table_add(&in->struct_names, info->name, listed);
}

static lw_status add_definition(outline *in, definition_kind kind, token *first, token *name) {
    definition *added = &in->definitions[in->definition_count++];
    TRY(name_table_add(&in->first_definitions, name->text, added));

    definition *namesake = name_table_find(&in->first_definitions, name->text);
    *added = (definition){kind, first, name, .earlier = namesake->latest};
    namesake->latest = added;
    return LW_OK;
}

static lw_status define(outline *in, definition_kind kind, token *first, token *name) {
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
    if (in->definition_count == MAX_DEFINITIONS)
        return REFUSE(tokens, name->line, "there are more than %d definitions", MAX_DEFINITIONS);

    return add_definition(in, kind, first, name);
}

// Directives

static lw_status mark_macro_parameters(token *open) {
    AUTO_NAME_TABLE(parameters);
    for (token *at = open + 1; at->kind != TOKEN_END; at++) {
        if (at->kind != TOKEN_WORD) continue;

        if (at < open + open->span) TRY(name_table_add(&parameters, at->text, at));
        if (name_table_find(&parameters, at->text)) at->role = ROLE_LITERAL;
    }
    return LW_OK;
}

static lw_status read_directive(outline *in, token *hash) {
    token *verb = hash + 1;
    if (verb->kind == TOKEN_END) return LW_OK;

    if (token_is(verb, "include"))
        return REFUSE(&in->tokens, hash->line,
                      "remove the #include: bool, the stdint types and math such as lw_sqrt(x) "
                      "need none");
    if (!is_one_of(verb->text, "define undef"))
        return REFUSE(&in->tokens, hash->line, "#%s: the only directives are #define and #undef",
                      verb->text);

    verb->role = ROLE_LITERAL;
    token *name = verb + 1;
    TRY(define(in, token_is(verb, "define") ? DEFINED_MACRO : DEFINED_OTHER, hash, name));

    if (token_is(name + 1, "(") && name[1].spaces == 0) TRY(mark_macro_parameters(name + 1));
    return LW_OK;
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

// Returns the end token.
static token *mark_members(token *at) {
    for (; at->kind != TOKEN_END; at++) {
        if (at->kind == TOKEN_WORD && at->role == ROLE_PLAIN && is_one_of(at[-1].text, ". ->"))
            at->role = ROLE_MEMBER;
        if (is_one_of(at->text, "struct union") && body_of(at)) mark_fields(body_of(at));
    }
    return at;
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
    if (name == first || is_keyword(name->text) || token_skip(name + 1) != end ||
        outline_defines_macro(in, name->text))
        return REFUSE(&in->tokens, name->line,
                      "write a function as `TYPE NAME(PARAMETERS) { ... }`, not through a macro "
                      "or a pointer");

    for (token *at = end; at < end + end->span; at++)
        if (token_is(at, name->text) && token_is(at + 1, "("))
            return REFUSE(&in->tokens, at->line,
                          "`%s` calls itself, and not every device has a stack; write a loop",
                          name->text);

    qualify(first, name, "LW_FUNCTION");
    return define(in, token_is(end, "{") ? DEFINED_FUNCTION : DEFINED_OTHER, first, name);
}

static lw_status read_data(outline *in, token *first, token *name, token *end) {
    if (token_find(first, name, "const") == name)
        return REFUSE(&in->tokens, name->line,
                      "`%s` is at file scope, which all items share, so it must be const",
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
    in->definitions = allocate(MAX_DEFINITIONS * sizeof *in->definitions);
    if (!in->definitions) return LW_ERROR_MEMORY;
    for (int32_t i = 0; i < in->structs->count; i++) TRY(list_struct(in, &in->structs->dtypes[i]));

    for (token *at = in->tokens.directives; at->kind != TOKEN_END; at = mark_members(at) + 1)
        TRY(read_directive(in, at));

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

// Signatures

// Spells the type in [at, end), without the words that do not change its dtype.
static void spell_type(text *out, const token *at, const token *end) {
    for (; at != end && at->kind != TOKEN_END; at++) {
        if (at->role == ROLE_DROPPED) continue;
        if (is_one_of(at->text, "const inline register static struct typedef lw_global lw_local"))
            continue;

        if (out->length > 0) text_add(out, " ");
        text_add(out, at->text);
    }
}

// Replaces the name of a macro or a typedef by what it stands for. False if it is neither.
static bool expand_alias(const outline *in, text *spelling, int32_t line) {
    const definition *macro = find(in, DEFINED_MACRO, text_string(spelling), line);
    const definition *alias = find(in, DEFINED_TYPEDEF, text_string(spelling), line);
    if (!macro && (!alias || token_is(alias->name + 1, "["))) return false;

    text_free(spelling);
    if (macro) {
        spell_type(spelling, macro->name + 1, NULL);
    } else {
        spell_type(spelling, alias->first, alias->name);
    }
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
static lw_dtype item_dtype_of(const outline *in, const char *spelling) {
    token *at = token_next(&in->tokens, NULL);
    while (at && !token_is(at, spelling)) at = token_next(&in->tokens, at);
    return at ? at->item_dtype : LW_INFER;
}

// `whole_type` is NULL for a result, which cannot be a whole array.
static lw_status read_type(const outline *in, const token *first, const token *end, lw_dtype *out,
                           char **whole_type) {
    AUTO_TEXT(meant);
    TRY(outline_spell_type(in, first, end, &meant));

    const char *spelling = text_string(&meant);
    *out = item_dtype_of(in, spelling);
    if (*out && !whole_type)
        return REFUSE(&in->tokens, first->line, "the function must return one item, not lw_items");
    if (*out) return (*whole_type = text_take(&meant)) ? LW_OK : LW_ERROR_MEMORY;

    if (strcmp(spelling, "void") == 0)
        return REFUSE(&in->tokens, first->line, "the function must return a value, not void");
    if (strchr(spelling, '*'))
        return REFUSE(&in->tokens, first->line,
                      "the function takes and returns items by value, not through a pointer");

    return outline_dtype(in, first, end, spelling, out);
}

static lw_status read_parameter(const outline *in, token *first, token *end, snippet *out) {
    const token *name = end - 1;
    if (token_is(name, "]"))
        return REFUSE(&in->tokens, name->line,
                      "the function takes items by value, not an array; put it in a struct, "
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
    const definition *function = find(in, DEFINED_FUNCTION, in->tokens.name, INT32_MAX);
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
