// Arithmetic on the sizes of tiles.
#ifndef LANEWISE_KERNELS_IR_SIZES_H
#define LANEWISE_KERNELS_IR_SIZES_H

#include <stdint.h>

static inline int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t most(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t divide_up(int64_t a, int64_t b) {
    return (a + b - 1) / b;
}

// The powers of two around a number; 1 for anything below that.
static inline int64_t power_below(int64_t number) {
    return number < 1 ? 1 : (int64_t)1 << (63 - __builtin_clzll((uint64_t)number));
}

static inline int64_t power_above(int64_t number) {
    return power_below(2 * number - 1);
}

#endif
