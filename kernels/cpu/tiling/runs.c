#include "kernels/cpu/tiling/runs.h"

#include "core/base/count_of.h"
#include "core/types/dtype.h"
#include "kernels/cpu/scratch.h"
#include "kernels/ir/sizes.h"

#include <stdlib.h>

// Memory gives runs of the first length at full speed. Those that are written should be longer.
enum { RUN_BYTES = 256, WRITTEN_RUN_BYTES = 2048 };

// The runs of an operand do not matter if each of its elements serves so many.
enum { MANY_READS = 16, MANY_WRITES = 256 };

static bool has_tile_axis(const tile_axes *chosen, int32_t axis) {
    for (int32_t i = 0; i < chosen->count; i++)
        if (chosen->at[i] == axis) return true;
    return false;
}

static int64_t uses_of(const pass *p, const operand *of) {
    int64_t uses = 1;
    for (int32_t axis = 0; axis < p->ndim; axis++)
        if (of->strides[axis] == 0) uses *= p->shape[axis];
    return uses;
}

// The result of a reduce counts for less, the longer the rows are.
static int64_t wanted_run(const pass *p, const operand *of) {
    int64_t uses = uses_of(p, of);
    return of->written ? most(WRITTEN_RUN_BYTES / (uses * uses), LINE_BYTES) : RUN_BYTES;
}

// Widens the tile along an operand's closest axis that is not `used`, if it is not to leave most of
// each cache line untouched. Gives the bytes of its runs if it has taken the whole axis.
static int64_t lengthen_run(const pass *p, const operand *of, int64_t run, axis_set *used,
                            tile_axes *chosen, int64_t *extents) {
    int32_t axis = closest_axis(p, of->strides, (only_axis(p->ndim) - 1) & ~*used);
    int64_t stride = axis < 0 ? 0 : llabs(of->strides[axis]);
    if (stride == 0 || stride > most(2 * run, LINE_BYTES)) return RUN_BYTES;
    if (!has_tile_axis(chosen, axis)) {
        if (chosen->count == COUNT_OF(chosen->at)) return RUN_BYTES;
        chosen->at[chosen->count++] = axis;
    }

    int64_t wanted = wanted_run(p, of);
    *used |= only_axis(axis);
    extents[axis] = most(extents[axis], least(p->shape[axis], divide_up(wanted, stride)));
    return extents[axis] * stride;
}

static bool needs_runs(const pass *p, const operand *of) {
    return !of->is_index && operand_span(p, of) >= TILE_BYTES &&
           uses_of(p, of) < (of->written ? MANY_WRITES : MANY_READS);
}

// The operands that are written are the last, and come first.
void find_runs(const pass *p, tile_axes *chosen, int64_t *extents) {
    for (const operand *each = p->operands + p->operand_count - 1; each >= p->operands; each--) {
        if (!needs_runs(p, each)) continue;

        axis_set used = 0;
        for (int64_t run = 0; run < least(wanted_run(p, each), RUN_BYTES);)
            run = lengthen_run(p, each, run, &used, chosen, extents);
    }
}

int64_t widest_element(const pass *p) {
    int64_t widest = 1;
    for (const operand *each = p->operands; each < p->operands + p->operand_count; each++)
        widest = most(widest, each->is_index ? 1 : dtype_of(each->dtype)->size);
    return widest;
}

int32_t take_loop(const pass *p, tile_axes *left) {
    if (left->count == 0) return -1;

    int32_t best = 0;
    for (int32_t i = 1; i < left->count && p->shape[left->at[best]] < SHORT_LOOP; i++)
        if (p->shape[left->at[i]] > p->shape[left->at[best]]) best = i;

    int32_t axis = left->at[best];
    for (left->count--; best < left->count; best++) left->at[best] = left->at[best + 1];
    return axis;
}

void prefer_longer_loop(const pass *p, tile_axes *axes) {
    if (axes->count > 1 && p->shape[axes->at[0]] * widest_element(p) < 2 * (int64_t)LINE_BYTES &&
        p->shape[axes->at[1]] > p->shape[axes->at[0]])
        *axes = (tile_axes){axes->count, {axes->at[1], axes->at[0], axes->at[2]}};
}

void keep_lines_near(const pass *p, nest_plan *out) {
    int64_t *width = &out->tile_extents[out->width_axis];
    if (out->stack_axis >= 0 && p->shape[out->height_axis] * widest_element(p) < LINE_BYTES)
        *width = least(*width, NEAR_BYTES / 2 / LINE_BYTES);
}

int64_t even_part(int64_t extent, int64_t wanted) {
    int64_t part = divide_up(extent, divide_up(extent, most(1, wanted)));
    return least(extent, part < LONG_LOOP ? part : divide_up(part, LONG_LOOP) * LONG_LOOP);
}
