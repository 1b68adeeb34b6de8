#include "kernels/cpu/arguments.h"

#include "core/types/dtype.h"
#include "kernels/cpu/footprint.h"
#include "kernels/ir/sizes.h"

size_t nest_head_bytes(const pass *p, const schedule *when) {
    size_t words = 3 * (size_t)p->ndim + (size_t)home_of(when, p->instruction_count);
    return sizeof(nest_sizes) + words * sizeof(int64_t);
}

// Each tile has cache lines of its own, after one for the counter: see relay.h.
static uint64_t lay_out_relay(const pass *p, const nest_plan *planned, nest_sizes *sizes) {
    const int64_t line = LINE_BYTES / sizeof(uint64_t);
    int64_t size = dtype_of(p->instructions[find_opcode(p, OP_SCAN)].dtype)->size;
    int64_t words = sizes->levels * nest_rows(planned) * divide_up(size, sizeof(uint32_t));

    sizes->relay_signals = divide_up(words, line) * line;
    sizes->relay_distance = 1;
    for (int32_t axis = planned->in.axes[OUTER] + 1; axis < p->ndim; axis++)
        sizes->relay_distance *= planned->tile_counts[axis];
    return (uint64_t)(line + planned->tiles * sizes->relay_signals) * sizeof(uint64_t);
}

uint64_t nest_write_head(const pass *p, const schedule *when, const nest_plan *planned,
                         const nest_variant *is, void *head) {
    nest_sizes *sizes = head;
    *sizes = (nest_sizes){
        .tiles = planned->tiles,
        .tiles_per_group = planned->tiles_per_group,
        .bins = planned->bins,
        .along = planned->in.extents[ALONG],
        .chunk = planned->chunk,
        .span = planned->span,
        .stretch = planned->stretch,
        .block = planned->block,
        .lap = planned->lap,
        .segment_bits = __builtin_ctzll((uint64_t)planned->segment),
    };

    for (int32_t i = 0; i < p->operand_count; i++)
        if (is->accesses[i].cursor)
            find_footprint(p, planned, &p->operands[i],
                           &sizes->footprints[is->accesses[i].cursor - 1]);

    int64_t *next = (int64_t *)(sizes + 1);
    for (int32_t axis = 0; axis < p->ndim; axis++) *next++ = p->shape[axis];
    for (int32_t axis = 0; axis < p->ndim; axis++) *next++ = planned->tile_extents[axis];
    for (int32_t axis = 0; axis < p->ndim; axis++) *next++ = planned->tile_counts[axis];
    lay_out_scratch(p, when, planned, sizes, next);
    return planned->is_relayed ? lay_out_relay(p, planned, sizes) : 0;
}
