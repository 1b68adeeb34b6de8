// The portable dialect in the host's C. It includes no header, which halves the compile time.

typedef __INT8_TYPE__ int8_t;
typedef __INT16_TYPE__ int16_t;
typedef __INT32_TYPE__ int32_t;
typedef __INT64_TYPE__ int64_t;
typedef __UINT8_TYPE__ uint8_t;
typedef __UINT16_TYPE__ uint16_t;
typedef __UINT32_TYPE__ uint32_t;
typedef __UINT64_TYPE__ uint64_t;

#define bool _Bool
#define true 1
#define false 0

// With -O0, as for a debugger or a sanitizer, inlining would only double the time to compile.
#ifdef __OPTIMIZE__
#define LW_FUNCTION static inline __attribute__((always_inline, unused))
#else
#define LW_FUNCTION static inline __attribute__((unused))
#endif

#define LW_CONSTANT static
#define LW_GLOBAL
#define LW_LOCAL
#define LW_LOCAL_DATA
#define LW_UNROLL
#define LW_UNROLL_BY(count) LW_PRAGMA(GCC unroll count)

// Before 12.3, gcc 12 fuses products into a sum and a difference that lie side by side, whatever
// -ffp-contract says.
#if __GNUC__ == 12 && __GNUC_MINOR__ < 3
#define lw_unfused(product) __builtin_assoc_barrier(product)
#endif

#define LW_MATH(name, x) _Generic((x), float : __builtin_##name##f, default : __builtin_##name)

// AVX2 has no vector conversion of 64-bit integers to double. A sum of halves is rounded once too.
#if defined(__AVX2__) && !defined(__AVX512DQ__)
#define LW_BY_HALVES(upper, x) ((upper)((uint64_t)(x) >> 32) * 0x1p32 + (uint32_t)(x))
#define LW_INTEGER_AS(T, x)                                                                        \
    (sizeof(T) < 8           ? (T)(x)                                                              \
     : (__typeof__(x))-1 < 0 ? (T)LW_BY_HALVES(int32_t, x)                                         \
                             : (T)LW_BY_HALVES(uint32_t, x))
#endif

// gcc makes one instruction of `x < limit ? x : limit` only if it does not know the limit. It
// does not see that these two names are one variable.
#if defined(__SSE2__) && !defined(__clang__)
__attribute__((used, weak, visibility("hidden"))) const float lw_one = 1;
__attribute__((visibility("hidden"))) extern const float lw_unknown_one __asm__("lw_one");
#define LW_LIMIT(constant) (lw_unknown_one * (constant))
#endif

// A kernel is exported as a function that runs the groups from `first` up to `end`, which have
// one thread each. `arguments` points at each argument's value.
#define LW_PARAMETER(index, type, name) type name
#define LW_ARGUMENT(index, type, name) *(type *)arguments[index]
#define LW_COMMA() ,
#define LW_KERNEL(name, group_size, PARAMETERS)                                                    \
    LW_FUNCTION void name##_group(uint32_t lw_group, PARAMETERS(LW_PARAMETER, LW_COMMA));          \
    void name(void *const *arguments, uint64_t first, uint64_t end) {                              \
        for (uint64_t group = first; group < end; group++)                                         \
            name##_group((uint32_t)group, PARAMETERS(LW_ARGUMENT, LW_COMMA));                      \
    }                                                                                              \
    LW_FUNCTION void name##_group(uint32_t lw_group, PARAMETERS(LW_PARAMETER, LW_COMMA))

#define lw_item_id() 0U
#define lw_group_id() lw_group
#define lw_barrier() ((void)0)

#define lw_multiply_high(a, b) ((uint32_t)((uint64_t)(a) * (b) >> 32))
#define lw_popcount(word) ((uint32_t)__builtin_popcount(word))
#define lw_atomic_increment(counter) __atomic_fetch_add(counter, 1U, __ATOMIC_RELAXED)
#define lw_atomic_store(counter, value) __atomic_store_n(counter, value, __ATOMIC_RELAXED)
#define lw_signal_load(signal) __atomic_load_n(signal, __ATOMIC_RELAXED)
#define lw_signal_store(signal, value) __atomic_store_n(signal, value, __ATOMIC_RELAXED)
int sched_yield(void);
#define lw_yield sched_yield
#define lw_prefetch(address) __builtin_prefetch(address)

// A processor stores a number at once anyway, but ThreadSanitizer must be told that this is meant.
// An element of several numbers races only with its equals, so it may go a byte at a time.
#ifdef __SANITIZE_THREAD__
#define LW_RACING_STORE(at, value)                                                                 \
    ({                                                                                             \
        __typeof__(*(at)) *lw_to = (at), lw_stored = (value);                                      \
        if (sizeof lw_stored == __alignof__(lw_stored) && sizeof lw_stored <= 8)                   \
            __atomic_store(lw_to, &lw_stored, __ATOMIC_RELAXED);                                   \
        else                                                                                       \
            for (unsigned lw_i = 0; lw_i < sizeof lw_stored; lw_i++)                               \
                __atomic_store_n((char *)lw_to + lw_i, ((char *)&lw_stored)[lw_i],                 \
                                 __ATOMIC_RELAXED);                                                \
    })
#endif

#ifdef __SSE2__
typedef long long lw_sixteen __attribute__((vector_size(16)));
typedef lw_sixteen lw_loose_sixteen __attribute__((aligned(1)));
#ifdef __clang__
#define lw_stream_store(to, from)                                                                  \
    __builtin_nontemporal_store((lw_sixteen) * (const lw_loose_sixteen *)(from), (lw_sixteen *)(to))
#else
#define lw_stream_store(to, from)                                                                  \
    __builtin_ia32_movntdq((lw_sixteen *)(to), *(const lw_loose_sixteen *)(from))
#endif
#if defined(__AVX__) && !defined(__clang__)
typedef long long lw_half_line __attribute__((vector_size(32)));
typedef lw_half_line lw_loose_half_line __attribute__((aligned(1)));
#define lw_stream_line(to, from)                                                                   \
    for (int lw_i = 0; lw_i < 2; lw_i++)                                                           \
    __builtin_ia32_movntdq256((lw_half_line *)(to) + lw_i,                                         \
                              ((const lw_loose_half_line *)(from))[lw_i])
#endif
#define lw_stream_fence() __builtin_ia32_sfence()
#endif
