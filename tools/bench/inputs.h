// The suite's inputs on the device. The host never holds one whole.
#ifndef LANEWISE_TOOLS_BENCH_INPUTS_H
#define LANEWISE_TOOLS_BENCH_INPUTS_H

#include "tools/bench/elements.h"

#include <lanewise/lanewise.h>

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

// Elements move between the host and the device in pieces of this many, each of at most 8 bytes.
enum { PIECE_LENGTH = 1 << 23 };

typedef union piece {
    float floats[2 * PIECE_LENGTH];
    uint32_t words[2 * PIECE_LENGTH];
    double doubles[PIECE_LENGTH];
} piece;

#endif
