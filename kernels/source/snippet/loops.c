#include "kernels/source/snippet/loops.h"

#include "core/base/count_of.h"

#include <stdlib.h>

// Of all loops, if they were nested.
enum { MOST_ROUNDS = 256 };

enum { COUNTER = 3, BOUND = 9 };

// Whether the `for` at `at` counts from a number up to a number.
static bool is_counted(const token *at) {
    static const char number[] = "";
    const char *counter = at[1].span > BOUND ? at[COUNTER].text : NULL;
    const char *const wanted[] = {counter, "=", number, ";", counter, "<", number, ";"};
    if (!counter || at[1].span != BOUND + 3 ||
        !is_one_of(at[COUNTER - 1].text, "int unsigned int32_t uint32_t int64_t uint64_t"))
        return false;

    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        const token *each = &at[COUNTER + i];
        if (wanted[i] == number ? each->kind != TOKEN_NUMBER : !token_is(each, wanted[i]))
            return false;
    }
    const token *step = &at[BOUND + 2];
    return (token_is(step, counter) && token_is(step + 1, "++")) ||
           (token_is(step, "++") && token_is(step + 1, counter));
}

// The last token of a block, of a `for` or of an expression; or NULL for any other statement.
static token *end_of_statement(token *at) {
    while (is_one_of(at->text, "for " UNROLL_TOKEN) && token_is(at + 1, "("))
        at = token_skip(at + 1);
    if (at->kind == TOKEN_END) return NULL;
    if (token_is(at, "{")) return at + at->span;
    if (is_one_of(at->text, "if switch do while") || token_is(at + 1, ":")) return NULL;

    while (at->kind != TOKEN_END && !token_is(at, ";")) at = token_skip(at);
    return at;
}

static bool may_be_changed(const token *variable) {
    const token *before = variable - 1, *after = variable + 1;
    for (; token_is(before, "(") && token_is(after, ")"); after++) before--;

    return is_one_of(before->text, "++ -- &") ||
           is_one_of(after->text, "++ -- = += -= *= /= %= &= |= ^= <<= >>=");
}

// At most so many times does the body of the `for` at `at` run; or more than MOST_ROUNDS.
static int64_t rounds_of(token *at) {
    token *body = token_skip(at + 1), *end = is_counted(at) ? end_of_statement(body) : NULL;
    if (!end) return MOST_ROUNDS + 1;

    for (const token *each = body; each < end; each++)
        if (token_is(each, at[COUNTER].text) && may_be_changed(each)) return MOST_ROUNDS + 1;

    char *first_end = NULL, *bound_end = NULL;
    uint64_t first = strtoull(at[COUNTER + 2].text, &first_end, 0);
    uint64_t bound = strtoull(at[BOUND].text, &bound_end, 0);
    bool is_plain = !*first_end && !*bound_end && first < bound && bound <= MOST_ROUNDS;
    return is_plain ? (int64_t)(bound - first) : MOST_ROUNDS + 1;
}

bool has_long_loops(token *code) {
    int64_t rounds = 1;
    for (token *at = code; at->kind != TOKEN_END && rounds <= MOST_ROUNDS; at++) {
        if (is_one_of(at->text, "while goto")) return true;
        if (token_is(at, "for")) rounds *= token_is(at + 1, "(") ? rounds_of(at) : MOST_ROUNDS + 1;
    }
    return rounds > MOST_ROUNDS;
}
