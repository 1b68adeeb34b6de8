// Lets several threads scan the same rows, and read them only once.
//
// Each takes a tile that fits its cache, and scans the pieces. It then waits for the levels of the
// tile before, adds its own totals and hands the levels on. That is little work, and it is just
// what one thread would do alone, so the bits are the same.
//
// Tiles go to groups in the order in which those ask, so a wait is always for a running group.
// Each word travels with the epoch of its launch, and so needs no fence.

#if RELAYED

// Without it, a thread may spin away its time while the one that it waits for has no core.
#ifndef lw_yield
#define lw_yield() (void)0
#endif

enum { SPINS_BEFORE_YIELDING = 2000, LARGEST_ELEMENT_WORDS = 256 };

// The first line of the signals holds the counter. The last ticket leaves it at zero.
LW_FUNCTION int64_t take_ticket(const nest *n) {
    LW_GLOBAL uint32_t *counter = (LW_GLOBAL uint32_t *)n->signals;
    // NOLINTNEXTLINE(clang-analyzer-core.*): a relayed launch has signals.
    uint32_t ticket = lw_atomic_increment(counter);
    if (ticket == n->sizes->tiles - 1) lw_atomic_store(counter, 0U);
    return ticket;
}

LW_FUNCTION LW_GLOBAL uint64_t *signals_of(const nest *n, int64_t tile) {
    return n->signals + LINE_BYTES / sizeof(uint64_t) + tile * n->sizes->relay_signals;
}

LW_FUNCTION uint32_t await_word(const nest *n, LW_GLOBAL uint64_t *signal) {
    for (int spins = 0;; spins += spins < SPINS_BEFORE_YIELDING) {
        uint64_t seen = lw_signal_load(signal);
        if (seen >> 32 == n->sizes->run.epoch) return (uint32_t)seen;
        if (spins == SPINS_BEFORE_YIELDING) lw_yield();
    }
}

typedef union {
    uint32_t words[LARGEST_ELEMENT_WORDS];
    uint64_t alignment;
} relayed_element;

// The first tile of its rows has nothing to wait for, and only clears what it will hand on.
LW_FUNCTION void receive_levels(const nest *n, fold f, bool is_first) {
    LW_GLOBAL uint64_t *next = signals_of(n, is_first ? 0 : n->tile - n->sizes->relay_distance);
    for (int64_t slot = 0; slot < n->sizes->levels * rows_of(n); slot++) {
        relayed_element got;
        for (int i = 0; 4 * i < f.size; i++) got.words[i] = is_first ? 0 : await_word(n, next++);
        write_slot(n, f, n->sizes->levels_at + slot, &got);
    }
}

LW_FUNCTION void send_levels(const nest *n, fold f) {
    LW_GLOBAL uint64_t *next = signals_of(n, n->tile);
    for (int64_t slot = 0; slot < n->sizes->levels * rows_of(n); slot++) {
        relayed_element sent;
        sent.words[(f.size - 1) / 4] = 0;
        read_slot(n, f, n->sizes->levels_at + slot, &sent);
        for (int i = 0; 4 * i < f.size; i++)
            lw_signal_store(next++, (uint64_t)n->sizes->run.epoch << 32 | sent.words[i]);
    }
}

#else

#define take_ticket(n) 0
#define receive_levels(n, f, is_first) (void)0
#define send_levels(n, f) (void)0

#endif

// A relay then takes its next ticket, to fetch that tile while it finishes this one.
LW_FUNCTION void carry_scan(nest *n, fold f, int64_t first, int64_t length) {
    if (form_of(n).is_relayed) receive_levels(n, f, first == 0);
    find_starts(n, f, first, length);
    if (!form_of(n).is_relayed) return;

    send_levels(n, f);
    if (n->tiles_left == 0) return;

    int64_t indices[MOST_AXES];
    n->next_tile = take_ticket(n);
    if (!form_of(n).looks_ahead) return;

    find_tile(n, n->next_tile, indices);
    find_corner(n, indices, n->next_corner);
}
