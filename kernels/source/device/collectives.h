// Shuffles, votes, reduces and scans of a raw kernel's group. Its threads are numbered with axis 0
// fastest, and each 32 of them are a warp, of which the last may be short. Each LW_DEFINE_ macro
// defines one function for the type T, which all threads of the group call together.
//
// A scan has one order everywhere. In a warp it is Sklansky's: for s = 1, 2, 4, 8 and 16, the upper
// half of each block of 2 s lanes takes in the last lane of the lower half. The totals of the warps
// are then combined from left to right. A reduce is the last thread's result.
//
// Where warps have no instructions of their own, values go through `lw_cells`: local memory with a
// cell of LW_CELL_BYTES for each thread, or two where threads run in turn. Follows guards.h.

#define LW_THREADS (lw_group_size(0) * lw_group_size(1) * lw_group_size(2))
#define LW_LANES_FROM(first) (LW_THREADS - (first) < 32 ? LW_THREADS - (first) : 32)

// The variables of each function.
#define LW_BEGIN(T)                                                                                \
    LW_LOCAL T *cells = (LW_LOCAL T *)lw_cells;                                                    \
    const int32_t rank = LW_RANK, lane = rank % 32, first = rank - lane;                           \
    const int32_t lanes = LW_LANES_FROM(first)

// After LW_POST, cells[i] is the `x` of thread i. Those for which LW_EACH_OWN_WARP has rounds then
// work on them for the others, who may read them after LW_PUBLISH.
#ifdef LW_RESUMES

// Each thread leaves its value in its second cell, and stops. Thread 0 is resumed first and copies
// them all, so the others can post again while some have yet to read.
#define LW_POST(T, x)                                                                              \
    T *posted = (T *)(lw_cells + LW_THREADS * LW_CELL_BYTES);                                      \
    if (!LW_STOP) {                                                                                \
        posted[rank] = x;                                                                          \
        LW_STOP = !LW_IS_ALONE;                                                                    \
        if (LW_STOP) return x;                                                                     \
    }                                                                                              \
    LW_STOP = 0;                                                                                   \
    if (rank == 0) __builtin_memcpy(cells, posted, LW_THREADS * sizeof(T))
#define LW_EACH_OWN_WARP(start)                                                                    \
    for (int32_t start = 0; rank == 0 && start < LW_THREADS; start += 32)
#define LW_PUBLISH()

#else

// The first barrier waits for the readers of the collective before.
#define LW_POST(T, x)                                                                              \
    LW_FULL_BARRIER();                                                                             \
    cells[rank] = x;                                                                               \
    LW_FULL_BARRIER()
#define LW_EACH_OWN_WARP(start) for (int32_t start = first; lane == 0 && start == first; start++)
#define LW_PUBLISH() LW_FULL_BARRIER()

#endif

#ifdef LW_WARP_SHUFFLE

#define LW_MEMBERS (0xffffffffU >> (32 - lanes))

// Gives `to` the `x` of the lane `source`, a word at a time.
#define LW_FETCH_LANE(T, to, x, source)                                                            \
    {                                                                                              \
        uint32_t words[(sizeof(T) + 3) / 4] = {0};                                                 \
        memcpy(words, &x, sizeof(T));                                                              \
        LW_UNROLL for (uint32_t i = 0; i < (sizeof(T) + 3) / 4; i++) words[i] =                    \
            LW_WARP_SHUFFLE(LW_MEMBERS, words[i], source);                                         \
        memcpy(&to, words, sizeof(T));                                                             \
    }

#define LW_COLLECT_VOTES(votes) votes = LW_WARP_BALLOT(LW_MEMBERS, votes)

// Leaves the scan of the warp in `x`, and that of the lane before in `previous`.
#define LW_SCAN_WARPS(T, combine, x, previous)                                                     \
    LW_UNROLL for (int32_t s = 1; s < 32; s *= 2) {                                                \
        LW_FETCH_LANE(T, previous, x, lane &s ? (lane & -s) - 1 : lane)                            \
        if (lane & s) x = combine(previous, x);                                                    \
    }                                                                                              \
    LW_FETCH_LANE(T, previous, x, lane > 0 ? lane - 1 : 0)                                         \
    LW_FULL_BARRIER();                                                                             \
    if (lane == lanes - 1) cells[first / 32] = x;                                                  \
    LW_FULL_BARRIER()
#define LW_WARP_TOTAL(start) cells[(start) / 32]

#else

#define LW_FETCH_LANE(T, to, x, source)                                                            \
    LW_POST(T, x);                                                                                 \
    to = cells[first + (source)];

#define LW_COLLECT_VOTES(votes)                                                                    \
    LW_POST(uint32_t, votes);                                                                      \
    LW_EACH_OWN_WARP(start) {                                                                      \
        uint32_t all = 0;                                                                          \
        for (int32_t i = 0; i < LW_LANES_FROM(start); i++) all |= cells[start + i] << i;           \
        cells[start] = all;                                                                        \
    }                                                                                              \
    LW_PUBLISH();                                                                                  \
    votes = cells[first]

#define LW_SCAN_WARPS(T, combine, x, previous)                                                     \
    LW_POST(T, x);                                                                                 \
    LW_EACH_OWN_WARP(start) {                                                                      \
        LW_LOCAL T *warp = cells + start;                                                          \
        for (int32_t s = 1; s < 32; s *= 2)                                                        \
            for (int32_t i = s; i < LW_LANES_FROM(start); i = (i + 1) | s)                         \
                warp[i] = combine(warp[(i & -s) - 1], warp[i]);                                    \
    }                                                                                              \
    LW_PUBLISH();                                                                                  \
    x = cells[rank];                                                                               \
    previous = cells[lane > 0 ? rank - 1 : rank]
#define LW_WARP_TOTAL(start) cells[(start) + LW_LANES_FROM(start) - 1]

#endif

// Shuffles. A thread that asks for a lane or a thread that is not there gets its own value.

#define LW_SHUFFLE(name, T, wanted)                                                                \
    LW_FUNCTION T name(LW_TAKE_CONTEXT, T x, uint64_t given) {                                     \
        LW_BEGIN(T);                                                                               \
        const int32_t n = given < 32 ? (int32_t)given : 32, asked = wanted;                        \
        const int32_t source = asked >= 0 && asked < lanes ? asked : lane;                         \
        LW_FETCH_LANE(T, x, x, source)                                                             \
        return x;                                                                                  \
    }
#define LW_DEFINE_shuffle(name, T, combine) LW_SHUFFLE(name, T, n)
#define LW_DEFINE_shuffle_up(name, T, combine) LW_SHUFFLE(name, T, lane - n)
#define LW_DEFINE_shuffle_down(name, T, combine) LW_SHUFFLE(name, T, lane + n)
#define LW_DEFINE_shuffle_xor(name, T, combine) LW_SHUFFLE(name, T, lane ^ n)

#define LW_DEFINE_broadcast(name, T, combine)                                                      \
    LW_FUNCTION T name(LW_TAKE_CONTEXT, T x, uint64_t source) {                                    \
        LW_BEGIN(T);                                                                               \
        LW_POST(T, x);                                                                             \
        return cells[source < (uint64_t)LW_THREADS ? (int32_t)source : rank];                      \
    }

// Votes

#define LW_VOTE(name, T, result)                                                                   \
    LW_FUNCTION T name(LW_TAKE_CONTEXT, bool condition) {                                          \
        LW_BEGIN(uint32_t);                                                                        \
        uint32_t votes = condition;                                                                \
        LW_COLLECT_VOTES(votes);                                                                   \
        return result;                                                                             \
    }
#define LW_DEFINE_ballot(name, T, combine) LW_VOTE(name, T, votes)
#define LW_DEFINE_warp_any(name, T, combine) LW_VOTE(name, T, votes != 0)
#define LW_DEFINE_warp_all(name, T, combine) LW_VOTE(name, T, votes == 0xffffffffU >> (32 - lanes))

// Reduces and scans

// Also leaves in `before` the total of the warps up to the thread `end`, or else of the first.
#define LW_SCAN_GROUP(T, combine, x, end)                                                          \
    LW_BEGIN(T);                                                                                   \
    T previous = x;                                                                                \
    LW_SCAN_WARPS(T, combine, x, previous);                                                        \
    T before = LW_WARP_TOTAL(0);                                                                   \
    for (int32_t start = 32; start < (end); start += 32)                                           \
    before = combine(before, LW_WARP_TOTAL(start))

#define LW_DEFINE_reduce(name, T, combine)                                                         \
    LW_FUNCTION T name(LW_TAKE_CONTEXT, T x) {                                                     \
        LW_SCAN_GROUP(T, combine, x, LW_THREADS);                                                  \
        return before;                                                                             \
    }

#define LW_DEFINE_inclusive_scan(name, T, combine)                                                 \
    LW_FUNCTION T name(LW_TAKE_CONTEXT, T x) {                                                     \
        LW_SCAN_GROUP(T, combine, x, first);                                                       \
        return first > 0 ? combine(before, x) : x;                                                 \
    }

#define LW_DEFINE_exclusive_scan(name, T, combine)                                                 \
    LW_FUNCTION T name(LW_TAKE_CONTEXT, T x, T identity) {                                         \
        LW_SCAN_GROUP(T, combine, x, first);                                                       \
        if (lane == 0) return first > 0 ? before : identity;                                       \
        return first > 0 ? combine(before, previous) : previous;                                   \
    }

#define LW_DEFINE_exclusive_sum(name, T, combine)                                                  \
    LW_DEFINE_exclusive_scan(name##_from, T, combine) LW_FUNCTION T name(LW_TAKE_CONTEXT, T x) {   \
        const T zero = {0};                                                                        \
        return name##_from(LW_PASS_CONTEXT, x, zero);                                              \
    }

// The sums of numbers, in the form of guards.h.
#define LW_DEFINE_float_sum(name, T, U, V)                                                         \
    LW_FUNCTION T name(T a, T b) { return a + b; }

#define LW_DEFINE_integer_sum(name, T, U, V)                                                       \
    LW_FUNCTION T name(T a, T b) { return (T)((U)a + (U)b); }
