#include "kernels/cpu/accesses.h"

#include "core/types/dtype.h"
#include "kernels/cpu/footprint.h"
#include "kernels/cpu/scratch.h"
#include "kernels/cpu/staging.h"
#include "kernels/cpu/tiling/direct.h"

// A large pass has its short steps compiled in.
enum { LONGEST_FIXED_STEP = 4 };

// A shorter run has too few whole cache lines to stream; the second is for one that starts on a
// line.
enum { SHORTEST_STREAMED_BYTES = 192, SHORTEST_ALIGNED_BYTES = 128 };

// Rows that follow each other are joined in an outbox, which takes a moment for each.
enum { SHORTEST_JOINED_BYTES = 32 };

// A processor finds each of several runs by itself, if they are as long as this.
enum { SHORTEST_FORESEEN_BYTES = 4 << 10 };

// Steps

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

// Only turning gains by knowing it.
static int8_t pitch_of(const operand *of, const nest_plan *planned) {
    if (!planned->is_turned) return ANY_STEP;
    return fixed_step(of->strides[planned->height_axis], unit_of(of), SERIAL_BAND);
}

// Cursors and outboxes

// Whether the elements of a box follow each other column by column.
static bool is_dense_down(const pass *p, const operand *of, const nest_plan *planned) {
    return of->strides[planned->height_axis] == unit_of(of) &&
           of->strides[planned->width_axis] == nest_box_height(p, planned) * unit_of(of) &&
           p->shape[planned->height_axis] == nest_box_height(p, planned);
}

// Such a loop is so long that the processor runs only a few loads ahead of it.
static bool reduces_structs(const pass *p) {
    for (const instruction *in = p->instructions; in < p->instructions + p->instruction_count; in++)
        if (in->opcode == OP_REDUCE && in->dtype >= END_OF_NUMBERS) return true;
    return false;
}

// A direct reduce that goes across reads several positions side by side.
static bool reduces_long_runs(const pass *p, const schedule *when, const operand *of,
                              const nest_plan *planned) {
    return when->reduce_count > 0 && of->strides[planned->width_axis] == unit_of(of) &&
           nest_box_width(planned) * unit_of(of) >= SHORTEST_FORESEEN_BYTES && is_light(p, when);
}

// The processor foresees one loop that goes through memory in order.
static bool is_foreseen(const pass *p, const schedule *when, const operand *of,
                        const nest_plan *planned) {
    bool has_layers = planned->stack_axis >= 0 && !planned->is_joined;
    if (has_layers && (p->folded || of->strides[planned->stack_axis])) return false;
    if (planned->is_turned)
        return !planned->is_relayed &&
               (is_dense_down(p, of, planned) || is_dense_across(of, planned));
    if (!p->folded)
        return crossing_axis(p) < 0 && planned->width_axis == p->ndim - 1 &&
               (p->ndim == 1 || of->strides[planned->width_axis] >= 0);

    bool is_one_loop = (planned->direct_stages & 1) && !when->needs_whole_rows &&
                       !planned->is_relayed && (planned->is_across || !reduces_structs(p));
    if (!is_one_loop) return false;
    if (!planned->is_across) return of->strides[planned->width_axis] == unit_of(of);
    return is_dense_across(of, planned) || reduces_long_runs(p, when, of, planned);
}

static bool should_have_cursor(const pass *p, const schedule *when, const operand *of,
                               const nest_plan *planned, bool is_staged) {
    return nest_is_far(p, of, planned) && (!p->folded || planned->in.axes[ALONG] == 1) &&
           (is_staged || !is_foreseen(p, when, of, planned)) &&
           find_footprint(p, planned, of, &(footprint){0});
}

// For runs of `bytes`, whose other axes are not among those `in_run`.
static bool is_long_run(const pass *p, const operand *of, const nest_plan *planned, int64_t bytes,
                        axis_set in_run) {
    int64_t all_strides = bytes;
    for (int32_t axis = 0; axis < p->ndim; axis++)
        if (!has_axis(in_run, axis)) all_strides |= of->strides[axis];

    int64_t wanted = all_strides % LINE_BYTES ? SHORTEST_STREAMED_BYTES : SHORTEST_ALIGNED_BYTES;
    return bytes >= wanted || (uint64_t)bytes >= planned->tuned.cached_bytes / 8;
}

static bool has_long_runs(const pass *p, const operand *of, const nest_plan *planned) {
    bool is_along = p->folded && !planned->is_across;
    int64_t width = is_along ? p->shape[planned->width_axis] : nest_box_width(planned);
    axis_set layers = planned->is_joined ? only_axis(planned->stack_axis) : 0;
    return is_long_run(p, of, planned, width * unit_of(of),
                       only_axis(planned->width_axis) | layers);
}

// The same for the runs in a block, which may go on through all its axes.
static bool has_long_staged_runs(const pass *p, const operand *of, const nest_plan *planned) {
    int64_t bytes = unit_of(of);
    axis_set left = only_axis(planned->width_axis) | only_axis(planned->height_axis), in_run = 0;
    if (planned->stack_axis >= 0) left |= only_axis(planned->stack_axis);

    for (int32_t axis; (axis = closest_axis(p, of->strides, left & ~in_run)) >= 0;) {
        if (of->strides[axis] != bytes) break;

        in_run |= only_axis(axis);
        bytes *= axis == planned->height_axis ? planned->block : planned->tile_extents[axis];
    }
    return in_run && is_long_run(p, of, planned, bytes, in_run);
}

// The most elements for which a loop takes room in an outbox: a band of a turned box, a segment of
// a direct row, a lap of a box that is one direct loop, or else a strip.
static int64_t streamed_at_once(const pass *p, const nest_plan *planned, bool is_one_loop) {
    if (planned->is_turned) {
        int64_t height = nest_box_height(p, planned);
        int64_t band = height <= PIECE_LENGTH ? SHORT_SERIAL_BAND : SERIAL_BAND;
        return least(band, nest_box_width(planned)) * height;
    }
    if (!planned->direct_stages) return STRIP;
    if (!planned->is_across) return planned->segment;
    return is_one_loop ? planned->lap * nest_rows(planned) : STRIP;
}

// Whether each band of a turned box is one run.
static bool has_dense_bands(const pass *p, const operand *of, const nest_plan *planned) {
    int64_t width = nest_full_width(p, planned);
    bool is_one_band = width <= SERIAL_BAND && nest_box_width(planned) == width;
    return is_dense_down(p, of, planned) || (is_one_band && is_dense_across(of, planned));
}

static bool should_stream(const pass *p, const operand *of, const nest_plan *planned,
                          const nest_access *own, bool is_one_loop) {
    int64_t size = unit_of(of);
    int64_t count = nest_elements(planned) / (own->is_per_row ? planned->in.extents[ALONG] : 1);
    if (own->is_in_place || size > LINE_BYTES || !nest_exceeds_caches(planned, count * size))
        return false;
    if (own->is_staged) return has_long_staged_runs(p, of, planned);

    bool is_dense = of->strides[planned->width_axis] == size;
    if (own->is_per_row)
        return is_dense && planned->is_across && !of->per_chunk &&
               (planned->stack_axis < 0 || (!planned->is_joined && has_long_runs(p, of, planned)));
    if (streamed_at_once(p, planned, is_one_loop) * size > MOST_STREAMED_AT_ONCE) return false;
    if (planned->is_turned) return has_dense_bands(p, of, planned);
    if (!is_dense) return false;

    bool is_joined = p->folded && !planned->is_across
                         ? is_flat(p, of, 0)
                         : is_dense_across(of, planned) &&
                               of->strides[planned->height_axis] >= SHORTEST_JOINED_BYTES;
    return is_one_loop || is_joined || has_long_runs(p, of, planned);
}

void choose_accesses(const pass *p, const schedule *when, const nest_plan *planned,
                     nest_variant *out) {
    for (int32_t i = 0; i < p->instruction_count; i++) {
        const instruction *in = &p->instructions[i];
        out->can_fault |= can_fault(in);
        out->has_places |= has_places(in);
        if (!has_operand(in)) continue;

        const operand *of = &p->operands[in->subject];
        const bool is_per_row = when->of[i].level == PER_ROW;
        out->accesses[in->subject] = (nest_access){
            .step = step_of(of, planned),
            .pitch = (int8_t)(is_per_row ? ANY_STEP : pitch_of(of, planned)),
            .has_dense_rows = has_places(in) && of->row.step == unit_of(of),
            .is_per_row = is_per_row,
            .is_in_place = when->of[i].is_in_place,
        };
    }
    choose_staging(p, when, planned, out->accesses);
}

// A store that goes through the cache is fetched too, unless a load has the same elements.
void choose_traffic(const pass *p, const schedule *when, const nest_plan *planned,
                    nest_variant *out) {
    int32_t cursors = 0, outboxes = 0;
    for (const instruction *in = p->instructions; in < p->instructions + p->instruction_count;
         in++) {
        if (in->opcode != OP_LOAD && in->opcode != OP_STORE) continue;

        const operand *of = &p->operands[in->subject];
        nest_access *own = &out->accesses[in->subject];
        own->is_streamed = of->written && outboxes < MOST_OUTBOXES &&
                           should_stream(p, of, planned, own, out->is_flat);
        outboxes += has_outbox(own);
        if (own->is_per_row) continue;

        own->is_reloaded =
            when->needs_whole_rows && when->scan_count == 0 && own->step == 1 && !own->is_in_place;
        bool is_fetched = !of->written || !(own->is_streamed || own->is_in_place);
        if (is_fetched && !is_paired(out) && cursors < MOST_CURSORS &&
            should_have_cursor(p, when, of, planned, own->is_staged))
            own->cursor = (uint8_t)++cursors;
    }
}
