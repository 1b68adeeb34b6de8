#include "kernels/source/snippet/write.h"

#include "core/types/dtype.h"
#include "kernels/source/snippet/extras.h"
#include "kernels/source/snippet/words.h"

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

    bool is_plain = word->role == ROLE_PLAIN;
    if (is_plain && outline_find(in, name)) {
        text_format(to->out, "%s%s", name, to->suffix);
    } else if (is_plain && outline_struct(in, name)) {
        text_add(to->out, dtype_of(outline_struct(in, name))->c_name);
    } else if (is_plain && find_standard_constant(name)) {
        text_add(to->out, find_standard_constant(name)->source);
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

// Adds a space where the text so far and what follows might run together into another token.
static void keep_apart(text *out, const char *following) {
    static const char loners[] = " \n()[]{},;.";
    if (out->length > 0 && !strchr(loners, out->data[out->length - 1]) &&
        !strchr(loners, following[0]))
        text_add(out, " ");
}

static void write_apart(text *out, const char *string) {
    keep_apart(out, string);
    text_add(out, string);
}

static void write_token(const writer *to, const token *at) {
    keep_apart(to->out, at->replacement ? at->replacement : at->text);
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

// Returns the last token that has been dealt with.
static const token *write_edited(const writer *to, const token *at) {
    for (const piece *each = at->edit->before; each; each = each->next)
        write_apart(to->out, each->text);

    if (at->edit->cover) {
        write_apart(to->out, at->edit->cover);
        at = at->edit->covered_last;
    } else {
        write_token(to, at);
    }

    for (const piece *each = at->edit->after; each; each = each->next)
        write_apart(to->out, each->text);
    return at;
}

// Writes from `at` to `last`, or to the end if that is NULL.
static void write_run(writer *to, const token *at, const token *last) {
    for (; at->kind != TOKEN_END && (!last || at <= last); at++) {
        for (; to->line < at->line; to->line++) text_add(to->out, "\n");
        text_format(to->out, "%*s", at->spaces, "");
        if (at->qualifier) text_format(to->out, " %s ", at->qualifier);

        if (at->edit) {
            at = write_edited(to, at);
        } else {
            write_token(to, at);
        }
    }
}

void snippet_write_run(const outline *in, const char *suffix, const token *first, const token *last,
                       text *out) {
    write_run(&(writer){in, suffix, out, .line = INT32_MAX}, first, last);
}

void snippet_write(const outline *in, const char *suffix, text *out) {
    add_called_extras(&in->tokens, out);

    // A flaw comes first, as the compiler may also object to what only the guards make valid.
    if (in->flaw)
        text_format(out, "#line %d \"%s\"\n#error %s\n", in->flaw_line, in->tokens.name, in->flaw);
    text_format(out, "#line 1 \"%s\"\n", in->tokens.name);
    write_run(&(writer){in, suffix, out, .line = 1}, in->tokens.code, NULL);
    text_add(out, "\n#line 1 \"lanewise\"\n");
}
