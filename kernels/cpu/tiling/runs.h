// Shapes a tile so that each operand is read and written in runs: stretches of memory that are long
// enough to move at full speed.
#ifndef LANEWISE_KERNELS_CPU_TILING_RUNS_H
#define LANEWISE_KERNELS_CPU_TILING_RUNS_H

#include "kernels/cpu/nest.h"

// A loop shorter than the first fills no vector, and one of the second length repays its start.
enum { SHORT_LOOP = 8, LONG_LOOP = 16 };

// A loop over fewer bytes than the first spends much of its time in starting, and one over the
// second hardly any.
enum { SHORT_LOOP_BYTES = 128, LONG_LOOP_BYTES = 256 };

// What the nearest cache holds.
enum { NEAR_BYTES = 32 << 10 };

// The axes along which a tile has more than one element. Only three can be loops.
typedef struct tile_axes {
    int32_t count;
    int32_t at[3];
} tile_axes;

typedef struct block_limits {
    int64_t elements;
    int64_t rows; // The same for the axes that are not folded.
} block_limits;

// Widens the `extents` of a block where that most lengthens the runs of the large operands, and
// adds axes to those `chosen` where that pays. It adds no folded ones.
void find_runs(const pass *p, block_limits limits, tile_axes *chosen, int64_t *extents);

// Whether each large operand lies at least as close along each axis as along those before it.
bool lies_in_order(const pass *p);

// What the ends of a block's runs cost, in bytes that could be moved meanwhile, for each element.
float cost_of_runs(const pass *p, const int64_t *extents);

// The most elements that a block should have.
int64_t block_elements(const pass *p);

// Whether the two `axes` make one loop in some operand, where the closer is short by itself. That
// one is then put first.
bool find_joined_axes(const pass *p, const int64_t *extents, tile_axes *axes);

// Takes the axis for the inner loop of a block: one that is long, and along which the most operands
// lie closest.
int32_t take_inner_loop(const pass *p, const int64_t *extents, tile_axes *left);

// Takes the first of the axes that is long enough for a loop, or else the longest; or gives -1.
int32_t take_loop(const pass *p, tile_axes *left);

// The length of the parts, of at most about `wanted`, that cut an extent most evenly.
int64_t even_part(int64_t extent, int64_t wanted);

// The same, for parts of no more than `room`.
int64_t largest_part(int64_t extent, int64_t room);

// In bytes, of all operands.
int64_t widest_element(const pass *p);

static inline int64_t extent_or_one(const int64_t *extents, int32_t axis) {
    return axis < 0 ? 1 : extents[axis];
}

#endif
