// All that a pass's source depends on, beside its instructions.
#ifndef LANEWISE_KERNELS_GPU_VARIANT_H
#define LANEWISE_KERNELS_GPU_VARIANT_H

#include "kernels/gpu/tiling.h"

// Of an operand that is used at computed places.
typedef enum row_kind { STRIDED_ROWS, DENSE_ROWS, SINGLE_ELEMENTS } row_kind;

// How an operand's elements arrive: see kernels/gpu/device/access.h. It never changes a result.
typedef struct access_class {
    uint32_t moves;
    int8_t direction;
    int8_t alignment;
    uint8_t rows;            // A row_kind.
    uint8_t is_flat : 4;     // Across the axes of the last role.
    uint8_t is_in_place : 4; // As the schedule has it, which makes that part of the key.
} access_class;

// Has no padding: its bytes, up to the last operand's, are part of the kernel's key.
typedef struct variant {
    tile_shape tile;
    local_bins bins;
    uint16_t operand_count;
    uint16_t resident_groups;
    int16_t exchanged; // The load that goes through local memory, or -1.
    uint8_t axes[ROLE_COUNT];
    bool shuffles, walks, chained;
    bool prefetches, whole_packs, packs_cross, guards_all_tiles;
    bool wide_index, arguments_in_memory, has_places, can_fault;
    bool per_row[MAX_OPERANDS];
    access_class accesses[MAX_OPERANDS];
} variant;

// Leaves `arguments_in_memory` to the caller.
void variant_choose(const pass *p, const schedule *when, const tiling *tiled,
                    const lw_capabilities *device, const tuning *tuned, variant *out);

static inline bool is_prefetched(const variant *is, const instruction *in) {
    return is->prefetches && in->opcode == OP_LOAD && !is->per_row[in->subject] &&
           is->accesses[in->subject].direction;
}

#endif
