#include "kernels/cpu/variant.h"

#include "kernels/cpu/accesses.h"
#include "kernels/cpu/scratch.h"
#include "kernels/cpu/staging.h"
#include "kernels/cpu/tiling/direct.h"

#include <string.h>

// A large pass has its width compiled in, if that is no more than the first.
enum { WIDEST_FIXED_BOX = 64, LONG_LOOP = 128 };

// The last of so many hardly counts.
enum { MANY_SEGMENTS = 8 };

// A value of a row would differ along the one loop.
static bool reads_rows(const pass *p, const schedule *when, int32_t i) {
    const instruction *in = &p->instructions[i];
    for (int k = 0; k < (in->opcode == OP_SCAN ? 1 : in->count); k++)
        if (when->of[in->inputs[k]].level == PER_ROW) return true;
    return false;
}

// Whether each box covers all rows of its tile, and the tile all of its axes.
static bool has_all_rows(const pass *p, const nest_plan *planned) {
    return planned->is_across && (planned->is_joined || planned->stack_axis < 0) &&
           nest_rows(planned) == nest_full_width(p, planned);
}

static bool can_flatten(const pass *p, const schedule *when, const nest_plan *planned) {
    const int64_t width = nest_rows(planned);
    if (!has_all_rows(p, planned)) return false;
    if (planned->block < least(planned->segment, planned->span)) return false;
    if (planned->direct_stages && (planned->is_turned || when->scan_count || planned->lap == 1))
        return false;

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

// An outbox has room for several positions only if they make one run.
static bool can_jam(const pass *p, const schedule *when, const nest_plan *planned,
                    const nest_variant *is) {
    if (!is->direct_stages || is->serial_lap || is->is_flat) return false;

    for (int32_t i = 0; i < p->operand_count; i++)
        if (has_outbox(&is->accesses[i]) && !is->accesses[i].is_per_row &&
            !has_short_dense_rows(&p->operands[i], planned))
            return false;
    return (when->scan_count > 0 || planned->lap == 1) && is_light(p, when);
}

// Whether a serial reduce would otherwise read one stream from memory: see device/direct.h. A pair
// may take a segment twice, and so must write nothing. Its totals wait in the slots of a segment.
static bool should_pair(const pass *p, const schedule *when, const nest_plan *planned) {
    if (planned->is_across || when->last_element_stage > 0 || is_costly_stage(p, when, 0) ||
        planned->chunk > planned->segment * planned->segment)
        return false;

    int32_t streams = 0;
    for (int32_t i = 0; i < p->instruction_count; i++) {
        const instruction *in = &p->instructions[i];
        if (when->of[i].level != PER_ELEMENT) continue;
        if (is_write(in)) return false;

        streams += in->opcode == OP_LOAD &&
                   nest_exceeds_caches(planned, operand_span(p, &p->operands[in->subject]));
    }
    return streams == 1;
}

// A serial loop of a scan or a map has no laps.
static void describe_direct_loops(const pass *p, const schedule *when, const nest_plan *planned,
                                  nest_variant *out) {
    out->direct_stages = (uint8_t)planned->direct_stages;
    out->is_turned = planned->is_turned;
    if (planned->direct_stages && (planned->is_turned || !planned->is_across))
        out->serial_lap = (uint8_t)(when->reduce_count ? planned->lap : 1);

    const bool is_long = planned->in.extents[ALONG] >= MANY_SEGMENTS * planned->segment;
    for (int32_t stage = 0; out->serial_lap > 1 && planned->direct_stages >> stage; stage++)
        if (is_long || is_costly_stage(p, when, stage)) out->whole_lap_stages |= 1 << stage;

    int64_t width = nest_box_width(planned);
    bool is_bundled =
        planned->is_turned && when->scan_count && width <= SERIAL_BAND &&
        width == nest_full_width(p, planned) &&
        (planned->in.extents[ALONG] > planned->segment || !lies_downwards(p, when, planned));
    out->bundle = (uint8_t)(is_bundled ? width : 1);
    if (out->serial_lap > 1 && is_long && should_pair(p, when, planned)) out->bundle = 2;

    int64_t height = planned->is_turned ? p->shape[planned->height_axis] : 0;
    if (height && height <= PIECE_LENGTH && height == nest_box_height(p, planned))
        out->fixed_height = (int8_t)height;
}

static void describe(const pass *p, const schedule *when, const nest_plan *planned,
                     nest_variant *out) {
    int32_t first_along = p->folded ? planned->in.axes[OUTER] : 0;
    int64_t width = nest_full_width(p, planned);
    bool is_fixed = nest_is_large(planned) &&
                    (p->folded ? planned->is_across : planned->stack_axis >= 0) &&
                    width <= WIDEST_FIXED_BOX && nest_box_width(planned) == width;

    memset(out, 0, offsetof(nest_variant, accesses));
    out->axes = (int8_t)p->ndim;
    out->operand_count = (int8_t)p->operand_count;
    out->first_along = (int8_t)first_along;
    out->end_along = (int8_t)(p->folded ? first_along + planned->in.axes[ALONG] : 0);
    out->stack_axis = (int8_t)planned->stack_axis;
    out->height_axis = (int8_t)planned->height_axis;
    out->width_axis = (int8_t)planned->width_axis;
    out->quickest_axis = (int8_t)planned->quickest_axis;
    out->fixed_width = (int8_t)(is_fixed ? width : 0);
    out->scatters = (uint8_t)planned->scatters;
    out->is_across = planned->is_across;
    out->is_relayed = planned->is_relayed;
    out->is_joined = planned->is_joined;
    out->joins_rows = planned->is_joined && can_join_rows(p, when, planned);
    out->has_long_loops = nest_is_large(planned) && width >= LONG_LOOP;
    describe_direct_loops(p, when, planned, out);

    choose_accesses(p, when, planned, out);
    out->is_flat = nest_is_large(planned) && !stages_elements(out) && can_flatten(p, when, planned);
    choose_traffic(p, when, planned, out);
    out->is_jammed = can_jam(p, when, planned, out);
}

// The parts of a split fold share its tiles, and each has the loops that suit its own instructions.
// A turned loop takes a whole segment, which a shorter block does not have.
void nest_variant_choose(const pass *p, const schedule *when, const nest_plan *planned,
                         nest_variant *out) {
    nest_plan own = *planned;
    if (own.chunks > 1 && !own.is_relayed) choose_direct_loops(p, when, &own);
    if (p->folded && own.block < least(own.segment, own.span)) own.is_turned = false;
    own.is_joined = own.is_joined && can_join_layers(p, when, &own);
    describe(p, when, &own, out);
}
