
// What raw kernels add to the dialect.
#ifdef LW_RAW

// What arguments[-1] points at.
typedef struct lw_shape {
    uint32_t groups[3];
    uint32_t group_size[3];
    uint32_t local_bytes;
} lw_shape;

typedef struct lw_place {
    lw_shape shape;
    uint32_t group[3];
    uint32_t thread[3];
    char *dynamic_block;

    // For a kernel that is resumed.
    char *declared_block, *frame;
    uint32_t *stop;
    bool is_alone;
} lw_place;

LW_FUNCTION void lw_enter_group(lw_place *at, uint64_t group) {
    uint64_t row = group / at->shape.groups[0];
    at->group[0] = (uint32_t)(group % at->shape.groups[0]);
    at->group[1] = (uint32_t)(row % at->shape.groups[1]);
    at->group[2] = (uint32_t)(row / at->shape.groups[1]);
}

// A group's threads run one after another, each to its end.
#define LW_FETCH(index, type, name) type name = LW_ARGUMENT(index, type, name);
#define LW_NAME(index, type, name) name
#define LW_NOTHING()
#define LW_EACH_THREAD(at, axis)                                                                   \
    for (at.thread[axis] = 0; at.thread[axis] < at.shape.group_size[axis]; at.thread[axis]++)
#define LW_RAW_KERNEL(name, PARAMETERS)                                                            \
    LW_FUNCTION void name##_thread(lw_place lw_here, PARAMETERS(LW_PARAMETER, LW_COMMA));          \
    void name(void *const *arguments, uint64_t first, uint64_t end) {                              \
        PARAMETERS(LW_FETCH, LW_NOTHING)                                                           \
        lw_place at = {*(const lw_shape *)arguments[-1]};                                          \
        at.dynamic_block = __builtin_alloca_with_align(at.shape.local_bytes + 1, 128);             \
        for (uint64_t group = first; group < end; group++) {                                       \
            lw_enter_group(&at, group);                                                            \
            LW_EACH_THREAD(at, 2)                                                                  \
            LW_EACH_THREAD(at, 1)                                                                  \
            LW_EACH_THREAD(at, 0) name##_thread(at, PARAMETERS(LW_NAME, LW_COMMA));                \
        }                                                                                          \
    }                                                                                              \
    LW_FUNCTION void name##_thread(lw_place lw_here, PARAMETERS(LW_PARAMETER, LW_COMMA))
#define LW_HOST_FILLED

#define LW_LOCAL_ARGUMENT uint32_t
#define LW_LOCAL_ADDRESS(argument) (lw_here.dynamic_block + (argument))

#define LW_ITEM_ID(axis) lw_here.thread[axis]
#define LW_GROUP_ID(axis) lw_here.group[axis]
#define LW_GROUP_SIZE(axis) lw_here.shape.group_size[axis]
#define LW_GROUP_COUNT(axis) lw_here.shape.groups[axis]
#define LW_FULL_BARRIER() ((void)0)

// A kernel with barriers runs in rounds. Each resumes every thread that has not ended, which runs
// to its next barrier and leaves the number of that stop, or 0 at its end. A thread goes on from
// its own stop, so threads that disagree about a barrier are safe.
enum { LW_MIXED_STOPS = -1 };

// The stop of all threads, if they have the same.
LW_FUNCTION int32_t lw_common_stop(const uint32_t *stops, uint64_t count) {
    uint32_t differences = 0;
    for (uint64_t i = 0; i < count; i++) differences |= stops[i] ^ stops[0];
    return differences ? LW_MIXED_STOPS : (int32_t)stops[0];
}

// A round from a common stop gets code of its own, which is a plain loop over the statements up to
// the next barrier. Beyond 15 stops, that would take too long to compile. And gcc may give each
// such loop stack of its own, so a kernel with large variables gets none.
enum { LW_FEW_BYTES = 2048 };
#define LW_ROUND_FROM(known, count, round, ...)                                                    \
    if (known <= count && from == known)                                                           \
        round(at, known, __VA_ARGS__);                                                             \
    else
#define LW_FOUR_ROUNDS(first, ...)                                                                 \
    LW_ROUND_FROM(first, __VA_ARGS__)                                                              \
    LW_ROUND_FROM(first + 1, __VA_ARGS__)                                                          \
    LW_ROUND_FROM(first + 2, __VA_ARGS__) LW_ROUND_FROM(first + 3, __VA_ARGS__)
#define LW_ROUND(count, round, ...)                                                                \
    LW_FOUR_ROUNDS(0, count, round, __VA_ARGS__)                                                   \
    LW_FOUR_ROUNDS(4, count, round, __VA_ARGS__)                                                   \
    LW_FOUR_ROUNDS(8, count, round, __VA_ARGS__)                                                   \
    LW_FOUR_ROUNDS(12, count, round, __VA_ARGS__) round(at, from, __VA_ARGS__)

// A round vectorises only with signed counters.
#define LW_ALONG(axis, id) for (int32_t id = 0; id < (int32_t)at.shape.group_size[axis]; id++)

#define LW_RESUMED_KERNEL(name, PARAMETERS, stop_count, most_threads, frame_bytes, declared_bytes, \
                          private_bytes)                                                           \
    LW_FUNCTION void name##_thread(lw_place lw_here, PARAMETERS(LW_PARAMETER, LW_COMMA));          \
    LW_FUNCTION void name##_round(lw_place at, int32_t from, uint32_t *stops,                      \
                                  PARAMETERS(LW_PARAMETER, LW_COMMA)) {                            \
        LW_ALONG(2, z) LW_ALONG(1, y) LW_ALONG(0, x) {                                             \
            at.thread[0] = x, at.thread[1] = y, at.thread[2] = z;                                  \
            *at.stop = from == LW_MIXED_STOPS ? *stops : from;                                     \
            if (*at.stop || from == 0) name##_thread(at, PARAMETERS(LW_NAME, LW_COMMA));           \
            *stops++ = *at.stop;                                                                   \
            at.frame += frame_bytes;                                                               \
        }                                                                                          \
    }                                                                                              \
    LW_FUNCTION void name##_group(lw_place at, uint32_t *stops,                                    \
                                  PARAMETERS(LW_PARAMETER, LW_COMMA)) {                            \
        const uint32_t *size = at.shape.group_size, threads = size[0] * size[1] * size[2];         \
        at.stop = &(uint32_t){0};                                                                  \
        if (threads == 1 && private_bytes <= LW_FEW_BYTES) {                                       \
            at.is_alone = true;                                                                    \
            name##_thread(at, PARAMETERS(LW_NAME, LW_COMMA));                                      \
            return;                                                                                \
        }                                                                                          \
        int32_t from = 0;                                                                          \
        do {                                                                                       \
            LW_ROUND((private_bytes <= LW_FEW_BYTES ? stop_count : -1), name##_round, stops,       \
                     PARAMETERS(LW_NAME, LW_COMMA));                                               \
        } while ((from = lw_common_stop(stops, threads)));                                         \
    }                                                                                              \
    void name(void *const *arguments, uint64_t first, uint64_t end) {                              \
        PARAMETERS(LW_FETCH, LW_NOTHING)                                                           \
        _Alignas(64) char declared[declared_bytes + 1], frames[most_threads * frame_bytes + 1];    \
        uint32_t stops[most_threads];                                                              \
        lw_place at = {*(const lw_shape *)arguments[-1], .declared_block = declared,               \
                       .frame = frames};                                                           \
        at.dynamic_block = __builtin_alloca_with_align(at.shape.local_bytes + 1, 128);             \
        for (uint64_t group = first; group < end; group++) {                                       \
            lw_enter_group(&at, group);                                                            \
            name##_group(at, stops, PARAMETERS(LW_NAME, LW_COMMA));                                \
        }                                                                                          \
    }                                                                                              \
    LW_FUNCTION void name##_thread(lw_place lw_here, PARAMETERS(LW_PARAMETER, LW_COMMA))

#define LW_IS_ALONE lw_here.is_alone
#define LW_STOP (*lw_here.stop)
#define LW_DECLARED_ADDRESS(offset) (lw_here.declared_block + (offset))
#define LW_FRAME_ADDRESS(offset) (lw_here.frame + (offset))

#endif

// What raw kernels and scatters that combine add to it.
#ifdef LW_ATOMICS

// Replaces `lw_old` by `result`, a formula in that and `lw_value`, and gives what was there.
#define LW_UPDATE(at, value, result)                                                               \
    ({                                                                                             \
        __auto_type lw_at = (at);                                                                  \
        __typeof__(*lw_at) lw_value = (value), lw_old, lw_new;                                     \
        __atomic_load(lw_at, &lw_old, __ATOMIC_RELAXED);                                           \
        do lw_new = (result);                                                                      \
        while (!__atomic_compare_exchange(lw_at, &lw_old, &lw_new, true, __ATOMIC_RELAXED,         \
                                          __ATOMIC_RELAXED));                                      \
        lw_old;                                                                                    \
    })

#define lw_atomic_add(at, value) LW_UPDATE(at, value, lw_old + lw_value)
#define lw_atomic_min(at, value) LW_UPDATE(at, value, lw_value < lw_old ? lw_value : lw_old)
#define lw_atomic_max(at, value) LW_UPDATE(at, value, lw_value > lw_old ? lw_value : lw_old)
#define lw_atomic_and(at, value) __atomic_fetch_and(at, value, __ATOMIC_RELAXED)
#define lw_atomic_or(at, value) __atomic_fetch_or(at, value, __ATOMIC_RELAXED)
#define lw_atomic_xor(at, value) __atomic_fetch_xor(at, value, __ATOMIC_RELAXED)
#define lw_atomic_exchange(at, value) __atomic_exchange_n(at, value, __ATOMIC_RELAXED)
#define lw_atomic_compare_exchange(at, expected, value)                                            \
    __sync_val_compare_and_swap(at, expected, value)

#endif
