#include "kernels/cpu/staging.h"

#include "core/types/dtype.h"
#include "kernels/cpu/scratch.h"
#include "kernels/cpu/tiling/runs.h"

#include <stdlib.h>

// Vectors take elements that lie closer than this apart by themselves.
enum { SHORTEST_STAGED_STEP = 4 };

// An outbox spends too long on each row that is shorter.
enum { LONGEST_SHORT_ROW_BYTES = 1 << 10 };

static int64_t size_of(const operand *of) {
    return dtype_of(of->dtype)->size;
}

// How far apart an operand's elements lie along an axis of a block. Where they stay is farthest.
static int64_t distance(const operand *of, int32_t axis) {
    return axis < 0 || of->strides[axis] == 0 ? INT64_MAX : llabs(of->strides[axis]);
}

static bool can_stage(const pass *p, const instruction *in, const nest_plan *planned,
                      int64_t positions) {
    if ((in->opcode != OP_LOAD && in->opcode != OP_STORE) || !nest_is_large(planned) ||
        (p->folded ? !planned->is_across : planned->height_axis < 0))
        return false;

    const int64_t *extents = planned->tile_extents, size = size_of(&p->operands[in->subject]);
    const int64_t rows = extents[planned->width_axis] * extent_or_one(extents, planned->stack_axis);
    return size <= LINE_BYTES && rows * positions * size <= BLOCK_BYTES;
}

bool is_dense_across(const operand *of, const nest_plan *planned) {
    return of->strides[planned->width_axis] == size_of(of) && planned->height_axis >= 0 &&
           of->strides[planned->height_axis] == nest_box_width(planned) * size_of(of);
}

bool has_short_dense_rows(const operand *of, const nest_plan *planned) {
    return is_dense_across(of, planned) &&
           of->strides[planned->height_axis] <= LONGEST_SHORT_ROW_BYTES;
}

// The reasons to stage

static bool parts_layers(const operand *of, const nest_plan *planned) {
    return planned->is_joined &&
           of->strides[planned->stack_axis] !=
               of->strides[planned->width_axis] * planned->tile_extents[planned->width_axis];
}

// What the nearest cache holds can be read in any order.
static bool lies_other_way(const pass *p, const operand *of, const nest_plan *planned) {
    const int64_t step = llabs(of->strides[planned->width_axis]);
    const int64_t closest =
        least(distance(of, planned->height_axis), distance(of, planned->stack_axis));
    return closest < step && closest <= LINE_BYTES && step >= SHORTEST_STAGED_STEP * size_of(of) &&
           (of->written || operand_span(p, of) >= NEAR_BYTES);
}

// Vectors reverse only elements whose size is a power of two.
static bool is_hard_to_reverse(const operand *of, const nest_plan *planned) {
    return of->strides[planned->width_axis] == -size_of(of) && size_of(of) & (size_of(of) - 1);
}

// Results go past the caches in longer runs than the loops of a direct scan or a stack write.
static bool is_better_sent_later(const pass *p, const schedule *when, const operand *of,
                                 const nest_plan *planned) {
    const int64_t size = size_of(of), row_bytes = nest_box_width(planned) * size;
    const bool is_dense = of->strides[planned->width_axis] == size;
    if (!of->written || !nest_exceeds_caches(planned, nest_elements(planned) * size)) return false;
    if (!p->folded)
        return is_dense && planned->stack_axis >= 0 && !planned->is_turned &&
               row_bytes < SHORT_LOOP_BYTES;
    if (when->scan_count == 0 || planned->direct_stages != BOTH_STAGES) return false;

    if (planned->is_turned)
        return of->strides[planned->height_axis] == size &&
               p->shape[planned->height_axis] > planned->segment;
    const bool is_one_run =
        (planned->stack_axis < 0 || planned->is_joined) && has_short_dense_rows(of, planned);
    return is_dense && !is_one_run && row_bytes < LONGEST_SHORT_ROW_BYTES;
}

static bool should_stage(const pass *p, const schedule *when, int32_t i, const nest_plan *planned) {
    const instruction *in = &p->instructions[i];
    const operand *of = &p->operands[in->subject];
    if (when->of[i].level == PER_ROW)
        return can_stage(p, in, planned, 1) && of->written && !planned->is_joined &&
               distance(of, planned->stack_axis) == size_of(of) && nest_is_far(p, of, planned);
    if (!can_stage(p, in, planned, planned->block)) return false;
    if (parts_layers(of, planned) || is_better_sent_later(p, when, of, planned)) return true;

    return !planned->is_turned &&
           (lies_other_way(p, of, planned) || is_hard_to_reverse(of, planned));
}

bool can_join_layers(const pass *p, const schedule *when, const nest_plan *planned) {
    int32_t staged = 0;
    for (int32_t i = 0; i < p->instruction_count; i++) {
        const instruction *in = &p->instructions[i];
        if (!has_operand(in) || when->of[i].level == PER_ROW) continue;

        if (should_stage(p, when, i, planned))
            staged++;
        else if (parts_layers(&p->operands[in->subject], planned))
            return false;
    }
    return staged <= MOST_STAGED;
}

bool can_join_rows(const pass *p, const schedule *when, const nest_plan *planned) {
    for (int32_t i = 0; i < p->instruction_count; i++) {
        const instruction *in = &p->instructions[i];
        if (has_operand(in) && when->of[i].level == PER_ROW &&
            parts_layers(&p->operands[in->subject], planned))
            return false;
    }
    return true;
}

static void stage(const operand *of, const nest_plan *planned, nest_access *own) {
    const bool is_turned = planned->is_turned && !own->is_per_row;
    const int64_t across = distance(of, planned->width_axis);
    const int64_t down = own->is_per_row ? INT64_MAX : distance(of, planned->height_axis);
    const int64_t through = distance(of, planned->stack_axis), other = is_turned ? across : down;

    own->is_staged = true;
    own->is_stack_closer = through < other;
    own->lies_in_rows = (is_turned ? down : across) <= least(through, other);
    own->step = own->pitch = ANY_STEP;
}

void choose_staging(const pass *p, const schedule *when, const nest_plan *planned,
                    nest_access *accesses) {
    int32_t staged = 0;
    for (int32_t i = 0; i < p->instruction_count && staged < MOST_STAGED; i++) {
        const instruction *in = &p->instructions[i];
        if (!has_operand(in) || !should_stage(p, when, i, planned)) continue;

        stage(&p->operands[in->subject], planned, &accesses[in->subject]);
        staged++;
    }
}
