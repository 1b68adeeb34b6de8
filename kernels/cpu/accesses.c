#include "kernels/cpu/accesses.h"

#include "core/types/dtype.h"
#include "kernels/cpu/footprint.h"
#include "kernels/cpu/scratch.h"

#include <stdlib.h>

// A large pass has its short steps compiled in.
enum { LONGEST_FIXED_STEP = 4 };

// In bytes. Elements that lie a multiple of the second apart compete for a few sets of the cache.
enum { FAR_STEP = 512, CLASHING_STEP = 1024 };

enum { MOST_STAGED = 2, WIDEST_STAGED_ELEMENT = 16 };
enum { SHORTEST_STAGED_BAND = 4, SHORTEST_STAGED_COLUMN = 8 };

// A core's own cache holds this part of what all caches do.
enum { NEAR_SHARE = 16 };

// A shorter run has too few whole cache lines to stream; the second is for one that starts on a
// line.
enum { SHORTEST_STREAMED_BYTES = 512, SHORTEST_ALIGNED_BYTES = 256 };

// Rows that follow each other are joined in an outbox, which takes a moment for each.
enum { SHORTEST_JOINED_BYTES = 64 };

// Steps and staging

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
    return fixed_step(of->strides[planned->height_axis], unit_of(of), is_staged ? 1 : SERIAL_BAND);
}

// Words move four at a time, which pays even where the steps are short.
static bool should_stage(const pass *p, const operand *of, const nest_plan *planned) {
    int64_t size = unit_of(of), width = planned->tile_extents[planned->width_axis];
    if (!nest_is_large(planned) || planned->is_turned || planned->height_axis < 0 ||
        size > WIDEST_STAGED_ELEMENT || (!planned->is_across && planned->span > 1) ||
        (width + STAGED_PADDING) * size > STAGED_BYTES / SHORTEST_STAGED_BAND)
        return false;

    int64_t pitch = of->strides[planned->height_axis],
            step = llabs(of->strides[planned->width_axis]);
    int64_t shortest = step % CLASHING_STEP ? SHORTEST_STAGED_COLUMN : SHORTEST_STAGED_BAND;
    if (p->shape[planned->height_axis] < shortest || planned->is_interleaved) return false;

    bool has_words = size == 4 && pitch == size;
    return pitch > 0 && pitch < LINE_BYTES && step >= (has_words ? 4 * size : FAR_STEP);
}

// The height of the boxes whose columns go on from one layer to the next, or 0.
static int64_t stacked_height(const pass *p, const schedule *when, const operand *of,
                              const nest_plan *planned) {
    if (p->folded) {
        bool is_all_direct = when->last_element_stage == 0 ||
                             (when->scan_count > 0 && planned->direct_stages == BOTH_STAGES);
        return is_all_direct && planned->is_interleaved && !of->written &&
               llabs(of->strides[planned->width_axis]) >= LINE_BYTES;
    }

    int64_t height = p->shape[planned->height_axis];
    bool is_whole = !planned->is_turned && planned->tile_extents[planned->height_axis] == height;
    return is_whole && of->strides[planned->height_axis] == unit_of(of) ? height : 0;
}

static bool should_stage_stack(const pass *p, const schedule *when, const operand *of,
                               const nest_plan *planned) {
    if (planned->stack_axis < 0 || !nest_is_large(planned) || !of->strides[planned->width_axis])
        return false;

    const int64_t *extents = planned->tile_extents;
    int64_t size = unit_of(of), height = stacked_height(p, when, of, planned);
    int64_t rows = height * extents[planned->stack_axis];
    return of->strides[planned->stack_axis] == height * size && rows * size >= LINE_BYTES / 2 &&
           rows >= SHORTEST_STAGED_BAND &&
           rows * (extents[planned->width_axis] + STAGED_PADDING) * size <= COLLECTED_BYTES;
}

// Cursors, outboxes and collected results

static bool is_far(const pass *p, const operand *of, const nest_plan *planned) {
    return (uint64_t)operand_span(p, of) >= planned->tuned.cached_bytes / NEAR_SHARE;
}

// Whether the elements of a box follow each other row by row, or column by column.
static bool is_dense_across(const operand *of, const nest_plan *planned) {
    int64_t width = planned->tile_extents[planned->width_axis];
    return of->strides[planned->width_axis] == unit_of(of) && planned->height_axis >= 0 &&
           of->strides[planned->height_axis] == width * unit_of(of);
}

static bool is_dense_down(const pass *p, const operand *of, const nest_plan *planned) {
    return of->strides[planned->height_axis] == unit_of(of) &&
           of->strides[planned->width_axis] == nest_box_height(p, planned) * unit_of(of) &&
           p->shape[planned->height_axis] == nest_box_height(p, planned);
}

// The processor foresees one loop that goes through memory in order.
static bool is_foreseen(const pass *p, const schedule *when, const operand *of,
                        const nest_plan *planned) {
    if (planned->stack_axis >= 0 && (p->folded || of->strides[planned->stack_axis])) return false;
    if (planned->is_turned)
        return !planned->is_relayed &&
               (is_dense_down(p, of, planned) || is_dense_across(of, planned));
    if (!p->folded)
        return crossing_axis(p) < 0 && planned->width_axis == p->ndim - 1 &&
               (p->ndim == 1 || of->strides[planned->width_axis] >= 0);

    bool is_one_loop =
        (planned->direct_stages & 1) && !when->needs_whole_rows && !planned->is_relayed;
    return is_one_loop && (planned->is_across ? is_dense_across(of, planned)
                                              : of->strides[planned->width_axis] == unit_of(of));
}

static bool should_have_cursor(const pass *p, const schedule *when, const operand *of,
                               const nest_plan *planned) {
    return is_far(p, of, planned) && (!p->folded || planned->in.axes[ALONG] == 1) &&
           !is_foreseen(p, when, of, planned) && find_footprint(p, planned, of, &(footprint){0});
}

static bool has_long_runs(const pass *p, const operand *of, const nest_plan *planned) {
    const int64_t *extents = planned->is_across || !p->folded ? planned->tile_extents : p->shape;
    int64_t bytes = extents[planned->width_axis] * unit_of(of), all_strides = bytes;
    for (int32_t axis = 0; axis < p->ndim; axis++)
        if (axis != planned->width_axis) all_strides |= of->strides[axis];

    int64_t wanted = all_strides % LINE_BYTES ? SHORTEST_STREAMED_BYTES : SHORTEST_ALIGNED_BYTES;
    return bytes >= wanted || (uint64_t)bytes >= planned->tuned.cached_bytes / 8;
}

// The most elements for which a loop takes room in an outbox: a band of a turned box, a segment of
// a direct row, a lap of a box that is one direct loop, or else a strip.
static int64_t streamed_at_once(const pass *p, const nest_plan *planned, bool is_one_loop) {
    if (planned->is_turned) {
        int64_t height = nest_box_height(p, planned);
        int64_t band = height <= PIECE_LENGTH ? SHORT_SERIAL_BAND : SERIAL_BAND;
        return least(band, p->shape[planned->width_axis]) * height;
    }
    if (!planned->direct_stages) return STRIP;
    if (!planned->is_across) return planned->segment;
    return is_one_loop ? planned->lap * nest_rows(planned) : STRIP;
}

// Whether each band of a turned box is one run.
static bool has_dense_bands(const pass *p, const operand *of, const nest_plan *planned) {
    int64_t width = p->shape[planned->width_axis];
    bool is_one_band = width <= SERIAL_BAND && planned->tile_extents[planned->width_axis] == width;
    return is_dense_down(p, of, planned) || (is_one_band && is_dense_across(of, planned));
}

static bool should_stream(const pass *p, const operand *of, const nest_plan *planned,
                          const nest_access *own, bool is_one_loop) {
    int64_t size = unit_of(of);
    int64_t count = nest_elements(planned) / (own->is_per_row ? planned->in.extents[ALONG] : 1);
    if (own->is_in_place || size > LINE_BYTES ||
        (uint64_t)(count * size) < planned->tuned.cached_bytes)
        return false;
    if (own->is_collected) return true;

    bool is_dense = of->strides[planned->width_axis] == size;
    if (own->is_per_row)
        return is_dense && planned->is_across && !of->per_chunk && planned->stack_axis < 0;
    if (streamed_at_once(p, planned, is_one_loop) * size > MOST_STREAMED_AT_ONCE) return false;
    if (planned->is_turned) return has_dense_bands(p, of, planned);
    if (!is_dense) return false;

    bool is_joined = p->folded && !planned->is_across
                         ? is_flat(p, of, 0)
                         : is_dense_across(of, planned) &&
                               of->strides[planned->height_axis] >= SHORTEST_JOINED_BYTES;
    return is_one_loop || is_joined || has_long_runs(p, of, planned);
}

// The run of a direct scan must have room for a whole box, which is at least a piece.
static bool can_collect_elements(const pass *p, const schedule *when, const operand *of,
                                 const nest_plan *planned) {
    return when->scan_count > 0 && planned->direct_stages == BOTH_STAGES &&
           planned->foresight >= least(planned->segment, PIECE_LENGTH) &&
           !(planned->is_turned && is_dense_down(p, of, planned));
}

// The store of a direct scan may lie along the rows, and that of a row may lie across the layers.
static bool should_collect(const pass *p, const schedule *when, const operand *of,
                           const nest_plan *planned, const nest_access *own) {
    int32_t axis = own->is_per_row ? planned->stack_axis : planned->height_axis;
    if (!planned->is_across || axis < 0 || of->strides[axis] != unit_of(of) || own->is_in_place ||
        of->per_chunk || !is_far(p, of, planned))
        return false;

    int64_t run = own->is_per_row ? planned->tile_extents[axis] : planned->foresight;
    int64_t rows =
        own->is_per_row ? planned->tile_extents[planned->width_axis] : nest_rows(planned);
    bool suits =
        own->is_per_row ? when->scan_count == 0 : can_collect_elements(p, when, of, planned);
    return suits && run * unit_of(of) >= LINE_BYTES && run * unit_of(of) <= MOST_STREAMED_AT_ONCE &&
           rows * (run * unit_of(of) + 2 * (int64_t)LINE_BYTES) <= COLLECTED_BYTES;
}

// What the operands so far have taken.
typedef struct taken {
    int32_t staged, cursors, outboxes, collected;
} taken;

static void choose_for_store(const pass *p, const schedule *when, const operand *of,
                             const nest_plan *planned, bool is_one_loop, taken *so_far,
                             nest_access *own) {
    own->is_collected = !so_far->collected && should_collect(p, when, of, planned, own);
    own->is_streamed =
        so_far->outboxes < MOST_OUTBOXES && should_stream(p, of, planned, own, is_one_loop);
    so_far->collected += own->is_collected;
    so_far->outboxes += own->is_streamed;
}

// A store that goes through the cache is fetched too, unless a load has the same elements.
static void choose_for_elements(const pass *p, const schedule *when, const operand *of,
                                const nest_plan *planned, taken *so_far, nest_access *own) {
    own->is_stack_staged = !so_far->collected && should_stage_stack(p, when, of, planned);
    own->is_staged = so_far->staged < MOST_STAGED && !own->is_collected && !own->is_stack_staged &&
                     should_stage(p, of, planned);
    so_far->collected += own->is_stack_staged;
    so_far->staged += own->is_staged;
    own->is_reloaded = when->needs_whole_rows && when->scan_count == 0 && own->step == 1 &&
                       !own->is_staged && !own->is_in_place;

    bool is_fetched = !of->written || !(own->is_streamed || own->is_in_place);
    if (is_fetched && so_far->cursors < MOST_CURSORS && should_have_cursor(p, when, of, planned))
        own->cursor = (uint8_t)++so_far->cursors;
}

void choose_accesses(const pass *p, const schedule *when, const nest_plan *planned,
                     nest_variant *out) {
    taken so_far = {0};
    for (int32_t i = 0; i < p->instruction_count; i++) {
        const instruction *in = &p->instructions[i];
        out->can_fault |= can_fault(in);
        out->has_places |= has_places(in);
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
        if (in->opcode == OP_STORE)
            choose_for_store(p, when, of, planned, out->is_flat, &so_far, own);
        if (own->is_per_row) continue;

        if (in->opcode == OP_LOAD || in->opcode == OP_STORE)
            choose_for_elements(p, when, of, planned, &so_far, own);
        own->pitch = pitch_of(of, planned, own->is_staged || own->is_stack_staged);
    }
}
