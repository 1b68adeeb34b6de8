#include "array/schedule/period.h"

#include "core/base/hash.h"

// A shorter loop is not worth a cut at its end.
enum { SHORTEST_LOOP = MAX_SEGMENT / 4 };

// Standard numbers of rounds are the powers of this.
enum { ROUNDS_BASE = 4 };

// A loop gets whole kernels for this many numbers of rounds.
enum { FREE_CHANGES = 1 };

// What may come before a loop in a segment that is cut to a standard length.
enum { LONGEST_PROLOGUE = 8 };

typedef struct loop {
    int32_t period, length; // The last round may be incomplete.
} loop;

// The longest loop of at least two rounds that the tokens start with. This is the Z algorithm:
// `matched[i]` is how far the tokens from i on repeat those from 0 on.
static loop find_loop(const uint32_t *tokens, int32_t count) {
    int16_t matched[MAX_SEGMENT + 1];
    loop best = {0};

    for (int32_t i = 1, first = 0, end = 0; i <= count / 2 && end < count; i++) {
        int32_t length = i >= end ? 0 : matched[i - first] < end - i ? matched[i - first] : end - i;
        while (i + length < count && tokens[length] == tokens[i + length]) length++;

        matched[i] = (int16_t)length;
        if (i + length > end) {
            first = i;
            end = i + length;
        }
        if (length >= i && i + length > best.length) best = (loop){i, i + length};
    }
    return best;
}

int32_t find_cut(const uint32_t *tokens, int32_t count) {
    loop found = find_loop(tokens, count);
    int32_t limit = MAX_SEGMENT;
    if (found.length >= SHORTEST_LOOP)
        limit = (found.length < limit ? found.length : limit) / found.period * found.period;

    for (int32_t length = limit; length > limit / 2; length--)
        if (tokens[length - 1] & WRITE_TOKEN) return length;
    return limit;
}

// Whether the loop has changed its rounds too often.
static bool note_rounds(loop_history *seen, const uint32_t *body, int32_t period, int32_t rounds) {
    uint64_t hash = hash_bytes(body, (size_t)period * sizeof *body);
    struct compiled_loop *known = &seen->loops[hash % REMEMBERED_LOOPS];
    if (known->body != hash) *known = (struct compiled_loop){hash, rounds};

    known->changes += known->rounds != rounds;
    known->rounds = rounds;
    return known->changes > FREE_CHANGES;
}

int32_t find_standard_cut(loop_history *seen, const uint32_t *tokens, int32_t count) {
    for (int32_t first = 0; first <= LONGEST_PROLOGUE && first < count; first++) {
        loop found = find_loop(tokens + first, count - first);
        if (found.length == 0 || 2 * found.length < count) continue;

        int32_t rounds = found.length / found.period, standard = 1;
        if (!note_rounds(seen, tokens + first, found.period, rounds)) return 0;

        while (standard * ROUNDS_BASE <= rounds) standard *= ROUNDS_BASE;
        int32_t length = first + standard * found.period;
        return length < count ? length : 0;
    }
    return 0;
}
