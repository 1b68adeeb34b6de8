// How keys order, and how a group's threads share work, for sorts and selects alike. It follows
// these definitions:
//
//     key_bits               an unsigned type of the keys' size
//     key_word               key_bits, but of 32 bits at least
//     INFINITY_BITS          those of a float key; 0 for an integer
//     GPU                    whether a group may have several threads, and atomics
//     LANES, WARPS, KEYS     a tile has KEYS keys for each lane of each warp
//
// Keys are only ever moved. Their order is worked out from their bits whenever it is needed.

// IN_REGISTERS is for a few turns, which a CPU unrolls too. It gains much from loading several keys
// before it stores to places that depend on them.
#if GPU
#define EACH(i, count) LW_UNROLL for (uint32_t i = 0; i < (count); i++)
#define IN_REGISTERS EACH
#else
#define EACH(i, count) for (uint32_t i = 0; i < (count); i++)
#ifdef __clang__
#define IN_REGISTERS(i, count) _Pragma("unroll") EACH (i, count)
#else
#define IN_REGISTERS(i, count) _Pragma("GCC unroll 8") EACH (i, count)
#endif
#endif

#define MIN(a, b) ((a) < (b) ? (a) : (b))

#define GROUP_SIZE (LANES * WARPS)
#define TILE (GROUP_SIZE * KEYS)
#define THREAD (GROUP_SIZE > 1 ? lw_item_id() : 0)
#define LANE (THREAD % LANES)
#define WARP (THREAD / LANES)

// A group of one needs none, and PoCL's compiler aborts on some of them there.
#if GROUP_SIZE > 1
#define group_barrier() lw_barrier()
#else
#define group_barrier() ((void)0)
#endif

// Deals the numbers below `count` out to the threads of the group, in the same way each time.
#define SHARE_OUT(i, count) for (uint32_t i = THREAD; i < (count); i += GROUP_SIZE)

LW_FUNCTION void count_one(LW_LOCAL uint32_t *counter) {
#if GPU
    lw_atomic_add(counter, 1U);
#else
    ++*counter;
#endif
}

// Within a kernel: one of its buffers, from element `first` on. Adding that in bytes keeps
// compilers from adding it again to every index.
#define BUFFER(type, which, first)                                                                 \
    ((LW_GLOBAL type *)(which##_data + (given.starts[which] + (first) * sizeof(type))))

#define SIGN_BIT ((key_word)1 << (8 * sizeof(key_bits) - 1))

// A number that orders as the key does, but for `flip`. Floats lie on either side of zero by their
// magnitude, which joins the two zeros and puts minus infinity at 0. Every NaN is all ones.
LW_FUNCTION key_word unflipped_order(key_word key) {
    if (!INFINITY_BITS) return key;

    key_word magnitude = key & (SIGN_BIT - 1);
    key_word order = key & SIGN_BIT ? INFINITY_BITS - magnitude : INFINITY_BITS + magnitude;
    return magnitude > INFINITY_BITS ? ~(key_word)0 : order;
}
