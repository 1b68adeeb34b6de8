// Checks that a snippet means the same in every dialect, and writes it out with private names.
#include "kernels/snippet.h"

#include "core/dtype.h"
#include "core/hash.h"
#include "kernels/snippet_outline.h"
#include "kernels/snippet_words.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_STRUCTS = 256 };

// Arguments

static bool is_identifier(const char *name) {
    static const char characters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    return name[strspn(name, characters)] == '\0' && name[0] > '9';
}

// Lists `dtype` once, after the structs that it holds.
static lw_status add_struct(snippet *out, lw_dtype dtype) {
    for (int32_t i = 0; i < out->struct_count; i++)
        if (out->structs[i] == dtype) return LW_OK;

    const dtype_info *info = dtype_of(dtype);
    for (int32_t i = 0; i < info->field_count; i++)
        if (dtype_of(info->fields[i].dtype)->kind == LW_KIND_STRUCT)
            TRY(add_struct(out, info->fields[i].dtype));

    for (int32_t i = 0; i < out->struct_count; i++)
        if (strcmp(dtype_of(out->structs[i])->name, info->name) == 0)
            return FAIL(LW_ERROR_DTYPE, "two different structs are both called %s", info->name);
    if (out->struct_count == MAX_STRUCTS)
        return FAIL(LW_ERROR_ARGUMENT, "a snippet can use at most %d structs", MAX_STRUCTS);

    out->structs[out->struct_count++] = dtype;
    return LW_OK;
}

static lw_status list_structs(int32_t count, const lw_dtype *structs, snippet *out) {
    if (count < 0) return FAIL(LW_ERROR_ARGUMENT, "the count of structs is %d", count);
    if (count == 0) return LW_OK;
    if (!structs) return FAIL(LW_ERROR_ARGUMENT, "the list of %d structs is NULL", count);

    out->structs = allocate(MAX_STRUCTS * sizeof *out->structs);
    if (!out->structs) return LW_ERROR_MEMORY;

    for (int32_t i = 0; i < count; i++) {
        TRY(dtype_check(structs[i]));
        if (dtype_of(structs[i])->kind != LW_KIND_STRUCT)
            return FAIL(LW_ERROR_DTYPE, "%s is listed as a struct, but is a number",
                        dtype_of(structs[i])->name);
        TRY(add_struct(out, structs[i]));
    }
    return LW_OK;
}

static uint64_t hash_string(const char *string, uint64_t seed) {
    uint64_t parts[] = {seed, hash_bytes(string, strlen(string))};
    return hash_bytes(parts, sizeof parts);
}

static uint64_t fingerprint_of(const char *name, const char *source, const snippet *in) {
    uint64_t hash = hash_string(source, hash_string(name, 0));
    for (int32_t i = 0; i < in->struct_count; i++)
        hash = hash_string(dtype_of(in->structs[i])->c_name, hash);
    return hash;
}

// Checks

static bool is_float_literal(const char *number) {
    bool is_hexadecimal = number[0] == '0' && (number[1] == 'x' || number[1] == 'X');
    return strpbrk(number, is_hexadecimal ? "pP" : ".eE") != NULL;
}

// The dialects have different libraries, so a snippet calls only its own functions and lw_ ones.
static lw_status check_call(const outline *in, const token *callee) {
    const char *name = callee->text;
    if (is_keyword(name) || outline_defines(in, name) || is_library_function(name)) return LW_OK;

    AUTO_TEXT(library);
    list_library_functions(&library);
    return REFUSE(&in->tokens, callee->line,
                  "`%s` is not defined; a snippet can call its own functions and%s", name,
                  text_string(&library));
}

static lw_status check_word(const outline *in, const token *word) {
    const char *objection = word_objection(word->text);
    if (objection)
        return REFUSE(&in->tokens, word->line, "`%s` cannot be used: %s", word->text, objection);
    if (word->role != ROLE_PLAIN) return LW_OK;

    if (token_is(word, "char") && !is_one_of(word[-1].text, "signed unsigned"))
        return REFUSE(&in->tokens, word->line,
                      "plain `char` cannot be used: its sign differs between backends; "
                      "use uint8_t or int8_t");
    if (token_is(word, "static") && !token_is(word + 1, "const") && !token_is(word - 1, "const"))
        return REFUSE(&in->tokens, word->line,
                      "all items would share a static variable, so it must be const");
    if (token_is(word + 1, "(")) return check_call(in, word);

    if (strncmp(word->text, "lw_", 3) == 0)
        return REFUSE(&in->tokens, word->line,
                      "`%s`: names that start with lw_ are reserved, and can only be called",
                      word->text);
    return LW_OK;
}

static lw_status check_token(const outline *in, const token *at) {
    if (at->kind == TOKEN_WORD) return check_word(in, at);

    if (at->kind == TOKEN_NUMBER && is_float_literal(at->text) && strpbrk(at->text, "lL"))
        return REFUSE(&in->tokens, at->line, "%s is a long double; leave out the L", at->text);

    bool starts_directive = token_is(at, "#") && at[-1].kind == TOKEN_END && at != in->tokens.code;
    if (is_one_of(at->text, "# ##") && !starts_directive)
        return REFUSE(&in->tokens, at->line,
                      "'%s' cannot be used: names are made private before macros are expanded",
                      at->text);
    return LW_OK;
}

static bool names_float64(const outline *in, const token *at) {
    if (at->kind != TOKEN_WORD || at->role != ROLE_PLAIN) return false;

    lw_dtype named = outline_struct(in, at->text);
    return named ? dtype_of(named)->has_float64 : token_is(at, "double");
}

// Checks the tokens from `*cursor` to the next end token, and moves the cursor past that.
static lw_status check_run(const outline *in, const token **cursor, snippet *out) {
    for (; (*cursor)->kind != TOKEN_END; ++*cursor) {
        TRY(check_token(in, *cursor));
        out->has_float64 |= names_float64(in, *cursor);
    }
    ++*cursor;
    return LW_OK;
}

static lw_status check_tokens(const outline *in, snippet *out) {
    const token *cursor = in->tokens.directives;
    while (cursor->kind != TOKEN_END) TRY(check_run(in, &cursor, out));

    cursor = in->tokens.code;
    return check_run(in, &cursor, out);
}

// Writing

typedef struct writer {
    const outline *outline;
    uint64_t fingerprint;
    text *out;
    int32_t line;
} writer;

static void add_private_name(text *out, const char *name, uint64_t fingerprint) {
    text_format(out, "%s_%016" PRIx64, name, fingerprint);
}

// Words that change nothing in a snippet, and that some dialect refuses.
static bool is_left_out(const outline *in, const token *word) {
    if (word->role == ROLE_DROPPED) return true;
    if (token_is(word, "struct") && word[1].kind == TOKEN_WORD)
        return outline_struct(in, word[1].text) != LW_INFER;
    return is_one_of(word->text, "register restrict static");
}

// The program declares these, under the names that lw_dtype_struct was given.
static bool is_dtype_field(const outline *in, const char *name) {
    for (int32_t i = 0; i < in->struct_count; i++) {
        const dtype_info *info = dtype_of(in->structs[i]);
        for (int32_t field = 0; field < info->field_count; field++)
            if (strcmp(info->fields[field].name, name) == 0) return true;
    }
    return false;
}

static void write_word(const writer *to, const token *word) {
    const outline *in = to->outline;
    const char *name = word->text;
    if (is_left_out(in, word)) return;

    // A macro is expanded in a member's place too.
    bool is_plain = word->role == ROLE_PLAIN;
    bool is_private = is_plain ? outline_defines(in, name)
                               : word->role == ROLE_MEMBER && outline_defines_macro(in, name);

    if (is_private) {
        add_private_name(to->out, name, to->fingerprint);
    } else if (is_plain && outline_struct(in, name)) {
        text_add(to->out, dtype_of(outline_struct(in, name))->c_name);
    } else if (is_plain && standard_constant(name)) {
        text_add(to->out, standard_constant(name));
    } else if (word->role == ROLE_MEMBER && is_dtype_field(in, name)) {
        text_add(to->out, name);
    } else {
        add_portable_name(to->out, name);
    }
}

// `long long` has 128 bits in OpenCL C, and `long` has 64 everywhere, so LL becomes L.
static void write_number(text *out, const char *number) {
    for (const char *at = number; *at; at++)
        if (!strchr("lL", *at) || at[1] != *at) text_add_bytes(out, at, 1);
}

static void write_token(writer *to, const token *at) {
    for (; to->line < at->line; to->line++) text_add(to->out, "\n");
    text_format(to->out, "%*s", at->spaces, "");
    if (at->qualifier) text_format(to->out, " %s ", at->qualifier);

    if (at->kind == TOKEN_WORD) {
        write_word(to, at);
    } else if (at->kind == TOKEN_NUMBER) {
        write_number(to->out, at->text);
    } else {
        text_add(to->out, at->text);
    }
}

// Merges the code and the directives, which never share a line.
static void write_lines(writer *to) {
    const token *code = to->outline->tokens.code;
    const token *directive = to->outline->tokens.directives;

    while (directive->kind != TOKEN_END) {
        while (code->kind != TOKEN_END && code->line < directive->line) write_token(to, code++);
        while (directive->kind != TOKEN_END) write_token(to, directive++);
        directive++;
    }
    while (code->kind != TOKEN_END) write_token(to, code++);
}

static char *write_source(const outline *in, uint64_t fingerprint) {
    AUTO_TEXT(source);
    text_format(&source, "#line 1 \"%s\"\n", in->tokens.name);
    write_lines(&(writer){.outline = in, .fingerprint = fingerprint, .out = &source, .line = 1});

    for (int32_t i = 0; i < in->definition_count; i++) {
        if (in->definitions[i].kind != DEFINED_MACRO) continue;

        text_add(&source, "\n#undef ");
        add_private_name(&source, in->definitions[i].name->text, fingerprint);
    }

    text_add(&source, "\n#line 1 \"lanewise\"\n");
    return text_take(&source);
}

static lw_status fill_snippet(const char *name, const char *source, snippet *out) {
    __attribute__((cleanup(outline_free)))
    outline read = {.struct_count = out->struct_count, .structs = out->structs};
    TRY(outline_read(name, source, &read));
    TRY(check_tokens(&read, out));
    TRY(outline_signature(&read, out));

    out->fingerprint = fingerprint_of(name, source, out);
    out->source = write_source(&read, out->fingerprint);

    AUTO_TEXT(spelling);
    text_add(&spelling, name);
    out->name = text_take(&spelling);
    add_private_name(&spelling, name, out->fingerprint);
    out->symbol = text_take(&spelling);

    return out->source && out->name && out->symbol ? LW_OK : LW_ERROR_MEMORY;
}

lw_status snippet_parse(const char *name, const char *source, int32_t struct_count,
                        const lw_dtype *structs, snippet *out) {
    *out = (snippet){0};
    if (!name || !source) return FAIL(LW_ERROR_ARGUMENT, "the name or the source is NULL");
    if (!is_identifier(name))
        return FAIL(LW_ERROR_ARGUMENT, "the name \"%s\" is not a C identifier", name);

    lw_status status = list_structs(struct_count, structs, out);
    if (status == LW_OK) status = fill_snippet(name, source, out);
    if (status != LW_OK) snippet_free(out);
    return status;
}

void snippet_free(snippet *in) {
    free(in->source);
    free(in->name);
    free(in->symbol);
    free(in->structs);
    *in = (snippet){0};
}
