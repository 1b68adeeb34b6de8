#include "kernels/cpu/tiling/runs.h"

#include "core/base/count_of.h"
#include "core/types/dtype.h"
#include "kernels/cpu/scratch.h"
#include "kernels/ir/sizes.h"

#include <stdlib.h>

// What it costs to start a run, an inner loop and a block, in bytes that could be moved meanwhile.
enum { READ_RUN_COST = 160, WRITTEN_RUN_COST = 512, LOOP_COST = 64, BLOCK_COST = 1024 };

// An operand that is smaller stays in the cache, and has no runs to care for.
enum { SMALLEST_UNCACHED_BYTES = 48 << 10 };

// A block grows while that saves this part of what an element costs, and takes a further axis for
// the second.
enum { WORTHWHILE_PART = 64, WORTHWHILE_PART_FOR_AXIS = 8 };

static bool has_tile_axis(const tile_axes *chosen, int32_t axis) {
    for (int32_t i = 0; i < chosen->count; i++)
        if (chosen->at[i] == axis) return true;
    return false;
}

// How often each element of a broadcast operand is used.
static int64_t uses_of(const pass *p, const operand *of) {
    int64_t uses = 1;
    for (int32_t axis = 0; axis < p->ndim; axis++)
        if (of->strides[axis] == 0) uses *= p->shape[axis];
    return uses;
}

static bool needs_runs(const pass *p, const operand *of) {
    return !of->is_index && operand_span(p, of) >= SMALLEST_UNCACHED_BYTES;
}

bool lies_in_order(const pass *p) {
    for (const operand *each = p->operands; each < p->operands + p->operand_count; each++) {
        int64_t before = INT64_MAX;
        for (int32_t axis = 0; axis < p->ndim && needs_runs(p, each); axis++) {
            int64_t stride = llabs(each->strides[axis]);
            if (stride > before) return false;
            if (stride > 0) before = stride;
        }
    }
    return true;
}

static int64_t elements_in_run(const pass *p, const operand *of, const int64_t *extents) {
    int64_t elements = 1, bytes = dtype_of(of->dtype)->size;
    axis_set left = only_axis(p->ndim) - 1;
    for (int32_t axis; (axis = closest_axis(p, of->strides, left)) >= 0; left &= ~only_axis(axis)) {
        int64_t stride = llabs(of->strides[axis]);
        if (stride == 0 || stride > bytes + LINE_BYTES) break;

        elements *= extents[axis];
        bytes = most(bytes, extents[axis] * stride);
        if (extents[axis] < p->shape[axis]) break;
    }
    return elements;
}

static int64_t product_of(const pass *p, const int64_t *extents, axis_set but) {
    int64_t product = 1;
    for (int32_t axis = 0; axis < p->ndim; axis++)
        if (!has_axis(but, axis)) product *= extents[axis];
    return product;
}

float cost_of_runs(const pass *p, const int64_t *extents) {
    float cost = 0;
    for (const operand *each = p->operands; each < p->operands + p->operand_count; each++)
        if (needs_runs(p, each))
            cost += (float)(each->written ? WRITTEN_RUN_COST : READ_RUN_COST) /
                    (float)(uses_of(p, each) * elements_in_run(p, each, extents));
    return cost;
}

static float cost_of_elements(const pass *p) {
    float bytes = 0;
    for (const operand *each = p->operands; each < p->operands + p->operand_count; each++)
        if (!each->is_index) bytes += (float)dtype_of(each->dtype)->size / (float)uses_of(p, each);
    return bytes;
}

// Only a block that has a kept axis goes across, and has loops along that.
static float cost_of_block(const pass *p, const tile_axes *chosen, const int64_t *extents) {
    int64_t longest = 0;
    for (int32_t i = 0; i < chosen->count; i++)
        if (!has_axis(p->folded, chosen->at[i])) longest = most(longest, extents[chosen->at[i]]);

    return cost_of_runs(p, extents) + (float)BLOCK_COST / (float)product_of(p, extents, 0) +
           (longest ? (float)LOOP_COST / (float)longest : 0);
}

// About twice the extent at hand, or as much as the limits leave. That may be no gain.
static int64_t next_extent(const pass *p, block_limits limits, const int64_t *extents,
                           int32_t axis) {
    int64_t room = limits.elements / product_of(p, extents, only_axis(axis));
    if (!has_axis(p->folded, axis))
        room = least(room, limits.rows / product_of(p, extents, p->folded | only_axis(axis)));
    if (room >= p->shape[axis] && 3 * extents[axis] > p->shape[axis]) return p->shape[axis];

    int64_t part = even_part(p->shape[axis], 2 * extents[axis]);
    return part <= room ? part : largest_part(p->shape[axis], room);
}

// What an axis would save if it grew without end, as judged from its next step.
static float saving_along(const pass *p, block_limits limits, const tile_axes *chosen,
                          int64_t *extents, int32_t axis) {
    const bool is_chosen = has_tile_axis(chosen, axis);
    const int64_t now = extents[axis], next = next_extent(p, limits, extents, axis);
    if (next <= now) return 0;
    if (!is_chosen && (chosen->count == COUNT_OF(chosen->at) || has_axis(p->folded, axis)))
        return 0;

    float before = is_chosen ? cost_of_block(p, chosen, extents) : cost_of_runs(p, extents);
    extents[axis] = next;
    float after = is_chosen ? cost_of_block(p, chosen, extents) : cost_of_runs(p, extents);
    extents[axis] = now;

    float saving = (before - after) * (float)next / (float)(next - now);
    float part = is_chosen ? WORTHWHILE_PART : WORTHWHILE_PART_FOR_AXIS;
    return saving * part > cost_of_elements(p) ? saving : 0;
}

void find_runs(const pass *p, block_limits limits, tile_axes *chosen, int64_t *extents) {
    for (;;) {
        int32_t best = -1;
        float greatest = 0;
        for (int32_t axis = 0; axis < p->ndim; axis++) {
            float saving = saving_along(p, limits, chosen, extents, axis);
            if (saving == 0 || saving < greatest) continue;

            best = axis;
            greatest = saving;
        }
        if (best < 0) return;

        extents[best] = next_extent(p, limits, extents, best);
        if (!has_tile_axis(chosen, best)) chosen->at[chosen->count++] = best;
    }
}

int64_t block_elements(const pass *p) {
    return most(1, BLOCK_BYTES / widest_element(p));
}

int64_t widest_element(const pass *p) {
    int64_t widest = 1;
    for (const operand *each = p->operands; each < p->operands + p->operand_count; each++)
        widest = most(widest, each->is_index ? 1 : dtype_of(each->dtype)->size);
    return widest;
}

static int32_t take(tile_axes *left, int32_t which) {
    int32_t axis = left->at[which];
    for (left->count--; which < left->count; which++) left->at[which] = left->at[which + 1];
    return axis;
}

int32_t take_loop(const pass *p, tile_axes *left) {
    if (left->count == 0) return -1;

    int32_t best = 0;
    for (int32_t i = 1; i < left->count && p->shape[left->at[best]] < SHORT_LOOP; i++)
        if (p->shape[left->at[i]] > p->shape[left->at[best]]) best = i;
    return take(left, best);
}

static int32_t closest_of(const pass *p, const operand *of) {
    return closest_axis(p, of->strides, only_axis(p->ndim) - 1);
}

// What is spared the staging counts most, and a store more than a load. A loop that is short has
// nothing but its length.
static float merit_of_loop(const pass *p, const int64_t *extents, int32_t axis) {
    float merit = -1.0F / (float)extents[axis];
    if (extents[axis] * widest_element(p) < SHORT_LOOP_BYTES) return merit;

    for (const operand *each = p->operands; each < p->operands + p->operand_count; each++)
        if (needs_runs(p, each) && closest_of(p, each) == axis)
            merit += (each->written ? 3.0F : 2.0F) / (float)uses_of(p, each);
    return merit;
}

// Another operand is then transposed in sheets of the closer axis and the folded one. Those must
// not be tiny, and words move four at a time.
static bool suits_other_operands(const pass *p, int32_t near) {
    int32_t crossing = crossing_axis(p), along = 31 - __builtin_clz(p->folded);
    return crossing < 0 || (p->shape[along] >= 2 * (int64_t)LONG_LOOP &&
                            p->shape[near] * widest_element(p) >= 4 * (int64_t)sizeof(float));
}

bool find_joined_axes(const pass *p, const int64_t *extents, tile_axes *axes) {
    for (const operand *each = p->operands + p->operand_count - 1; each >= p->operands; each--) {
        const int32_t near = closest_of(p, each), far = axes->at[axes->at[0] == near];
        if (axes->count < 2 || !has_tile_axis(axes, near) || uses_of(p, each) > 1 || each->is_index)
            continue;

        const int64_t bytes = p->shape[near] * llabs(each->strides[near]);
        if (extents[near] == p->shape[near] && bytes < LONG_LOOP_BYTES &&
            llabs(each->strides[far]) == bytes && suits_other_operands(p, near)) {
            *axes = (tile_axes){2, {near, far}};
            return true;
        }
    }
    return false;
}

int32_t take_inner_loop(const pass *p, const int64_t *extents, tile_axes *left) {
    int32_t best = 0;
    for (int32_t i = 1; i < left->count; i++)
        if (merit_of_loop(p, extents, left->at[i]) > merit_of_loop(p, extents, left->at[best]))
            best = i;
    return take(left, best);
}

int64_t even_part(int64_t extent, int64_t wanted) {
    int64_t part = divide_up(extent, divide_up(extent, most(1, wanted)));
    bool is_rounded = part >= (extent % LONG_LOOP ? 8 * LONG_LOOP : LONG_LOOP);
    return least(extent, is_rounded ? divide_up(part, LONG_LOOP) * LONG_LOOP : part);
}

int64_t largest_part(int64_t extent, int64_t room) {
    int64_t part = even_part(extent, room);
    return part <= most(1, room) ? part : even_part(extent, room / LONG_LOOP * LONG_LOOP);
}
