// The tiles of a fold. Rows whose operands all lie in one order need only a width. Any others get
// a tile that is shaped for the runs of its operands.
#include "core/types/dtype.h"
#include "kernels/cpu/scratch.h"
#include "kernels/cpu/tiling/direct.h"
#include "kernels/cpu/tiling/runs.h"
#include "kernels/cpu/tiling/sharing.h"

// Rows up to this size are taken across, since folding each by itself would cost more.
enum { LONGEST_SHORT_ROW_BYTES = 384, FEWEST_SHORT_ROWS = 4 };

// Rows that lie side by side are too little for a tile, if they have less than this together.
enum { SMALLEST_TILE_BYTES = 256 };

// A tile that goes across has at least so many rows. Direct loops hold little, and can have more.
enum { FAR_ROWS = 32, SCANNED_RUN_BYTES = 4 << 10, REDUCED_RUN_BYTES = 16 << 10 };

// Layers that are narrower than this are joined, even if all operands must be staged for it.
enum { NARROWEST_LAYER_BYTES = 24 };

// Narrower elements count as floats, whose rows are long enough.
static int64_t widest_fold(const pass *p) {
    int64_t widest = sizeof(float);
    for (const instruction *in = p->instructions; in < p->instructions + p->instruction_count; in++)
        if (is_fold(in)) widest = most(widest, dtype_of(in->dtype)->size);
    return widest;
}

// The axes

// The last folded axis, and then one along which the rows lie side by side, or are short.
static tile_axes usual_axes(const pass *p, const roles *in) {
    int32_t last_outer = in->axes[OUTER] - 1, last_along = last_outer + in->axes[ALONG];
    bool has_short_rows =
        p->shape[last_along] <=
        (in->axes[ALONG] == 1 ? LONGEST_SHORT_ROW_BYTES / widest_fold(p) : LONG_LOOP);

    tile_axes found = {1, {last_along}};
    if (in->axes[INNER])
        found.at[found.count++] = p->ndim - 1;
    else if (has_short_rows && last_outer >= 0 && p->shape[last_outer] >= FEWEST_SHORT_ROWS)
        found.at[found.count++] = last_outer;
    return found;
}

// Whether the rows that lie side by side have two axes, of which the last is short.
static bool has_short_layers(const pass *p, const roles *in) {
    return in->axes[INNER] > 1 && p->shape[p->ndim - 1] * widest_fold(p) < LONG_LOOP_BYTES;
}

static bool needs_shaping(const pass *p, const nest_plan *planned) {
    const roles *in = &planned->in;
    int64_t together = in->extents[ALONG] * in->extents[INNER] * widest_fold(p);
    bool is_little = in->axes[INNER] && together < SMALLEST_TILE_BYTES;
    return nest_is_large(planned) && (!lies_in_order(p) || has_short_layers(p, in) || is_little);
}

static void go_along(const pass *p, nest_plan *out) {
    int32_t last_along = out->in.axes[OUTER] + out->in.axes[ALONG] - 1;
    out->width_axis = last_along;
    out->height_axis = out->in.axes[ALONG] > 1 ? last_along - 1 : -1;
    for (int32_t axis = 0; axis < p->ndim; axis++) out->tile_extents[axis] = 1;
}

// Gives the kept axes of those `chosen`, which is at least one.
static tile_axes go_across(const pass *p, tile_axes chosen, nest_plan *out) {
    if (chosen.count == 2 && has_short_layers(p, &out->in)) chosen.at[chosen.count++] = p->ndim - 2;

    out->is_across = true;
    out->height_axis = chosen.at[0];
    return (tile_axes){chosen.count - 1, {chosen.at[1], chosen.at[2]}};
}

// Rows in one order

// Fewer rows make more tiles for the threads.
static int64_t plain_width(const problem *task, const nest_plan *planned) {
    const int64_t size = widest_fold(task->pass), along = planned->in.extents[ALONG];
    const int64_t extent = task->pass->shape[planned->width_axis];
    const int64_t layers = extent_or_one(planned->tile_extents, planned->stack_axis);
    const bool is_scan = task->when->scan_count > 0;

    int64_t near = NEAR_BYTES / (is_scan ? 2 : 1) / size / least(planned->segment, along) / layers;
    int64_t wanted = most(near, planned->stack_axis < 0 ? FAR_ROWS : LONG_LOOP);
    if (planned->direct_stages && !planned->is_turned &&
        nest_exceeds_caches(planned, nest_elements(planned) * size))
        wanted = most(wanted, (is_scan ? SCANNED_RUN_BYTES : REDUCED_RUN_BYTES) / size);

    int64_t shares = is_scan && planned->direct_stages == BOTH_STAGES ? 1 : 2;
    int64_t rows = nest_row_count(planned) / layers * divide_up(along, planned->chunk);
    int64_t shared = divide_up(rows, (int64_t)task->device->compute_units * shares);
    int64_t worthwhile = most(task->group_elements / planned->chunk, (int64_t)2 * FAR_ROWS);
    return even_part(extent, least(wanted, most(shared, worthwhile)));
}

static void tile_plainly(const problem *task, tile_axes kept, nest_plan *out) {
    const pass *p = task->pass;
    out->width_axis = take_loop(p, &kept);
    out->stack_axis = take_loop(p, &kept);
    if (out->stack_axis > out->width_axis)
        out->tile_extents[out->stack_axis] = p->shape[out->stack_axis];
    choose_direct_loops(p, task->when, out);

    int64_t *width = &out->tile_extents[out->width_axis];
    *width = p->shape[out->width_axis];
    if (!nest_is_large(out) || !prefers_relay(task, out)) *width = plain_width(task, out);
}

// Tiles that are shaped for runs

// About so many rows have room in the scratch memory.
static int64_t most_rows(const problem *task, const nest_plan *planned) {
    nest_plan some = *planned;
    some.is_across = true;
    some.width_axis = 0;
    some.direct_stages = can_scan_directly(task->pass, task->when, planned) ? BOTH_STAGES : 0;

    int64_t rows = 0;
    for (int64_t step = power_below(block_elements(task->pass)); step > rows / 8; step /= 2) {
        some.tile_extents[0] = rows + step;
        if (has_scratch_room(task->pass, task->when, &some)) rows += step;
    }
    return most(1, rows);
}

// A scan takes as many segments at once as make a block. A reduce has room for one, and a scan that
// is split starts with a reduce.
static void choose_stretch(const problem *task, nest_plan *out) {
    const int64_t along = out->in.extents[ALONG];
    if (task->when->reduce_count > 0 || task->when->needs_whole_rows || out->chunk < along) return;

    int64_t room = block_elements(task->pass) / nest_rows(out);
    int64_t segments = room >= along ? divide_up(along, out->segment) : room / out->segment;
    out->stretch = most(1, segments) * out->segment;
    out->span = least(out->stretch, along);
}

static void tile_for_runs(const problem *task, tile_axes kept, nest_plan *out) {
    const pass *p = task->pass;
    const int64_t *extents = out->tile_extents;

    out->is_joined = find_joined_axes(p, extents, &kept);
    out->width_axis = out->is_joined ? kept.at[0] : take_inner_loop(p, extents, &kept);
    out->stack_axis = out->is_joined ? kept.at[1] : take_loop(p, &kept);
    out->is_joined |= out->stack_axis >= 0 &&
                      extents[out->width_axis] == p->shape[out->width_axis] &&
                      extents[out->width_axis] * widest_fold(p) < NARROWEST_LAYER_BYTES;

    choose_direct_loops(p, task->when, out);
    if (!prefers_relay(task, out)) share_rows(task, out);
    choose_stretch(task, out);
}

// Either way

// The tile has several rows.
static void halve_rows(nest_plan *out) {
    int64_t *extents = out->tile_extents, layers = extent_or_one(extents, out->stack_axis);
    bool is_deep = layers > 1 && (out->is_joined || layers > extents[out->width_axis]);

    int32_t axis = is_deep ? out->stack_axis : out->width_axis;
    extents[axis] = (extents[axis] + 1) / 2;
}

// A block is a whole span where that gains and fits. A serial loop takes whole segments.
static int64_t choose_block(const problem *task, const nest_plan *planned, bool is_shaped) {
    const int64_t usual =
        task->when->needs_whole_rows ? planned->span : least(planned->stretch, planned->span);
    const bool is_read_twice = planned->is_relayed && planned->direct_stages == BOTH_STAGES;
    if (!planned->is_across || (!is_shaped && !is_read_twice)) return usual;

    const int64_t room = most(1, block_elements(task->pass) / nest_rows(planned));
    if (room >= planned->span) return planned->span;
    if (room >= planned->segment) return room / planned->segment * planned->segment;
    return planned->is_turned ? usual : largest_part(least(planned->segment, planned->span), room);
}

void tile_fold(const problem *task, nest_plan *out) {
    const pass *p = task->pass;
    const bool is_shaped = needs_shaping(p, out);

    tile_axes chosen = usual_axes(p, &out->in);
    if (is_shaped)
        find_runs(p, (block_limits){block_elements(p), most_rows(task, out)}, &chosen,
                  out->tile_extents);

    if (chosen.count > 1) {
        (is_shaped ? tile_for_runs : tile_plainly)(task, go_across(p, chosen, out), out);
    } else {
        go_along(p, out);
        choose_direct_loops(p, task->when, out);
    }
    while (nest_rows(out) > 1 && !has_scratch_room(p, task->when, out)) halve_rows(out);
    consider_relay(task, out);

    out->block = choose_block(task, out, is_shaped);
    out->chunks = divide_up(out->in.extents[ALONG], out->chunk);
    out->can_run &= has_scratch_room(p, task->when, out);
}
