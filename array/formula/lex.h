// A formula's text as Python's tokens.
#ifndef LANEWISE_ARRAY_FORMULA_LEX_H
#define LANEWISE_ARRAY_FORMULA_LEX_H

#include "array/formula/number.h"

#include <stdbool.h>

typedef enum lexeme_kind {
    LEXEME_END,
    LEXEME_NAME,
    LEXEME_NUMBER,
    LEXEME_STRING,
    LEXEME_SYMBOL,
} lexeme_kind;

typedef struct lexeme {
    lexeme_kind kind;
    int32_t column;   // In characters, from 1.
    const char *text; // A string's is without its quotes.
    number number;
} lexeme;

typedef struct lexemes {
    lexeme *list; // The last is an end.
    int32_t count;
    char *texts;
} lexemes;

// `out` must be freed after a failure too.
lw_status lex(const char *formula, lexemes *out);
void lexemes_free(lexemes *in);

// Whether a formula can refer to something by this name.
bool is_formula_name(const char *name);

// Puts a column before the last error's cause, and gives that error's status.
lw_status fail_at_column(int32_t column);

#endif
