// The benchmarks' random inputs. An item depends only on its index, so a check can compute it
// again, in any order, and the host never holds an input.
#ifndef LANEWISE_TOOLS_BENCH_INPUTS_H
#define LANEWISE_TOOLS_BENCH_INPUTS_H

#include <lanewise/lanewise.h>

// Chris Wellons's integer hash "lowbias32".
static inline uint32_t scramble(uint32_t counter) {
    counter = (counter ^ (counter >> 16)) * 0x7feb352dU;
    counter = (counter ^ (counter >> 15)) * 0x846ca68bU;
    return counter ^ (counter >> 16);
}

// In [0, 1).
static inline float uniform(uint32_t counter) {
    return (float)(scramble(counter) >> 8) * 0x1p-24F;
}

static inline double x_at(int64_t index) {
    return uniform((uint32_t)index + 1);
}

static inline double y_at(int64_t index) {
    return uniform(~(uint32_t)index);
}

// With all 53 bits in use, so that sums round.
static inline double fine_x_at(int64_t index) {
    return x_at(index) + y_at(index) * 0x1p-29;
}

// 1, 2, 4 or 8, and 1 at index -1. The factor of map i is scale(i) / scale(i - 1), so any run of
// factors has an exact product that is far from subnormal, and no map is ever forgotten.
static inline double scale_at(int64_t index) {
    return 1 << (int)(4 * x_at(index));
}

static inline uint32_t bits_at(int64_t index) {
    return scramble((uint32_t)index + 1);
}

// The number of the item's run. A new one starts at a random place in every 100 items.
static inline uint32_t run_at(int64_t index) {
    uint32_t hundred = (uint32_t)index / 100;
    return hundred + ((uint32_t)index % 100 >= scramble(hundred) % 100);
}

typedef enum input {
    INPUT_NONE,
    INPUT_X,
    INPUT_Y,
    INPUT_X_FLOAT64,
    INPUT_AFFINE, // The maps t -> factor * t + y, as structs of two floats.
    INPUT_BITS,
    INPUT_RUNS,
    INPUT_COUNT,
} input;

// What the cases share.
typedef struct inputs {
    lw_device *device;
    int64_t length;
    lw_array *arrays[INPUT_COUNT];
    lw_operator *composition; // Of affine maps. It is made with them.
} inputs;

// Does nothing for INPUT_NONE, or for an input that has been made.
lw_status inputs_make(inputs *shared, input which);

void inputs_free(inputs *shared);

// Items move between the host and the device in pieces of this many, each of at most 8 bytes.
enum { PIECE_LENGTH = 1 << 23 };

typedef union piece {
    float floats[2 * PIECE_LENGTH];
    uint32_t words[2 * PIECE_LENGTH];
    double doubles[PIECE_LENGTH];
} piece;

#endif
