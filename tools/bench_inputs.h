// The benchmarks' random inputs. An item depends only on its index, so a check can compute it
// again, in any order, and the host never holds an input.
#ifndef LANEWISE_TOOLS_BENCH_INPUTS_H
#define LANEWISE_TOOLS_BENCH_INPUTS_H

#include <lanewise/lanewise.h>

// Uniform in [0, 1), through Chris Wellons's integer hash "lowbias32".
static inline float uniform(uint32_t counter) {
    counter = (counter ^ (counter >> 16)) * 0x7feb352dU;
    counter = (counter ^ (counter >> 15)) * 0x846ca68bU;
    return (float)((counter ^ (counter >> 16)) >> 8) * 0x1p-24F;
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

typedef enum input {
    INPUT_NONE,
    INPUT_X,
    INPUT_Y,
    INPUT_X_FLOAT64,
    INPUT_AFFINE, // The maps t -> factor * t + y, as structs of two floats.
    INPUT_COUNT,
} input;

// What the cases share. Each part is made when a case first needs it.
typedef struct inputs {
    lw_device *device;
    int64_t length;
    lw_array *arrays[INPUT_COUNT];
    lw_operator *composition;
} inputs;

// These two lend what they return, or give NULL with the library's error set.
lw_array *inputs_array(inputs *shared, input which);
lw_operator *inputs_composition(inputs *shared);

void inputs_free(inputs *shared);

// Items move between the host and the device in pieces of this many, each of at most 8 bytes.
enum { PIECE_LENGTH = 1 << 23 };

typedef union piece {
    float floats[2 * PIECE_LENGTH];
    double doubles[PIECE_LENGTH];
} piece;

#endif
