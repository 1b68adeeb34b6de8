// Lets several threads scan the same rows, and read them only once.
//
// Each takes a tile that fits its cache, and scans the pieces. It then waits for the levels of the
// tile before, adds its own totals and hands the levels on. That is little work, and it is just
// what one thread would do alone, so the bits are the same.
//
// Tiles go to groups in the order in which those start, so a wait is always for a running group.
// Each word travels with the epoch of its launch, and so needs no fence.

#if RELAYED

// Without it, a thread may spin away its time while the one that it waits for has no core.
#ifndef lw_yield
#define lw_yield() (void)0
#endif

enum { SPINS_BEFORE_YIELDING = 2000 };

// The first line of the signals holds the counter. The last group leaves it at zero.
LW_FUNCTION int64_t take_ticket(const nest *n) {
    LW_GLOBAL uint32_t *counter = (LW_GLOBAL uint32_t *)n->signals;
    uint32_t ticket = lw_atomic_increment(counter);
    if (ticket == n->sizes->tiles - 1) lw_atomic_store(counter, 0U);
    return ticket;
}

LW_FUNCTION LW_GLOBAL uint64_t *signals_of(const nest *n, int64_t tile) {
    return n->signals + LINE_BYTES / sizeof(uint64_t) + tile * n->sizes->relay_signals;
}

LW_FUNCTION uint32_t *level_words(const nest *n, fold f) {
    return (uint32_t *)(home_at(n, f.home) + n->sizes->levels_at * f.size);
}

LW_FUNCTION int64_t level_word_count(const nest *n, fold f) {
    return (n->sizes->levels * rows_of(n) * f.size + 3) / 4;
}

LW_FUNCTION void receive_levels(const nest *n, fold f, bool is_first) {
    LW_GLOBAL uint64_t *signals = signals_of(n, is_first ? 0 : n->tile - n->sizes->relay_distance);
    for (int64_t i = 0; i < level_word_count(n, f); i++) {
        uint64_t seen = 0;
        for (int spins = 0; !is_first; spins += spins < SPINS_BEFORE_YIELDING) {
            seen = lw_signal_load(signals + i);
            if (seen >> 32 == n->sizes->run.epoch) break;
            if (spins == SPINS_BEFORE_YIELDING) lw_yield();
        }
        level_words(n, f)[i] = (uint32_t)seen;
    }
}

LW_FUNCTION void send_levels(const nest *n, fold f) {
    LW_GLOBAL uint64_t *signals = signals_of(n, n->tile);
    for (int64_t i = 0; i < level_word_count(n, f); i++)
        lw_signal_store(signals + i, (uint64_t)n->sizes->run.epoch << 32 | level_words(n, f)[i]);
}

#else

#define take_ticket(n) 0
#define receive_levels(n, f, is_first) (void)0
#define send_levels(n, f) (void)0

#endif
