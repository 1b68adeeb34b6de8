// The thread's rounding direction, its flushing of subnormals and its traps.
#ifndef LANEWISE_CORE_BASE_FLOAT_MODE_H
#define LANEWISE_CORE_BASE_FLOAT_MODE_H

#include <fenv.h>
#include <stdbool.h>
#include <stdint.h>

// Reads one register, since every public call asks.
static inline bool float_mode_is_default(void) {
#if defined(__x86_64__)
    enum { EXCEPTION_FLAGS = 0x3f, TRAPS_MASKED = 0x1f80 };
    return (__builtin_ia32_stmxcsr() & ~(uint32_t)EXCEPTION_FLAGS) == TRAPS_MASKED;
#elif defined(__aarch64__)
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return control == 0;
#else
    return false;
#endif
}

// For a scope that loads or starts foreign code, which changes the mode if it was built with
// -ffast-math.
#define KEEP_FLOAT_MODE()                                                                          \
    __attribute__((cleanup(float_mode_restore), unused)) femode_t kept_mode = float_mode_now()

static inline femode_t float_mode_now(void) {
    femode_t mode;
    fegetmode(&mode);
    return mode;
}

static inline void float_mode_restore(const femode_t *mode) {
    fesetmode(mode);
}

#endif
