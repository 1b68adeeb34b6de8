#include "kernels/gpu/variant.h"

#include "core/types/dtype.h"

#include <stdlib.h>
#include <string.h>

enum { NARROWEST_ACCESS = 4, SHORTEST_UNEXCHANGED_PACK = 4 };

// The size of the accesses in which packs of `width` neighbours can move, or 0 for one by one. They
// follow one another across the axes from `first_even` on.
static int64_t proved_alignment(const pass *p, const operand *of, int64_t width,
                                int32_t first_even) {
    int64_t size = dtype_of(of->dtype)->size;
    int64_t bytes = width * size;
    int64_t alignment = (bytes | WIDEST_ACCESS) & -(bytes | WIDEST_ACCESS);
    if (alignment < NARROWEST_ACCESS || alignment <= dtype_of(of->dtype)->alignment) return 0;

    int32_t last = p->ndim - 1;
    int64_t all = of->skew + of->offset - (of->strides[last] < 0 ? bytes - size : 0);
    for (int32_t axis = 0; axis < first_even; axis++) all |= of->strides[axis];
    return all % alignment == 0 ? alignment : 0;
}

static row_kind kind_of_rows(const operand *of) {
    if (of->row.length == 1) return SINGLE_ELEMENTS;

    return of->row.step == dtype_of(of->dtype)->size ? DENSE_ROWS : STRIDED_ROWS;
}

static access_class classify(const pass *p, const space *in, const operand *of, int64_t width,
                             bool in_words) {
    int32_t first = p->ndim - in->axes[last_role(in)];
    access_class out = {
        .rows = (uint8_t)kind_of_rows(of),
        .is_flat = is_flat(p, of, first),
    };
    for (int32_t axis = 0; axis < p->ndim; axis++)
        if (of->strides[axis] != 0) out.moves |= (uint32_t)only_axis(axis);

    int64_t stride = of->strides[p->ndim - 1];
    if (llabs(stride) != (of->is_index ? 1 : dtype_of(of->dtype)->size)) return out;

    out.direction = stride > 0 ? 1 : -1;
    bool has_whole_packs = out.is_flat || p->shape[p->ndim - 1] % width == 0;
    if (in_words && has_whole_packs)
        out.alignment = (int8_t)proved_alignment(p, of, width, out.is_flat ? first : p->ndim - 1);
    return out;
}

// Whether a position in the last tile, or the offset of an element, can exceed 31 bits.
static bool needs_wide_index(const pass *p, const tiling *tiled) {
    for (role each = 0; each < ROLE_COUNT; each++)
        if (tiled->space.extents[each] + tiled->tile.extents[each] > INT32_MAX) return true;

    // Partial totals fill their buffer, and do not move with every element of a row.
    for (const operand *each = p->operands; each < p->operands + p->operand_count; each++) {
        int64_t partials =
            tiled->space.extents[OUTER] * tiled->chunks * tiled->space.extents[INNER];
        int64_t span =
            each->per_chunk ? partials * dtype_of(each->dtype)->size : operand_span(p, each);
        if (span > INT32_MAX || each->row.length > INT32_MAX) return true;
    }
    return false;
}

// With long packs, a warp spans several rows of the tile, and the cache does the exchange.
static int32_t choose_exchanged(const pass *p, const tiling *tiled, const lw_capabilities *device) {
    const tile_shape *tile = &tiled->tile;
    if (!tiled->space.is_crossed || tiled->walks || tile->pack >= SHORTEST_UNEXCHANGED_PACK)
        return -1;

    for (const instruction *in = p->instructions; in < p->instructions + p->instruction_count;
         in++) {
        if (in->opcode != OP_LOAD || !is_crossed(p, &tiled->space, &p->operands[in->subject]))
            continue;

        int64_t bytes = (tile_elements(tile) + tile->extents[OUTER]) * dtype_of(in->dtype)->size;
        if (2 * bytes <= (int64_t)device->local_memory_bytes) return (int32_t)in->subject;
    }
    return -1;
}

// Whether an extent may not be a multiple of the pack. A small pass does not look.
static bool may_cut_pack(const tiling *tiled, int64_t extent) {
    return tiled->tile.pack > 1 && (tiled->space.is_small || extent % tiled->tile.pack != 0);
}

// One kernel serves flat arrays of all lengths.
static void describe_packs(const pass *p, const tiling *tiled, variant *out) {
    const space *in = &tiled->space;
    role last = last_role(in);

    out->packs_cross = in->axes[last] > 1 && may_cut_pack(tiled, p->shape[p->ndim - 1]);
    bool is_flat_array = in->axes[ALONG] == p->ndim && (p->ndim == 1 || out->packs_cross);
    out->whole_packs =
        is_flat_array ? tiled->tile.pack == 1 : !may_cut_pack(tiled, in->extents[last]);
}

void variant_choose(const pass *p, const schedule *when, const tiling *tiled,
                    const lw_capabilities *device, const tuning *tuned, variant *out) {
    const tile_shape *tile = &tiled->tile;

    memset(out, 0, offsetof(variant, accesses));
    out->tile = *tile;
    out->bins = tiled->bins;
    for (role each = 0; each < ROLE_COUNT; each++)
        out->axes[each] = (uint8_t)tiled->space.axes[each];
    out->operand_count = (uint16_t)p->operand_count;
    out->resident_groups =
        tile->rounds > 1 && !folds_commute(p) ? (uint16_t)tuned->resident_groups : 0;
    out->exchanged = (int16_t)choose_exchanged(p, tiled, device);
    out->shuffles = (uint64_t)tile->lanes == device->shuffle_lanes;
    out->walks = tiled->walks;
    out->chained = tiled->chained;
    out->prefetches = when->scan_count == 1 && !tiled->walks && !tiled->space.is_small &&
                      tuned->prefetch_bytes > 0;
    out->guards_all_tiles = tiled->guards_all_tiles;
    describe_packs(p, tiled, out);
    out->wide_index = tuned->wide_index || needs_wide_index(p, tiled);

    for (int32_t i = 0; i < p->instruction_count; i++) {
        const instruction *in = &p->instructions[i];
        out->can_fault |= can_fault(in);
        if (!has_operand(in)) continue;

        bool per_row = when->of[i].level == PER_ROW;
        int64_t width = per_row && !tiled->space.axes[INNER] ? 1 : tile->pack;
        bool in_words = !tiled->space.is_small && (in->opcode == OP_LOAD || in->opcode == OP_STORE);
        out->has_places |= has_places(in);
        out->per_row[in->subject] = per_row;
        out->accesses[in->subject] =
            classify(p, &tiled->space, &p->operands[in->subject], width, in_words);
        out->accesses[in->subject].is_in_place = when->of[i].is_in_place;
    }
}
