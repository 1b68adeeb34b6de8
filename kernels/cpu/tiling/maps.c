// The tiles of a pass that has no fold.
#include "kernels/cpu/scratch.h"
#include "kernels/cpu/tiling/direct.h"
#include "kernels/cpu/tiling/runs.h"
#include "kernels/cpu/tiling/tiling.h"
#include "kernels/ir/sizes.h"

// A loop along a far axis takes so many elements, whose cache lines the nearer axes then use up.
enum { FAR_LOOP = 512 };

// A tile writes runs of this size where the next tile goes on with them.
enum { JOINED_BYTES = 256 };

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

// The last two axes serve, unless the last is short or an operand lies the other way.
static void choose_axes(const pass *p, bool is_plain, bool is_crossed, nest_plan *out) {
    int32_t last = p->ndim - 1, wanted = is_plain || is_crossed ? 2 : 3;
    tile_axes left = {1, {last}};
    if (is_crossed) find_runs(p, &left, out->tile_extents);
    for (int32_t axis = last - 1; axis >= 0 && left.count < wanted; axis--)
        left.at[left.count++] = axis;

    if (is_crossed) prefer_longer_loop(p, &left);
    out->width_axis = take_loop(p, &left);

    int32_t closest = is_crossed ? crossing_axis(p) : nest_is_large(out) ? last : -1;
    bool is_second = left.count == 2 && (left.at[0] == closest || left.at[1] == closest);
    out->height_axis = is_second ? closest : take_loop(p, &left);
    out->stack_axis = is_second ? left.at[left.at[0] == closest] : take_loop(p, &left);
}

// A last axis that is too short for a loop is staged together with the one before it, and the inner
// loop follows the operand that lies the other way.
static bool tile_against_result(const pass *p, nest_plan *out) {
    int32_t last = p->ndim - 1, closest = crossing_axis(p);
    int64_t size = widest_element(p), short_bytes = p->shape[last] * size;
    if (closest >= last - 1 || short_bytes >= 2 * (int64_t)LINE_BYTES ||
        p->shape[closest] < LONG_LOOP)
        return false;

    out->width_axis = closest;
    out->height_axis = last;
    out->stack_axis = out->quickest_axis = last - 1;
    out->tile_extents[last] = p->shape[last];
    widen(p, last - 1, JOINED_BYTES / short_bytes, out->tile_extents);
    widen(p, closest, TILE_BYTES / 2 / (short_bytes * out->tile_extents[last - 1]),
          out->tile_extents);
    return true;
}

void tile_map(const problem *task, nest_plan *out) {
    const pass *p = task->pass;
    int64_t *extents = out->tile_extents, usual = TILE_BYTES / widest_element(p);
    bool is_crossed = nest_is_large(out) && crossing_axis(p) >= 0;
    bool is_plain = !is_crossed && p->shape[p->ndim - 1] >= SHORT_LOOP;

    if (is_crossed && tile_against_result(p, out)) return;

    choose_axes(p, is_plain, is_crossed, out);
    for (int32_t axis = out->width_axis + 1; axis < p->ndim && !is_crossed; axis++)
        extents[axis] = p->shape[axis];

    int64_t layers = extent_or_one(extents, out->stack_axis);
    int64_t far = least(FAR_LOOP, usual / layers / extent_or_one(extents, out->height_axis));
    widen(p, out->width_axis, is_plain ? task->group_elements : far, extents);
    if (is_crossed) keep_lines_near(p, out);

    int64_t elements = is_crossed ? usual : least(usual, task->group_elements);
    widen(p, out->height_axis, elements / layers / extents[out->width_axis], extents);
    if (is_crossed) follow_runs(p, out);
    choose_direct_loops(p, task->when, out);
}
