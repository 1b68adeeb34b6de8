// All that the code of a loop nest depends on, beside its instructions. None of it changes a
// result.
#ifndef LANEWISE_KERNELS_CPU_VARIANT_H
#define LANEWISE_KERNELS_CPU_VARIANT_H

#include "kernels/cpu/nest.h"

// A step that the kernel reads from its arguments.
enum { ANY_STEP = INT8_MIN };

typedef struct nest_access {
    int8_t step;         // The elements from one to the next in a box's inner loop.
    int8_t pitch;        // The same in its outer loop.
    uint8_t cursor;      // The number of the one that fetches it ahead, from 1; or 0.
    bool is_reloaded;    // A load that later stages repeat, which is quicker than keeping it.
    bool is_streamed;    // A store that goes past the caches.
    bool has_dense_rows; // Of an operand that is used at computed places.

    // It waits in an array, a block at a time: see device/staging.h. It may then lie closest along
    // the inner loop, and closer through the stack than along the outer loop.
    bool is_staged, lies_in_rows, is_stack_closer;

    // These two are as the schedule has them, which makes that part of the key.
    bool is_per_row, is_in_place;
} nest_access;

// Has no padding: its bytes, up to the last operand's, are part of the kernel's key.
typedef struct nest_variant {
    int8_t axes, operand_count;
    int8_t first_along, end_along, stack_axis, height_axis, width_axis, quickest_axis;
    int8_t fixed_width; // That of every box, or 0.
    uint8_t scatters;   // A scatter_way.
    bool is_across, is_relayed, has_long_loops;
    bool is_flat; // The rows of a box follow each other evenly in all operands, and make one loop.
    uint8_t direct_stages;
    bool is_turned, is_joined;
    bool joins_rows;     // As in a nest_form.
    bool is_jammed;      // A direct loop that goes across takes several positions at a time.
    int8_t fixed_height; // That of every box that is turned, or 0.
    uint8_t bundle;      // The rows, or segments of one, that a serial loop takes side by side.
    uint8_t serial_lap;  // These two are as in a nest_form.
    uint8_t whole_lap_stages;
    bool has_places, can_fault, arguments_in_memory;
    nest_access accesses[MAX_OPERANDS];
} nest_variant;

// All that a tier needs to make a kernel.
typedef struct nest_program {
    const char *prelude;
    const pass *pass;
    const schedule *when;
    const nest_variant *variant;
} nest_program;

// Leaves `arguments_in_memory` to the caller.
void nest_variant_choose(const pass *p, const schedule *when, const nest_plan *planned,
                         nest_variant *out);

// The bytes that are in use.
static inline size_t nest_variant_size(const nest_variant *is) {
    return offsetof(nest_variant, accesses) + (size_t)is->operand_count * sizeof(nest_access);
}

static inline bool scans_directly(const nest_program *in) {
    return in->when->scan_count > 0 && in->variant->direct_stages == BOTH_STAGES;
}

// Whether the bundle of a serial loop is two segments of one row.
static inline bool is_paired(const nest_variant *is) {
    return is->bundle > 1 && !is->is_across;
}

static inline bool has_cursors(const nest_variant *is) {
    for (int32_t i = 0; i < is->operand_count; i++)
        if (is->accesses[i].cursor) return true;
    return false;
}

static inline bool stages_elements(const nest_variant *is) {
    for (int32_t i = 0; i < is->operand_count; i++)
        if (is->accesses[i].is_staged && !is->accesses[i].is_per_row) return true;
    return false;
}

static inline bool has_outbox(const nest_access *access) {
    return access->is_streamed && !access->is_staged;
}

// The rows of every tile, or 0 if they vary.
static inline int fixed_rows(const nest_variant *is) {
    if (!is->is_across) return 1;
    return is->stack_axis < 0 || is->is_joined ? is->fixed_width : 0;
}

#endif
