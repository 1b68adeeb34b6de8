#include "kernels/gpu/arguments.h"

#include "core/base/error.h"
#include "core/types/dtype.h"
#include "kernels/ir/device/run_state.h"

#include "kernels/gpu/device/grid.h"

#include <inttypes.h>

// The second keeps the spacing of signals within half a percent of the result.
enum { NARROW_TILE_ROWS = 4, ELEMENTS_PER_SIGNAL = 1024 };

// Division by rounded-up reciprocal, as Granlund and Montgomery describe it.
static divisor divisor_of(int64_t number) {
    divisor out = {.value = number};
    if (number > INT32_MAX) return out;

    out.shift = number > 1 ? 64 - (uint32_t)__builtin_clzll((uint64_t)number - 1) : 0;
    out.multiplier =
        (uint32_t)(((((uint64_t)1 << out.shift) - (uint64_t)number) << 32) / (uint64_t)number + 1);
    return out;
}

// The number of groups that read prefetch_bytes between them.
static uint32_t groups_ahead(const pass *p, const variant *is, const tuning *tuned) {
    int64_t element_bytes = 0;
    for (int32_t i = 0; i < p->instruction_count; i++) {
        const instruction *in = &p->instructions[i];
        if (is_prefetched(is, in)) element_bytes += dtype_of(in->dtype)->size;
    }

    return element_bytes ? (uint32_t)(tuned->prefetch_bytes /
                                      (uint64_t)(element_bytes * tile_elements(&is->tile)))
                         : 0;
}

static lw_status size_grid(const pass *p, const variant *is, const tiling *tiled,
                           const tuning *tuned, pass_grid *out) {
    int64_t groups = tiling_groups(tiled);
    if (groups > INT32_MAX)
        return FAIL(LW_ERROR_UNSUPPORTED,
                    "a pass over shape %s needs %" PRId64 " groups, which is too many",
                    SHAPE_TEXT(p), groups);

    *out = (pass_grid){
        .outer = tiled->space.extents[OUTER],
        .along = tiled->space.extents[ALONG],
        .inner = tiled->space.extents[INNER],
        .chunks = divisor_of(tiled->chunks),
        .inner_tiles = divisor_of(tiled->tiles[INNER]),
        .groups = (uint32_t)groups,
        .walk = (uint32_t)tiled->walk,
        .ahead = groups_ahead(p, is, tuned),
    };
    return LW_OK;
}

// Lays out the counter and the trees of kernels/gpu/device/chain.h, and gives their size. Spacing
// keeps waiting groups off each other's cache lines. A window would cost a tile of many rows more
// than it saves.
static uint64_t lay_out_chain(const pass *p, const tiling *tiled, const tuning *tuned,
                              pass_grid *grid) {
    const instruction *scan = &p->instructions[find_opcode(p, OP_SCAN)];
    uint64_t rows = (uint64_t)tiled->tile.extents[INNER];
    uint32_t levels = (uint32_t)chain_levels(tiled->chunks, tiled->tile.lanes);
    uint32_t words = ((uint32_t)dtype_of(scan->dtype)->size + 3) / 4;
    bool is_narrow = rows <= NARROW_TILE_ROWS;

    grid->window = is_narrow && levels > 1 ? (uint32_t)tuned->window : 0;
    grid->parts = levels + grid->window;
    uint64_t affordable =
        (uint64_t)tile_elements(&tiled->tile) / rows * words / ELEMENTS_PER_SIGNAL;
    uint64_t spacing = affordable < tuned->signal_spacing ? affordable : tuned->signal_spacing;
    grid->signal_spacing = spacing > words ? (uint32_t)spacing : words;

    return (1 + 2 * (uint64_t)grid->groups * rows) * grid->signal_spacing * sizeof(uint64_t);
}

size_t grid_head_bytes(const pass *p) {
    return sizeof(pass_grid) + (size_t)p->ndim * sizeof(divisor);
}

lw_status grid_write_head(const pass *p, const variant *is, const tiling *tiled,
                          const tuning *tuned, void *head, uint64_t *signal_bytes) {
    pass_grid *grid = head;
    TRY(size_grid(p, is, tiled, tuned, grid));
    *signal_bytes = tiled->chained ? lay_out_chain(p, tiled, tuned, grid) : 0;

    divisor *extents = (divisor *)(grid + 1);
    for (int32_t axis = 0; axis < p->ndim; axis++) extents[axis] = divisor_of(p->shape[axis]);
    return LW_OK;
}
