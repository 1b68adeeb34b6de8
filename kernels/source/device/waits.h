// What the functions of a raw program are written with where they stop at barriers and are resumed:
// see guard/waits.c and guard/frames.c. `n` numbers a wait or a slot, whose facts are enumerators.

// LW_STOP is 0 while a thread runs. As it leaves or enters a function, LW_STOP says at which of
// that function's stops, counted from 1.
#define LW_RESUME(n)                                                                               \
    if (LW_STOP > lw_stops_before_##n) {                                                           \
        LW_STOP -= lw_stops_before_##n;                                                            \
        goto lw_resume_##n;                                                                        \
    }

#define LW_LEAVE_IF_STOPPED(n)                                                                     \
    if (LW_STOP) {                                                                                 \
        LW_STOP += lw_stops_before_##n;                                                            \
        goto lw_leave;                                                                             \
    }

#define LW_WAIT_AT_BARRIER(n)                                                                      \
    if (!LW_IS_ALONE) {                                                                            \
        LW_STOP = lw_stops_before_##n + 1;                                                         \
        goto lw_leave;                                                                             \
    }                                                                                              \
    lw_resume_##n : LW_STOP = 0;

// An argument is not evaluated again for a call that is resumed.
#define LW_ONCE(...) (LW_STOP ? (__typeof__((void)0, __VA_ARGS__)){0} : (__VA_ARGS__))

#define LW_LIKELY(...) __builtin_expect(!!(__VA_ARGS__), 1)

// `pointer` only gives the type of the slot's address.
#define LW_SLOT(n) LW_FRAME_ADDRESS(lw_slot_##n)
#define LW_KEPT(pointer, n) (*(__typeof__(pointer))LW_SLOT(n))
#define LW_SHARED(pointer, n) (*(__typeof__(pointer))LW_DECLARED_ADDRESS(lw_slot_##n))

// Fills a slot, which may be const, from an initializer.
#define LW_KEEP(pointer, n, ...)                                                                   \
    ({                                                                                             \
        __typeof__(*pointer) lw_kept = __VA_ARGS__;                                                \
        __builtin_memcpy(LW_SLOT(n), &lw_kept, sizeof lw_kept);                                    \
    })

#define LW_KEPT_LITERAL(n, ...)                                                                    \
    (*({                                                                                           \
        __auto_type lw_literal = __VA_ARGS__;                                                      \
        (__typeof__(&lw_literal))LW_KEEP(&lw_literal, n, lw_literal);                              \
    }))
