// The sizes in which the pool allocates: multiples of 128 bytes up to 1 KiB, then eight steps to
// each doubling, so that rounding up wastes less than a ninth of a block.
#ifndef LANEWISE_CORE_POOL_SIZE_CLASS_H
#define LANEWISE_CORE_POOL_SIZE_CLASS_H

#include <stdint.h>

enum {
    SIZE_CLASS_STEP_BITS = 3,
    SIZE_CLASS_SMALLEST_STEP_BITS = 7,
    SIZE_CLASS_COUNT = 64 << SIZE_CLASS_STEP_BITS,
};

typedef struct size_class {
    int index;
    uint64_t size; // The largest in the class.
} size_class;

// `size` is from 1 to 2^63.
static inline size_class size_class_of(uint64_t size) {
    uint64_t last = size - 1;
    int step_bits = 63 - __builtin_clzll(last | 1) - SIZE_CLASS_STEP_BITS;
    if (step_bits < SIZE_CLASS_SMALLEST_STEP_BITS) step_bits = SIZE_CLASS_SMALLEST_STEP_BITS;

    uint64_t steps = last >> step_bits;
    int doublings = step_bits - SIZE_CLASS_SMALLEST_STEP_BITS;
    return (size_class){
        .index = (doublings << SIZE_CLASS_STEP_BITS) + (int)steps,
        .size = (steps + 1) << step_bits,
    };
}

#endif
