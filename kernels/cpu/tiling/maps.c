// The tiles of a pass that has no fold.
#include "kernels/cpu/scratch.h"
#include "kernels/cpu/tiling/direct.h"
#include "kernels/cpu/tiling/runs.h"
#include "kernels/cpu/tiling/tiling.h"
#include "kernels/ir/sizes.h"

#include <stdlib.h>

// A loop along a far axis takes so many elements, whose cache lines the nearer axes then use up.
enum { FAR_LOOP = 512 };

// A tile has several boxes, if they are smaller than this.
enum { SMALLEST_BOX_BYTES = 2 << 10 };

static void widen(const pass *p, int32_t axis, int64_t wanted, int64_t *extents) {
    if (axis >= 0) extents[axis] = even_part(p->shape[axis], most(extents[axis], wanted));
}

// The next tile goes on where the runs of the operand that lies the other way end.
static void follow_runs(const pass *p, nest_plan *out) {
    axis_set unfinished = 0;
    for (int32_t axis = 0; axis < p->ndim; axis++)
        if (out->tile_extents[axis] < p->shape[axis]) unfinished |= only_axis(axis);

    for (const operand *each = p->operands; each < p->operands + p->operand_count; each++)
        if (unfinished && crossing_axis_of(p, each) >= 0 && !each->written)
            out->quickest_axis = closest_axis(p, each->strides, unfinished);
}

// The tile is a block of up to three axes, in which each operand has long runs. Its boxes follow
// the results.
static void tile_for_runs(const problem *task, nest_plan *out) {
    const pass *p = task->pass;
    int64_t share = nest_elements(out) / ((int64_t)task->device->compute_units * TILES_PER_THREAD);
    int64_t elements = least(block_elements(p), most(task->group_elements, share));
    tile_axes left = {2, {p->ndim - 1, crossing_axis(p)}};
    find_runs(p, (block_limits){elements, elements}, &left, out->tile_extents);

    out->width_axis = take_inner_loop(p, out->tile_extents, &left);
    const int64_t *stored = p->operands[p->operand_count - 1].strides;
    if (left.count == 2 && llabs(stored[left.at[1]]) < llabs(stored[left.at[0]]))
        left = (tile_axes){2, {left.at[1], left.at[0]}};
    out->height_axis = take_loop(p, &left);
    out->stack_axis = take_loop(p, &left);
    follow_runs(p, out);
}

// The axes of a tile's loops: across, down, and through its stack.
static void take_axes(int32_t width, int32_t height, int32_t stack, nest_plan *out) {
    out->width_axis = width;
    out->height_axis = height;
    out->stack_axis = stack < 0 ? -1 : stack;
}

// A large pass turns a last axis that is too short for vectors, if the axes before it are long.
static void choose_axes_of_large(const pass *p, nest_plan *out) {
    const int32_t last = p->ndim - 1;
    const int64_t size = widest_element(p), length = p->shape[last];
    const int64_t before = extent_or_one(p->shape, last - 1);
    const bool is_short = length < SHORT_LOOP || (length < LONG_LOOP && length * size < LINE_BYTES);

    if (last > 0 && is_short && (before >= LONG_LOOP || last == 1))
        take_axes(last - 1, last, -1, out);
    else if (last > 1 && length * before <= LONG_LOOP && p->shape[last - 2] >= LONG_LOOP)
        take_axes(last - 2, last, last - 1, out);
    else
        take_axes(last, last - 1, length * before * size < SMALLEST_BOX_BYTES ? last - 2 : -1, out);
}

// If the last axis is short, a third joins the last two, and the longest loop goes across.
static void choose_axes_of_small(const pass *p, nest_plan *out) {
    const int32_t last = p->ndim - 1, wanted = p->shape[last] < SHORT_LOOP ? 3 : 2;
    tile_axes left = {0};
    for (int32_t axis = last; axis >= 0 && left.count < wanted; axis--)
        left.at[left.count++] = axis;

    out->width_axis = take_loop(p, &left);
    out->height_axis = take_loop(p, &left);
    out->stack_axis = take_loop(p, &left);
}

// The layers of a stack share their cache lines, which should stay in the nearest cache meanwhile.
static void tile_in_order(const problem *task, nest_plan *out) {
    const pass *p = task->pass;
    (nest_is_large(out) ? choose_axes_of_large : choose_axes_of_small)(p, out);

    int64_t *extents = out->tile_extents;
    for (int32_t axis = out->width_axis + 1; axis < p->ndim; axis++) extents[axis] = p->shape[axis];

    const int64_t usual = block_elements(p), elements = least(usual, task->group_elements);
    const int64_t layers = extent_or_one(extents, out->stack_axis);
    const int64_t near = NEAR_BYTES / 2 / widest_element(p),
                  room = layers > 1 ? near / layers : usual;
    const int64_t far = least(FAR_LOOP, room / extent_or_one(extents, out->height_axis));
    widen(p, out->width_axis, out->width_axis == p->ndim - 1 ? task->group_elements : far, extents);
    widen(p, out->height_axis, elements / layers / extents[out->width_axis], extents);

    int64_t in_box = extents[out->width_axis] * extent_or_one(extents, out->height_axis);
    widen(p, out->stack_axis, least(elements, near) / in_box, extents);
}

void tile_map(const problem *task, nest_plan *out) {
    if (nest_is_large(out) && crossing_axis(task->pass) >= 0)
        tile_for_runs(task, out);
    else
        tile_in_order(task, out);
    out->block = extent_or_one(out->tile_extents, out->height_axis);
    choose_direct_loops(task->pass, task->when, out);
}
