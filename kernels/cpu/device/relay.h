// Lets several threads scan the same rows, and read them only once.
//
// Each takes a tile that fits its cache, and scans the pieces. It then waits for the levels of the
// tiles before, adds its own totals and hands on the levels that changed. That is little work, and
// it is just what one thread would do alone, so the bits are the same.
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

LW_FUNCTION LW_GLOBAL uint64_t *signals_of(const nest *n, fold f, int64_t tile, int64_t rank) {
    return n->signals + LINE_BYTES / sizeof(uint64_t) + tile * n->sizes->relay_signals +
           rank * rows_of(n) * ((f.size + 3) / 4);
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

// How many totals a level has taken in before `position`. It starts anew with each LEVEL_SIZE.
LW_FUNCTION int64_t totals_in_level(const nest *n, int64_t rank, int64_t position) {
    return segment_at(n, position) >> (LEVEL_BITS * rank);
}

// Each level that is in use comes from the tile that last changed it. The upper ones seldom change,
// and so are mostly in this thread's cache already.
LW_FUNCTION void receive_levels(const nest *n, fold f, int64_t first) {
    for (int64_t rank = 0; rank < n->sizes->levels; rank++) {
        const int64_t totals = totals_in_level(n, rank, first);
        if (totals % LEVEL_SIZE == 0) continue;

        const int64_t changed = (totals << (LEVEL_BITS * rank + n->sizes->segment_bits)) - 1;
        const int64_t back = first / n->sizes->chunk - changed / n->sizes->chunk;
        LW_GLOBAL uint64_t *next =
            signals_of(n, f, n->tile - back * n->sizes->relay_distance, rank);
        for (int64_t row = 0; row < rows_of(n); row++) {
            relayed_element got;
            for (int i = 0; 4 * i < f.size; i++) got.words[i] = await_word(n, next++);
            write_slot(n, f, level_at(n, rank) + row, &got);
        }
    }
}

LW_FUNCTION void send_levels(const nest *n, fold f, int64_t first, int64_t end) {
    const uint64_t stamp = (uint64_t)n->sizes->run.epoch << 32;
    for (int64_t rank = 0; rank < n->sizes->levels; rank++) {
        const int64_t totals = totals_in_level(n, rank, end);
        if (totals % LEVEL_SIZE == 0 || totals == totals_in_level(n, rank, first)) continue;

        LW_GLOBAL uint64_t *next = signals_of(n, f, n->tile, rank);
        for (int64_t row = 0; row < rows_of(n); row++) {
            relayed_element sent;
            sent.words[(f.size - 1) / 4] = 0;
            read_slot(n, f, level_at(n, rank) + row, &sent);
            for (int i = 0; 4 * i < f.size; i++) lw_signal_store(next++, stamp | sent.words[i]);
        }
    }
}

#else

#define take_ticket(n) 0
#define receive_levels(n, f, first) (void)0
#define send_levels(n, f, first, end) (void)0

#endif

// A relay then takes its next ticket, to fetch that tile while it finishes this one.
LW_FUNCTION void carry_scan(nest *n, fold f, int64_t first, int64_t length) {
    if (form_of(n).is_relayed) receive_levels(n, f, first);
    find_starts(n, f, first, length);
    if (!form_of(n).is_relayed) return;

    send_levels(n, f, first, first + length);
    if (n->tiles_left == 0) return;

    int64_t indices[MOST_AXES];
    n->next_tile = take_ticket(n);
    if (!form_of(n).looks_ahead) return;

    find_tile(n, n->next_tile, indices);
    find_corner(n, indices, n->next_corner);
}
