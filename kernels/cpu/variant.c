#include "kernels/cpu/variant.h"

#include "kernels/cpu/accesses.h"
#include "kernels/cpu/scratch.h"
#include "kernels/cpu/tiling/direct.h"

#include <string.h>

// A large pass has its width compiled in, if that is no more than the first.
enum { WIDEST_FIXED_BOX = 32, LONG_LOOP = 128 };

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

// A serial loop of a scan or a map has no laps.
static void describe_direct_loops(const pass *p, const schedule *when, const nest_plan *planned,
                                  nest_variant *out) {
    out->direct_stages = (uint8_t)planned->direct_stages;
    out->is_turned = planned->is_turned;
    out->is_interleaved = planned->is_interleaved;
    if (planned->direct_stages && (planned->is_turned || !planned->is_across))
        out->serial_lap = (uint8_t)(when->reduce_count ? planned->lap : 1);

    int64_t width = p->shape[planned->width_axis];
    bool is_bundled =
        planned->is_turned && when->scan_count && width <= SERIAL_BAND &&
        planned->tile_extents[planned->width_axis] == width &&
        (planned->in.extents[ALONG] > planned->segment || !lies_downwards(p, when, planned));
    out->bundle = (uint8_t)(is_bundled ? width : 1);

    int64_t height = planned->is_turned ? p->shape[planned->height_axis] : 0;
    if (height && height <= PIECE_LENGTH && height == nest_box_height(p, planned))
        out->fixed_height = (int8_t)height;
}

static void describe(const pass *p, const schedule *when, const nest_plan *planned,
                     nest_variant *out) {
    int32_t first_along = p->folded ? planned->in.axes[OUTER] : 0;
    int64_t width = p->shape[planned->width_axis];
    bool is_fixed = planned->is_across && nest_is_large(planned) && width <= WIDEST_FIXED_BOX &&
                    nest_rows(planned) == width && planned->stack_axis < 0;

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
    out->has_long_loops = nest_is_large(planned) && width >= LONG_LOOP;
    out->is_flat = nest_is_large(planned) && can_flatten(p, when, planned);
    describe_direct_loops(p, when, planned, out);
    choose_accesses(p, when, planned, out);
}

// The parts of a split fold share its plan, but the first is a reduce even if the whole is a scan.
void nest_variant_choose(const pass *p, const schedule *when, const nest_plan *planned,
                         nest_variant *out) {
    if (planned->chunks == 1 || when->scan_count > 0) {
        describe(p, when, planned, out);
        return;
    }

    nest_plan of_totals = *planned;
    of_totals.direct_stages = 0;
    of_totals.is_turned = of_totals.is_interleaved = false;
    choose_direct_loops(p, when, &of_totals);
    describe(p, when, &of_totals, out);
}
