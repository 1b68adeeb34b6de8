#include "kernels/cpu/variant.h"

#include "core/types/dtype.h"
#include "kernels/cpu/scratch.h"

#include <stdlib.h>
#include <string.h>

// Small passes share their kernels. Larger ones have their short steps and widths compiled in.
enum { FEWEST_SPECIAL_ELEMENTS = 1 << 14, LONGEST_FIXED_STEP = 4, WIDEST_FIXED_BOX = 8 };

// What a core's own cache holds.
enum { NEAR_BYTES = 1 << 20 };

enum { MOST_REPEATED_INSTRUCTIONS = 20 };

enum { LONG_LOOP = 128, FAR_STEP = 512 };

enum { MOST_STAGED = 2, WIDEST_STAGED_ELEMENT = 16, SHORTEST_STAGED_BAND = 4 };

// A shorter run has too few whole cache lines to stream; the second is for one that starts on a
// line.
enum { SHORTEST_STREAMED_BYTES = 2048, SHORTEST_ALIGNED_BYTES = 256 };

static bool is_special(const nest_plan *planned) {
    return nest_elements(planned) >= FEWEST_SPECIAL_ELEMENTS;
}

static int64_t unit_of(const operand *of) {
    return of->is_index ? 1 : dtype_of(of->dtype)->size;
}

static int8_t step_of(const operand *of, const nest_plan *planned) {
    int64_t stride = of->strides[planned->width_axis], unit = unit_of(of);
    int64_t longest = is_special(planned) ? LONGEST_FIXED_STEP : 1;
    return (int8_t)(stride % unit == 0 && stride >= -unit && stride <= longest * unit
                        ? stride / unit
                        : ANY_STEP);
}

// Only staging gains by knowing it.
static int8_t pitch_of(const operand *of, const nest_plan *planned, bool is_staged) {
    return (int8_t)(is_staged && of->strides[planned->height_axis] == unit_of(of) ? 1 : ANY_STEP);
}

// Words move four at a time, which pays even where the steps are short.
static bool should_stage(const operand *of, const nest_plan *planned) {
    int64_t size = unit_of(of), width = planned->tile_extents[planned->width_axis];
    if (!is_special(planned) || planned->height_axis < 0 || size > WIDEST_STAGED_ELEMENT ||
        (!planned->is_across && planned->span > 1) ||
        width + STAGED_PADDING > STAGED_ELEMENTS / SHORTEST_STAGED_BAND)
        return false;

    int64_t pitch = of->strides[planned->height_axis],
            step = llabs(of->strides[planned->width_axis]);
    bool has_words = size == 4 && pitch == size;
    return pitch > 0 && pitch < LINE_BYTES && step >= (has_words ? 4 * size : FAR_STEP);
}

static bool should_look_ahead(const pass *p, const instruction *in, const nest_plan *planned) {
    const operand *of = &p->operands[in->subject];
    int64_t size = unit_of(of), step = of->strides[planned->width_axis];
    if (operand_span(p, of) < NEAR_BYTES) return false;
    if (!planned->is_across) return in->opcode == OP_LOAD && llabs(step) == size;

    int64_t pitch = llabs(of->strides[planned->height_axis]);
    if (llabs(step) == size) return in->opcode == OP_LOAD && pitch > size * nest_rows(planned);
    return pitch == size && step >= LINE_BYTES && step <= size * planned->span + LINE_BYTES;
}

static bool has_long_runs(const pass *p, const operand *of, const nest_plan *planned) {
    const int64_t *extents = planned->is_across || !p->folded ? planned->tile_extents : p->shape;
    int64_t bytes = extents[planned->width_axis] * unit_of(of), all_strides = bytes;
    for (int32_t axis = 0; axis < p->ndim; axis++)
        if (axis != planned->width_axis) all_strides |= of->strides[axis];

    int64_t wanted = all_strides % LINE_BYTES ? SHORTEST_STREAMED_BYTES : SHORTEST_ALIGNED_BYTES;
    return bytes >= wanted || (uint64_t)bytes >= planned->tuned.cached_bytes / 8;
}

static bool should_stream(const pass *p, const operand *of, const nest_plan *planned,
                          bool is_flat) {
    int64_t size = unit_of(of);
    return of->strides[planned->width_axis] == size && LINE_BYTES % size == 0 &&
           (uint64_t)(nest_elements(planned) * size) >= planned->tuned.cached_bytes &&
           (is_flat || has_long_runs(p, of, planned));
}

// A value of a row would differ along the one loop.
static bool reads_rows(const pass *p, const schedule *when, int32_t i) {
    const instruction *in = &p->instructions[i];
    for (int k = 0; k < (in->opcode == OP_SCAN ? 1 : in->count); k++)
        if (when->of[in->inputs[k]].level == PER_ROW) return true;
    return false;
}

static bool can_flatten(const pass *p, const schedule *when, const nest_plan *planned) {
    int64_t width = p->shape[planned->width_axis];
    if (!planned->is_across || planned->stack_axis >= 0 || nest_rows(planned) < width) return false;

    for (int32_t i = 0; i < p->instruction_count; i++) {
        const instruction *in = &p->instructions[i];
        if (when->of[i].level != PER_ELEMENT && !is_fold(in)) continue;
        if (reads_rows(p, when, i)) return false;

        const int64_t *strides = has_operand(in) ? p->operands[in->subject].strides : NULL;
        if (strides && strides[planned->height_axis] != strides[planned->width_axis] * width)
            return false;
    }
    return true;
}

static bool is_brief(const pass *p, const schedule *when, const nest_variant *is, int32_t i) {
    const instruction *in = &p->instructions[i];
    const callee *calls = &p->callees[i];
    if (is_fold(in))
        return in->opcode == OP_REDUCE && calls->op->commutes && !users_function(*calls);
    if (when->of[i].level != PER_ELEMENT) return !can_fault(in);
    if (in->opcode == OP_LOAD) return !is->accesses[in->subject].is_staged;

    return !is_write(in) && !can_fault(in) && !has_places(in) && !users_function(*calls) &&
           !(calls->function && is_elementary(calls->function));
}

// Far eighths of a segment that is one run are read out of order, so it must ask for the next. That
// pays for one operand only.
static eighths_way choose_eighths(const pass *p, const nest_plan *planned, const nest_variant *is) {
    if (is->is_across) return is->is_flat ? NO_EIGHTHS : FAR_EIGHTHS;

    bool is_exact = true;
    for (int32_t i = 0; i < p->instruction_count; i++)
        is_exact &= !p->callees[i].op || p->callees[i].op->is_exact;
    if (is_exact && planned->segment >= (int64_t)8 * NEIGHBOURING_RUN) return NEIGHBOURING_EIGHTHS;

    int32_t asking = 0;
    for (int32_t i = 0; i < is->operand_count; i++) asking += is->accesses[i].looks_ahead;
    return asking <= 1 ? FAR_EIGHTHS : NO_EIGHTHS;
}

// That writes the code of an element out eight times.
static bool can_fold_at_once(const pass *p, const schedule *when, const nest_plan *planned,
                             const nest_variant *is) {
    if (!is_special(planned) || when->reduce_count == 0 || when->last_element_stage > 0 ||
        planned->in.axes[ALONG] > 1 || planned->segment < 8 || planned->chunk < planned->segment ||
        p->instruction_count > MOST_REPEATED_INSTRUCTIONS)
        return false;

    for (int32_t i = 0; i < p->instruction_count; i++)
        if (!is_brief(p, when, is, i)) return false;
    return true;
}

static void choose_accesses(const pass *p, const schedule *when, const nest_plan *planned,
                            nest_variant *out) {
    int32_t staged = 0;

    for (int32_t i = 0; i < p->instruction_count; i++) {
        const instruction *in = &p->instructions[i];
        out->can_fault |= can_fault(in);
        if (!has_operand(in)) continue;

        const operand *of = &p->operands[in->subject];
        nest_access *own = &out->accesses[in->subject];
        *own = (nest_access){
            .step = step_of(of, planned),
            .pitch = ANY_STEP,
            .has_dense_rows = has_places(in) && of->row.step == unit_of(of),
            .is_per_row = when->of[i].level == PER_ROW,
            .is_in_place = when->of[i].is_in_place,
        };
        out->has_places |= has_places(in);
        if (own->is_per_row || (in->opcode != OP_LOAD && in->opcode != OP_STORE)) continue;

        bool is_store = in->opcode == OP_STORE;
        own->is_staged = staged < MOST_STAGED && should_stage(of, planned);
        own->is_streamed =
            is_store && !own->is_in_place && should_stream(p, of, planned, out->is_flat);
        own->looks_ahead = should_look_ahead(p, in, planned);
        own->pitch = pitch_of(of, planned, own->is_staged);
        staged += own->is_staged;
    }
}

void nest_variant_choose(const pass *p, const schedule *when, const nest_plan *planned,
                         nest_variant *out) {
    int32_t first_along = p->folded ? planned->in.axes[OUTER] : 0;
    int64_t width = p->shape[planned->width_axis];
    bool is_fixed = planned->is_across && is_special(planned) && width <= WIDEST_FIXED_BOX &&
                    nest_rows(planned) == width && planned->stack_axis < 0;

    memset(out, 0, offsetof(nest_variant, accesses));
    out->axes = (int8_t)p->ndim;
    out->operand_count = (int8_t)p->operand_count;
    out->first_along = (int8_t)first_along;
    out->end_along = (int8_t)(p->folded ? first_along + planned->in.axes[ALONG] : 0);
    out->stack_axis = (int8_t)planned->stack_axis;
    out->height_axis = (int8_t)planned->height_axis;
    out->width_axis = (int8_t)planned->width_axis;
    out->fixed_width = (int8_t)(is_fixed ? width : 0);
    out->scatters = (uint8_t)planned->scatters;
    out->is_across = planned->is_across;
    out->is_relayed = planned->is_relayed;
    out->has_long_loops = is_special(planned) && width >= LONG_LOOP;
    out->is_flat = is_special(planned) && can_flatten(p, when, planned);
    choose_accesses(p, when, planned, out);
    if (can_fold_at_once(p, when, planned, out))
        out->eighths = (uint8_t)choose_eighths(p, planned, out);
}
