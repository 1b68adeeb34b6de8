// The thread's rounding direction, its flushing of subnormals and its traps.
#ifndef LANEWISE_CORE_FLOAT_MODE_H
#define LANEWISE_CORE_FLOAT_MODE_H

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

#endif
