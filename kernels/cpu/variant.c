#include "kernels/cpu/variant.h"

#include "core/types/dtype.h"
#include "kernels/cpu/direct.h"
#include "kernels/cpu/footprint.h"
#include "kernels/ir/sizes.h"

#include <stdlib.h>
#include <string.h>

// A large pass has its short steps and widths compiled in.
enum { LONGEST_FIXED_STEP = 4, WIDEST_FIXED_BOX = 8, LARGEST_BUNDLE = SERIAL_BAND };

// What a core's own cache holds.
enum { NEAR_BYTES = 1 << 20 };

enum { LONG_LOOP = 128, FAR_STEP = 512 };

enum { MOST_STAGED = 2, WIDEST_STAGED_ELEMENT = 16, SHORTEST_STAGED_BAND = 4 };

// A shorter run has too few whole cache lines to stream; the second is for one that starts on a
// line.
enum { SHORTEST_STREAMED_BYTES = 1024, SHORTEST_ALIGNED_BYTES = 256 };

// Rows that follow each other are joined in an outbox, which takes a moment for each.
enum { SHORTEST_JOINED_BYTES = 128 };

static int64_t unit_of(const operand *of) {
    return of->is_index ? 1 : dtype_of(of->dtype)->size;
}

static int8_t fixed_step(int64_t stride, int64_t unit, int64_t longest) {
    bool is_short = stride % unit == 0 && stride >= -unit && stride <= longest * unit;
    return (int8_t)(is_short ? stride / unit : ANY_STEP);
}

static int8_t step_of(const operand *of, const nest_plan *planned) {
    int64_t longest = planned->is_turned ? PIECE_LENGTH : LONGEST_FIXED_STEP;
    return fixed_step(of->strides[planned->width_axis], unit_of(of),
                      nest_is_large(planned) ? longest : 1);
}

// Only staging and turning gain by knowing it.
static int8_t pitch_of(const operand *of, const nest_plan *planned, bool is_staged) {
    if (!is_staged && !planned->is_turned) return ANY_STEP;
    return fixed_step(of->strides[planned->height_axis], unit_of(of), is_staged ? 1 : LARGEST_BUNDLE);
}

// Words move four at a time, which pays even where the steps are short.
static bool should_stage(const operand *of, const nest_plan *planned) {
    int64_t size = unit_of(of), width = planned->tile_extents[planned->width_axis];
    if (!nest_is_large(planned) || planned->is_turned || planned->height_axis < 0 || size > WIDEST_STAGED_ELEMENT ||
        (!planned->is_across && planned->span > 1) ||
        (width + STAGED_PADDING) * size > STAGED_BYTES / SHORTEST_STAGED_BAND)
        return false;

    int64_t pitch = of->strides[planned->height_axis],
            step = llabs(of->strides[planned->width_axis]);
    bool has_words = size == 4 && pitch == size;
    return pitch > 0 && pitch < LINE_BYTES && step >= (has_words ? 4 * size : FAR_STEP);
}

// Cursors and outboxes

static int64_t box_height(const pass *p, const nest_plan *planned) {
    return p->folded ? least(planned->segment, planned->chunk)
                     : planned->tile_extents[planned->height_axis];
}

// Whether the elements of a box follow each other row by row, or column by column.
static bool is_dense_across(const operand *of, const nest_plan *planned) {
    int64_t width = planned->tile_extents[planned->width_axis];
    return of->strides[planned->width_axis] == unit_of(of) && planned->height_axis >= 0 &&
           of->strides[planned->height_axis] == width * unit_of(of);
}

static bool is_dense_down(const pass *p, const operand *of, const nest_plan *planned) {
    return of->strides[planned->height_axis] == unit_of(of) &&
           of->strides[planned->width_axis] == box_height(p, planned) * unit_of(of) &&
           p->shape[planned->height_axis] == box_height(p, planned);
}

// The processor foresees one loop that goes through memory in order.
static bool is_foreseen(const pass *p, const schedule *when, const operand *of,
                        const nest_plan *planned) {
    if (planned->stack_axis >= 0 && (p->folded || of->strides[planned->stack_axis])) return false;
    if (planned->is_turned)
        return !planned->is_relayed && (is_dense_down(p, of, planned) || is_dense_across(of, planned));
    if (!p->folded) return crossing_axis(p) < 0 && planned->width_axis == p->ndim - 1;

    bool is_one_loop = (planned->direct_stages & 1) && !when->needs_whole_rows && !planned->is_relayed;
    return is_one_loop && (planned->is_across ? is_dense_across(of, planned)
                                              : of->strides[planned->width_axis] == unit_of(of));
}

static bool should_have_cursor(const pass *p, const schedule *when, const operand *of,
                               const nest_plan *planned) {
    return operand_span(p, of) >= NEAR_BYTES && (!p->folded || planned->in.axes[ALONG] == 1) &&
           !is_foreseen(p, when, of, planned) &&
           find_footprint(p, when, planned, of, &(footprint){0});
}

static bool has_long_runs(const pass *p, const operand *of, const nest_plan *planned) {
    const int64_t *extents = planned->is_across || !p->folded ? planned->tile_extents : p->shape;
    int64_t bytes = extents[planned->width_axis] * unit_of(of), all_strides = bytes;
    for (int32_t axis = 0; axis < p->ndim; axis++)
        if (axis != planned->width_axis) all_strides |= of->strides[axis];

    int64_t wanted = all_strides % LINE_BYTES ? SHORTEST_STREAMED_BYTES : SHORTEST_ALIGNED_BYTES;
    return bytes >= wanted || (uint64_t)bytes >= planned->tuned.cached_bytes / 8;
}

// A band of a turned box takes its room at once.
static bool can_stream_turned(const pass *p, const operand *of, const nest_plan *planned) {
    int64_t height = box_height(p, planned), width = p->shape[planned->width_axis];
    int64_t band = least(width, height <= PIECE_LENGTH ? SHORT_SERIAL_BAND : SERIAL_BAND);
    bool is_one_band = width <= SERIAL_BAND && planned->tile_extents[planned->width_axis] == width;

    return (is_dense_down(p, of, planned) || (is_one_band && is_dense_across(of, planned))) &&
           band * height * unit_of(of) <= MOST_STREAMED_AT_ONCE;
}

static bool should_stream(const pass *p, const operand *of, const nest_plan *planned,
                          const nest_access *own, bool is_one_loop) {
    int64_t size = unit_of(of);
    int64_t count = nest_elements(planned) / (own->is_per_row ? planned->in.extents[ALONG] : 1);
    if (own->is_in_place || size > LINE_BYTES ||
        (uint64_t)(count * size) < planned->tuned.cached_bytes)
        return false;
    if (own->is_collected) return true;
    if (planned->is_turned && !own->is_per_row) return can_stream_turned(p, of, planned);
    if (of->strides[planned->width_axis] != size) return false;
    if (own->is_per_row) return planned->is_across && !of->per_chunk && planned->stack_axis < 0;

    if (planned->direct_stages && !planned->is_across &&
        planned->segment * size > MOST_STREAMED_AT_ONCE)
        return false;

    bool is_joined = p->folded && !planned->is_across
                         ? is_flat(p, of, 0)
                         : is_dense_across(of, planned) &&
                               of->strides[planned->height_axis] >= SHORTEST_JOINED_BYTES;
    return is_one_loop || is_joined || has_long_runs(p, of, planned);
}

// The store of a direct scan may lie along the rows, and that of a row may lie across the layers.
static bool should_collect(const pass *p, const schedule *when, const operand *of,
                           const nest_plan *planned, const nest_access *own) {
    int32_t axis = own->is_per_row ? planned->stack_axis : planned->height_axis;
    if (!planned->is_across || axis < 0 || of->strides[axis] != unit_of(of) || own->is_in_place ||
        of->per_chunk || operand_span(p, of) < NEAR_BYTES)
        return false;

    int64_t run = own->is_per_row ? planned->tile_extents[axis] : planned->span;
    int64_t rows = own->is_per_row ? planned->tile_extents[planned->width_axis] : nest_rows(planned);
    bool suits = own->is_per_row ? when->scan_count == 0
                                 : when->scan_count > 0 && planned->direct_stages == BOTH_STAGES &&
                                       planned->chunk > planned->segment;
    return suits && run * unit_of(of) >= LINE_BYTES && run * unit_of(of) <= MOST_STREAMED_AT_ONCE &&
           rows * (run * unit_of(of) + 2 * (int64_t)LINE_BYTES) <= COLLECTED_BYTES;
}

// Boxes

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

static void choose_accesses(const pass *p, const schedule *when, const nest_plan *planned,
                            nest_variant *out) {
    int32_t staged = 0, cursors = 0, outboxes = 0;
    bool has_collected = false;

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
        if (!own->is_per_row) own->pitch = pitch_of(of, planned, false);
        if (in->opcode != OP_LOAD && in->opcode != OP_STORE) continue;

        own->is_collected = in->opcode == OP_STORE && !has_collected &&
                            should_collect(p, when, of, planned, own);
        own->is_streamed = in->opcode == OP_STORE && outboxes < MOST_OUTBOXES &&
                           should_stream(p, of, planned, own, out->is_flat);
        has_collected |= own->is_collected;
        outboxes += own->is_streamed;
        if (own->is_per_row) continue;

        own->is_staged = staged < MOST_STAGED && !own->is_collected && should_stage(of, planned);
        own->pitch = pitch_of(of, planned, own->is_staged);
        staged += own->is_staged;

        bool is_fetched = in->opcode == OP_LOAD || !(own->is_streamed || own->is_in_place);
        if (is_fetched && cursors < MOST_CURSORS && should_have_cursor(p, when, of, planned))
            own->cursor = (uint8_t)++cursors;
    }
}

// A serial loop of a scan or a map has no laps.
static void describe_direct_loops(const pass *p, const schedule *when, const nest_plan *planned,
                                  nest_variant *out) {
    out->direct_stages = (uint8_t)planned->direct_stages;
    out->is_turned = planned->is_turned;
    if (planned->direct_stages && (planned->is_turned || !planned->is_across))
        out->serial_lap = (int8_t)(when->reduce_count ? planned->lap : 1);

    int64_t width = p->shape[planned->width_axis];
    bool is_bundled = planned->is_turned && when->scan_count && width <= LARGEST_BUNDLE &&
                      planned->tile_extents[planned->width_axis] == width &&
                      !lies_downwards(p, when, planned);
    out->bundle = (int8_t)(is_bundled ? width : 1);

    int64_t height = planned->is_turned ? p->shape[planned->height_axis] : 0;
    if (height && height <= PIECE_LENGTH && height == box_height(p, planned))
        out->fixed_height = (int8_t)height;
}

void nest_variant_choose(const pass *p, const schedule *when, const nest_plan *planned,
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
    out->fixed_width = (int8_t)(is_fixed ? width : 0);
    out->scatters = (uint8_t)planned->scatters;
    out->is_across = planned->is_across;
    out->is_relayed = planned->is_relayed;
    out->has_long_loops = nest_is_large(planned) && width >= LONG_LOOP;
    out->is_flat = nest_is_large(planned) && can_flatten(p, when, planned);
    describe_direct_loops(p, when, planned, out);
    choose_accesses(p, when, planned, out);
}
