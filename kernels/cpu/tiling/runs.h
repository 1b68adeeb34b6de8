// Shapes a tile so that each operand is read and written in runs: stretches of memory that are long
// enough to move at full speed.
#ifndef LANEWISE_KERNELS_CPU_TILING_RUNS_H
#define LANEWISE_KERNELS_CPU_TILING_RUNS_H

#include "kernels/cpu/nest.h"

// A loop shorter than the first fills no vector, and one of the second length repays its start.
enum { SHORT_LOOP = 8, LONG_LOOP = 16 };

// About what a tile should have of an operand, and what the nearest cache holds.
enum { TILE_BYTES = 96 << 10, NEAR_BYTES = 32 << 10 };

// The axes along which a tile has more than one element. Only three can be loops.
typedef struct tile_axes {
    int32_t count;
    int32_t at[3];
} tile_axes;

// Adds axes to those `chosen`, and widens the tile's `extents`, until each large operand has runs.
void find_runs(const pass *p, tile_axes *chosen, int64_t *extents);

// Puts the second axis first, if the first is too short to be worth a loop.
void prefer_longer_loop(const pass *p, tile_axes *axes);

// Takes the first of the axes that is long enough for a loop, or else the longest; or gives -1.
int32_t take_loop(const pass *p, tile_axes *left);

// Narrows a box that uses only a part of each cache line, so that the rest is still near when the
// next layer of the stack wants it.
void keep_lines_near(const pass *p, nest_plan *out);

// The length of the parts, of at most about `wanted`, that cut an extent most evenly.
int64_t even_part(int64_t extent, int64_t wanted);

// In bytes, of all operands.
int64_t widest_element(const pass *p);

static inline int64_t extent_or_one(const int64_t *extents, int32_t axis) {
    return axis < 0 ? 1 : extents[axis];
}

#endif
