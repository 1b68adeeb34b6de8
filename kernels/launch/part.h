// One launch with the plan of a pass: of the whole pass, or of a part of a split one. This is where
// the lowerings for GPUs and for CPUs meet what they share.
#ifndef LANEWISE_KERNELS_LAUNCH_PART_H
#define LANEWISE_KERNELS_LAUNCH_PART_H

#include "core/program/stand_in.h"
#include "kernels/cpu/variant.h"
#include "kernels/gpu/variant.h"
#include "kernels/ir/parameters.h"
#include "kernels/launch/pass_plan.h"

typedef struct part {
    const char *prelude;
    const pass *pass;
    const schedule *when;
    const pass_plan *planned;

    extras has;
    bool has_places;
    union {
        variant tiled;
        nest_variant nested;
    };
} part;

void part_choose(const lw_device *device, const pass *p, const schedule *when,
                 const pass_plan *planned, part *out);

// Equal keys mean equal source. The second gives the size, which is at most what the first does.
size_t part_key_room(const part *what);
size_t part_write_key(const part *what, char *key);

void part_write_source(const part *what, text *out);

// Leaves `out->run` NULL unless the part can be interpreted.
lw_status part_interpret(const part *what, stand_in *out);

typedef struct part_grid {
    uint64_t groups, group_size;
    uint64_t signal_bytes; // Of a scan whose groups wait for each other.
} part_grid;

// The head of the kernel's arguments: see kernels/ir/parameters.h.
size_t part_head_bytes(const part *what);
lw_status part_write_head(const part *what, void *head, part_grid *out);

// Whether its kernel relies on the offsets of its operands, modulo WIDEST_ACCESS.
bool part_is_aligned(const part *what);

#endif
