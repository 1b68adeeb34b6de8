// A snippet's text as C's tokens, without its comments.
#ifndef LANEWISE_KERNELS_SOURCE_SNIPPET_TOKENS_H
#define LANEWISE_KERNELS_SOURCE_SNIPPET_TOKENS_H

#include "core/base/error.h"

#include <lanewise/dtype.h>

#include <stdbool.h>

// `#pragma unroll COUNT` stands in the code as this token, which no source can spell, and
// `(COUNT)`.
#define UNROLL_TOKEN "#unroll"

typedef enum token_kind {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_CHARACTER,
    TOKEN_PUNCTUATION,
} token_kind;

// What a word is in its context, where that decides how it is written out.
typedef enum token_role {
    ROLE_PLAIN,
    ROLE_MEMBER, // Names a field of a struct.
    ROLE_DROPPED,
} token_role;

typedef struct piece {
    const char *text;
    struct piece *next;
} piece;

// What the guards (guard/guard.h) write around a token, or in the place of a run of them.
typedef struct edit {
    piece *before, *after, *last_after;
    const char *cover; // If not NULL, stands for the tokens from this one to `covered_last`.
    struct token *covered_last;
} edit;

typedef struct token {
    const char *text;
    token_kind kind;
    bool is_in_directive;
    bool is_final;  // It names a macro, but came from that macro, and so is not expanded.
    bool waits;     // It names a function that is to stop at barriers: see guard/waits.c.
    int32_t line;   // In a directive, the line of its `#`.
    int32_t spaces; // The blanks before it.
    int32_t span;   // For an opening bracket, the distance to the one that closes it.

    token_role role;
    const char *qualifier;                       // Written before it, if not NULL.
    const char *replacement;                     // Written in its place, if not NULL.
    lw_dtype element_dtype;                      // T, if it stands for `lw_items(T)`.
    const struct lw_template_argument *constant; // If it names one that has a value.
    edit *edit;
} token;

// Each list has an end token on either side, so any token's neighbours can be read.
typedef struct token_lists {
    const char *name;  // The snippet's, for messages.
    token *code;       // All that is outside directives.
    token *directives; // Each from its `#` to an end token of its own.
    char *texts;
    struct kept_block *kept;
} token_lists;

// Also checks that brackets match. The lists must be freed after a failure too.
lw_status tokens_read(const char *name, const char *source, token_lists *out);
void tokens_free(token_lists *in);

// Takes over a list of code from malloc, whose first and last tokens are end tokens, in the place
// of the present code and directives. Checks that its brackets match.
lw_status tokens_adopt(token_lists *tokens, token *list);

// Zeroed memory that lives as long as the lists.
void *tokens_keep(token_lists *tokens, size_t size);

// Has `at` written out as other text, which lives as long as the lists.
__attribute__((format(printf, 3, 4))) lw_status token_replace(token_lists *tokens, token *at,
                                                              const char *format, ...);

// The token after `at` in the code and then in the directives, end tokens left out: the first for
// NULL, and NULL after the last.
token *token_next(const token_lists *tokens, token *at);

// The first token with this spelling in [at, end) that is outside all brackets; else `end`.
token *token_find(token *at, token *end, const char *spelling);

bool token_is(const token *at, const char *spelling);

// Whether `word` is in `list`, whose entries are separated by single spaces.
bool is_one_of(const char *word, const char *list);

// The token after `at` or, if that opens a bracket, after the one that closes it.
token *token_skip(token *at);

// Records a syntax error with the snippet's name and the line, and is its status.
#define REFUSE(tokens, line, ...) (record_refusal(tokens, line, __VA_ARGS__), LW_ERROR_SYNTAX)

__attribute__((format(printf, 3, 4))) void record_refusal(const token_lists *tokens, int32_t line,
                                                          const char *format, ...);

#endif
