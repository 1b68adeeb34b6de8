// The elements of the benchmarks' inputs. Each depends only on its index, so a check can compute it
// again, in any order, and another library can be given the same ones.
#ifndef LANEWISE_TOOLS_BENCH_ELEMENTS_H
#define LANEWISE_TOOLS_BENCH_ELEMENTS_H

#include <stdint.h>

// A program that computes the elements on a device has its own words for this.
#ifndef ELEMENT_RULE
#define ELEMENT_RULE static inline
#endif

enum { BIN_COUNT = 256, CENTRE_COUNT = 64, TOP_COUNT = 100 };

// Half of all products of two uniform numbers are greater.
#define MEDIAN_PRODUCT 0.1867

// Chris Wellons's integer hash "lowbias32".
ELEMENT_RULE uint32_t scramble(uint32_t counter) {
    counter = (counter ^ (counter >> 16)) * 0x7feb352dU;
    counter = (counter ^ (counter >> 15)) * 0x846ca68bU;
    return counter ^ (counter >> 16);
}

// In [0, 1).
ELEMENT_RULE float uniform(uint32_t counter) {
    return (float)(scramble(counter) >> 8) * 0x1p-24F;
}

ELEMENT_RULE double x_at(int64_t index) {
    return uniform((uint32_t)index + 1);
}

ELEMENT_RULE double y_at(int64_t index) {
    return uniform(~(uint32_t)index);
}

// With all 53 bits in use, so that sums round.
ELEMENT_RULE double fine_x_at(int64_t index) {
    return x_at(index) + y_at(index) * 0x1p-29;
}

// 1, 2, 4 or 8, and 1 at index -1. The factor of map i is scale(i) / scale(i - 1), so any run of
// factors has an exact product that is far from subnormal, and no map is ever forgotten.
ELEMENT_RULE double scale_at(int64_t index) {
    return 1 << (int)(4 * x_at(index));
}

ELEMENT_RULE float factor_at(int64_t index) {
    return (float)(scale_at(index) / scale_at(index - 1));
}

ELEMENT_RULE uint32_t bits_at(int64_t index) {
    return scramble((uint32_t)index + 1);
}

// The number of the element's run. A new one starts at a random index in every 100 elements.
ELEMENT_RULE uint32_t run_at(int64_t index) {
    uint32_t hundred = (uint32_t)index / 100;
    return hundred + ((uint32_t)index % 100 >= scramble(hundred) % 100);
}

#endif
