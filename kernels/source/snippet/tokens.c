#include "kernels/source/snippet/tokens.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SOURCE_BYTES = 1 << 18, MAX_BRACKET_DEPTH = 128 };

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

typedef struct scanner {
    token_lists *tokens;
    const char *at;
    int32_t line;
    int32_t spaces;
    bool line_is_blank;
    int32_t directive_line; // 0 outside a directive.

    token *next_code;
    token *next_directive;
    char *next_text;
} scanner;

typedef struct kept_block {
    struct kept_block *earlier;
    char bytes[];
} kept_block;

void record_refusal(const token_lists *tokens, int32_t line, const char *format, ...) {
    char cause[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    (void)FAIL(LW_ERROR_SYNTAX, "snippet \"%s\", line %d: %s", tokens->name, line, cause);
}

bool token_is(const token *at, const char *spelling) {
    return at->kind != TOKEN_END && strcmp(at->text, spelling) == 0;
}

bool is_one_of(const char *word, const char *list) {
    if (!word) return false;

    size_t length = strlen(word);
    while (*list) {
        size_t entry = strcspn(list, " ");
        if (entry == length && strncmp(list, word, length) == 0) return true;
        list += entry + (list[entry] == ' ');
    }
    return false;
}

token *token_skip(token *at) {
    return at + at->span + 1;
}

token *token_find(token *at, token *end, const char *spelling) {
    while (at < end && !token_is(at, spelling)) at = token_skip(at);
    return at < end ? at : end;
}

token *token_next(const token_lists *tokens, token *at) {
    token *next = at ? at + 1 : tokens->code;
    if (next->kind == TOKEN_END) next = at && at->is_in_directive ? next + 1 : tokens->directives;
    return next && next->kind != TOKEN_END ? next : NULL;
}

void *tokens_keep(token_lists *tokens, size_t size) {
    kept_block *kept = allocate(sizeof *kept + size);
    if (!kept) return NULL;

    kept->earlier = tokens->kept;
    tokens->kept = kept;
    return kept->bytes;
}

lw_status token_replace(token_lists *tokens, token *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *kept = tokens_keep(tokens, size);
    if (!kept) return LW_ERROR_MEMORY;

    va_start(arguments, format);
    (void)vsnprintf(kept, size, format, arguments);
    va_end(arguments);

    at->replacement = kept;
    return LW_OK;
}

static size_t newline_length(const char *at) {
    if (at[0] == '\r') return at[1] == '\n' ? 2 : 1;
    return at[0] == '\n';
}

// Copies `source` with plain newlines and its continued lines joined. The newlines that joining
// takes out follow the joined line, so the later lines keep their numbers.
static void join_lines(const char *source, char *out) {
    if (strncmp(source, "\xEF\xBB\xBF", 3) == 0) source += 3;

    size_t owed = 0;
    while (*source) {
        if (*source == '\\' && newline_length(source + 1)) {
            source += 1 + newline_length(source + 1);
            owed++;
        } else if (newline_length(source)) {
            source += newline_length(source);
            memset(out, '\n', owed + 1);
            out += owed + 1;
            owed = 0;
        } else {
            *out++ = *source++;
        }
    }
    *out = '\0';
}

static bool starts_with_any(const char *at, const char *characters) {
    return *at && strchr(characters, *at);
}

// C's "preprocessing number": all that could belong to one, right or wrong.
static size_t number_length(const char *at) {
    size_t length = 1;
    while (starts_with_any(at + length, DIGITS LETTERS ".") ||
           (starts_with_any(at + length, "+-") && strchr("eEpP", at[length - 1])))
        length++;
    return length;
}

// Zero if the line ends before the closing quote.
static size_t character_length(const char *at) {
    for (size_t i = 1; at[i] && at[i] != '\n'; i++) {
        if (at[i] == '\'') return i + 1;
        if (at[i] == '\\' && at[i + 1]) i++;
    }
    return 0;
}

static size_t punctuation_length(const char *at) {
    char triple[4] = {0};
    memcpy(triple, at, strnlen(at, 3));
    if (is_one_of(triple, "... <<= >>=")) return 3;

    char pair[] = {at[0], at[1], '\0'};
    if (is_one_of(pair, "-> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= ##")) return 2;
    return starts_with_any(at, "()[]{}.,;:?+-*/%&|^~!<>=#");
}

static void add_token(scanner *in, token_kind kind, size_t length) {
    if (*in->at == '#' && in->line_is_blank) in->directive_line = in->line;

    token *added = in->directive_line ? in->next_directive++ : in->next_code++;
    *added = (token){.text = in->next_text,
                     .kind = kind,
                     .is_in_directive = in->directive_line != 0,
                     .line = in->directive_line ? in->directive_line : in->line,
                     .spaces = in->spaces};
    memcpy(in->next_text, in->at, length);

    in->next_text += length + 1;
    in->at += length;
    in->spaces = 0;
    in->line_is_blank = false;
}

static lw_status scan_token(scanner *in) {
    const char *at = in->at;
    if (starts_with_any(at, LETTERS)) {
        add_token(in, TOKEN_WORD, strspn(at, LETTERS DIGITS));
    } else if (starts_with_any(at + (*at == '.'), DIGITS)) {
        add_token(in, TOKEN_NUMBER, number_length(at));
    } else if (*at == '\'' && character_length(at)) {
        add_token(in, TOKEN_CHARACTER, character_length(at));
    } else if (punctuation_length(at)) {
        add_token(in, TOKEN_PUNCTUATION, punctuation_length(at));
    } else if (*at == '"' && in->directive_line && token_is(in->next_directive - 1, "include")) {
        in->at += strcspn(at, "\n"); // The directive itself is refused, which says more.
    } else if (*at == '"') {
        return REFUSE(in->tokens, in->line, "a snippet has no strings; use a table of uint8_t");
    } else if (*at == '\'') {
        return REFUSE(in->tokens, in->line, "a character constant is never closed");
    } else if (*at > ' ' && *at <= '~') {
        return REFUSE(in->tokens, in->line, "'%c' is not part of C", *at);
    } else {
        return REFUSE(in->tokens, in->line, "byte 0x%02X: outside comments, use plain ASCII",
                      (unsigned char)*at);
    }
    return LW_OK;
}

static lw_status skip_block_comment(scanner *in) {
    const char *end = strstr(in->at + 2, "*/");
    if (!end) return REFUSE(in->tokens, in->line, "a comment is never closed");

    for (; in->at < end + 2; in->at++) in->line += *in->at == '\n';
    in->spaces++;
    return LW_OK;
}

static void end_line(scanner *in) {
    if (in->directive_line) in->next_directive++;

    in->directive_line = 0;
    in->line_is_blank = true;
    in->spaces = 0;
    in->line++;
    in->at++;
}

static lw_status scan(scanner *in) {
    while (*in->at) {
        if (*in->at == '\n') {
            end_line(in);
        } else if (starts_with_any(in->at, " \t\v\f")) {
            in->spaces++;
            in->at++;
        } else if (strncmp(in->at, "//", 2) == 0) {
            in->at += strcspn(in->at, "\n");
        } else if (strncmp(in->at, "/*", 2) == 0) {
            TRY(skip_block_comment(in));
        } else {
            TRY(scan_token(in));
        }
    }
    return LW_OK;
}

static bool closes(const token *closer, const token *opener) {
    char pair[] = {opener->text[0], closer->text[0], '\0'};
    return is_one_of(pair, "() [] {}");
}

// Pairs the brackets from `*cursor` to the next end token, and moves the cursor past that.
static lw_status match_brackets(const token_lists *tokens, token **cursor) {
    token *open[MAX_BRACKET_DEPTH];
    int depth = 0;

    token *at = *cursor;
    for (; at->kind != TOKEN_END; at++) {
        if (is_one_of(at->text, "( [ {")) {
            if (depth == MAX_BRACKET_DEPTH)
                return REFUSE(tokens, at->line, "brackets nest more than %d deep", depth);
            open[depth++] = at;
        } else if (is_one_of(at->text, ") ] }")) {
            if (depth == 0) return REFUSE(tokens, at->line, "'%s' closes nothing", at->text);

            token *opener = open[--depth];
            if (!closes(at, opener))
                return REFUSE(tokens, at->line, "'%s' does not close the '%s' of line %d", at->text,
                              opener->text, opener->line);
            opener->span = (int32_t)(at - opener);
        }
    }
    if (depth > 0)
        return REFUSE(tokens, open[depth - 1]->line, "'%s' is never closed", open[depth - 1]->text);

    *cursor = at + 1;
    return LW_OK;
}

static token *allocate_list(size_t count) {
    token *list = allocate((count + 3) * sizeof *list);
    return list ? list + 1 : NULL;
}

lw_status tokens_read(const char *name, const char *source, token_lists *out) {
    *out = (token_lists){.name = name};

    size_t length = strlen(source);
    if (length > MAX_SOURCE_BYTES)
        return FAIL(LW_ERROR_ARGUMENT, "snippet \"%s\" has %zu bytes, and the most is %d", name,
                    length, MAX_SOURCE_BYTES);

    // A byte makes at most one token. `texts` holds the joined source, then each token's text.
    out->code = allocate_list(length);
    out->directives = allocate_list(length);
    out->texts = allocate(3 * length + 2);
    if (!out->code || !out->directives || !out->texts) return LW_ERROR_MEMORY;

    join_lines(source, out->texts);
    TRY(scan(&(scanner){.tokens = out,
                        .at = out->texts,
                        .line = 1,
                        .line_is_blank = true,
                        .next_code = out->code,
                        .next_directive = out->directives,
                        .next_text = out->texts + length + 1}));

    token *cursor = out->directives;
    while (cursor->kind != TOKEN_END) TRY(match_brackets(out, &cursor));

    cursor = out->code;
    return match_brackets(out, &cursor);
}

lw_status tokens_adopt(token_lists *tokens, token *list) {
    free(tokens->code - 1);
    free(tokens->directives - 1);
    tokens->code = list + 1;
    tokens->directives = NULL;

    token *cursor = tokens->code;
    return match_brackets(tokens, &cursor);
}

void tokens_free(token_lists *in) {
    while (in->kept) {
        kept_block *earlier = in->kept->earlier;
        free(in->kept);
        in->kept = earlier;
    }

    if (in->code) free(in->code - 1);
    if (in->directives) free(in->directives - 1);
    free(in->texts);
    *in = (token_lists){0};
}
