#include "array/formula/lex.h"

#include "core/base/error.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FORMULA_BYTES = 1 << 15 };

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

// What a formula picks up in a word processor, a PDF or a web page. None grows when replaced.
static const struct {
    const char *typeset;
    const char *plain;
} lookalikes[] = {
    {"\u2212", "-"},  {"\u2010", "-"},  {"\u2011", "-"},   {"\u2013", "-"}, {"\u00d7", "*"},
    {"\u00b7", "*"},  {"\u22c5", "*"},  {"\u2217", "*"},   {"\u00f7", "/"}, {"\u2264", "<="},
    {"\u2265", ">="}, {"\u2260", "!="}, {"\u2026", "..."}, {"\u2018", "'"}, {"\u2019", "'"},
    {"\u201c", "\""}, {"\u201d", "\""}, {"\u00a0", " "},   {"\u2002", " "}, {"\u2003", " "},
    {"\u2009", " "},  {"\u202f", " "},  {"\u200b", " "},   {"\u3000", " "}, {"\ufeff", " "},
};

// The longer of two that start alike comes first.
static const char *const symbols[] = {
    "...", "**", "//", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+", "-", "*", "/", "%", "&",
    "|",   "^",  "~",  "<",  ">",  "(",  ")",  "[",  "]",  ",",  ":",  ".", "=", "@", "!", ";"};

lw_status fail_at_column(int32_t column) {
    error_format("column %d: %s", column, error_cause());
    return lw_error_status();
}

static bool starts_with(const char *at, const char *start) {
    return strncmp(at, start, strlen(start)) == 0;
}

static bool starts_with_any(const char *at, const char *characters) {
    return *at && strchr(characters, *at);
}

static bool is_escape(const char *at) {
    return *at == '\\' && starts_with_any(at + 1, "\\'\"");
}

// NULL if the string is never closed.
static const char *closing_quote(const char *opening) {
    const char *at = opening + 1;
    while (*at && *at != *opening) at += 1 + is_escape(at);
    return *at ? at : NULL;
}

// Copies `formula` without its lookalikes, and notes the column that each byte came from. A string
// in plain quotes stays as it is, since a field may have any name.
static void make_plain(const char *formula, char *plain, int32_t *columns) {
    int32_t column = 0;
    const char *string_end = NULL;
    while (*formula) {
        bool is_quoted = string_end && formula <= string_end;
        if (!is_quoted && starts_with_any(formula, "'\"")) string_end = closing_quote(formula);
        column += (*formula & 0xC0) != 0x80; // Not the middle of a UTF-8 character.

        const char *replacement = (char[]){*formula, '\0'};
        size_t used = 1;
        for (size_t i = 0; i < sizeof lookalikes / sizeof *lookalikes && !is_quoted; i++) {
            if (!starts_with(formula, lookalikes[i].typeset)) continue;

            replacement = lookalikes[i].plain;
            used = strlen(lookalikes[i].typeset);
        }

        for (; *replacement; replacement++) {
            *plain++ = *replacement;
            *columns++ = column;
        }
        formula += used;
    }
    *columns = column + 1;
}

// Names. As in Python, they may have letters beyond ASCII.

static size_t word_length(const char *at) {
    size_t length = 0;
    while (starts_with_any(at + length, LETTERS DIGITS) || (unsigned char)at[length] > 0x7F)
        length++;
    return length;
}

bool is_formula_name(const char *name) {
    return name[0] && !starts_with_any(name, DIGITS) && name[word_length(name)] == '\0';
}

// Numbers

static int base_of(const char *literal) {
    if (literal[0] != '0') return 10;
    if (starts_with_any(literal + 1, "xX")) return 16;
    if (starts_with_any(literal + 1, "oO")) return 8;
    return starts_with_any(literal + 1, "bB") ? 2 : 10;
}

// -1 if it is none in this base.
static int digit_value(char character, int base) {
    int value = base;
    if (character >= '0' && character <= '9') value = character - '0';
    if (character >= 'a' && character <= 'f') value = character - 'a' + 10;
    if (character >= 'A' && character <= 'F') value = character - 'A' + 10;
    return value < base ? value : -1;
}

// Copies a run of digits, without the single underscores between them. Gives how many.
static size_t copy_digits(const char **at, int base, char **out) {
    size_t count = 0;
    for (;; count++) {
        bool is_separated = **at == '_' && (count > 0 || base != 10);
        if (digit_value((*at)[is_separated], base) < 0) return count;

        *(*out)++ = (*at)[is_separated];
        *at += 1 + is_separated;
    }
}

// Copies what follows the whole part of a float. False if there is nothing of the kind.
static bool copy_fraction_and_exponent(const char **at, char **out) {
    const char *start = *at;
    if (**at == '.') {
        *(*out)++ = *(*at)++;
        copy_digits(at, 10, out);
    }

    if (starts_with_any(*at, "eE")) {
        size_t marker = 1 + starts_with_any(*at + 1, "+-");
        if (starts_with_any(*at + marker, DIGITS)) {
            for (; marker > 0; marker--) *(*out)++ = *(*at)++;
            copy_digits(at, 10, out);
        }
    }
    return *at != start;
}

static lw_status read_real(const char *digits, number *out) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) return FAIL(LW_ERROR_MEMORY, "the host is out of memory");

    *out = (number){LW_KIND_FLOAT, .real = strtod_l(digits, NULL, plain)};
    freelocale(plain);
    return LW_OK;
}

static lw_status read_integer(const char *digits, int base, number *out) {
    if (base == 10 && digits[0] == '0' && digits[strspn(digits, "0")] != '\0')
        return FAIL(LW_ERROR_SYNTAX, "%s has a leading zero; octal is written as in 0o17", digits);

    *out = (number){LW_KIND_SIGNED};
    for (const char *at = digits; *at; at++)
        if (__builtin_mul_overflow(out->integer, base, &out->integer) ||
            __builtin_add_overflow(out->integer, digit_value(*at, base), &out->integer))
            return FAIL(LW_ERROR_OVERFLOW, "an integer is too large; write it as a float");
    return LW_OK;
}

static lw_status lex_number(const char **at, char *digits, number *out) {
    const char *start = *at;
    int base = base_of(start);
    if (base != 10) *at += 2;

    char *next = digits;
    copy_digits(at, base, &next);
    bool is_real = base == 10 && copy_fraction_and_exponent(at, &next);

    bool is_imaginary = base == 10 && starts_with_any(*at, "jJ");
    *at += is_imaginary;

    size_t rest = word_length(*at);
    if (rest > 0 || next == digits)
        return FAIL(LW_ERROR_SYNTAX, "%.*s is not a number; a product is written as in 2 * x",
                    (int)(*at - start + rest), start);

    if (!is_real && !is_imaginary) return read_integer(digits, base, out);

    TRY(read_real(digits, out));
    if (is_imaginary) *out = (number){LW_KIND_COMPLEX, .imaginary = out->real};
    return LW_OK;
}

// The rest

static lw_status lex_string(const char **at, char *out) {
    const char *end = closing_quote(*at);
    if (!end) return FAIL(LW_ERROR_SYNTAX, "a string is never closed");

    for (const char *next = *at + 1; next < end; next++) {
        next += is_escape(next);
        *out++ = *next;
    }
    *at = end + 1;
    return LW_OK;
}

static size_t symbol_length(const char *at) {
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++)
        if (starts_with(at, symbols[i])) return strlen(symbols[i]);
    return 0;
}

// Reads one token, and writes its text to `spelling`, which holds zeros.
static lw_status lex_one(const char **at, char *spelling, lexeme *out) {
    if (starts_with_any(*at + (**at == '.'), DIGITS)) {
        out->kind = LEXEME_NUMBER;
        return lex_number(at, spelling, &out->number);
    }
    if (starts_with_any(*at, "'\"")) {
        out->kind = LEXEME_STRING;
        return lex_string(at, spelling);
    }

    out->kind = word_length(*at) ? LEXEME_NAME : LEXEME_SYMBOL;
    size_t length = out->kind == LEXEME_NAME ? word_length(*at) : symbol_length(*at);
    if (length == 0 && (**at < ' ' || **at > '~'))
        return FAIL(LW_ERROR_SYNTAX, "the control character 0x%02X has no meaning", **at);
    if (length == 0) return FAIL(LW_ERROR_SYNTAX, "'%c' has no meaning in a formula", **at);

    memcpy(spelling, *at, length);
    *at += length;
    return LW_OK;
}

static lw_status lex_all(const char *plain, const int32_t *columns, char *spelling, lexemes *out) {
    for (const char *at = plain;; spelling += strlen(spelling) + 1) {
        at += strspn(at, " \t\r\n\f");

        lexeme *next = &out->list[out->count++];
        *next = (lexeme){LEXEME_END, columns[at - plain], spelling};
        if (*at == '\0') return LW_OK;
        if (lex_one(&at, spelling, next) != LW_OK) return fail_at_column(next->column);
    }
}

lw_status lex(const char *formula, lexemes *out) {
    *out = (lexemes){0};

    size_t size = strlen(formula) + 1;
    if (size > MAX_FORMULA_BYTES)
        return FAIL(LW_ERROR_SYNTAX, "the formula has %zu bytes, and must have fewer than %d",
                    size - 1, MAX_FORMULA_BYTES);

    // A byte makes at most one token. `texts` holds the plain formula, then each token's text.
    out->list = allocate(size * sizeof *out->list);
    out->texts = allocate(3 * size);
    int32_t *columns = allocate(size * sizeof *columns);

    lw_status status = LW_ERROR_MEMORY;
    if (out->list && out->texts && columns) {
        make_plain(formula, out->texts, columns);
        status = lex_all(out->texts, columns, out->texts + size, out);
    }
    free(columns);
    return status;
}

void lexemes_free(lexemes *in) {
    free(in->list);
    free(in->texts);
    *in = (lexemes){0};
}
