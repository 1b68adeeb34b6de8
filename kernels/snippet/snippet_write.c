#include "kernels/snippet/snippet_write.h"

#include "core/dtype.h"
#include "kernels/snippet/snippet_extras.h"
#include "kernels/snippet/snippet_words.h"

#include <string.h>

typedef struct writer {
    const outline *outline;
    const char *suffix;
    text *out;
    int32_t line;
} writer;

// Words that change nothing in a snippet, and that some dialect refuses.
static bool is_left_out(const outline *in, const token *word) {
    if (word->role == ROLE_DROPPED) return true;
    if (token_is(word, "struct") && word[1].kind == TOKEN_WORD)
        return outline_struct(in, word[1].text) != LW_INFER;
    return is_one_of(word->text, "register restrict static");
}

static void write_word(const writer *to, const token *word) {
    const outline *in = to->outline;
    const char *name = word->text;
    if (is_left_out(in, word)) return;

    // A macro is expanded in a member's place too.
    bool is_plain = word->role == ROLE_PLAIN;
    bool is_private = is_plain ? outline_find(in, name) != NULL
                               : word->role == ROLE_MEMBER && outline_defines_macro(in, name);

    if (is_private) {
        text_format(to->out, "%s%s", name, to->suffix);
    } else if (is_plain && outline_struct(in, name)) {
        text_add(to->out, dtype_of(outline_struct(in, name))->c_name);
    } else if (is_plain && standard_constant(name)) {
        text_add(to->out, standard_constant(name));
    } else if (word->role == ROLE_MEMBER && outline_has_field(in, name)) {
        text_add(to->out, name); // The program declares it under this name.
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

    if (at->replacement) {
        text_add(to->out, at->replacement);
    } else if (at->kind == TOKEN_WORD) {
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

void snippet_write(const outline *in, const char *suffix, text *out) {
    add_called_extras(&in->tokens, out);
    text_format(out, "#line 1 \"%s\"\n", in->tokens.name);
    write_lines(&(writer){.outline = in, .suffix = suffix, .out = out, .line = 1});

    for (int32_t i = 0; i < in->definition_count; i++)
        if (in->definitions[i].kind == DEFINED_MACRO)
            text_format(out, "\n#undef %s%s", in->definitions[i].name->text, suffix);

    text_add(out, "\n#line 1 \"lanewise\"\n");
}
